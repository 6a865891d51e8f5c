// A seam can only open where a surface has a border. Closed solids that touch, as the parts of an assembly do, have
// none.
#pragma once

#include "lib/scene/numbering.h"

namespace packer {

// For each point, whether it ends an edge that has an odd number of faces. `edges` has an edge_key for each of those.
inline std::vector<bool> points_on_borders(size_t point_count, const std::vector<uint64_t>& edges) {
    const Numbering distinct = number_distinct(edges.size(), [&](uint32_t edge) { return edges[edge]; });
    std::vector<bool> is_odd(distinct.count()), on_border(point_count);
    for (const uint32_t number : distinct.numbers) is_odd[number].flip();
    for (size_t number = 0; number < is_odd.size(); number++) {
        const uint64_t key = edges[distinct.firsts[number]];
        const uint32_t from = uint32_t(key >> 32), to = uint32_t(key);
        if (is_odd[number] && from != to) on_border[from] = on_border[to] = true;
    }
    return on_border;
}

}  // namespace packer
