#include "lib/pack/settings/option.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {

Path parse_path(const std::string& text) {
    if (text.empty()) throw Error("the path is empty");
    return text;
}

Option flag_option(const std::string& name, const std::string& help, bool& flag) {
    return {name, "", help, [&flag](const std::string& text) { flag = parse_choice(text, {"false", "true"}); }};
}

Option input_option(const std::string& help, Path& path) {
    return {"IN", "FILE", help, [&path](const std::string& text) { path = parse_path(text); }, Option::Use::required};
}

Option inputs_option(const std::string& help, std::vector<Path>& paths) {
    return {"IN", "PATH", help, [&paths](const std::string& text) { paths.push_back(parse_path(text)); },
            Option::Use::required_repeatable};
}

Option output_option(const std::string& help, Path& path) {
    return {"-o,--output", "FILE", help, [&path](const std::string& text) { path = parse_path(text); },
            Option::Use::required};
}

int parse_integer(const std::string& text, int least, int most) {
    int value = 0;
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc{} || *rest || value < least || value > most) {
        throw Error(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    }
    return value;
}

double parse_real(const std::string& text) {
    double value = 0;
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc{} || *rest || !std::isfinite(value))
        throw Error(fmt::format("'{}' is not a number such as 2 or 0.5", text));
    return value;
}

double parse_positive(const std::string& text) {
    const double value = parse_real(text);
    if (value <= 0) throw Error(fmt::format("'{}' is not above zero", text));
    return value;
}

size_t parse_byte_count(const std::string& text) {
    constexpr double most = 1e15;
    double count = 0;
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
    std::string suffix = lower_case(rest);
    std::erase(suffix, ' ');
    const auto is = [&](const std::string& prefix) {
        return suffix == prefix || suffix == prefix + "b" || suffix == prefix + "ib";
    };
    count *= is("") ? 1 : is("k") ? 1 << 10 : is("m") ? 1 << 20 : 0;
    if (problem != std::errc{} || !(count >= 1 && count <= most)) {
        throw Error(fmt::format("'{}' is not a number of bytes such as 5000, 48k or 2M", text));
    }
    return size_t(count);
}

size_t parse_choice(const std::string& text, const std::vector<std::string>& words) {
    const auto found = std::ranges::find(words, text);
    if (found == words.end()) throw Error(fmt::format("'{}' is not one of {}", text, fmt::join(words, ", ")));
    return size_t(found - words.begin());
}

}  // namespace packer
