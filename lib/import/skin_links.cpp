#include "lib/import/skin_links.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/import/input_limits.h"

namespace packer {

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
