#pragma once

#include <string>
#include <vector>

namespace packer {

// Text from a file, without the control characters that a terminal would act on.
std::string printable(const std::string& text);

// Rows as lines, with the first column flush left and the others flush right.
std::vector<std::string> in_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace packer
