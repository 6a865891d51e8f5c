// Numbers in messages.
#pragma once

#include <string>

namespace packer {

// 1234567 as "1,234,567".
inline std::string with_commas(size_t number) {
    std::string digits = std::to_string(number);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

// "1 clip", "2 clips".
inline std::string counted(size_t count, const std::string& noun) {
    return with_commas(count) + " " + noun + (count == 1 ? "" : "s");
}

// "1 vertex", "2 vertices".
inline std::string counted(size_t count, const std::string& one, const std::string& many) {
    return with_commas(count) + " " + (count == 1 ? one : many);
}

}  // namespace packer
