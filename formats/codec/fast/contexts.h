// The contexts of the `fast` mesh codec. A symbol has a distribution of its own for each, and a bit a chance.
#pragma once

#include <stdint.h>

namespace pk::fast {

// Consecutive contexts.
struct Contexts {
    uint32_t first, count;

    constexpr uint32_t operator[](uint32_t index) const { return first + index; }
    constexpr uint32_t end() const { return first + count; }
    constexpr Contexts then(uint32_t more) const { return {end(), more}; }
};

namespace symbol {

// Of any surface.
constexpr Contexts long_number = {0, 1};
constexpr Contexts count = long_number.then(1);
constexpr Contexts degree = count.then(1);
constexpr Contexts link = degree.then(3);
constexpr Contexts far_link = link.then(1);
constexpr Contexts diagonal = far_link.then(9);
constexpr Contexts correction = diagonal.then(2);

// Of a smooth one.
constexpr Contexts smooth_step = correction.then(16);
constexpr Contexts weight = smooth_step.then(2);
constexpr Contexts in_plane = weight.then(16);
constexpr Contexts off_plane = in_plane.then(16);

// Of a crafted one.
constexpr Contexts verdict = off_plane.then(5);
constexpr Contexts crafted_step = verdict.then(34);
constexpr Contexts distance = crafted_step.then(2);
constexpr Contexts motion = distance.then(2);
constexpr Contexts quaternion = motion.then(1);
constexpr Contexts missed_axes = quaternion.then(16);
constexpr Contexts wide_miss = missed_axes.then(1);
constexpr Contexts choice = wide_miss.then(66);
constexpr Contexts coordinate = choice.then(24);

// Of attributes.
constexpr Contexts direction = coordinate.then(6);
constexpr Contexts axis = direction.then(2);
constexpr Contexts turn = axis.then(15);
constexpr Contexts way = turn.then(48);
constexpr Contexts residual = way.then(38);
constexpr Contexts link_residual = residual.then(8);

constexpr uint32_t context_count = link_residual.end();

}  // namespace symbol

namespace bit {

constexpr Contexts closes = {0, 1};
constexpr Contexts welded = closes.then(2);
constexpr Contexts flipped = welded.then(2);
constexpr Contexts usual_step = flipped.then(2 * 192);
constexpr Contexts fresh_triangle = usual_step.then(16);
constexpr Contexts has_weights = fresh_triangle.then(2);
constexpr Contexts exact = has_weights.then(15);
constexpr Contexts has_component = exact.then(2);
constexpr Contexts usual_seams = has_component.then(48);
constexpr Contexts seam = usual_seams.then(2 * 168);
constexpr Contexts usual_direction = seam.then(48);

constexpr uint32_t context_count = usual_direction.end();

}  // namespace bit

}  // namespace pk::fast
