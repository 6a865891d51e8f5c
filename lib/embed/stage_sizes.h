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
    {"container", 1418, 322, 108},
    {"vectors", 120, 123, 127},
    {"rotations", 444, 472, 487},
    {"matching", 1847, 0, 0},
    {"listing", 0, 289, 0},
    {"names", 512, 206, 0},
    {"nodes", 782, 545, 0},
    {"common-words", 887, 0, 0},
    {"materials", 434, 396, 0},
    {"images", 120, 121, 0},
    {"blocks", 845, 939, 0},
    {"skins", 310, 246, 0},
    {"derived-binds", 398, 444, 529},
    {"extras", 18, 18, 0},
    {"morph-names", 158, 164, 0},
    {"matrices", 23, 25, 0},
    {"far-nodes", 9, 8, 0},
    {"inputs", 89, 101, 0},
    {"hidden-nodes", 14, 17, 0},
    {"image-facts", 237, 240, 176},
    {"texels", 609, 649, 683},
    {"levels", 131, 149, 58},
    {"caches", 10264, 10311, 10491},
    {"meshes", 7291, 1090, 0},
    {"quads", 418, 82, 0},
    {"dictionaries", 2315, 0, 0},
    {"patches", 2871, 230, 0},
    {"mirrors", 486, 30, 0},
    {"polygons", 67, 31, 0},
    {"neighbour-fit", 854, 0, 0},
    {"instances", 2082, 2369, 0},
    {"anchors", 63, 85, 0},
    {"attributes", 7987, 882, 0},
    {"normals", 1553, 579, 0},
    {"affine-fit", 465, 370, 0},
    {"primitives", 96, 101, 0},
    {"shared-surfaces", 685, 704, 0},
    {"parts", 312, 297, 0},
    {"skin-weights", 447, 85, 0},
    {"tangents", 313, 410, 0},
    {"morphs", 163, 138, 0},
    {"custom-attributes", 142, 100, 0},
    {"groups", 27, 0, 0},
    {"repeats", 521, 228, 0},
    {"lists", 372, 362, 0},
    {"far-meshes", 95, 114, 0},
    {"srgb-colors", 126, 141, 0},
    {"subdivision", 2410, 2927, 0},
    {"lean-meshes", 0, 0, 0},
    {"fast-meshes", 0, 0, 0},
    {"tiny-meshes", 0, 0, 0},
    {"modelled-meshes", 0, 3162, 0},
    {"weighted-faces", 0, 104, 0},
    {"clips", 2782, 2209, 987},
    {"curve-keys", 912, 554, 0},
    {"wavelet", 696, 433, 0},
    {"corrections", 146, 113, 0},
    {"holds", 213, 146, 0},
    {"curve-links", 326, 258, 0},
    {"linear-prediction", 112, 102, 0},
    {"clip-links", 286, 340, 0},
    {"key-times", 298, 263, 30},
    {"morph-weights", 320, 333, 305},
    {"visibility", 22, 25, 14},
    {"lean-clips", 67, 0, 0},
    {"recipes", 851, 947, 0},
    {"shapes", 1829, 1829, 0},
    {"recipe-normals", 426, 426, 0},
    {"transform", 2026, 2026, 0},
    {"subdivide", 1113, 1113, 0},
    {"inline-seeds", 689, 689, 0},
    {"noise", 570, 570, 0},
    {"displace", 19, 19, 0},
    {"paint", 186, 186, 0},
    {"revolve", 771, 771, 0},
    {"recipe-mirror", 597, 597, 0},
    {"extrude", 885, 885, 0},
    {"occlusion", 1428, 1428, 0},
    {"textures", 531, 531, 0},
    {"rotate", 119, 119, 0},
    {"clone", 140, 140, 0},
    {"collage", 151, 151, 0},
    {"uv-maps", 237, 237, 0},
    {"remove", 36, 36, 0},
    {"relax", 502, 502, 0},
    {"weld", 433, 433, 0},
    {"variants", 0, 0, 0},
    {"mesh-seeds", 855, 855, 0},
    {"auto-skinning", 1238, 1238, 0},
    {"hair", 244, 244, 0},
    {"cloth", 3672, 3672, 0},
    {"vertex-animation", 171, 171, 0},
    {"cameras", 654, 654, 0},
    {"recipe-copies", 2915, 2915, 0},
    {"terrains", 2248, 2248, 0},
    {"particles", 490, 490, 0},
};
// clang-format on

}  // namespace packer
