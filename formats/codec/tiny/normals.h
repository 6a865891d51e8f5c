// Normals are stored as what must be added to those of the faces.
#pragma once

#include "formats/codec/real_math.h"
#include "formats/codec/tiny/vertices.h"

namespace pk::tiny {

// Siblings that only other attributes part must stay equal, so they share their faces. Returns the first vertex of each
// one's group. `choose(vertex)` gives 0 for a group of its own, 1 for that of its sibling, and so on.
template <class Coder, class Choose>
const uint32_t* group_siblings(Coder& coder, const SplitSurface& split, Choose choose) {
    uint32_t* const groups = coder.template scratch<uint32_t>(split.count);
    for (uint32_t vertex = 0; vertex < split.count && !coder.failed(); vertex++) {
        const uint32_t sibling = split.relatives[vertex].bases[Relatives::sibling];
        const uint32_t depth = sibling == none ? 0 : choose(vertex);
        const uint32_t other = depth ? split.sibling_at(coder, sibling, depth) : none;
        groups[vertex] = other == none ? vertex : groups[other];
    }
    return groups;
}

// Each corner adds the cross product of its two edges, as unit vectors, to its group. `normals` start as zeros.
inline void sum_face_normals(const Surface& surface, const SplitSurface& split, const uint32_t* groups,
                             float* normals) {
    const uint32_t* face = surface.face_starts;
    for (uint32_t corner = 0; corner < surface.corner_count; corner++) {
        if (corner == face[1]) face++;
        const uint32_t ends[2] = {corner + 1 == face[1] ? face[0] : corner + 1,
                                  (corner == face[0] ? face[1] : corner) - 1};
        float edges[2][3];
        for (uint32_t end = 0; end < 2; end++) {
            const GridPoint &to = surface.points[surface.vertices[ends[end]]],
                            &from = surface.points[surface.vertices[corner]];
            for (uint32_t axis = 0; axis < 3; axis++) edges[end][axis] = float(to.axis[axis] - from.axis[axis]);
            normalise(edges[end], 3);
        }
        float* const sum = normals + size_t(groups[split.of_corners[corner]]) * 3;
        for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
            sum[i] += edges[0][j] * edges[1][k] - edges[0][k] * edges[1][j];
    }
    for (size_t vertex = split.count; vertex-- > 0;) {
        for (uint32_t axis = 0; axis < 3; axis++)
            normals[3 * vertex + axis] = normals[3 * size_t(groups[vertex]) + axis];
        normalise(normals + 3 * vertex, 3);
    }
}

}  // namespace pk::tiny
