// Gradient noise with its derivatives, and sums of its octaves. After Perlin, "Improving noise".
#pragma once

#include "formats/codec/mixer.h"
#include "formats/extras/float3.h"
#include "formats/extras/recipe/cases.h"

namespace pk::recipe {

using namespace geometry;
using namespace float3;

// Every number that a recipe computes is kept in this range, where no product of three overflows.
constexpr float largest_number = 1e9f;

// What is not a number becomes 0.
PK_MUCH_CALLED inline Float3 tame(Float3 v) {
    return most(least(without_nan(v), each(largest_number)), each(-largest_number));
}
inline float tame(float x) { return x == x ? most(least(x, largest_number), -largest_number) : 0; }

// The cell of the integer lattice that holds a point, and the point's place in it.
struct Cell {
    uint32_t indices[3];
    float offsets[3];
};

inline Cell cell_of(Float3 point) {
    point = tame(point);
    Cell cell;
    PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
        const float whole = round_down(point[axis]);
        cell.indices[axis] = uint32_t(int32_t(whole));
        cell.offsets[axis] = point[axis] - whole;
    }
    return cell;
}

// From 0 to just under 1, by a hash's top bits.
inline float share_of(uint32_t key) { return float(int32_t(key >> 8)) * power_of_two(-24); }

// From 0 to 1, and the same throughout each cell.
inline float random_at(Float3 point) {
    uint32_t key = 0;
    for (const uint32_t index : cell_of(point).indices) key = hash(key, index);
    return share_of(key);
}

struct Noise {
    float value;
    Float3 gradient;
};

// Zero at the points of the lattice, and between -1 and 1 nearly everywhere. Each seed gives other noise.
inline Noise noise_at(Float3 point, uint32_t seed) {
    const Cell cell = cell_of(point);
    Noise sum = {};
    PK_FULLY_UNROLLED for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t key = seed;
        float offsets[3], weights[3], slopes[3], gradient[3], weight = 1, value = 0;
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t side = corner >> axis & 1;
            const float t = cell.offsets[axis];
            const float fade = t * t * t * (t * (t * 6 - 15) + 10), slope = 30 * t * t * (t - 1) * (t - 1);
            key = hash(key, cell.indices[axis] + side);
            offsets[axis] = t - float(int32_t(side));
            weight *= weights[axis] = side ? fade : 1 - fade;
            slopes[axis] = side ? slope : -slope;
        }
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++, key <<= 8) {
            gradient[axis] = float(int32_t(key) >> 24) * (1.5f / 128);
            value += gradient[axis] * offsets[axis];
        }
        sum.value += weight * value;
        if constexpr (may_meet<Case::gradients>) {
            const Float3 slope = {slopes[0] * weights[1] * weights[2], weights[0] * slopes[1] * weights[2],
                                  weights[0] * weights[1] * slopes[2]};
            sum.gradient = sum.gradient + float3_at(gradient) * weight + slope * value;
        }
    }
    return sum;
}

// Each octave has twice the frequency and half the height of the one before. It gives the value, and adds to `gradient`
// unless that is null.
inline float fbm_at(Float3 point, uint32_t octaves, Float3* gradient = nullptr) {
    float sum = 0, frequency = 1;
    for (uint32_t octave = 0; octave < octaves; octave++, frequency *= 2) {
        const float shift = 0.37f * float(int32_t(octave));  // so that the octaves' zeros do not line up
        const Noise noise = noise_at(point * frequency + shift, octave << 24);
        sum += noise.value / frequency;
        if (may_meet<Case::gradients> && gradient) *gradient = *gradient + noise.gradient;
    }
    return sum;
}

}  // namespace pk::recipe
