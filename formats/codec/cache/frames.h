// A frame's offsets from the mesh are a sum of modes, each a field times a curve, and a field of the frame's own.
#pragma once

#include "formats/codec/builtins.h"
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

// A mode follows its neighbours alone. `field` has forgotten the misses of all but other modes.
template <class Coder>
void code_mode(Coder& coder, const Settings& settings, const Field& field, Mode& mode) {
    const uint32_t bits = PK_BIT_CAST(uint32_t, mode.scale);
    const auto code = [&](uint32_t value) { return uint32_t(code_integer(coder, table::modes, int32_t(value))); };
    mode.scale = PK_BIT_CAST(float, code(bits >> 16) << 16);
    for (int32_t& tap : mode.taps) tap = int32_t(code(uint32_t(tap)));
    mode.shift = at_most(code(mode.shift), Filter::most_shift);
    field.forget_values();
    code_field(coder, field, {{Filter::one}, mode.shift},
               AxisMisses{field.unrest, field.neighbours, table::key_misses, settings.level_shift});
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
    const int32_t miss = code_integer(coder, table::curves + (level_of(curve.unrest + 2) >> (settings.level_shift + 1)),
                                      wrapping_difference(wrapping_difference(value, curve.value), predicted));
    const int32_t step = wrapping_sum(predicted, miss);
    curve = {wrapping_sum(curve.value, step),
             {step, curve.steps[0]},
             curve.unrest / 2 + 2 * at_most(magnitude(miss), most_counted)};
}

// A key frame's field owes nothing to those before it, and its steps tell nothing of those after it.
template <class Coder>
void code_frame_field(Coder& coder, const Settings& settings, const Field& field, const MissVectors* vectors,
                      bool is_key) {
    if (!is_key && settings.is_quick)
        return code_field(coder, field, settings.filter, WholeMisses{field.unrest, vectors, settings.level_shift});
    if (is_key) field.forget_values(), field.forget_misses();
    code_field(
        coder, field, is_key ? settings.key_filter : settings.filter,
        AxisMisses{field.unrest, field.neighbours, is_key ? table::key_misses : table::misses, settings.level_shift});
    if (is_key) field.forget_steps();
    if (is_key && settings.is_quick) field.forget_misses();
}

}  // namespace pk::cache
