// A frame's offsets from the mesh are a sum of modes, each a field times a curve, and a field of the frame's own.
#pragma once

#include "formats/codec/cache/field.h"

namespace pk::cache {

struct Mode {
    static constexpr uint32_t tap_bits = 6;

    float scale;      // the length of 1 in its field, where its curve is 1
    int32_t taps[2];  // on the curve's last two steps
    uint32_t shift;   // as in Filter
};

// How far a mode's curve has come.
struct Curve {
    int32_t value, steps[2];
    uint32_t unrest;
};

// The fields of all modes, as floats: for each block of coordinates, those of each mode in turn.
struct ModeFields {
    static constexpr size_t block = 16;

    float* values;
    uint32_t count;

    static size_t padded(uint32_t point_count) { return (3 * size_t(point_count) + block - 1) / block * block; }
    float& at(uint32_t mode, size_t coordinate) const {
        return values[(coordinate / block * count + mode) * block + coordinate % block];
    }
};

// A mode follows its neighbours alone. `field` has forgotten the misses of all but other modes.
template <class Coder>
void code_mode(Coder& coder, const Settings& settings, const Field& field, Mode& mode) {
    const uint32_t bits = __builtin_bit_cast(uint32_t, mode.scale);
    const auto code = [&](uint32_t value) { return uint32_t(code_integer(coder, table::modes, int32_t(value))); };
    mode.scale = __builtin_bit_cast(float, code(bits >> 16) << 16);
    for (int32_t& tap : mode.taps) tap = int32_t(code(uint32_t(tap)));
    mode.shift = at_most(code(mode.shift), Filter::most_shift);
    field.forget_values();
    code_field(coder, field, {{Filter::one}, mode.shift}, {table::key_fields, settings.level_shift, true});
}

inline void keep_mode(const Field& field, const ModeFields& fields, uint32_t mode) {
    for (size_t i = 0; i < 3 * size_t(field.point_count); i++)
        fields.at(mode, i) = float(field.pasts[i / 3].value.axis[i % 3]);
}

template <class Coder>
void code_curve(Coder& coder, const Settings& settings, const Mode& mode, bool is_key, Curve& curve, int32_t value) {
    constexpr uint32_t most_counted = 4000, unknown = 400;
    if (is_key) {
        curve = {code_integer(coder, table::modes, value), {}, unknown};
        return;
    }
    const int32_t sum =
        wrapping_sum(wrapping_product(mode.taps[0], curve.steps[0]), wrapping_product(mode.taps[1], curve.steps[1]));
    const int32_t predicted = wrapping_sum(sum, 1 << (Mode::tap_bits - 1)) >> Mode::tap_bits;
    const int32_t miss = code_integer(coder, table::curves + level_of(curve.unrest + 2, settings.level_shift + 1),
                                      wrapping_difference(wrapping_difference(value, curve.value), predicted));
    const int32_t step = wrapping_sum(predicted, miss);
    curve = {wrapping_sum(curve.value, step),
             {step, curve.steps[0]},
             curve.unrest / 2 + 2 * at_most(magnitude(miss), most_counted)};
}

// A key frame's field owes nothing to those before it, and its steps tell nothing of those after it.
template <class Coder>
void code_frame_field(Coder& coder, const Settings& settings, const Field& field, bool is_key) {
    if (is_key) field.forget_values(), field.forget_misses();
    code_field(coder, field, is_key ? settings.key_filter : settings.filter,
               {is_key ? table::key_fields : table::fields, settings.level_shift, is_key || settings.looks_around});
    if (is_key) field.forget_steps();
}

// `offsets` has ModeFields::padded floats.
inline void add_modes(const ModeFields& fields, const float* weights, uint32_t point_count, float* offsets) {
    constexpr size_t block = ModeFields::block;
    const float* next = fields.values;
    for (size_t first = 0; first < ModeFields::padded(point_count) && fields.count > 0; first += block) {
        float sum[block] = {};
        for (uint32_t mode = 0; mode < fields.count; mode++, next += block) {
            PK_FULLY_UNROLLED for (size_t i = 0; i < block; i++) sum[i] += weights[mode] * next[i];
        }
        PK_FULLY_UNROLLED for (size_t i = 0; i < block; i++) offsets[first + i] += sum[i];
    }
}

}  // namespace pk::cache
