// The definition of particles.
#include <fmt/core.h>

#include "lib/recipe/statements.h"
#include "packer_recipe.h"

namespace packer::recipe {
namespace {

float longest_life(Term life, uint32_t count, const Place& place) {
    Bytecode code = emit(life, place);
    float longest = 0;
    for (uint32_t index = 0; index < (life->inputs ? count : 1); index++)
        longest = std::max(longest, number_at(view_of(code), pk::recipe::Inputs{.index = float(index)}));
    return longest;
}

// Rounded up to three digits, which cost fewer bytes than a float's.
Decimals cycle_for(double life) {
    constexpr double digits_from = 100;
    double scale = 1;
    while (life * scale < digits_from) scale *= 10;
    return to_decimals({std::ceil(life * scale * (1 - float_precision)) / scale});
}

Term with_alpha(Terms& terms, Term color) {
    if (color->width == 4) return color;
    return terms.apply(Operation::vec2, {color->width == 3 ? color : terms.swizzle(color, "xxx"), terms.constant(1)});
}

}  // namespace

void read_particles(Parser& parser, Draft& draft, const Heading& heading) {
    constexpr double usual_count = 100, shortest_cycle = 0.001, longest_cycle = 3600;
    constexpr InputSet of_index = input_set(Input::index), of_age = input_set(Input::index, Input::time);
    Arguments arguments(parser, heading.keyword,
                        "particles count COUNT life SECONDS length SECONDS birth SECONDS position VECTOR size WIDTH "
                        "color COLOR material <material>");
    arguments.read_block("life");
    Terms& terms = parser.terms();
    const uint32_t count = arguments.whole_number("count", 1, PK_MAX_RECIPE_VERTICES, usual_count);
    const Term life = arguments.formula("life", number_only, of_index, terms.constant(1));
    const float longest = longest_life(life, count, arguments.place("life"));
    if (longest < float(shortest_cycle) || longest > longest_cycle) {
        arguments.refuse("life", fmt::format("the longest life must be from {} to {} seconds, not {}", shortest_cycle,
                                             longest_cycle, longest));
    }
    const Decimals cycle = arguments.has("length") ? to_decimals({arguments.number("length", longest, longest_cycle)})
                                                   : cycle_for(longest);
    const Term between_births =
        terms.constant(pk::recipe::decimal_value(cycle.digits[0], cycle.decimals) / float(count));
    const Term birth = arguments.formula("birth", number_only, of_index,
                                         terms.apply(Operation::multiply, {terms.input(Input::index), between_births}));
    const Term position = arguments.formula("position", vec3_only, of_age, terms.constant(Value{{}, 3}));
    const Term size = arguments.formula("size", number_only, of_age, terms.constant(0.1f));
    const Term color = arguments.formula("color", number_or_vec3 | vec4_only, of_age, terms.constant(1));
    const size_t material = arguments.has("material") ? 1 + draft.find(arguments.token("material"), "material") : 0;

    const Step step = {Verb::particles,
                       arguments.place("count"),
                       {count, uint32_t(material)},
                       {emit(terms.apply(Operation::vec2, {birth, life}), arguments.place("birth")),
                        emit(terms.apply(Operation::vec2, {position, size}), arguments.place("position")),
                        emit(with_alpha(terms, color), arguments.place("color"))},
                       {cycle}};
    draft.define(heading.name, "particle emitter", draft.outputs.size());
    draft.outputs.push_back({Output::Kind::particles, heading.name.text, heading.named, {{step}}});
}

}  // namespace packer::recipe
