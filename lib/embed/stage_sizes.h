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
    {"inputs", 124, 124},
    {"hidden-nodes", 20, 16},
    {"image-facts", 268, 276},
    {"texels", 624, 652},
    {"levels", 140, 148},
    {"meshes", 6208, 1328},
    {"quads", 396, 284},
    {"dictionaries", 1732, 0},
    {"patches", 2424, 0},
    {"mirrors", 320, 80},
    {"polygons", 104, 120},
    {"neighbour-fit", 1204, 0},
    {"instances", 2052, 2048},
    {"anchors", 160, 156},
    {"attributes", 5172, 1772},
    {"normals", 1308, 1336},
    {"affine-fit", 528, 0},
    {"primitives", 112, 100},
    {"shared-surfaces", 732, 712},
    {"parts", 328, 356},
    {"skin-weights", 380, 404},
    {"tangents", 276, 300},
    {"morphs", 184, 184},
    {"custom-attributes", 132, 124},
    {"groups", 48, 56},
    {"repeats", 436, 140},
    {"lists", 536, 412},
    {"far-meshes", 52, 52},
    {"srgb-colors", 180, 176},
    {"subdivision", 2340, 2616},
    {"clips", 2908, 2296},
    {"curve-keys", 948, 548},
    {"wavelet", 676, 416},
    {"corrections", 184, 120},
    {"holds", 220, 156},
    {"curve-links", 300, 304},
    {"linear-prediction", 112, 132},
    {"clip-links", 348, 336},
    {"key-times", 316, 288},
    {"morph-weights", 304, 280},
    {"visibility", 12, 24},
    {"recipes", 732, 664},
    {"shapes", 2064, 2064},
    {"recipe-normals", 224, 224},
    {"transform", 1904, 1904},
    {"subdivide", 1072, 1072},
    {"inline-seeds", 752, 752},
    {"noise", 696, 696},
    {"displace", 16, 16},
    {"paint", 228, 228},
    {"revolve", 620, 620},
    {"recipe-mirror", 632, 632},
    {"extrude", 1068, 1068},
    {"occlusion", 2044, 2044},
    {"textures", 500, 500},
    {"rotate", 180, 180},
    {"clone", 220, 220},
    {"collage", 116, 116},
    {"uv-maps", 240, 240},
    {"remove", 56, 56},
    {"relax", 336, 336},
    {"weld", 460, 460},
    {"variants", 188, 188},
    {"mesh-seeds", 660, 660},
    {"auto-skinning", 1116, 1116},
    {"hair", 184, 184},
    {"cloth", 3404, 3404},
    {"vertex-animation", 180, 180},
    {"cameras", 608, 608},
};
// clang-format on

}  // namespace packer
