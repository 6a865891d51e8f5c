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

enum Section : uint32_t { of_any, of_smooth, of_crafted, of_layers, of_streams, section_count };

namespace symbol {

// Of any surface.
constexpr Contexts long_number = {0, 1};
constexpr Contexts count = long_number.then(1);
constexpr Contexts degree = count.then(1);
constexpr Contexts link = degree.then(3);
constexpr Contexts far_link = link.then(1);
constexpr Contexts diagonal = far_link.then(9);
constexpr Contexts correction = diagonal.then(2);  // and other rare numbers

// Of a smooth one.
constexpr Contexts smooth_step = correction.then(32);
constexpr Contexts run_length = smooth_step.then(2);
constexpr Contexts weight = run_length.then(2);

// Of a crafted one.
constexpr Contexts verdict = weight.then(5);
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
constexpr Contexts uv_residual = way.then(40);
constexpr Contexts residual = uv_residual.then(20);
constexpr Contexts recent = residual.then(4);
constexpr Contexts link_residual = recent.then(8);

// Of packed streams.
constexpr Contexts stream_byte = link_residual.then(16);
constexpr Contexts stream_length = stream_byte.then(2);

constexpr uint32_t context_count = stream_length.end();
constexpr uint32_t sections[] = {
    0, smooth_step.first, verdict.first, direction.first, stream_byte.first, context_count};

}  // namespace symbol

// Some groups have spare contexts, so that the chances of a section can be started eight at a time.
namespace bit {

constexpr Contexts closes = {0, 1};
constexpr Contexts welded = closes.then(2);
constexpr Contexts flipped = welded.then(2);
constexpr Contexts usual_quad = flipped.then(192);
constexpr Contexts fresh_triangle = usual_quad.then(192);
constexpr Contexts notch = fresh_triangle.then(192);
constexpr Contexts has_weights = notch.then(8);
constexpr Contexts exact = has_weights.then(16);
constexpr Contexts has_component = exact.then(8);
constexpr Contexts usual_seams = has_component.then(48);
constexpr Contexts seam = usual_seams.then(2 * 168);
constexpr Contexts usual_direction = seam.then(48);

constexpr uint32_t context_count = usual_direction.end();
constexpr uint32_t sections[] = {0, usual_quad.first, exact.first, usual_seams.first, context_count, context_count};

}  // namespace bit

namespace table {

constexpr Contexts in_plane = {0, 14};
constexpr Contexts off_plane = in_plane.then(14);

constexpr uint32_t context_count = off_plane.end();

}  // namespace table

}  // namespace pk::fast
