#include "formats/extras/recipe/batch.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace pk::recipe {
namespace {

constexpr float awkward_numbers[] = {0, -0.0f, 1, -1, 0.25f, 0.5f, -2.75f, 3e-30f, 8388609, -1e9f, 1e30f};

float draw_number(std::mt19937& random) {
    if (random() % 4 == 0) return awkward_numbers[random() % std::size(awkward_numbers)];
    return float(int32_t(random() % 20001) - 10000) / 1000;
}

// Any that a reader would accept. Half of them pile values up before they use any.
std::vector<Instruction> draw_formula(std::mt19937& random) {
    std::vector<Instruction> code;
    const size_t pile = random() % 2 ? random() % 80 : 0, length = pile + random() % 12;
    for (uint32_t depth = 0; code.size() < length;) {
        const auto operation =
            code.size() < pile ? Operation::constant : Operation(random() % uint32_t(Operation::count));
        const uint32_t limit = is_fbm(operation) ? 3 : operand_limit(operation, depth);
        if (depth < arity_of(operation) || limit == 0) continue;
        code.push_back({operation, uint32_t(random() % limit), 0, draw_number(random)});
        depth += 1 - arity_of(operation);
    }
    return code;
}

TEST(Batch, GivesTheBitsOfOnePlaceAtATime) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 4000; trial++) {
        BatchInputs inputs = {};
        for (uint32_t place = 0; place < batch_size; place++) {
            for (uint32_t axis = 0; axis < 3; axis++)
                inputs.position[axis][place] = draw_number(random), inputs.normal[axis][place] = draw_number(random);
            inputs.time[place] = draw_number(random), inputs.index[place] = draw_number(random);
        }
        std::vector<Instruction> code = draw_formula(random);
        const Formula formula = {{code.data()}, uint32_t(code.size())};
        BatchResult results;
        evaluate_batch(formula, inputs, results);
        for (uint32_t place = 0; place < batch_size; place++) {
            const Result alone = evaluate(formula, inputs.at(place));
            for (uint32_t lane = 0; lane < 4; lane++) {
                const float expected = lane < 3 ? alone.vector[lane] : tame(alone.fourth);
                ASSERT_EQ(std::bit_cast<uint32_t>(results[lane][place]), std::bit_cast<uint32_t>(expected))
                    << "trial " << trial << ", lane " << lane;
            }
        }
    }
}

}  // namespace
}  // namespace pk::recipe
