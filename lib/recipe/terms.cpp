#include "lib/recipe/terms.h"

#include <algorithm>
#include <cmath>

namespace packer::recipe {
namespace {

constexpr Operation vector_builders[] = {Operation::vec2, Operation::vec3, Operation::vec4};

Value apply_to_constants(const Instruction& instruction, const std::vector<Term>& arguments) {
    std::vector<Value> values;
    values.reserve(arguments.size());
    for (const Term argument : arguments) values.push_back(argument->value);
    return pk::recipe::apply(instruction, values.data());
}

}  // namespace

Term Terms::intern(TermNode node) {
    node.serial = nodes_.size();
    node.value.width = node.width;
    const Key key = {node.instruction.operation, node.instruction.operand, node.instruction.digits, node.arguments};
    return &nodes_.try_emplace(key, std::move(node)).first->second;
}

Term Terms::constant(float number) {
    const Decimals written = to_decimals({pk::recipe::tame(number)});
    const float value = pk::recipe::decimal_value(written.digits[0], written.decimals);
    return intern({{Operation::constant, written.decimals, written.digits[0], value}, {}, 1, 0, {{value}}});
}

Term Terms::constant(const Value& value) {
    if (value.width == 1) return constant(value.lanes[0]);
    TermNode node = {{vector_builders[value.width - 2]}, {}, value.width};
    for (uint32_t lane = 0; lane < value.width; lane++) {
        node.arguments.push_back(constant(value.lanes[lane]));
        node.value.lanes[lane] = node.arguments.back()->value.lanes[0];
    }
    return intern(node);
}

Term Terms::input(Input input) {
    return intern({{Operation::input, uint32_t(input)}, {}, input_names[uint32_t(input)].width, input_set(input)});
}

Term Terms::apply(Operation operation, const std::vector<Term>& arguments, uint32_t operand) {
    TermNode node = {{operation, operand}, arguments};
    for (const Term argument : arguments) node.inputs |= argument->inputs;
    // Where the arguments vary, the runtime still tells how wide the result is.
    const Value value = apply_to_constants(node.instruction, arguments);
    node.width = value.width;
    return node.inputs ? intern(node) : constant(value);
}

Term Terms::vector(const std::vector<Term>& parts) {
    return parts.size() == 1 ? parts[0] : apply(vector_builders[parts.size() - 2], parts);
}

Term Terms::swizzle(Term vector, std::string_view lanes) {
    uint32_t digits = 0;
    for (auto lane = lanes.rbegin(); lane != lanes.rend(); ++lane) {
        digits = digits * pk::recipe::swizzle_base + 1 + uint32_t(std::string_view("xyzw").find(*lane));
    }
    return apply(Operation::swizzle, {vector}, digits);
}

Decimals to_decimals(const std::vector<double>& numbers, double tolerance) {
    double largest = 0;
    for (const double number : numbers) largest = std::max(largest, std::abs(number));
    tolerance = std::max(tolerance, largest * float_precision);
    Decimals result;
    double scale = 1;
    const auto fits = [&](double number) { return std::abs(std::round(number * scale) / scale - number) <= tolerance; };
    for (; result.decimals < pk::recipe::max_decimals && !std::ranges::all_of(numbers, fits); scale *= 10)
        result.decimals++;
    constexpr double limit = pk::recipe::largest_number;
    for (const double number : numbers)
        result.digits.push_back(int32_t(std::clamp(std::round(number * scale), -limit, limit)));
    return result;
}

}  // namespace packer::recipe
