// A curve is one number over time: a component of a translation, rotation or scale, or a morph weight. At each frame
//
//     value = (level / 2 + shape) * step,    shape = the model's own part + links + corrections, then holds.
#pragma once

#include <stdint.h>

#include "formats/codec/builtins.h"
#include "formats/codec/coder.h"
#include "packer.h"

namespace pk::clips {

// A value in 64ths of its curve's step. Sums wrap around, so damaged input gives wrong values and nothing worse.
using Steps6 = int32_t;
constexpr uint32_t step_bits = 6;
constexpr Steps6 whole_step = 1 << step_bits;
constexpr Steps6 level_unit = whole_step / 2;
constexpr Steps6 correction_unit = whole_step / 4;

constexpr uint32_t magnitude(int32_t value) { return value < 0 ? 0 - uint32_t(value) : uint32_t(value); }

// The top 11 bits of a positive float: four sizes to an octave.
using StepCode = uint32_t;
constexpr uint32_t step_code_shift = 21;
constexpr StepCode codes_per_octave = 4;
constexpr StepCode unit_step_code = 127 * codes_per_octave;
constexpr StepCode least_step_code = unit_step_code - 64 * codes_per_octave;
constexpr StepCode greatest_step_code = unit_step_code + 32 * codes_per_octave;

inline float step_of(StepCode code) { return PK_BIT_CAST(float, code << step_code_shift); }

// Names a curve across clips. The curves of a clip's first timeline come in the order of their ids. Those of visibility
// wrap around to a translation's, so an encoder gives them timelines of their own.
constexpr uint32_t curve_id(pk_property property, uint32_t node, uint32_t component) {
    return (uint32_t(property) << 30) + (node << 8) + component;
}

enum class Model : uint32_t {
    still,    // no shape at all
    samples,  // a number for each frame
    cubic_keys,
    wavelet,
    flat,  // no part of its own, only links and corrections
    linear_keys,
    step_keys,
    count
};

constexpr bool has_keys(Model model) {
    return model == Model::cubic_keys || model == Model::linear_keys || model == Model::step_keys;
}

// A decoded curve.
struct Curve {
    const Steps6* shape;  // null if still
    uint32_t frame_count;
    uint32_t id;
    StepCode step;
    int32_t level;
};

// Adds a multiple of an earlier curve's shape.
struct Link {
    static constexpr uint32_t gain_bits = 7;
    static constexpr int32_t unit_gain = 1 << gain_bits;
    static constexpr uint32_t most_per_curve = 3;

    uint32_t clips_back;   // 0 for a curve of this clip; else it is that clip's curve of the same id
    uint32_t curves_back;  // in this clip
    int32_t gain;
};

struct FrameValue {
    uint32_t frame;
    int32_t value;
};

// In the order of their frames.
struct FrameValues {
    FrameValue* items;
    uint32_t count;
};

constexpr uint32_t longest_key_gap = 1023;  // so that a spline's weights fit in 32 bits
constexpr uint32_t tap_count = 2;
constexpr uint32_t tap_bits = 3;

// All that a file says about a curve.
struct CurveCode {
    StepCode step;
    int32_t level;
    Model model;
    bool closed;              // the last frame repeats the first
    int32_t* numbers;         // samples or wavelet coefficients, one for each frame; the first is 0
    int32_t taps[tap_count];  // of the samples' linear prediction
    FrameValues keys;         // in whole steps, from {0, 0} to the last frame
    FrameValues corrections;
    FrameValues holds;  // `value` frames after `frame` repeat it
    Link links[Link::most_per_curve];
    uint32_t link_count;
};

}  // namespace pk::clips
