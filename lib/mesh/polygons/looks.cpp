#include "lib/mesh/polygons/looks.h"

#include <algorithm>
#include <cstdlib>

#include "lib/mesh/polygons/seeds.h"

namespace packer {

bool looks_boxy(const HalfEdges& mesh) {
    // By chance, at most one in ten of the edges this long has no extent along some axis.
    constexpr int32_t least_cells = 16;
    constexpr size_t most_edges_per_level_edge = 4;
    size_t level = 0;
    for (uint32_t edge = 0; edge < mesh.corner_count(); edge++) {
        const int32_t *from = mesh.point(edge).axis, *to = mesh.point(mesh.next(edge)).axis;
        const auto [least, most] =
            std::minmax({std::abs(to[0] - from[0]), std::abs(to[1] - from[1]), std::abs(to[2] - from[2])});
        level += least == 0 && most >= least_cells;
    }
    return level * most_edges_per_level_edge > mesh.corner_count();
}

bool were_split_in_order(const HalfEdges& unpaired, const HalfEdges& paired) {
    constexpr double least_share = 0.93;  // tuned on the corpus's props, characters and textured models
    size_t in_order = 0;
    for (uint32_t face = 0; face < paired.face_count(); face++) {
        if (!paired.diagonals[face]) continue;
        const uint32_t first = unpaired.faces[paired.source(paired.face_starts[face])],
                       second = unpaired.faces[paired.source(paired.face_starts[face] + 2)];
        in_order += first + 1 == second || second + 1 == first;
    }
    return double(in_order) >= least_share * (unpaired.face_count() - paired.face_count());
}

bool may_have_copies(const HalfEdges& mesh) {
    const Components components = find_components(mesh);
    size_t repeated = 0;
    for (size_t i = 1; i < components.size(); i++) {
        if (components[i].size() == components[i - 1].size()) repeated += components[i].size();
    }
    return repeated > mesh.corner_count() / 10;
}

}  // namespace packer
