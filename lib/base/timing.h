#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

namespace packer {

// Processor time, so that other programs on the machine matter little.
inline double processor_seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

// The time of the quickest call of `work`, which is repeated for about `budget` seconds and at least three times.
template <class Work>
double best_seconds(Work work, double budget = 0.1) {
    double best = std::numeric_limits<double>::infinity();
    const double first = processor_seconds();
    for (int round = 0; round < 3 || processor_seconds() - first < budget; round++) {
        const double start = processor_seconds();
        work();
        best = std::min(best, processor_seconds() - start);
    }
    return best;
}

}  // namespace packer
