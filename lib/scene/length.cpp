#include "lib/scene/length.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "lib/base/error.h"

namespace packer {

Length Length::parse(const std::string& text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [rest, problem] = std::from_chars(text.data(), end, value);
    std::string_view suffix(rest, end);
    if (suffix.starts_with(' ')) suffix.remove_prefix(1);
    if (problem == std::errc{} && std::isfinite(value) && value > 0) {
        if (suffix.empty()) return {value, Unit::file};
        if (suffix == "%") return {value, Unit::percent};
        if (suffix == "mm") return {value / 1000, Unit::metres};
        if (suffix == "cm") return {value / 100, Unit::metres};
        if (suffix == "m") return {value, Unit::metres};
    }
    throw Error(fmt::format("'{}' is not a length: give a positive number such as 0.5, 0.05%, 1mm, 2cm or 1m", text));
}

double Length::resolve(double longest_side, std::optional<double> metres_per_unit) const {
    if (unit == Unit::file) return value;
    if (unit == Unit::percent) return value / 100 * longest_side;
    if (!metres_per_unit) {
        throw Error("this format has no unit, so a length in mm, cm or m needs --unit METRES (0.01 for centimetres)");
    }
    return value / *metres_per_unit;
}

NamedLength NamedLength::parse(const std::string& text) {
    const size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0) throw Error(fmt::format("'{}' is not GLOB=LEN", text));
    return {text.substr(0, equals), Length::parse(text.substr(equals + 1))};
}

std::string format_length(double length, std::optional<double> metres_per_unit) {
    if (!metres_per_unit) return fmt::format("{:.3g}", length);
    const double metres = length * *metres_per_unit;
    return metres < 0.9995 ? fmt::format("{:.3g} mm", metres * 1000) : fmt::format("{:.3g} m", metres);
}

}  // namespace packer
