// Each command becomes a constant, with its verb in its type and functions for its formulas, and the runtime's own
// Machine runs them in turn. The compiler does the rest, so nothing here knows what a verb does.
#include "lib/embed/recipes/recipe_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "lib/embed/recipes/find_cases.h"
#include "lib/embed/recipes/formula_code.h"

namespace packer {
namespace {

constexpr std::string_view recipes_as_code = R"(namespace pk::recipe::code {{

{constants}
}}  // namespace pk::recipe::code

template <class Coder>
PK_SHARED void pk::load_recipe(Coder& coder, pk_item& item) {{
    using namespace recipe;
    using namespace recipe::code;
{reading}    switch (&item - coder.scene->items) {{
{cases}    }}
}}

)";

constexpr std::string_view recipe_as_case = R"(    {label}: {{
{seeds}        Machine machine(coder, {program});
{calls}        return machine.finish(item);
    }}
)";

}  // namespace

std::string RecipeCode::define(const pk::recipe::Formula& formula) {
    const FormulaCode code = formula_code(formula);
    const size_t index = size_t(std::ranges::find(formulas_, code.body) - formulas_.begin());
    if (index == formulas_.size()) {
        formulas_.push_back(code.body);
        constants_ += fmt::format(
            "inline FirstLanes formula_{}([[maybe_unused]] const Inputs& in, [[maybe_unused]] float& fourth) "
            "{{\n{}}}\n",
            index, code.body);
    }
    return fmt::format("{{{{.code = formula_{}}}, {}}}", index, formula.length ? code.width : 0);
}

std::string RecipeCode::define(const pk::recipe::Table& table, uint32_t columns) {
    if (table.rows == 0) return "{}";
    const std::span digits(table.digits, size_t(table.rows) * columns);
    const std::string name = fmt::format("table_{}", table_count_++);
    constants_ += fmt::format("constexpr int32_t {}[] = {{", name);
    for (size_t first = 0; first < digits.size(); first += 12) {
        constants_ += fmt::format("\n    {},",
                                  fmt::join(digits.subspan(first, std::min<size_t>(12, digits.size() - first)), ", "));
    }
    constants_ += "\n};\n";
    return fmt::format("{{const_cast<int32_t*>({}), {}, {}}}", name, table.rows, table.decimals);
}

std::string RecipeCode::initialiser(const pk::recipe::Command& command) {
    const pk::recipe::Signature& signature = signature_of(command.verb);
    std::vector<std::string> formulas, tables;
    for (uint32_t i = 0; i < signature.formulas; i++) formulas.push_back(define(command.formulas[i]));
    for (uint32_t i = 0; i < pk::recipe::max_tables && signature.columns[i]; i++)
        tables.push_back(define(command.tables[i], signature.columns[i]));
    return fmt::format("{{Verb({}), {{{}u}}, {{{}}}, {{{}}}}}", uint32_t(command.verb),
                       fmt::join(command.numbers, "u, "), fmt::join(formulas, ", "), fmt::join(tables, ", "));
}

void RecipeCode::add(const pk::recipe::Outcome& outcome, uint32_t noted_cases) {
    const pk::recipe::Program& program = outcome.program;
    cases_ |= noted_cases | find_cases(outcome);
    Recipe& recipe = recipes_.emplace_back();
    recipe.program = fmt::format("{{nullptr, {}, {}, {}, {}, {}}}", program.command_count, program.textured,
                                 program.colored, program.skin, program.numbered);
    for (uint32_t index = 0; index < program.command_count; index++) {
        const pk::recipe::Command& command = program.commands[index];
        const std::string name = fmt::format("command_{}", command_count_++), value = initialiser(command);
        constants_ +=
            fmt::format("constexpr CommandOf<Verb({})> {} = {{{}}};\n\n", uint32_t(command.verb), name, value);
        if (command.seed) recipe.seeds.push_back(index);
        recipe.calls +=
            fmt::format("        machine.run({}{});\n", name, command.seed ? fmt::format(", seed_{}", index) : "");
    }
}

std::string RecipeCode::configuration() const {
    return fmt::format("#define PK_RECIPES_AS_CODE\n#define PK_RECIPE_CASES {}u\n", cases_);
}

bool RecipeCode::reads_programs(const pk_scene& scene, bool programs_stay) const {
    const auto is_recipe = [](const pk_item& item) { return item.kind == PK_RECIPE; };
    const std::span items(scene.items, scene.item_count);
    const bool recipes_are_last = std::all_of(std::ranges::find_if(items, is_recipe), items.end(), is_recipe);
    const bool has_seeds = std::ranges::any_of(recipes_, [](const Recipe& recipe) { return !recipe.seeds.empty(); });
    return programs_stay && (has_seeds || !recipes_are_last);
}

std::string RecipeCode::definitions(const pk_scene& scene, bool programs_stay) const {
    using namespace fmt::literals;
    const bool reads = reads_programs(scene, programs_stay);
    std::string cases;
    for (uint32_t item = 0, count = 0; item < scene.item_count; item++) {
        if (scene.items[item].kind != PK_RECIPE) continue;
        const Recipe& recipe = recipes_.at(count++);
        std::string seeds;
        for (const uint32_t command : recipe.seeds) {
            seeds += fmt::format("        const pk_mesh* const seed_{} = {};\n", command,
                                 reads ? fmt::format("program.commands[{}].seed", command) : "read_seed(coder)");
        }
        cases +=
            fmt::format(recipe_as_case, "label"_a = count < recipes_.size() ? fmt::format("case {}", item) : "default",
                        "seeds"_a = seeds, "program"_a = recipe.program, "calls"_a = recipe.calls);
    }
    return fmt::format(
        recipes_as_code, "constants"_a = constants_, "cases"_a = cases,
        "reading"_a = reads ? "    [[maybe_unused]] const Program program = read_program(coder);\n" : "");
}

}  // namespace packer
