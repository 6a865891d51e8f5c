// The stack machine that evaluates formulas.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/recipe/formula.h"
#include "formats/extras/recipe/noise.h"

namespace pk::recipe {

// Lanes beyond the width are zero. A single number stands for as many equal lanes as it meets.
struct Value {
    float lanes[4];
    uint32_t width;

    float operator[](uint32_t lane) const { return lanes[width > 1 ? lane : 0]; }
    Vector vector() const { return {(*this)[0], (*this)[1], (*this)[2]}; }
};

inline Value value_of(float number) { return {{number}, 1}; }
inline Value value_of(const Vector& v) { return {{v.x, v.y, v.z}, 3}; }

struct Uv {
    float u, v;
};

// Where each Input starts among the floats of Inputs, and the end.
constexpr uint8_t input_starts[uint32_t(Input::count) + 1] = {0, 3, 6, 8, 9, 10, 13, 14};
struct Inputs {
    Vector position, normal;
    Uv uv;
    float time, index;
    Vector color;
    float cap;
};

inline Value input_value(const Inputs& inputs, uint32_t input) {
    struct Floats {
        float all[sizeof(Inputs) / sizeof(float)];
    };
    const Floats floats = PK_BIT_CAST(Floats, inputs);
    Value value = {};
    for (uint32_t i = input_starts[input]; i < input_starts[input + 1]; i++) value.lanes[value.width++] = floats.all[i];
    return value;
}

inline float saturate(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
inline float quotient(float a, float b) { return b == 0 ? 0 : a / b; }

// The operations that treat each lane alone. Where mathematics has no answer, they give 0.
inline float apply_to_lane(Operation operation, float a, float b, float c) {
    switch (operation) {
        case Operation::multiply: return a * b;
        case Operation::add: return a + b;
        case Operation::subtract: return a - b;
        case Operation::divide: return quotient(a, b);
        case Operation::negate: return -a;
        case Operation::less: return a < b ? 1 : 0;
        case Operation::step: return a <= b ? 1 : 0;
        case Operation::equal: return a == b ? 1 : 0;
        case Operation::abs: return a < 0 ? -a : a;
        case Operation::min: return a < b ? a : b;
        case Operation::max: return a > b ? a : b;
        case Operation::floor: return round_down(a);
        case Operation::fract: return a - round_down(a);
        case Operation::mod: return a - b * round_down(quotient(a, b));
        case Operation::mix: return a * (1 - c) + b * c;
        case Operation::sin: return sine(a);
        case Operation::cos: return cosine(a);
        case Operation::atan: return arctangent(a, b);
        case Operation::sqrt: return square_root(a);
        case Operation::exp: return exponential(a);
        case Operation::log: return a > 0 ? logarithm(a) : 0;
        case Operation::pow: return a > 0 ? exponential(b * logarithm(a)) : 0;
        default: {
            const float t = saturate(quotient(c - a, b - a));
            return t * t * (3 - 2 * t);
        }
    }
}

inline Value apply_to_lanes(Operation operation, const Value* arguments) {
    const uint32_t arity = arity_of(operation);
    const Value &a = arguments[0], &b = arguments[arity / 2], &c = arguments[arity - 1];
    Value result = {{}, a.width > b.width ? a.width : b.width};
    if (c.width > result.width) result.width = c.width;
    for (uint32_t lane = 0; lane < result.width; lane++) {
        result.lanes[lane] = apply_to_lane(operation, a[lane], b[lane], c[lane]);
    }
    return result;
}

inline Value concatenate(const Value* parts, uint32_t count) {
    Value result = {};
    for (uint32_t part = 0; part < count; part++) {
        for (uint32_t lane = 0; lane < parts[part].width && result.width < 4; lane++) {
            result.lanes[result.width++] = parts[part].lanes[lane];
        }
    }
    return result;
}

inline Value swizzle(const Value& value, uint32_t digits) {
    Value result = {};
    for (; digits; digits /= swizzle_base) result.lanes[result.width++] = value[(digits % swizzle_base - 1) & 3];
    return result;
}

inline float dot(const Value& a, const Value& b) {
    float sum = 0;
    for (uint32_t lane = 0; lane < 4; lane++) sum += a.lanes[lane] * b.lanes[lane];
    return sum;
}

inline Value noise_value(const Instruction& instruction, const Vector& point) {
    if constexpr (!built<RecipeStage::noise>) return {};
    if (instruction.operation == Operation::random) return value_of(random_at(point));
    const Noise noise = fbm_at(point, instruction.operand);
    if (instruction.operation == Operation::fbm) return value_of(noise.value);
    return {{noise.value, noise.gradient.x, noise.gradient.y, noise.gradient.z}, 4};
}

// Any operation that takes its values from the stack.
inline Value apply(const Instruction& instruction, const Value* arguments) {
    const Value& first = arguments[0];
    switch (instruction.operation) {
        case Operation::swizzle: return swizzle(first, instruction.operand);
        case Operation::vec2:
        case Operation::vec3:
        case Operation::vec4: return concatenate(arguments, arity_of(instruction.operation));
        case Operation::dot: return value_of(dot(first, arguments[1]));
        case Operation::length: return value_of(square_root(dot(first, first)));
        case Operation::cross: return value_of(cross(first.vector(), arguments[1].vector()));
        case Operation::normalize: {
            const Value fraction[2] = {first, value_of(square_root(dot(first, first)))};
            return apply_to_lanes(Operation::divide, fraction);
        }
        case Operation::fbm:
        case Operation::fbm_gradient:
        case Operation::random: return noise_value(instruction, vector_at(first.lanes));
        default: return apply_to_lanes(instruction.operation, arguments);
    }
}

inline Value evaluate(const Formula& formula, const Inputs& inputs) {
    Value stack[max_stack_depth + 1];
    stack[0] = value_of(0.0f);
    Value* top = stack;
    for (uint32_t i = 0; i < formula.length; i++) {
        const Instruction& instruction = formula.instructions[i];
        top += 1 - int32_t(arity_of(instruction.operation));
        switch (instruction.operation) {
            case Operation::constant: *top = value_of(instruction.value); break;
            case Operation::input: *top = input_value(inputs, instruction.operand); break;
            case Operation::local: *top = stack[1 + instruction.operand]; break;
            default: *top = apply(instruction, top);
        }
    }
    for (float& lane : top->lanes) lane = tame(lane);
    return *top;
}

// For a formula that is the same everywhere.
inline Value evaluate(const Formula& formula) { return evaluate(formula, {}); }

// A number is a distance along the normal, and a vector is itself.
inline Vector offset_of(const Value& value, const Vector& normal) {
    return value.width > 1 ? value.vector() : normal * value.lanes[0];
}

// The work of one evaluation.
inline float steps_of(const Formula& formula) {
    constexpr uint32_t steps_per_octave = 16;
    uint32_t steps = 1;
    for (uint32_t i = 0; i < formula.length; i++) {
        const Instruction& instruction = formula.instructions[i];
        steps += 1 + (is_fbm(instruction.operation) ? instruction.operand * steps_per_octave : 0);
    }
    return float(int32_t(steps));
}

}  // namespace pk::recipe
