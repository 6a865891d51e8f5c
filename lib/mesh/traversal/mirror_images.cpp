#include "lib/mesh/traversal/mirror_images.h"

#include <bit>
#include <cstdlib>

#include "formats/codec/mixer.h"

namespace packer {
namespace {

uint32_t unsigned_hash(const pk::GridPoint& point) {
    uint32_t key = 0;
    for (const int32_t value : point.axis) key = pk::hash(key, uint32_t(std::abs(value)));
    return key;
}

// The axes on which `source` has the other sign; 0 if it is no image of `point`.
uint32_t flips_between(const pk::GridPoint& source, const pk::GridPoint& point) {
    uint32_t flips = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (std::abs(source.axis[axis]) != std::abs(point.axis[axis])) return 0;
        flips |= uint32_t(source.axis[axis] != point.axis[axis]) << axis;
    }
    return flips;
}

// Roughly, after an entropy coder.
int bits_of(int32_t difference) { return 1 + int(std::bit_width(pk::zigzag(difference))); }

}  // namespace

pk::surface::Image ImageFinder::find(const pk::surface::Front& front, const pk::GridPoint& point,
                                     const pk::GridPoint& predicted, uint32_t last) {
    while (older_.size() < front.vertex_count) {
        uint32_t& newest = newest_.try_emplace(unsigned_hash(front.points[older_.size()]), pk::none).first->second;
        older_.push_back(newest);
        newest = uint32_t(older_.size() - 1);
    }
    int fewest_bits = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        fewest_bits += bits_of(pk::wrapping_difference(point.axis[axis], predicted.axis[axis]));
    }
    constexpr int flip_bits = 2, most_candidates = 16;
    pk::surface::Image best = {};
    const auto entry = newest_.find(unsigned_hash(point));
    uint32_t vertex = entry == newest_.end() ? pk::none : entry->second;
    for (int tried = 0; vertex != pk::none; vertex = older_[vertex]) {
        if (tried++ == most_candidates) break;
        const uint32_t flips = flips_between(front.points[vertex], point);
        const int bits = flip_bits + bits_of(int32_t(vertex - last));
        if (!flips || bits >= fewest_bits) continue;
        fewest_bits = bits;
        best = {flips, vertex};
    }
    return best;
}

}  // namespace packer
