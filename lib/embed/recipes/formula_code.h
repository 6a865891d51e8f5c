// A formula's bytecode as a C++ function with the same results.
#pragma once

#include <string>

#include "formats/codec/recipe/formula.h"

namespace packer {

struct FormulaCode {
    std::string body;  // of a pk::recipe::Formula::code, whose parameters are `in` and `fourth`
    uint32_t width = 1;
};

FormulaCode formula_code(const pk::recipe::Formula& formula);

}  // namespace packer
