#pragma once

#include <optional>
#include <vector>

#include "lib/scene/keep.h"
#include "lib/scene/length.h"

namespace packer {

// NAME=FROM:TO, in seconds.
struct ClipRange {
    std::string name;
    double from = 0, to = 0;
};

struct AnimOptions {
    static constexpr Length default_error = {0.05, Length::Unit::percent};

    Length error;  // 0 unless the user names one
    double weight_error = 0.005;
    std::optional<Length> shell;
    std::vector<NamedLength> joints;
    std::vector<std::string> clips;  // globs; none means all
    std::vector<ClipRange> ranges;
    KeepSet keep;                        // `names` and `extras` matter
    bool weight_error_is_fixed = false;  // by the user

    bool names_error() const { return error.value > 0; }
    Length error_or_default() const { return names_error() ? error : default_error; }
};

}  // namespace packer
