// Formulas as a graph of terms. Equal terms are one, and what is constant is worked out at once.
#pragma once

#include <map>
#include <vector>

#include "formats/extras/recipe/evaluate.h"
#include "lib/recipe/tokens.h"

namespace packer::recipe {

using pk::recipe::Input;
using pk::recipe::Instruction;
using pk::recipe::Operation;
using pk::recipe::Value;

using Bytecode = std::vector<Instruction>;

// A bit for each Input.
using InputSet = uint32_t;

template <class... Inputs>
constexpr InputSet input_set(Inputs... inputs) {
    return ((1u << uint32_t(inputs)) | ... | 0u);
}

struct InputName {
    const char* name;
    uint32_t width;
};
constexpr InputName input_names[uint32_t(Input::count)] = {{"p", 3}, {"n", 3},     {"uv", 2},  {"t", 1},
                                                           {"i", 1}, {"color", 3}, {"cap", 1}, {"copy", 1}};

struct TermNode;
using Term = const TermNode*;

struct TermNode {
    Instruction instruction;
    std::vector<Term> arguments;
    uint32_t width;
    InputSet inputs;  // those that it depends on
    Value value;      // if it depends on none
    size_t serial;    // greater than its arguments'
};

// Owns terms. Callers see to it that the widths of arguments suit the operation.
class Terms {
public:
    Term constant(float number);
    Term constant(const Value& value);
    Term input(Input input);
    Term apply(Operation operation, const std::vector<Term>& arguments, uint32_t operand = 0);

    // The lanes of one to four parts, in a row.
    Term vector(const std::vector<Term>& parts);

    // `lanes` is such as "xzy".
    Term swizzle(Term vector, std::string_view lanes);

private:
    using Key = std::tuple<Operation, uint32_t, int32_t, std::vector<Term>>;

    Term intern(TermNode node);

    std::map<Key, TermNode> nodes_;
};

// Fails at `place` if the result is too long for the runtime.
Bytecode emit(Term term, const Place& place);

inline pk::recipe::Formula view_of(Bytecode& code) { return {{code.data()}, uint32_t(code.size())}; }

// Numbers in the fewest decimals that leave each within `tolerance`, or within what a float can tell apart.
struct Decimals {
    std::vector<int32_t> digits;
    uint32_t decimals = 0;
};
Decimals to_decimals(const std::vector<double>& numbers, double tolerance = 0);

// Relative to a number: two units in the last place of a float.
constexpr double float_precision = 2.4e-7;

}  // namespace packer::recipe
