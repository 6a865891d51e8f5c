#include "lib/compress/short_numbers.h"

#include <fmt/format.h>

#include <cmath>

namespace packer::compress {

double shortest_within(double value, double tolerance) {
    constexpr int digits_of_a_double = 17;
    if (std::abs(value) <= tolerance) return 0;
    for (int digits = 1; digits < digits_of_a_double; digits++) {
        const double rounded = Json::parse(fmt::format("{:.{}e}", value, digits - 1));
        if (std::abs(rounded - value) <= tolerance) return rounded;
    }
    return value;
}

void shorten_transforms(Json& json, double tolerance) {
    constexpr double float_precision = 0x1p-24;
    if (!json.contains("nodes")) return;
    for (Json& node : json["nodes"]) {
        for (const std::string_view name : {"translation", "rotation", "scale"}) {
            const auto member = node.find(name);
            if (member == node.end()) continue;
            for (Json& number : *member) {
                const double value = number, noise = float_precision * (name == "rotation" ? 0.5 : std::abs(value));
                number = shortest_within(value, name == "translation" ? std::min(noise, tolerance) : noise);
            }
        }
    }
}

void shorten_whole_numbers(Json& json) {
    constexpr double largest_whole = 1e15;
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (json.is_object() && member.key() == "extras") continue;
        if (member->is_structured()) shorten_whole_numbers(*member);
        if (!member->is_number_float()) continue;
        const double value = *member;
        if (value == std::round(value) && std::abs(value) < largest_whole) *member = int64_t(value);
    }
}

}  // namespace packer::compress
