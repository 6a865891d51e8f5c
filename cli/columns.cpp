#include "cli/columns.h"

#include <fmt/core.h>

namespace packer {

std::vector<std::string> in_columns(const std::vector<std::vector<std::string>>& rows) {
    std::vector<size_t> widths;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); column++)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::vector<std::string> lines;
    for (const std::vector<std::string>& row : rows) {
        std::string line = fmt::format("  {:<{}}", row[0], widths[0]);
        for (size_t column = 1; column < row.size(); column++)
            line += fmt::format("  {:>{}}", row[column], widths[column]);
        lines.push_back(line);
    }
    return lines;
}

}  // namespace packer
