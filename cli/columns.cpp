#include "cli/columns.h"

#include <fmt/core.h>

#include "lib/base/text.h"

namespace packer {

std::string printable(const std::string& text) {
    const std::string valid = to_utf8(text);
    std::string shown;
    for (size_t at = 0; at < valid.size(); at++) {
        const bool is_high_control = valid[at] == '\xc2' && uint8_t(valid[at + 1]) < 0xa0;  // U+0080 to U+009F
        shown += is_high_control || uint8_t(valid[at]) < ' ' || valid[at] == '\x7f' ? '?' : valid[at];
        at += is_high_control;
    }
    return shown;
}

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
