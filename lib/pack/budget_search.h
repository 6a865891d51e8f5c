#pragma once

#include <functional>
#include <optional>

namespace packer {

struct ErrorRange {
    double negligible, first_guess, coarsest;
};

struct BudgetSearch {
    std::optional<double> error;  // the least that was found to fit
    size_t size = 0;              // at that error; if none fits, at the coarsest
};

// Searches for the least error whose `size_at` is within `budget`, until it is within `closeness` of it, as a share,
// and an error a little finer is known not to fit; or for `most_tries`. Sizes fall as errors grow, but for noise.
BudgetSearch search_budget(const std::function<size_t(double)>& size_at, size_t budget, const ErrorRange& range,
                           double closeness, int most_tries);

}  // namespace packer
