#include "lib/embed/recipe_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "lib/embed/decoder_size.h"
#include "lib/embed/recipes/find_cases.h"

namespace packer {
namespace {

using pk::recipe::Instruction;
using pk::recipe::Operation;
using pk::recipe::Reach;

void append_word(Bytes& bytes, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(uint8_t(word >> shift));
}

// Counts what a compiler leaves of a formula: it folds constants, and works out nothing twice.
class FormulaTally {
public:
    FormulaTally(RecipeParts& parts, std::set<float>& numbers) : parts_(parts), numbers_(numbers) {}

    void run(std::span<const Instruction> instructions) {
        std::vector<Term> stack = {{pk::recipe::value_of(0.0f), true}};
        for (const Instruction& instruction : instructions) {
            const uint32_t arity = arity_of(instruction.operation);
            const Term result = instruction.operation == Operation::local
                                    ? stack[1 + instruction.operand]
                                    : term_of(instruction, std::span(stack).last(arity));
            stack.resize(stack.size() - arity);
            stack.push_back(result);
        }
        parts_[stack.back().is_constant ? "fixed-formulas" : "formulas"]++;
        count_number(stack.back());
    }

private:
    struct Term {
        pk::recipe::Value sample;  // its width is right, and so are its lanes if it is constant
        bool is_constant = false;
        uint32_t identity = 0;  // equal for equal expressions
    };

    Term term_of(const Instruction& instruction, std::span<const Term> arguments) {
        std::vector<uint32_t> expression = {uint32_t(instruction.operation), instruction.operand,
                                            uint32_t(instruction.digits)};
        std::vector<pk::recipe::Value> samples;
        for (const Term& argument : arguments) {
            expression.push_back(argument.identity);
            samples.push_back(argument.sample);
        }
        const auto [known, is_new] = identities_.try_emplace(expression, uint32_t(identities_.size() + 1));
        if (instruction.operation == Operation::constant)
            return {pk::recipe::value_of(instruction.value), true, known->second};
        if (instruction.operation == Operation::input) {
            parts_[fmt::format("input-{}", instruction.operand)] = 1;
            return {input_value(pk::recipe::Inputs{}, pk::recipe::Input(instruction.operand)), false, known->second};
        }
        const Term result = {pk::recipe::apply(instruction, samples.data()),
                             std::ranges::all_of(arguments, &Term::is_constant), known->second};
        if (is_new && !result.is_constant) count_operation(instruction.operation, arguments, result.sample.width);
        return result;
    }

    void count_operation(Operation operation, std::span<const Term> arguments, uint32_t width) {
        const Reach reach = reach_of(operation);
        const bool is_vector = reach == Reach::arithmetic && width == 3;
        const size_t calls = is_vector || reach == Reach::shuffle || reach == Reach::whole ? 1 : width;
        if (reach != Reach::shuffle) parts_[fmt::format("operation-{}", uint32_t(operation))] = 1;
        parts_[fmt::format("operation-{}-calls", uint32_t(operation))] += calls;
        parts_[is_vector                    ? "vector-arithmetic"
               : reach == Reach::arithmetic ? "lane-arithmetic"
               : reach == Reach::lane       ? "lane-functions"
               : reach == Reach::whole      ? "vector-functions"
                                            : "shuffles"] += calls;
        if (reach == Reach::lane && width > 1) parts_["split-vectors"]++;
        for (const Term& argument : arguments) {
            count_number(argument);
            if (is_vector && !argument.is_constant && argument.sample.width == 1) parts_["spread-numbers"]++;
        }
    }

    void count_number(const Term& term) {
        if (!term.is_constant) return;
        parts_[term.sample.width > 1 ? "vector-operands" : "number-operands"]++;
        for (const float lane : std::span(term.sample.lanes, term.sample.width)) {
            if (std::isfinite(lane)) numbers_.insert(lane);
        }
    }

    RecipeParts& parts_;
    std::set<float>& numbers_;
    std::map<std::vector<uint32_t>, uint32_t> identities_;
};

}  // namespace

void RecipeTally::add(const pk::recipe::Formula& formula) {
    const std::span<const Instruction> instructions(formula.instructions, formula.length);
    Bytes identity, outline;
    for (const Instruction& instruction : instructions) {
        outline.push_back(uint8_t(instruction.operation));
        append_word(identity, uint32_t(instruction.operation));
        append_word(identity, instruction.operand);
        append_word(identity, uint32_t(instruction.digits));
    }
    if (instructions.empty() || !formulas_.insert(identity).second) return;
    append(bytecode_, outline);
    FormulaTally(parts_, numbers_).run(instructions);
}

void RecipeTally::add(const pk::recipe::Command& command) {
    const pk::recipe::Signature& signature = signature_of(command.verb);
    const std::string verb = fmt::format("verb-{}", uint32_t(command.verb));
    if (!parts_.emplace(verb, 1).second) {
        parts_[verb + "-twice"] = 1;
        parts_[verb + "-again"]++;
    }
    parts_["statements"]++;
    for (uint32_t index = 0; index < signature.numbers; index++)
        parts_[fmt::format("{}-number-{}-{}", verb, index, command.numbers[index] ? "set" : "zero")] = 1;
    if (signature.formulas && command.formulas[0].length) parts_[verb + "-formula"] = 1;
    for (const pk::recipe::Formula& formula : std::span(command.formulas, signature.formulas)) add(formula);
    for (uint32_t index = 0; index < pk::recipe::max_tables && signature.columns[index]; index++) {
        const pk::recipe::Table& table = command.tables[index];
        for (const int32_t digits : std::span(table.digits, size_t(table.rows) * signature.columns[index]))
            append_word(tables_, uint32_t(digits));
    }
}

void RecipeTally::add(const pk::recipe::Outcome& outcome, uint32_t noted_cases) {
    const pk::recipe::Program& program = outcome.program;
    const uint32_t cases = noted_cases | find_cases(outcome);
    for (uint32_t bit = 0; bit < 32; bit++) {
        if (cases >> bit & 1) parts_[fmt::format("case-{}", bit)] = 1;
    }
    if (outcome.shape && !parts_.emplace("one-mesh", 1).second) parts_["several-meshes"] = 1;
    parts_["programs"]++;
    for (const pk::recipe::Command& command : std::span(program.commands, program.command_count)) add(command);
}

RecipeParts RecipeTally::parts() const {
    RecipeParts parts = parts_;
    parts["numbers"] = numbers_.size();
    parts["bytecode-after-xz"] = size_after_xz(bytecode_);
    parts["tables-after-xz"] = size_after_xz(tables_);
    return parts;
}

}  // namespace packer
