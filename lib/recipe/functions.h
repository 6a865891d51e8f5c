// The functions and operators that formulas have from the start.
#pragma once

#include "lib/recipe/terms.h"

namespace packer::recipe {

// "a number" or "a vec3".
std::string width_name(uint32_t width);

std::vector<std::string> built_in_function_names();

// `name` is a built-in function or a binary operator; or "unary -", "!" or "?". Fails at `place` if the arguments do
// not suit it.
Term call_built_in(Terms& terms, const std::string& name, const std::vector<Term>& arguments, const Place& place);

}  // namespace packer::recipe
