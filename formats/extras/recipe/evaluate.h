// Evaluating a formula: by the stack machine, or by calling the code that it became.
#pragma once

#include "formats/extras/recipe/operations.h"

namespace pk::recipe {

struct Uv {
    float u, v;
};

struct Inputs {
    Float3 position, normal;
    Uv uv;
    float time, index;
    Float3 color;
    float cap, copy;
};

inline Value input_value(const Inputs& inputs, Input input) {
    switch (input) {
        case Input::position: return value_of(inputs.position);
        case Input::normal: return value_of(inputs.normal);
        case Input::uv: return {{inputs.uv.u, inputs.uv.v}, 2};
        case Input::time: return value_of(inputs.time);
        case Input::index: return value_of(inputs.index);
        case Input::color: return value_of(inputs.color);
        case Input::cap: return value_of(inputs.cap);
        default: return value_of(inputs.copy);
    }
}

// What a formula comes to. A single number is in each lane of `vector`.
struct Result {
    Float3 vector;
    float fourth;  // not tamed
    uint32_t width;
};

// What a formula that is code returns, in a register.
struct FirstLanes {
    Float3 vector;
};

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

// Any operation that takes its values from the stack.
inline Value apply(const Instruction& instruction, const Value* arguments) {
    const Operation operation = instruction.operation;
    switch (reach_of(operation)) {
        case Reach::shuffle:
            return operation == Operation::swizzle ? swizzle(arguments[0], instruction.operand)
                                                   : concatenate(arguments, arity_of(operation));
        case Reach::whole:
            return apply_to_whole(operation, instruction.operand, whole_of(arguments[0]),
                                  whole_of(arguments[arity_of(operation) - 1]));
        default: return apply_to_lanes(operation, arguments);
    }
}

inline Result interpret(const Formula& formula, const Inputs& inputs) {
    Value stack[max_stack_depth + 1];
    stack[0] = value_of(0.0f);
    Value* top = stack;
    for (uint32_t i = 0; i < formula.length; i++) {
        const Instruction& instruction = formula.instructions[i];
        top += 1 - int32_t(arity_of(instruction.operation));
        switch (instruction.operation) {
            case Operation::constant: *top = value_of(instruction.value); break;
            case Operation::input: *top = input_value(inputs, Input(instruction.operand)); break;
            case Operation::local: *top = stack[1 + instruction.operand]; break;
            default: *top = apply(instruction, top);
        }
    }
    return {tame(top->vector()), top->lanes[3], top->width};
}

PK_RESOLVED Result evaluate(const Formula& formula, const Inputs& inputs) {
    if constexpr (as_code) {
        float fourth;  // set if the width is 4
        const Float3 vector = tame(formula.code(inputs, fourth).vector);
        return {vector, formula.length == 4 ? fourth : 0, formula.length};
    }
    return interpret(formula, inputs);
}

PK_RESOLVED float number_at(const Formula& formula, const Inputs& inputs) {
    return evaluate(formula, inputs).vector[0];
}

// A number is a distance along the normal, and a vector is itself.
inline Float3 offset_at(const Formula& formula, const Inputs& inputs) {
    const Result result = evaluate(formula, inputs);
    return result.width > 1 ? result.vector : inputs.normal * result.vector;
}

// For a formula that is the same everywhere.
PK_RESOLVED Float3 constant_vector(const Formula& formula) {
    return formula.length ? evaluate(formula, Inputs{}).vector : Float3{};
}
PK_RESOLVED float constant_number(const Formula& formula) { return constant_vector(formula)[0]; }

// The work of one evaluation. Code has no instructions to count, so it passes for a few steps.
inline float steps_of(const Formula& formula) {
    constexpr uint32_t steps_per_octave = 16;
    uint32_t steps = 1 + formula.length;
    for (uint32_t i = 0; i < formula.length && !as_code; i++) {
        if (is_fbm(formula.instructions[i].operation)) steps += formula.instructions[i].operand * steps_per_octave;
    }
    return float(int32_t(steps));
}

}  // namespace pk::recipe
