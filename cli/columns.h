#pragma once

#include <string>
#include <vector>

namespace packer {

// Rows as lines, with the first column flush left and the others flush right.
std::vector<std::string> in_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace packer
