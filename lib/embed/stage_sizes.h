// What each stage adds to a trusted decoder that has the earlier stages of its family: bytes of x86-64 code and tables
// at -Os, after xz. `scripts/decoder_size --update` measures them and rewrites the table.
#pragma once

#include <cstddef>
#include <string_view>

namespace packer {

struct StageSize {
    std::string_view name;
    size_t min, raw;
};

// clang-format off
constexpr StageSize stage_sizes[] = {
    {"container", 1804, 916},
    {"names", 468, 208},
    {"nodes", 792, 552},
    {"common-words", 912, 0},
    {"materials", 452, 412},
    {"images", 196, 184},
    {"blocks", 88, 100},
    {"skins", 312, 312},
    {"derived-binds", 452, 432},
    {"extras", 44, 52},
    {"morph-names", 160, 216},
    {"matrices", 28, 28},
    {"far-nodes", 12, 8},
    {"meshes", 6216, 1328},
    {"quads", 392, 272},
    {"dictionaries", 1740, 0},
    {"patches", 2420, 0},
    {"mirrors", 324, 108},
    {"polygons", 100, 124},
    {"neighbour-fit", 1216, 0},
    {"instances", 2028, 2016},
    {"anchors", 152, 172},
    {"attributes", 5220, 1768},
    {"normals", 1280, 1352},
    {"affine-fit", 536, 0},
    {"primitives", 140, 108},
    {"shared-surfaces", 764, 720},
    {"parts", 288, 340},
    {"skin-weights", 380, 412},
    {"tangents", 304, 300},
    {"morphs", 164, 184},
    {"custom-attributes", 148, 108},
    {"groups", 24, 40},
    {"repeats", 476, 156},
    {"lists", 508, 440},
    {"far-meshes", 60, 36},
    {"clips", 2920, 2312},
    {"curve-keys", 940, 540},
    {"wavelet", 684, 424},
    {"corrections", 172, 116},
    {"holds", 216, 144},
    {"curve-links", 296, 272},
    {"linear-prediction", 120, 120},
    {"clip-links", 364, 384},
    {"key-times", 316, 308},
    {"morph-weights", 304, 280},
    {"recipes", 752, 656},
    {"shapes", 2132, 2132},
    {"recipe-normals", 188, 188},
    {"transform", 1892, 1892},
    {"subdivide", 1100, 1100},
    {"inline-seeds", 780, 780},
    {"noise", 672, 672},
    {"displace", 28, 28},
    {"paint", 212, 212},
    {"revolve", 652, 652},
    {"recipe-mirror", 668, 668},
    {"extrude", 964, 964},
    {"occlusion", 2036, 2036},
    {"textures", 548, 548},
    {"rotate", 136, 136},
    {"clone", 244, 244},
    {"collage", 116, 116},
    {"uv-maps", 268, 268},
    {"remove", 0, 0},
    {"relax", 376, 376},
    {"weld", 536, 536},
    {"variants", 140, 140},
    {"mesh-seeds", 720, 720},
    {"auto-skinning", 1024, 1024},
    {"hair", 356, 356},
    {"cloth", 3312, 3312},
    {"vertex-animation", 176, 176},
    {"cameras", 612, 612},
};
// clang-format on

}  // namespace packer
