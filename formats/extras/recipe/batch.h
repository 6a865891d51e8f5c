// Evaluating a formula at many places at once. Each instruction is one loop over the places, which the compiler turns
// into vector instructions. The bits are those of `evaluate`.
#pragma once

#include "formats/extras/recipe/evaluate.h"

namespace pk::recipe {

constexpr uint32_t widest_batch = 128;  // work is counted in whole ones

// A build for size takes one place at a time, and code has no instructions to save on.
constexpr uint32_t batch_size = PK_SIMD && !as_code ? widest_batch : 1;

// One lane of a value, at each place.
using Lane = float[batch_size];

// The inputs that terrain and particles have. The others are zero.
struct BatchInputs {
    Lane position[3], normal[3], time, index;

    Inputs at(uint32_t place) const {
        return Inputs{.position = Float3{position[0][place], position[1][place], position[2][place]},
                      .normal = Float3{normal[0][place], normal[1][place], normal[2][place]},
                      .time = time[place],
                      .index = index[place]};
    }
};

// As a Result has them, with the fourth tamed too.
using BatchResult = Lane[4];

class BatchMachine {
public:
    explicit BatchMachine(const BatchInputs& inputs) : inputs_(inputs) {}

    // False if the formula needs more lanes at once than there are.
    bool run(const Formula& formula, BatchResult& result) {
        Column* top = stack_;
        *top = {{zeros, zeros, zeros, zeros}, 1, 0};
        for (uint32_t i = 0; i < formula.length; i++) {
            const Instruction& instruction = formula.instructions[i];
            taken_ = top->held;
            if (!has_four(~taken_)) return false;
            top += 1 - int32_t(arity_of(instruction.operation));
            *top = value_after(instruction, top);
        }
        for (uint32_t lane = 0; lane < 4; lane++) {
            const float* PK_RESTRICT source = lane < 3 ? (*top)[lane] : top->lanes[3];
            for (uint32_t place = 0; place < batch_size; place++) result[lane][place] = tame(source[place]);
        }
        return true;
    }

private:
    using LaneSet = uint64_t;
    static constexpr Lane zeros = {};

    // A Value at each place. It points to its lanes, so that shuffles and locals copy nothing.
    struct Column {
        const float* lanes[4];
        uint32_t width;
        LaneSet held;  // of the pool, by it and by those beneath it on the stack

        const float* operator[](uint32_t lane) const { return lanes[width > 1 ? lane : 0]; }
        Whole at(uint32_t place) const {
            return {Float3{lanes[0][place], lanes[1][place], lanes[2][place]}, lanes[3][place], width};
        }
    };

    static bool has_four(LaneSet set) {
        PK_UNROLLED for (uint32_t lane = 0; lane < 3; lane++) set &= set - 1;
        return set != 0;
    }

    float* add_lane(Column& column) {
        const LaneSet lowest_free = ~taken_ & (taken_ + 1);
        const uint32_t low = uint32_t(lowest_free), high = uint32_t(lowest_free >> 32);
        const uint32_t index = PK_TRAILING_ZEROS(low | high) + (low ? 0 : 32);
        taken_ |= lowest_free;
        column.held |= lowest_free;
        column.lanes[column.width++] = pool_[index];
        return pool_[index];
    }

    Column value_after(const Instruction& instruction, const Column* arguments) {
        const Operation operation = instruction.operation;
        Column result = {{zeros, zeros, zeros, zeros}, 0, arguments[-1].held};
        if (operation == Operation::constant) {
            float* lane = add_lane(result);
            for (uint32_t place = 0; place < batch_size; place++) lane[place] = instruction.value;
        } else if (operation == Operation::input) {
            set_to_input(result, Input(instruction.operand));
        } else if (operation == Operation::local) {
            result = stack_[1 + instruction.operand];
            result.held = taken_;
        } else if (reach_of(operation) == Reach::shuffle) {
            shuffle(instruction, arguments, result);
        } else if (operation == Operation::random && built<RecipeStage::noise>) {
            draw_at_random(arguments[0], add_lane(result));
        } else if (reach_of(operation) == Reach::whole) {
            apply_to_wholes(instruction, arguments[0], arguments[arity_of(operation) - 1], result);
        } else {
            apply_to_columns(operation, arguments, result);
        }
        return result;
    }

    void set_to_input(Column& column, Input input) const {
        column.width = input_value(Inputs{}, input).width;
        for (uint32_t lane = 0; lane < column.width; lane++) {
            if (input == Input::position) column.lanes[lane] = inputs_.position[lane];
            if (input == Input::normal) column.lanes[lane] = inputs_.normal[lane];
            if (input == Input::time) column.lanes[lane] = inputs_.time;
            if (input == Input::index) column.lanes[lane] = inputs_.index;
        }
    }

    // `apply` shows where each lane goes, by moving their numbers.
    void shuffle(const Instruction& instruction, const Column* arguments, Column& result) const {
        const float* sources[17] = {zeros};
        Value numbered[4] = {};
        for (uint32_t i = 0, count = 1; i < arity_of(instruction.operation); i++) {
            numbered[i].width = arguments[i].width;
            for (uint32_t lane = 0; lane < arguments[i].width; lane++, count++) {
                sources[count] = arguments[i].lanes[lane];
                numbered[i].lanes[lane] = float(int32_t(count));
            }
        }
        const Value moved = apply(instruction, numbered);
        for (uint32_t lane = 0; lane < 4; lane++) result.lanes[lane] = sources[int32_t(moved.lanes[lane])];
        result.width = moved.width;
        result.held = taken_;
    }

    PK_FLATTENED static void draw_at_random(const Column& point, float* PK_RESTRICT result) {
        uint32_t keys[batch_size] = {};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float* lane = point.lanes[axis];
            if (lane == zeros) {
                for (uint32_t& key : keys) key = hash(key, 0);
                continue;
            }
            for (uint32_t place = 0; place < batch_size; place++)
                keys[place] = hash(keys[place], uint32_t(int32_t(round_down(tame(lane[place])))));
        }
        for (uint32_t place = 0; place < batch_size; place++) result[place] = share_of(keys[place]);
    }

    void apply_to_wholes(const Instruction& instruction, const Column& a, const Column& b, Column& result) {
        float* lanes[4] = {};
        for (uint32_t place = 0; place < batch_size; place++) {
            const Value value = apply_to_whole(instruction.operation, instruction.operand, a.at(place), b.at(place));
            for (uint32_t lane = 0; lane < value.width; lane++) {
                if (place == 0) lanes[lane] = add_lane(result);
                lanes[lane][place] = value.lanes[lane];
            }
        }
    }

    void apply_to_columns(Operation operation, const Column* arguments, Column& result) {
        const uint32_t arity = arity_of(operation);
        const Column &a = arguments[0], &b = arguments[arity / 2], &c = arguments[arity - 1];
        for (uint32_t lane = 0; lane < a.width || lane < b.width || lane < c.width; lane++)
            choose_loop(operation, a[lane], b[lane], c[lane], add_lane(result));
    }

    // Each operation gets a loop of its own.
    template <Operation candidate = Operation::constant>
    PK_INLINE static void choose_loop(Operation operation, const float* a, const float* b, const float* c,
                                      float* result) {
        if constexpr (candidate < Operation::count) {
            if constexpr (arity_of(candidate) > 0 && reach_of(candidate) <= Reach::lane) {
                if (operation == candidate) return loop<candidate>(a, b, c, result);
            }
            constexpr Operation next = Operation(static_cast<uint32_t>(candidate) + 1);
            choose_loop<next>(operation, a, b, c, result);
        }
    }

    template <Operation operation>
    PK_FLATTENED static void loop(const float* a, const float* b, const float* c, float* PK_RESTRICT result) {
        for (uint32_t place = 0; place < batch_size; place++)
            result[place] = apply_to_lane(operation, a[place], b[place], c[place]);
    }

    const BatchInputs& inputs_;
    alignas(16) Lane pool_[8 * sizeof(LaneSet)];
    Column stack_[max_stack_depth + 1];
    LaneSet taken_;  // those that the instruction at hand must not write to
};

inline void evaluate_batch(const Formula& formula, const BatchInputs& inputs, BatchResult& result) {
    if constexpr (batch_size > 1) {
        if (BatchMachine(inputs).run(formula, result)) return;
    }
    for (uint32_t place = 0; place < batch_size; place++) {
        const Result one = evaluate(formula, inputs.at(place));
        for (uint32_t lane = 0; lane < 3; lane++) result[lane][place] = one.vector[lane];
        result[3][place] = tame(one.fourth);
    }
}

}  // namespace pk::recipe
