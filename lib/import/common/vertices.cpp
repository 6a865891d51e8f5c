#include "lib/import/common/vertices.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/import/common/input_limits.h"

namespace packer {

std::vector<uint32_t> renumber_used(std::vector<uint32_t>& indices) {
    std::vector<uint32_t> used = indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : indices) index = uint32_t(std::ranges::lower_bound(used, index) - used.begin());
    return used;
}

Primitive select_vertices(const Primitive& primitive, std::span<const uint32_t> rows) {
    Primitive selected;
    selected.positions.reserve(rows.size());
    for (const uint32_t row : rows) selected.positions.push_back(primitive.positions[row]);
    if (!primitive.cache_points.empty()) {
        for (const uint32_t row : rows) selected.cache_points.push_back(primitive.cache_points[row]);
    }
    for (const Attribute& all : primitive.attributes) {
        Attribute attribute{all.semantic, all.width, {}, all.set, all.target, all.name, all.integer};
        attribute.values.reserve(rows.size() * all.width);
        for (const uint32_t row : rows) std::ranges::copy(all.row(row), std::back_inserter(attribute.values));
        selected.attributes.push_back(std::move(attribute));
    }
    return selected;
}

void add_skin_links(Primitive& primitive, std::span<const SkinLink> links) {
    std::vector<uint32_t> counts(primitive.positions.size());
    uint32_t width = 1;
    for (const SkinLink& link : links) {
        if (link.weight != 0) width = std::max(width, ++counts[link.vertex]);
    }
    if (!limits::decoded_size.allows(2.0 * sizeof(double) * width * double(counts.size()))) {
        throw Error(limits::decoded_size.cause());
    }

    Attribute joints{Semantic::joints, width, std::vector<double>(counts.size() * width)};
    Attribute weights{Semantic::weights, width, joints.values};
    joints.integer = true;
    std::ranges::fill(counts, 0);
    for (const SkinLink& link : links) {
        if (link.weight == 0) continue;
        const size_t at = size_t(link.vertex) * width + counts[link.vertex]++;
        joints.values[at] = link.joint;
        weights.values[at] = link.weight;
    }
    primitive.attributes.push_back(std::move(joints));
    primitive.attributes.push_back(std::move(weights));
}

}  // namespace packer
