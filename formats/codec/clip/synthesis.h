// From a curve's code to its shape, in integers. The encoder calls this too, so it knows exactly what a loader gets.
#pragma once

#include "formats/codec/clip/curve.h"
#include "formats/codec/coder.h"

namespace pk::clips {

// The widest power of two below `frame_count`. A wavelet's band of stride s has the frames s, 3s, 5s and so on.
inline uint32_t coarsest_stride(uint32_t frame_count) {
    uint32_t stride = 1;
    while (2 * stride < frame_count) stride *= 2;
    return stride;
}

// What a coefficient of 1 adds to its frame. Wider wavelets touch more frames, so they get finer units.
inline Steps6 band_unit(uint32_t stride) {
    constexpr Steps6 finest_unit = 76, ratio_in_256ths = 186;  // tuned on motion capture
    Steps6 unit = finest_unit;
    for (; stride > 1; stride /= 2) unit = (unit * ratio_in_256ths + 128) >> 8;
    return unit;
}

// A frame beyond either end is its mirror image within 0 to `last`.
inline int32_t mirrored(int32_t frame, int32_t last) {
    while (frame < 0 || frame > last) frame = frame < 0 ? -frame : 2 * last - frame;
    return frame;
}

// The (4, 2) interpolating wavelet, by Sweldens's lifting scheme. In each band, from the coarsest:
//
//     e   d   e   d   e   d   e      an even frame e loses a quarter of the details d beside it,
//    -1       9   ^   9      -1      then an odd frame gains the cubic through four even ones, in 16ths.
inline void synthesise_wavelet(const int32_t* coefficients, uint32_t frame_count, Steps6* shape) {
    for (int32_t stride = int32_t(coarsest_stride(frame_count)); stride; stride /= 2) {
        const int32_t last = int32_t(frame_count - 1) & -stride;
        const Steps6 unit = band_unit(uint32_t(stride));
        const auto pair = [&](int32_t frame, int32_t distance) {
            return int64_t(shape[mirrored(frame - distance, last)]) + shape[mirrored(frame + distance, last)];
        };
        for (int32_t odd = stride; odd <= last; odd += 2 * stride)
            shape[odd] = wrapping_product(coefficients[odd], unit);
        for (int32_t even = 0; even <= last; even += 2 * stride) {
            shape[even] = Steps6(shape[even] - ((pair(even, stride) + 2) >> 2));
        }
        for (int32_t odd = stride; odd <= last; odd += 2 * stride) {
            const int64_t near = pair(odd, stride);
            shape[odd] = Steps6(shape[odd] + ((near * 8 + near - pair(odd, 3 * stride) + 8) >> 4));
        }
    }
}

constexpr int32_t degree_of(Model model) { return model == Model::cubic_keys ? 3 : model == Model::linear_keys; }

// `from` to `to`, by `share` in 2^-20.
inline Steps6 blend(Steps6 from, Steps6 to, uint32_t share) {
    return Steps6(from + ((int64_t(wrapping_difference(to, from)) * int32_t(share) + (1 << 19)) >> 20));
}

// A B-spline with a knot and a control value at each key, by de Boor's algorithm. The end keys repeat without end.
inline void synthesise_keys(const FrameValues& keys, int32_t degree, Steps6* shape) {
    const int32_t last = int32_t(keys.count) - 1;
    const auto key = [&](int32_t index) { return keys.items[index < 0 ? 0 : index > last ? last : index]; };
    for (int32_t span = 0; span < last; span++) {
        uint32_t knots[6];
        Steps6 controls[4];
        for (int32_t i = 0; i < 2 * degree; i++) knots[i] = key(span + i + 1 - degree).frame;
        for (int32_t i = 0; i <= degree; i++)
            controls[i] = wrapping_product(key(span + i - degree / 2).value, whole_step);
        for (uint32_t frame = key(span).frame; frame < key(span + 1).frame; frame++) {
            Steps6 blends[4];
            const Steps6* points = controls;
            for (int32_t left = degree; left > 0; left--, points = blends) {
                for (int32_t i = 0; i < left; i++) {
                    const uint32_t from = knots[i + degree - left], to = knots[i + degree];
                    blends[i] = blend(points[i], points[i + 1], ((frame - from) << 20) / (to - from));
                }
            }
            shape[frame] = points[0];
        }
    }
    shape[key(last).frame] = wrapping_product(key(last).value, whole_step);
}

// Adds a multiple of `leader`, which is stretched to `frame_count` frames.
inline void add_linked_shape(const Curve& leader, int32_t gain, uint32_t frame_count, Steps6* shape) {
    const uint32_t last = leader.frame_count - 1;
    const uint32_t pace = leader.frame_count == frame_count ? 1 << 16 : (last << 16) / (frame_count - 1);
    uint64_t position = 0;  // in 65536ths of the leader's frames
    for (uint32_t frame = 0; frame < frame_count; frame++, position += pace) {
        const uint32_t at = uint32_t(position >> 16);
        const Steps6 value =
            blend(leader.shape[at], leader.shape[at + (at < last)], (uint32_t(position) & 0xffff) << 4);
        shape[frame] = Steps6(shape[frame] + ((int64_t(value) * gain + Link::unit_gain / 2) >> Link::gain_bits));
    }
}

// A hold that reaches the end of a closed curve repeats the first frame.
inline void apply_holds(const CurveCode& code, uint32_t frame_count, Steps6* shape) {
    for (uint32_t i = 0; i < code.holds.count; i++) {
        const uint32_t first = code.holds.items[i].frame, last = first + uint32_t(code.holds.items[i].value);
        const Steps6 held = shape[code.closed && last == frame_count - 1 ? 0 : first];
        for (uint32_t frame = first; frame <= last; frame++) shape[frame] = held;
    }
    if (code.closed) shape[frame_count - 1] = shape[0];
}

// Adds the model's own part to `shape`, which starts as zeros.
inline void synthesise_model(const BlockState& block, const CurveCode& code, uint32_t frame_count, Steps6* shape) {
    if (block.uses<ClipStage::curve_keys>() && has_keys(code.model)) {
        synthesise_keys(code.keys, degree_of(code.model), shape);
    } else if (block.uses<ClipStage::wavelet>() && code.model == Model::wavelet) {
        synthesise_wavelet(code.numbers, frame_count, shape);
    } else if (code.model == Model::samples) {
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            shape[frame] = wrapping_product(code.numbers[frame], whole_step);
        }
    }
}

inline bool uses_links(const BlockState& block) {
    return block.uses<ClipStage::curve_links>() || block.uses<ClipStage::clip_links>();
}

// The rest of the shape. `leaders` has the curve that each link names.
inline void finish_shape(const BlockState& block, const CurveCode& code, const Curve* const* leaders,
                         uint32_t frame_count, Steps6* shape) {
    if (uses_links(block)) {
        for (uint32_t i = 0; i < code.link_count; i++) {
            add_linked_shape(*leaders[i], code.links[i].gain, frame_count, shape);
        }
    }
    if (block.uses<ClipStage::corrections>()) {
        for (uint32_t i = 0; i < code.corrections.count; i++) {
            const FrameValue correction = code.corrections.items[i];
            shape[correction.frame] =
                wrapping_sum(shape[correction.frame], wrapping_product(correction.value, correction_unit));
        }
    }
    if (block.uses<ClipStage::holds>()) apply_holds(code, frame_count, shape);
}

// A frame's value as a loaded clip holds it, in units of 2^dropped_bits.
inline int32_t loaded_value(const Curve& curve, uint32_t frame, uint32_t dropped_bits) {
    const Steps6 rounded_level = wrapping_sum(wrapping_product(curve.level, level_unit), 1 << dropped_bits >> 1);
    return wrapping_sum(rounded_level, curve.shape ? curve.shape[frame] : 0) >> dropped_bits;
}

}  // namespace pk::clips
