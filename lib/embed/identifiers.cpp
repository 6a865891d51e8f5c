#include "lib/embed/identifiers.h"

namespace packer {

std::string constant_case(std::string_view text) {
    std::string name;
    for (const char letter : text) {
        if (letter >= 'a' && letter <= 'z') {
            name += char(letter - 'a' + 'A');
        } else if ((letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9')) {
            name += letter;
        } else if (!name.empty() && !name.ends_with('_')) {
            name += '_';
        }
    }
    if (name.ends_with('_')) name.pop_back();
    return name;
}

std::string identifier_prefix(std::string_view text) {
    std::string prefix = constant_case(text);
    for (char& letter : prefix) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    if (prefix.empty()) return "asset";
    return prefix[0] <= '9' || (prefix + "_").starts_with("pk_") ? "asset_" + prefix : prefix;
}

std::string ConstantNames::make(const std::string& prefix, std::string_view name, size_t index) {
    const std::string words = constant_case(name), number = std::to_string(index);
    std::string constant = prefix + "_" + (words.empty() ? number : words);
    while (!taken_.insert(constant).second) constant += "_" + number;
    return constant;
}

}  // namespace packer
