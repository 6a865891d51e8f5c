#include "lib/recipe/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace packer::recipe {
namespace {

struct Call {
    Terms& terms;
    const std::vector<Term>& arguments;
    const Place& place;
    std::string usage;

    Term operator[](size_t index) const { return arguments[index]; }
    Term number(float value) const { return terms.constant(value); }
    template <class... Parts>
    Term make(Operation operation, Parts... parts) const {
        return terms.apply(operation, {parts...});
    }
    Term negation(Term condition) const { return make(Operation::subtract, number(1), condition); }
};

// What the arguments' widths must be: alike but for single numbers, all alike, or as the function itself checks.
enum class Widths { lanewise, alike, free };

struct BuiltIn {
    const char* name;
    const char* parameters;
    Widths widths;
    Term (*make)(const Call&);
};

template <Operation operation>
Term plain(const Call& call) {
    return call.terms.apply(operation, call.arguments);
}

template <Operation operation>
Term swapped(const Call& call) {
    return call.make(operation, call[1], call[0]);
}

// From parts, or from one number for every lane.
template <uint32_t width>
Term vector_of(const Call& call) {
    if (call.arguments.size() == 1 && call[0]->width == 1) return call.terms.swizzle(call[0], std::string(width, 'x'));
    uint32_t lanes = 0;
    for (const Term part : call.arguments) lanes += part->width;
    if (lanes != width) {
        fail(call.place, fmt::format("a vec{} needs {} numbers, and this has {}", width, width, lanes),
             "give numbers and shorter vectors that add up, or one number for all");
    }
    return call.terms.vector(call.arguments);
}

template <Operation operation>
Term noise_of(const Call& call) {
    if (call[0]->width > 3) fail(call.place, "noise has at most three dimensions", "leave out a lane, as in `v.xyz`");
    if (call.arguments.size() == 1) return call.terms.apply(operation, {call[0]}, is_fbm(operation));
    const float octaves = call[1]->value[0];
    if (call[1]->inputs || call[1]->width != 1 || octaves != std::floor(octaves) || octaves < 1 ||
        octaves > pk::recipe::max_octaves) {
        fail(call.place, fmt::format("the octaves must be a fixed whole number from 1 to {}", pk::recipe::max_octaves),
             "write " + call.usage);
    }
    return call.terms.apply(operation, {call[0]}, uint32_t(octaves));
}

Term cross_of(const Call& call) {
    if (call[0]->width != 3) fail(call.place, "a cross product needs two vec3s", "write " + call.usage);
    return plain<Operation::cross>(call);
}

using Op = Operation;
constexpr Widths lanewise = Widths::lanewise;

// "..." stands for any number of parameters.
const BuiltIn built_ins[] = {
    {"+", "a, b", lanewise, plain<Op::add>},
    {"-", "a, b", lanewise, plain<Op::subtract>},
    {"*", "a, b", lanewise, plain<Op::multiply>},
    {"/", "a, b", lanewise, plain<Op::divide>},
    {"<", "a, b", lanewise, plain<Op::less>},
    {">", "a, b", lanewise, swapped<Op::less>},
    {"<=", "a, b", lanewise, plain<Op::step>},
    {">=", "a, b", lanewise, swapped<Op::step>},
    {"==", "a, b", lanewise, plain<Op::equal>},
    {"!=", "a, b", lanewise, [](const Call& call) { return call.negation(plain<Op::equal>(call)); }},
    {"&&", "a, b", lanewise, plain<Op::min>},
    {"||", "a, b", lanewise, plain<Op::max>},
    {"!", "a", lanewise, [](const Call& call) { return call.negation(call[0]); }},
    {"unary -", "a", lanewise, plain<Op::negate>},
    {"?", "a, b, c", lanewise, [](const Call& call) { return call.make(Op::mix, call[2], call[1], call[0]); }},
    {"abs", "x", lanewise, plain<Op::abs>},
    {"sign", "x", lanewise, [](const Call& call) { return call.make(Op::divide, call[0], plain<Op::abs>(call)); }},
    {"floor", "x", lanewise, plain<Op::floor>},
    {"round", "x", lanewise,
     [](const Call& call) { return call.make(Op::floor, call.make(Op::add, call[0], call.number(0.5f))); }},
    {"fract", "x", lanewise, plain<Op::fract>},
    {"mod", "x, period", lanewise, plain<Op::mod>},
    {"min", "a, b", lanewise, plain<Op::min>},
    {"max", "a, b", lanewise, plain<Op::max>},
    {"clamp", "x, low, high", lanewise,
     [](const Call& call) { return call.make(Op::min, call.make(Op::max, call[0], call[1]), call[2]); }},
    {"mix", "a, b, share", lanewise, plain<Op::mix>},
    {"step", "edge, x", lanewise, plain<Op::step>},
    {"smoothstep", "from, to, x", lanewise, plain<Op::smoothstep>},
    {"sin", "radians", lanewise, plain<Op::sin>},
    {"cos", "radians", lanewise, plain<Op::cos>},
    {"tan", "radians", lanewise,
     [](const Call& call) { return call.make(Op::divide, plain<Op::sin>(call), plain<Op::cos>(call)); }},
    {"atan", "y, x", lanewise, plain<Op::atan>},
    {"sqrt", "x", lanewise, plain<Op::sqrt>},
    {"pow", "x, power", lanewise, plain<Op::pow>},
    {"exp", "x", lanewise, plain<Op::exp>},
    {"log", "x", lanewise, plain<Op::log>},
    {"length", "v", Widths::alike, plain<Op::length>},
    {"distance", "a, b", Widths::alike,
     [](const Call& call) { return call.make(Op::length, plain<Op::subtract>(call)); }},
    {"normalize", "v", Widths::alike, plain<Op::normalize>},
    {"dot", "a, b", Widths::alike, plain<Op::dot>},
    {"cross", "a, b", Widths::alike, cross_of},
    {"vec2", "...", Widths::free, vector_of<2>},
    {"vec3", "...", Widths::free, vector_of<3>},
    {"vec4", "...", Widths::free, vector_of<4>},
    {"random", "point", Widths::free, noise_of<Op::random>},
    {"noise", "point", Widths::free, noise_of<Op::fbm>},
    {"noised", "point", Widths::free, noise_of<Op::fbm_gradient>},
    {"fbm", "point, octaves", Widths::free, noise_of<Op::fbm>},
    {"fbmd", "point, octaves", Widths::free, noise_of<Op::fbm_gradient>},
};

void check_arguments(const BuiltIn& function, const Call& call) {
    const std::string_view parameters = function.parameters;
    const size_t count = 1 + std::ranges::count(parameters, ',');
    if (parameters != "..." && call.arguments.size() != count) {
        fail(call.place,
             fmt::format("`{}` takes {} {}, not {}", function.name, count, count == 1 ? "value" : "values",
                         call.arguments.size()),
             "write " + call.usage);
    }
    uint32_t widest = 1;
    for (const Term argument : call.arguments) widest = std::max(widest, argument->width);
    for (const Term argument : call.arguments) {
        if (function.widths == Widths::free || argument->width == widest) continue;
        if (function.widths == lanewise && argument->width == 1) continue;
        fail(call.place,
             fmt::format("`{}` cannot combine {} with {}", function.name, width_name(argument->width),
                         width_name(widest)),
             "pick lanes, as in `p.xz`, or add some, as in `(uv, 0)`");
    }
}

}  // namespace

std::string width_name(uint32_t width) { return width == 1 ? "a number" : fmt::format("a vec{}", width); }

std::vector<std::string> built_in_function_names() {
    std::vector<std::string> names;
    for (const BuiltIn& function : built_ins) names.emplace_back(function.name);
    return names;
}

Term call_built_in(Terms& terms, const std::string& name, const std::vector<Term>& arguments, const Place& place) {
    const BuiltIn& function = *std::ranges::find(built_ins, name, &BuiltIn::name);
    const Call call = {terms, arguments, place, fmt::format("{}({})", name, function.parameters)};
    check_arguments(function, call);
    return function.make(call);
}

}  // namespace packer::recipe
