// The scene's floats. None is rounded here: the tool rounds a transform to few bits beforehand, and these codings find
// how few they are.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/real_math.h"
#include "formats/codec/scene/fields.h"

namespace pk {

enum class VectorField : uint32_t { translation, rotation, scale, fine_translation, column };

constexpr float absolute_value(float value) { return value < 0 ? -value : value; }

// Three floats as integers times one power of two.
struct Dyadic {
    static constexpr int32_t least_exponent = -126;
    static constexpr float mantissa_limit = 1 << 30;

    int32_t exponent = 0;
    int32_t mantissas[3] = {};

    float operator[](uint32_t axis) const { return float(mantissas[axis]) * power_of_two(exponent); }

    // The coarsest within `slack` of the values, or the finest that there is.
    static Dyadic nearest(const float* values, float slack) {
        Dyadic best;
        for (int32_t exponent = 126; exponent >= least_exponent; exponent--) {
            Dyadic next{exponent};
            bool fits = true;
            for (uint32_t axis = 0; axis < 3; axis++) {
                const double scaled = double(values[axis]) * power_of_two(-exponent);
                if (scaled > mantissa_limit || scaled < -mantissa_limit) return best;
                next.mantissas[axis] = int32_t(scaled + (scaled < 0 ? -0.5 : 0.5));
                fits = fits && absolute_value(next[axis] - values[axis]) <= slack;
            }
            if (fits) return next.mantissas[0] || next.mantissas[1] || next.mantissas[2] ? next : Dyadic{};
            best = next;
        }
        return best;
    }
};

template <class Coder>
void code_dyadic(Coder& coder, float* values, VectorField field, float slack = 0) {
    Dyadic dyadic;
    if constexpr (!Coder::reads) dyadic = Dyadic::nearest(values, slack);
    dyadic.exponent =
        code_signed(coder, scene_structure_stream, dyadic.exponent, uint32_t(SceneField::exponent) + uint32_t(field));
    for (uint32_t axis = 0; axis < 3; axis++) {
        dyadic.mantissas[axis] = code_signed(coder, scene_real_stream, dyadic.mantissas[axis],
                                             uint32_t(SceneField::mantissa) + uint32_t(field), axis);
        if constexpr (Coder::reads) values[axis] = dyadic[axis];
    }
}

// What rounding a quaternion to floats can do to the ratio of two of its components.
constexpr float ratio_noise = 1.0f / (1 << 22);

// A quaternion as the ratios of the other three components to its largest, so that quarter turns are exact and cheap.
template <class Coder>
void code_quaternion(Coder& coder, float* values) {
    uint32_t largest = 3;
    float ratios[3] = {};
    if constexpr (!Coder::reads) {
        for (uint32_t i = 0; i < 3; i++) {
            if (absolute_value(values[i]) > absolute_value(values[largest])) largest = i;
        }
        for (uint32_t i = 0; i < 3; i++) ratios[i] = values[(largest + 1 + i) & 3] / values[largest];
    }
    largest = 3 - (code_field(coder, SceneField::largest, 3 - largest) & 3);
    code_dyadic(coder, ratios, VectorField::rotation, ratio_noise);
    if constexpr (Coder::reads) {
        values[largest] = 1;
        for (uint32_t i = 0; i < 3; i++) values[(largest + 1 + i) & 3] = ratios[i];
        normalise(values, 4);
    }
}

// An affine matrix, column by column. `matrix` has 16 floats, which a reader gets zeroed.
template <class Coder>
void code_affine(Coder& coder, float* matrix) {
    for (uint32_t column = 0; column < 4; column++) code_dyadic(coder, matrix + 4 * column, VectorField::column);
    matrix[15] = 1;
}

// A float that someone may have typed: `usual`, a short decimal fraction, or failing that its bits.
template <class Coder>
void code_decimal(Coder& coder, float& value, float usual) {
    constexpr uint32_t as_usual = 0, as_bits = 1, first_decimal = 2, last_decimal = 8;
    const auto divisor = [](uint32_t form) {
        float power = 1;
        for (; form > first_decimal; form--) power *= 10;
        return power;
    };
    uint32_t form = as_bits;
    int32_t digits = PK_BIT_CAST(int32_t, value);
    if constexpr (!Coder::reads) {
        for (uint32_t tried = last_decimal; tried >= first_decimal; tried--) {
            const float scaled = value * divisor(tried);
            if (absolute_value(scaled) > 1 << 24) continue;
            const int32_t rounded = int32_t(scaled + (scaled < 0 ? -0.5 : 0.5));
            if (float(rounded) / divisor(tried) == value) form = tried, digits = rounded;
        }
        if (value == usual) form = as_usual;
    }
    form = code_field(coder, SceneField::digits, form);
    if (form == as_usual || !coder.require(form <= last_decimal)) {
        value = usual;
        return;
    }
    digits = code_signed(coder, scene_real_stream, digits, uint32_t(SceneField::decimal), form);
    value = form == as_bits ? PK_BIT_CAST(float, digits) : float(digits) / divisor(form);
}

}  // namespace pk
