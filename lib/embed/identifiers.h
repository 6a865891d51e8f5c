// Any text as C identifiers.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace packer {

// The ASCII letters and digits of `text` in capitals, with one underscore for each run of anything else between them.
std::string constant_case(std::string_view text);

// A start for identifiers, in lower case, that meets none of the language's or the runtime's.
std::string identifier_prefix(std::string_view text);

// Hands out constants that differ from each other.
class ConstantNames {
public:
    // PREFIX_NAME; PREFIX_INDEX if nothing of the name is left; and _INDEX after either while that is taken.
    std::string make(const std::string& prefix, std::string_view name, size_t index);

private:
    std::set<std::string> taken_;
};

}  // namespace packer
