// What the two measures of mesh_error.h share.
#pragma once

#include <algorithm>

#include "lib/measure/mesh_error.h"

namespace packer {

class DeviationTally {
public:
    void add(double error) {
        worst_ = std::max(worst_, error);
        sum_ += error;
        count_++;
    }
    std::optional<Deviation> result() const {
        return count_ ? std::optional(Deviation{worst_, sum_ / double(count_)}) : std::nullopt;
    }

private:
    double worst_ = 0, sum_ = 0;
    size_t count_ = 0;
};

}  // namespace packer
