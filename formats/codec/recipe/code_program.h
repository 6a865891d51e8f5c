// The bitstream of a recipe. A program that it reads has formulas that are safe to evaluate.
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/recipe/program.h"

namespace pk::recipe {

constexpr Stream verb_stream = first_recipe_stream;
constexpr Stream count_stream = first_recipe_stream + 1;
constexpr Stream operation_stream = first_recipe_stream + 2;
constexpr Stream operand_stream = first_recipe_stream + 3;
constexpr Stream constant_stream = first_recipe_stream + 4;
constexpr Stream table_stream = first_recipe_stream + 5;

constexpr uint32_t before_first_verb = 33;  // the context of a program's first

// The fields of `count_stream`.
enum CountField : uint32_t { header_field, number_field, length_field, rows_field, decimals_field };

// Codes how many elements an array has; a reader also makes the array.
template <class Coder, class T>
bool code_array(Coder& coder, T*& array, uint32_t& count, uint32_t limit, uint32_t width, CountField field,
                uint32_t hint) {
    count = coder.number(count_stream, count, field, hint);
    if (!coder.require(count <= limit)) return false;
    if constexpr (Coder::reads) array = coder.template keep<T>(count * width);
    return !coder.failed();
}

template <class Coder>
void code_formula(Coder& coder, Formula& formula, uint32_t role) {
    if (!code_array(coder, formula.instructions, formula.length, max_instructions, 1, length_field, role)) return;
    uint32_t depth = 0, last = uint32_t(Operation::count), before_last = role;
    for (uint32_t i = 0; i < formula.length; i++) {
        Instruction& instruction = formula.instructions[i];
        const uint32_t code = coder.number(operation_stream, uint32_t(instruction.operation), last, before_last);
        if (!coder.require(code < uint32_t(Operation::count))) return;
        const Operation operation = instruction.operation = Operation(code);
        if (has_operand(operation)) {
            instruction.operand = coder.number(operand_stream, instruction.operand, code, last);
        }
        const bool fits = depth >= arity_of(operation) && depth < max_stack_depth;
        if (!coder.require(fits && instruction.operand < operand_limit(operation, depth))) return;
        if (operation == Operation::constant) {
            instruction.digits = code_signed(coder, constant_stream, instruction.digits, instruction.operand, last);
            instruction.value = decimal_value(instruction.digits, instruction.operand);
        }
        depth += 1 - arity_of(operation);
        before_last = last;
        last = code;
    }
}

// Each number is predicted by the one above it.
template <class Coder>
void code_table(Coder& coder, Table& table, uint32_t columns, uint32_t role) {
    if (!code_array(coder, table.digits, table.rows, max_rows, columns, rows_field, role) || table.rows == 0) return;
    table.decimals = coder.number(count_stream, table.decimals, decimals_field, role);
    coder.require(table.decimals <= max_decimals);
    for (uint32_t i = 0; i < table.rows * columns && !coder.failed(); i++) {
        const uint32_t above = i < columns ? 0 : uint32_t(table.digits[i - columns]);
        const int32_t change = int32_t(uint32_t(table.digits[i]) - above);
        table.digits[i] = int32_t(above + uint32_t(code_signed(coder, table_stream, change, role, i % columns)));
    }
}

template <class Coder>
void code_arguments(Coder& coder, Command& command) {
    const Signature& signature = signature_of(command.verb);
    const uint32_t first_role = uint32_t(command.verb) * max_tables;
    for (uint32_t i = 0; i < signature.numbers; i++) {
        command.numbers[i] = coder.number(count_stream, command.numbers[i], number_field, first_role + i);
    }
    for (uint32_t i = 0; i < signature.formulas; i++) code_formula(coder, command.formulas[i], first_role + i);
    for (uint32_t i = 0; i < max_tables && signature.columns[i]; i++) {
        code_table(coder, command.tables[i], signature.columns[i], first_role + i);
    }
}

// `code_seed(command)` codes the mesh of a `seed` command, by the mesh codec.
template <class Coder, class CodeSeed>
void code_program(Coder& coder, Program& program, CodeSeed code_seed) {
    coder.account(Topic::commands);
    const uint32_t layout =
        coder.number(count_stream, program.skin << 2 | program.textured << 1 | program.colored, header_field);
    program.colored = layout & 1;
    program.textured = layout & 2;
    program.skin = layout >> 2;
    if (coder.template uses<RecipeStage::copies>())
        program.numbered = coder.number(count_stream, program.numbered, header_field, 2) != 0;
    if (!code_array(coder, program.commands, program.command_count, max_commands, 1, header_field, 1)) return;
    uint32_t last = before_first_verb;
    for (uint32_t i = 0; i < program.command_count; i++) {
        Command& command = program.commands[i];
        last = coder.number(verb_stream, uint32_t(command.verb), last);
        if (!coder.require(last < uint32_t(Verb::count))) return;
        command.verb = Verb(last);
        if (!coder.require(coder.stages.has(RecipeStage(signature_of(command.verb).stage)))) return;
        code_arguments(coder, command);
        if (coder.template uses<RecipeStage::mesh_seeds>() && command.verb == Verb::seed && !coder.failed()) {
            code_seed(command);
            coder.account(Topic::commands);
        }
    }
}

}  // namespace pk::recipe
