// It runs the stack machine on expressions in place of numbers. Widths are known by then, so locals and shuffles cost
// nothing, and each other operation becomes a call of the function in operations.h that the machine would call.
#include "lib/embed/recipes/formula_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "formats/extras/recipe/evaluate.h"

namespace packer {
namespace {

using pk::recipe::Instruction;
using pk::recipe::Operation;
using pk::recipe::Reach;
using pk::recipe::Value;

// A value on the stack.
struct Expression {
    Value sample;  // its width is right, and so are its lanes if it is constant
    bool is_constant = false;
    std::array<std::string, 4> lanes = {"0.0f", "0.0f", "0.0f", "0.0f"};
    std::string whole;  // a Float3 that has its three lanes, if there is one

    const std::string& operator[](uint32_t lane) const { return lanes[sample.width > 1 ? lane : 0]; }

    std::string as_float3() const {
        if (!whole.empty()) return whole;
        if (sample.width <= 1) return fmt::format("each({})", lanes[0]);
        return fmt::format("Float3{{{}, {}, {}}}", lanes[0], lanes[1], lanes[2]);
    }
    std::string as_whole() const {
        const std::string first =
            whole.empty() ? fmt::format("Float3{{{}, {}, {}}}", lanes[0], lanes[1], lanes[2]) : whole;
        return fmt::format("Whole{{{}, {}, {}}}", first, lanes[3], sample.width);
    }
};

Expression constant_expression(const Value& value) {
    Expression constant = {value, true};
    for (uint32_t lane = 0; lane < value.width; lane++) constant.lanes[lane] = fmt::format("{:#}f", value.lanes[lane]);
    return constant;
}

// The machine itself shows where each lane goes, by moving their numbers.
Expression shuffled(const Instruction& instruction, std::span<const Expression> arguments) {
    std::vector<std::string> sources = {"0.0f"};
    std::vector<Value> numbered;
    for (const Expression& argument : arguments) {
        Value& numbers = numbered.emplace_back(Value{{}, argument.sample.width});
        for (uint32_t lane = 0; lane < numbers.width; lane++) {
            numbers.lanes[lane] = float(sources.size());
            sources.push_back(argument.lanes[lane]);
        }
    }
    Expression result = {pk::recipe::apply(instruction, numbered.data())};
    for (uint32_t lane = 0; lane < 4; lane++) result.lanes[lane] = sources[size_t(result.sample.lanes[lane])];
    return result;
}

class FormulaWriter {
public:
    FormulaCode write(const pk::recipe::Formula& formula) {
        std::vector<Expression> stack = {constant_expression(pk::recipe::value_of(0.0f))};
        for (const Instruction& instruction : std::span(formula.instructions, formula.length)) {
            const uint32_t arity = arity_of(instruction.operation);
            Expression result = arity ? applied(instruction, std::span(stack).last(arity)) : pushed(instruction, stack);
            stack.resize(stack.size() - arity);
            stack.push_back(std::move(result));
        }
        const Expression& top = stack.back();
        if (top.sample.width == 4) code_.body += fmt::format("    fourth = {};\n", top.lanes[3]);
        code_.body += fmt::format("    return {{{}}};\n", top.as_float3());
        code_.width = std::max(top.sample.width, 1u);
        return code_;
    }

private:
    Expression pushed(const Instruction& instruction, const std::vector<Expression>& stack) {
        if (instruction.operation == Operation::local) return stack[1 + instruction.operand];
        if (instruction.operation == Operation::constant)
            return constant_expression(pk::recipe::value_of(instruction.value));
        constexpr const char* fields[][2] = {{"position"}, {"normal"}, {"uv.u", "uv.v"}, {"time"},
                                             {"index"},    {"color"},  {"cap"},          {"copy"}};
        static_assert(std::size(fields) == size_t(pk::recipe::Input::count));
        Expression input = {input_value(pk::recipe::Inputs{}, pk::recipe::Input(instruction.operand))};
        const auto field = [&](uint32_t lane) { return fmt::format("in.{}", fields[instruction.operand][lane]); };
        if (input.sample.width == 3) return lanes_of_float3(input.sample, field(0));
        for (uint32_t lane = 0; lane < input.sample.width; lane++) input.lanes[lane] = field(lane);
        return input;
    }

    Expression applied(const Instruction& instruction, std::span<const Expression> arguments) {
        std::vector<Value> samples;
        for (const Expression& argument : arguments) samples.push_back(argument.sample);
        const Value sample = pk::recipe::apply(instruction, samples.data());
        const bool has_literal = std::ranges::all_of(sample.lanes, [](float lane) { return std::isfinite(lane); });
        if (has_literal && std::ranges::all_of(arguments, &Expression::is_constant)) return constant_expression(sample);

        const Reach reach = reach_of(instruction.operation);
        if (reach == Reach::shuffle) return shuffled(instruction, arguments);
        const std::string operation = fmt::format("Operation({})", uint32_t(instruction.operation));
        const Expression &a = arguments.front(), &b = arguments[arguments.size() / 2], &c = arguments.back();
        if (reach == Reach::arithmetic && sample.width == 3) {
            return lanes_of_float3(sample, define("Float3", fmt::format("apply_arithmetic({}, {}, {}, {})", operation,
                                                                        a.as_float3(), b.as_float3(), c.as_float3())));
        }
        Expression result = {sample};
        if (reach == Reach::whole) {
            const std::string value = define("Value", fmt::format("apply_to_whole({}, {}, {}, {})", operation,
                                                                  instruction.operand, a.as_whole(), c.as_whole()));
            for (uint32_t lane = 0; lane < sample.width; lane++)
                result.lanes[lane] = fmt::format("{}.lanes[{}]", value, lane);
            return result;
        }
        for (uint32_t lane = 0; lane < sample.width; lane++) {
            result.lanes[lane] =
                define("float", fmt::format("apply_to_lane({}, {}, {}, {})", operation, a[lane], b[lane], c[lane]));
        }
        return result;
    }

    static Expression lanes_of_float3(const Value& sample, const std::string& name) {
        Expression expression = {.sample = sample, .whole = name};
        for (uint32_t lane = 0; lane < 3; lane++) expression.lanes[lane] = fmt::format("{}[{}]", name, lane);
        return expression;
    }

    // Returns the name of a new variable. A later shuffle may drop its lane.
    std::string define(std::string_view type, const std::string& value) {
        std::string name = fmt::format("v{}", variable_count_++);
        code_.body += fmt::format("    [[maybe_unused]] const {} {} = {};\n", type, name, value);
        return name;
    }

    FormulaCode code_;
    size_t variable_count_ = 0;
};

}  // namespace

FormulaCode formula_code(const pk::recipe::Formula& formula) { return FormulaWriter().write(formula); }

}  // namespace packer
