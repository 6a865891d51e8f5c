// A formula's bytecode: instructions for a stack machine whose values are vectors of one to four floats.
#pragma once

#include <stdint.h>

namespace pk::recipe {

// The common ones come first, as small numbers cost less.
enum class Operation : uint32_t {
    constant,
    multiply,
    input,
    local,
    add,
    subtract,
    swizzle,
    vec3,
    vec2,
    smoothstep,
    mix,
    less,
    sin,
    abs,
    length,
    divide,
    min,
    max,
    fbm,
    cos,
    atan,
    negate,
    pow,
    vec4,
    dot,
    step,
    equal,
    floor,
    fract,
    mod,
    sqrt,
    exp,
    log,
    normalize,
    cross,
    fbm_gradient,
    random,
    count
};

// How many values each operation takes from the stack. All put one back.
constexpr uint8_t arities[uint32_t(Operation::count)] = {0, 2, 0, 0, 2, 2, 1, 3, 2, 3, 3, 2, 1, 1, 1, 2, 2, 2, 1,
                                                         1, 2, 1, 2, 4, 2, 2, 2, 1, 1, 2, 1, 1, 1, 1, 2, 1, 1};

constexpr uint32_t arity_of(Operation operation) {
    return operation < Operation::count ? arities[uint32_t(operation)] : 0;
}

constexpr bool is_fbm(Operation operation) {
    return operation == Operation::fbm || operation == Operation::fbm_gradient;
}

constexpr bool has_operand(Operation operation) {
    return arity_of(operation) == 0 || operation == Operation::swizzle || is_fbm(operation);
}

// What a formula can ask about the place where it is evaluated.
enum class Input : uint32_t { position, normal, uv, time, index, color, cap, copy, count };

constexpr uint32_t max_decimals = 18;
constexpr uint32_t max_octaves = 16;
constexpr uint32_t max_instructions = 4096;
constexpr uint32_t max_stack_depth = 96;
constexpr uint32_t swizzle_base = 5;  // a digit for each lane, lowest first: 1 for x to 4 for w
constexpr uint32_t swizzle_limit = 625;

inline float power_of_ten(uint32_t exponent) {
    float power = 1;
    for (uint32_t i = 0; i < exponent; i++) power *= 10;
    return power;
}

// Numbers are stored as they were written, so that 0.25 is cheap and means the same everywhere.
inline float decimal_value(int32_t digits, uint32_t decimals) { return float(digits) / power_of_ten(decimals); }

struct Instruction {
    Operation operation;
    uint32_t operand;  // an Input, a place on the stack, a swizzle, octaves, or a constant's decimals
    int32_t digits;    // of a constant
    float value;       // of a constant
};

struct FirstLanes;
struct Inputs;

// Its result is the top of the stack, or 0 if it is empty.
struct Formula {
    union {
        Instruction* instructions;
        FirstLanes (*code)(const Inputs&, float& fourth);  // what they became, in a build whose recipes are code
    };
    uint32_t length;  // 0 if it is empty; else of its instructions, or for code the width of its result
};

// What an operand must be less than, with `depth` values on the stack.
constexpr uint32_t operand_limit(Operation operation, uint32_t depth) {
    switch (operation) {
        case Operation::constant: return max_decimals + 1;
        case Operation::input: return uint32_t(Input::count);
        case Operation::local: return depth;
        case Operation::swizzle: return swizzle_limit;
        default: return max_octaves + 1;
    }
}

}  // namespace pk::recipe
