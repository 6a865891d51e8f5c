// Gradient noise with its derivatives, and sums of its octaves. After Perlin, "Improving noise".
#pragma once

#include "formats/codec/mixer.h"
#include "formats/extras/geometry.h"

namespace pk::recipe {

using namespace geometry;

// Every number that a recipe computes is kept in this range, where no product of three overflows.
constexpr float largest_number = 1e9f;

// What is not a number becomes 0.
inline float tame(float x) {
    if (x > largest_number) return largest_number;
    if (x < -largest_number) return -largest_number;
    return x >= -largest_number ? x : 0;
}

inline Vector tame(const Vector& v) { return {tame(v.x), tame(v.y), tame(v.z)}; }

// The cell of the integer lattice that holds a coordinate.
struct Cell {
    uint32_t index;
    float offset;
};

inline Cell cell_of(float coordinate) {
    const float whole = round_down(tame(coordinate));
    return {uint32_t(int32_t(whole)), tame(coordinate) - whole};
}

// From 0 to 1, and the same throughout each cell.
inline float random_at(const Vector& point) {
    const uint32_t key = hash(hash(hash(0, cell_of(point.x).index), cell_of(point.y).index), cell_of(point.z).index);
    return float(int32_t(key >> 8)) * power_of_two(-24);
}

struct Noise {
    float value;
    Vector gradient;
};

// How much one side of a cell counts along one axis.
struct Fade {
    uint32_t index;
    float offset, weight, slope;
};

inline Fade fade_of(Cell cell, uint32_t side) {
    const float t = cell.offset;
    const float weight = t * t * t * (t * (t * 6 - 15) + 10), slope = 30 * t * t * (t - 1) * (t - 1);
    return side ? Fade{cell.index + 1, t - 1, weight, slope} : Fade{cell.index, t, 1 - weight, -slope};
}

// Zero at the points of the lattice, and between -1 and 1 nearly everywhere. Each seed gives other noise.
inline Noise noise_at(const Vector& point, uint32_t seed) {
    const Cell cells[3] = {cell_of(point.x), cell_of(point.y), cell_of(point.z)};
    Noise sum = {};
    for (uint32_t corner = 0; corner < 8; corner++) {
        const Fade x = fade_of(cells[0], corner & 1), y = fade_of(cells[1], corner & 2),
                   z = fade_of(cells[2], corner & 4);
        const uint32_t key = hash(hash(hash(seed, x.index), y.index), z.index);
        const auto part = [key](uint32_t shift) { return float(int8_t(key >> shift)) * (1.5f / 128); };
        const Vector gradient = {part(24), part(16), part(8)};
        const float value = dot(gradient, {x.offset, y.offset, z.offset});
        const float weight = x.weight * y.weight * z.weight;
        const Vector slope = {x.slope * y.weight * z.weight, x.weight * y.slope * z.weight,
                              x.weight * y.weight * z.slope};
        sum.value += weight * value;
        sum.gradient = sum.gradient + gradient * weight + slope * value;
    }
    return sum;
}

// Each octave has twice the frequency and half the height of the one before.
inline Noise fbm_at(const Vector& point, uint32_t octaves) {
    Noise sum = {};
    float frequency = 1;
    for (uint32_t octave = 0; octave < octaves; octave++, frequency *= 2) {
        const float shift = 0.37f * float(int32_t(octave));  // so that the octaves' zeros do not line up
        const Noise noise = noise_at(point * frequency + Vector{shift, shift, shift}, octave << 24);
        sum.value += noise.value / frequency;
        sum.gradient = sum.gradient + noise.gradient;
    }
    return sum;
}

}  // namespace pk::recipe
