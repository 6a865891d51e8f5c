// What each stage adds to a trusted decoder that has the earlier stages of its family: bytes of x86-64 code and tables
// at -Os, after LZMA2. `scripts/decoder_size --update` measures them and rewrites the table.
// Beside the stages, `container` is what every decoder has, and `vectors` samples translations and scales.
// `rotations` is the part of `clips` that samples those, and `matching` the part of `patches` that `mirrors` needs too.
// `listing` is the part of `instances` that `raw` needs for any step between a walk and its primitive.
#pragma once

#include <cstddef>
#include <string_view>

namespace packer {

struct StageSize {
    std::string_view name;
    size_t min, raw;
    size_t constant;  // in `raw`, where its part of the file has become constants
};

// clang-format off
constexpr StageSize stage_sizes[] = {
    {"container", 1425, 321, 109},
    {"vectors", 115, 117, 127},
    {"rotations", 441, 479, 487},
    {"matching", 1837, 0, 0},
    {"listing", 0, 289, 0},
    {"names", 486, 244, 0},
    {"nodes", 807, 529, 0},
    {"common-words", 872, 0, 0},
    {"materials", 424, 395, 0},
    {"images", 111, 116, 0},
    {"blocks", 860, 928, 0},
    {"skins", 304, 261, 0},
    {"derived-binds", 396, 427, 529},
    {"extras", 25, 32, 0},
    {"morph-names", 156, 161, 0},
    {"matrices", 27, 25, 0},
    {"far-nodes", 11, 7, 0},
    {"inputs", 85, 108, 0},
    {"hidden-nodes", 22, 12, 0},
    {"image-facts", 230, 254, 176},
    {"texels", 621, 653, 685},
    {"levels", 133, 118, 58},
    {"caches", 10252, 10314, 10493},
    {"meshes", 7292, 1090, 0},
    {"quads", 452, 82, 0},
    {"dictionaries", 2280, 0, 0},
    {"patches", 2924, 230, 0},
    {"mirrors", 496, 30, 0},
    {"polygons", 100, 31, 0},
    {"neighbour-fit", 856, 0, 0},
    {"instances", 2064, 2369, 0},
    {"anchors", 132, 85, 0},
    {"attributes", 7996, 882, 0},
    {"normals", 1540, 579, 0},
    {"affine-fit", 504, 370, 0},
    {"primitives", 104, 101, 0},
    {"shared-surfaces", 736, 704, 0},
    {"parts", 344, 297, 0},
    {"skin-weights", 424, 85, 0},
    {"tangents", 284, 410, 0},
    {"morphs", 184, 138, 0},
    {"custom-attributes", 136, 100, 0},
    {"groups", 40, 0, 0},
    {"repeats", 476, 228, 0},
    {"lists", 560, 362, 0},
    {"far-meshes", 12, 114, 0},
    {"srgb-colors", 164, 141, 0},
    {"subdivision", 2412, 2927, 0},
    {"lean-meshes", 0, 0, 0},
    {"fast-meshes", 0, 0, 0},
    {"tiny-meshes", 0, 0, 0},
    {"modelled-meshes", 0, 3162, 0},
    {"weighted-faces", 0, 104, 0},
    {"clips", 2752, 2237, 987},
    {"curve-keys", 925, 556, 0},
    {"wavelet", 680, 400, 0},
    {"corrections", 154, 126, 0},
    {"holds", 203, 146, 0},
    {"curve-links", 326, 259, 0},
    {"linear-prediction", 108, 87, 0},
    {"clip-links", 264, 392, 0},
    {"key-times", 281, 245, 29},
    {"morph-weights", 325, 342, 305},
    {"visibility", 7, 24, 12},
    {"lean-clips", 67, 0, 0},
    {"recipes", 830, 944, 0},
    {"shapes", 1825, 1825, 0},
    {"recipe-normals", 418, 418, 0},
    {"transform", 2024, 2024, 0},
    {"subdivide", 1100, 1100, 0},
    {"inline-seeds", 713, 713, 0},
    {"noise", 534, 534, 0},
    {"displace", 29, 29, 0},
    {"paint", 210, 210, 0},
    {"revolve", 770, 770, 0},
    {"recipe-mirror", 565, 565, 0},
    {"extrude", 879, 879, 0},
    {"occlusion", 1465, 1465, 0},
    {"textures", 528, 528, 0},
    {"rotate", 110, 110, 0},
    {"clone", 155, 155, 0},
    {"collage", 127, 127, 0},
    {"uv-maps", 256, 256, 0},
    {"remove", 39, 39, 0},
    {"relax", 304, 304, 0},
    {"weld", 619, 619, 0},
    {"variants", 0, 0, 0},
    {"mesh-seeds", 775, 775, 0},
    {"auto-skinning", 1347, 1347, 0},
    {"hair", 182, 182, 0},
    {"cloth", 3676, 3676, 0},
    {"vertex-animation", 208, 208, 0},
    {"cameras", 605, 605, 0},
};
// clang-format on

}  // namespace packer
