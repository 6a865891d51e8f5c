// What each stage adds to a trusted decoder that has the earlier stages of its family: bytes of x86-64 code and tables
// at -Os, after LZMA2. `scripts/decoder_size --update` measures them and rewrites the table.
// Beside the stages, `container` is what every decoder has, and `vectors` samples translations and scales.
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
    {"meshes", 7292, 1360, 0},
    {"quads", 452, 276, 0},
    {"dictionaries", 2280, 0, 0},
    {"patches", 2924, 0, 0},
    {"mirrors", 496, 84, 0},
    {"polygons", 100, 116, 0},
    {"neighbour-fit", 856, 0, 0},
    {"instances", 2064, 2068, 0},
    {"anchors", 132, 152, 0},
    {"attributes", 7996, 1796, 0},
    {"normals", 1540, 1568, 0},
    {"affine-fit", 504, 0, 0},
    {"primitives", 104, 96, 0},
    {"shared-surfaces", 736, 744, 0},
    {"parts", 344, 352, 0},
    {"skin-weights", 424, 396, 0},
    {"tangents", 284, 276, 0},
    {"morphs", 184, 172, 0},
    {"custom-attributes", 136, 144, 0},
    {"groups", 40, 32, 0},
    {"repeats", 476, 152, 0},
    {"lists", 560, 452, 0},
    {"far-meshes", 12, 16, 0},
    {"srgb-colors", 164, 140, 0},
    {"subdivision", 2412, 2652, 0},
    {"lean-meshes", 0, 0, 0},
    {"fast-meshes", 0, 0, 0},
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
    {"recipes", 748, 672, 0},
    {"shapes", 2020, 2020, 0},
    {"recipe-normals", 224, 224, 0},
    {"transform", 1908, 1908, 0},
    {"subdivide", 1044, 1044, 0},
    {"inline-seeds", 736, 736, 0},
    {"noise", 624, 624, 0},
    {"displace", 92, 92, 0},
    {"paint", 212, 212, 0},
    {"revolve", 664, 664, 0},
    {"recipe-mirror", 640, 640, 0},
    {"extrude", 1012, 1012, 0},
    {"occlusion", 2068, 2068, 0},
    {"textures", 536, 536, 0},
    {"rotate", 188, 188, 0},
    {"clone", 136, 136, 0},
    {"collage", 140, 140, 0},
    {"uv-maps", 184, 184, 0},
    {"remove", 80, 80, 0},
    {"relax", 388, 388, 0},
    {"weld", 480, 480, 0},
    {"variants", 180, 180, 0},
    {"mesh-seeds", 752, 752, 0},
    {"auto-skinning", 1048, 1048, 0},
    {"hair", 304, 304, 0},
    {"cloth", 3196, 3196, 0},
    {"vertex-animation", 288, 288, 0},
    {"cameras", 616, 616, 0},
};
// clang-format on

}  // namespace packer
