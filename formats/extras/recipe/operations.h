// What each operation of a formula computes. The stack machine calls these, and so does a formula that became code.
#pragma once

#include "formats/codec/recipe/formula.h"
#include "formats/codec/stages.h"
#include "formats/extras/recipe/noise.h"

// In code, each call names its operation, and only that case is to be left of these functions.
#if defined(__GNUC__) && defined(PK_RECIPES_AS_CODE)
#define PK_RESOLVED __attribute__((always_inline)) inline
#elif defined(_MSC_VER) && defined(PK_RECIPES_AS_CODE)
#define PK_RESOLVED __forceinline
#else
#define PK_RESOLVED inline
#endif

namespace pk::recipe {

// Lanes beyond the width are zero. A single number stands for as many equal lanes as it meets.
struct Value {
    float lanes[4];
    uint32_t width;

    float operator[](uint32_t lane) const { return lanes[width > 1 ? lane : 0]; }
    Float3 vector() const { return width > 1 ? float3_at(lanes) : each(lanes[0]); }
};

PK_RESOLVED Value value_of(float number) { return {{number}, 1}; }
PK_RESOLVED Value value_of(Float3 v) { return {{v[0], v[1], v[2]}, 3}; }

inline float saturate(float x) { return most(least(1.0f, x), 0.0f); }
inline float quotient(float a, float b) { return b == 0 ? 0 : a / b; }

// What an operation does with the lanes of its arguments.
enum class Reach {
    arithmetic,  // treats each alone, and can do three at once
    lane,        // treats each alone
    shuffle,     // only moves them
    whole,
};

constexpr Reach reach_of(Operation operation) {
    switch (operation) {
        case Operation::multiply:
        case Operation::add:
        case Operation::subtract:
        case Operation::min:
        case Operation::max:
        case Operation::mix: return Reach::arithmetic;
        case Operation::swizzle:
        case Operation::vec2:
        case Operation::vec3:
        case Operation::vec4: return Reach::shuffle;
        case Operation::dot:
        case Operation::length:
        case Operation::cross:
        case Operation::normalize:
        case Operation::fbm:
        case Operation::fbm_gradient:
        case Operation::random: return Reach::whole;
        default: return Reach::lane;
    }
}

// Of floats, or of Float3.
template <class Number>
PK_RESOLVED Number apply_arithmetic(Operation operation, Number a, Number b, Number c) {
    switch (operation) {
        case Operation::multiply: return a * b;
        case Operation::add: return a + b;
        case Operation::subtract: return a - b;
        case Operation::min: return least(a, b);
        case Operation::max: return most(a, b);
        default: return a * (1 - c) + b * c;
    }
}

// Where mathematics has no answer, these give 0.
PK_RESOLVED float apply_to_lane(Operation operation, float a, float b, float c) {
    switch (operation) {
        case Operation::divide: return quotient(a, b);
        case Operation::negate: return -a;
        case Operation::less: return a < b ? 1 : 0;
        case Operation::step: return a <= b ? 1 : 0;
        case Operation::equal: return a == b ? 1 : 0;
        case Operation::abs: return a < 0 ? -a : a;
        case Operation::floor: return round_down(a);
        case Operation::fract: return a - round_down(a);
        case Operation::mod: return a - b * round_down(quotient(a, b));
        case Operation::sin: return sine(a);
        case Operation::cos: return cosine(a);
        case Operation::atan: return arctangent(a, b);
        case Operation::sqrt: return square_root(a);
        case Operation::exp: return exponential(a);
        case Operation::log: return a > 0 ? logarithm(a) : 0;
        case Operation::pow: return a > 0 ? exponential(b * logarithm(a)) : 0;
        case Operation::smoothstep: {
            const float t = saturate(quotient(c - a, b - a));
            return t * t * (3 - 2 * t);
        }
        default: return apply_arithmetic(operation, a, b, c);
    }
}

// The same value, for the operations that take all its lanes at once.
struct Whole {
    Float3 first;
    float fourth;
    uint32_t width;

    PK_RESOLVED Float3 vector() const { return width > 1 ? first : each(first[0]); }
};

inline Whole whole_of(const Value& value) { return {float3_at(value.lanes), value.lanes[3], value.width}; }

// Adding 0 keeps the sum from being a negative zero.
PK_RESOLVED float dot_of(const Whole& a, const Whole& b) {
    return dot(a.first, b.first) + (a.fourth * b.fourth + 0.0f);
}

PK_RESOLVED Value apply_noise(Operation operation, uint32_t octaves, Float3 point) {
    if constexpr (!built<RecipeStage::noise>) return {};
    if (operation == Operation::random) return value_of(random_at(point));
    if (operation == Operation::fbm) return value_of(fbm_at(point, octaves));
    Float3 gradient = {};
    const float value = fbm_at(point, octaves, &gradient);
    return {{value, gradient[0], gradient[1], gradient[2]}, 4};
}

// With one argument, `b` is `a`.
PK_RESOLVED Value apply_to_whole(Operation operation, uint32_t operand, const Whole& a, const Whole& b) {
    switch (operation) {
        case Operation::dot: return value_of(dot_of(a, b));
        case Operation::length: return value_of(square_root(dot_of(a, a)));
        case Operation::cross: return value_of(cross(a.vector(), b.vector()));
        case Operation::normalize: {
            const float size = square_root(dot_of(a, a));
            if (size == 0) return {{}, a.width ? a.width : 1};
            const Float3 v = a.first / size;
            return {{v[0], a.width > 1 ? v[1] : 0, a.width > 2 ? v[2] : 0, a.width > 3 ? a.fourth / size : 0}, a.width};
        }
        default: return apply_noise(operation, operand, a.first);
    }
}

}  // namespace pk::recipe
