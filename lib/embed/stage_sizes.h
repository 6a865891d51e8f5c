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
    {"container", 1836, 916},
    {"names", 464, 212},
    {"nodes", 764, 548},
    {"common-words", 920, 0},
    {"materials", 444, 416},
    {"images", 196, 184},
    {"blocks", 92, 104},
    {"skins", 304, 308},
    {"derived-binds", 456, 428},
    {"extras", 40, 56},
    {"morph-names", 164, 216},
    {"matrices", 24, 28},
    {"far-nodes", 12, 8},
    {"inputs", 104, 112},
    {"hidden-nodes", 20, 20},
    {"image-facts", 264, 268},
    {"texels", 628, 648},
    {"levels", 100, 100},
    {"meshes", 6208, 1328},
    {"quads", 396, 284},
    {"dictionaries", 1732, 0},
    {"patches", 2424, 0},
    {"mirrors", 320, 80},
    {"polygons", 104, 120},
    {"neighbour-fit", 1204, 0},
    {"instances", 2052, 2048},
    {"anchors", 160, 152},
    {"attributes", 5172, 1772},
    {"normals", 1312, 1340},
    {"affine-fit", 524, 0},
    {"primitives", 112, 100},
    {"shared-surfaces", 736, 712},
    {"parts", 324, 368},
    {"skin-weights", 380, 376},
    {"tangents", 280, 312},
    {"morphs", 192, 192},
    {"custom-attributes", 124, 116},
    {"groups", 44, 56},
    {"repeats", 432, 136},
    {"lists", 544, 420},
    {"far-meshes", 44, 52},
    {"srgb-colors", 180, 176},
    {"subdivision", 2000, 2000},
    {"clips", 2908, 2296},
    {"curve-keys", 948, 548},
    {"wavelet", 676, 416},
    {"corrections", 184, 120},
    {"holds", 220, 152},
    {"curve-links", 300, 308},
    {"linear-prediction", 112, 116},
    {"clip-links", 348, 352},
    {"key-times", 316, 288},
    {"morph-weights", 304, 280},
    {"visibility", 12, 24},
    {"recipes", 732, 664},
    {"shapes", 2064, 2064},
    {"recipe-normals", 224, 224},
    {"transform", 1900, 1900},
    {"subdivide", 1080, 1080},
    {"inline-seeds", 744, 744},
    {"noise", 676, 676},
    {"displace", 36, 36},
    {"paint", 236, 236},
    {"revolve", 616, 616},
    {"recipe-mirror", 648, 648},
    {"extrude", 1056, 1056},
    {"occlusion", 2056, 2056},
    {"textures", 520, 520},
    {"rotate", 132, 132},
    {"clone", 252, 252},
    {"collage", 96, 96},
    {"uv-maps", 264, 264},
    {"remove", 36, 36},
    {"relax", 320, 320},
    {"weld", 528, 528},
    {"variants", 192, 192},
    {"mesh-seeds", 724, 724},
    {"auto-skinning", 1060, 1060},
    {"hair", 196, 196},
    {"cloth", 3424, 3424},
    {"vertex-animation", 160, 160},
    {"cameras", 596, 596},
};
// clang-format on

}  // namespace packer
