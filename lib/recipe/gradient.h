#pragma once

#include "lib/recipe/terms.h"

namespace packer::recipe {

// A number that depends on `p`, as a vec4 like that of `fbmd`: the number, and then its gradient. Jumps count as flat.
Term with_gradient(Terms& terms, Term number);

}  // namespace packer::recipe
