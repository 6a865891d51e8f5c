#pragma once

#include <optional>
#include <string>

namespace packer {

// A LEN of the command line: "0.5" in the file's units, "0.05%" of the scene's longest side, or "1mm", "2cm", "1m".
struct Length {
    enum class Unit { file, percent, metres };

    double value = 0;
    Unit unit = Unit::file;

    // Throws an Error unless the text is a positive, finite length.
    static Length parse(const std::string& text);

    // In the file's units. Throws an Error for a metric length if `metres_per_unit` is unknown.
    double resolve(double longest_side, std::optional<double> metres_per_unit) const;

    bool operator==(const Length&) const = default;
};

// GLOB=LEN: another error for whatever has a matching name.
struct NamedLength {
    std::string glob;
    Length length;

    static NamedLength parse(const std::string& text);

    bool operator==(const NamedLength&) const = default;
};

// A length for people: "0.42 mm" where the unit is known, else "0.00042".
std::string format_length(double length, std::optional<double> metres_per_unit);

}  // namespace packer
