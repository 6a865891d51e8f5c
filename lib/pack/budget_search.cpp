// The secant method on log(size) against log(error), where the curve is nearly straight.
#include "lib/pack/budget_search.h"

#include <algorithm>
#include <cmath>

namespace packer {
namespace {

struct Trial {
    double log_error, log_size;
};

// Where the line through the last two trials meets the aim.
double extrapolate(const Trial& last, const std::optional<Trial>& before, double log_aim) {
    constexpr double usual_slope = -0.35, steepest = -1, flattest = -0.02, longest_step = 3;
    const bool has_slope = before && std::abs(last.log_error - before->log_error) > 0.05;
    const double slope =
        has_slope ? (last.log_size - before->log_size) / (last.log_error - before->log_error) : usual_slope;
    return last.log_error +
           std::clamp((log_aim - last.log_size) / std::clamp(slope, steepest, flattest), -longest_step, longest_step);
}

// Between a trial that is over and one that fits. Keeping off both ends halves the gap every few tries.
double interpolate(const Trial& over, const Trial& under, double log_aim) {
    constexpr double margin = 0.1;
    const double place = (log_aim - over.log_size) / (under.log_size - over.log_size);
    return std::lerp(over.log_error, under.log_error, std::clamp(place, margin, 1 - margin));
}

}  // namespace

BudgetSearch search_budget(const std::function<size_t(double)>& size_at, size_t budget, const ErrorRange& range,
                           double closeness, int most_tries) {
    constexpr double narrowest_gap = 0.002, first_stride = 0.2;  // between the logarithms of errors
    const double log_aim = std::log(double(budget) * (1 - closeness / 2));
    const auto fills = [&](size_t size) { return double(size) >= double(budget) * (1 - closeness); };
    std::optional<Trial> over, under, before;
    BudgetSearch best;
    double error = std::clamp(range.first_guess, range.negligible, range.coarsest), stride = first_stride;
    for (int tries = 1;; tries++) {
        const size_t size = size_at(error);
        const Trial trial{std::log(error), std::log(double(size))};
        const bool fits = size <= budget;
        (fits ? under : over) = trial;
        if (fits && (!best.error || error < *best.error || (fills(size) && !fills(best.size)))) best = {error, size};
        if (!best.error && error == range.coarsest) return {std::nullopt, size};
        if (best.error && (best.error == range.negligible || tries >= most_tries)) return best;

        if (best.error && fills(best.size)) {
            // Sizes can be level over a wide range of errors, so a full budget does not show that the error is least.
            const double log_best = std::log(*best.error), gap = over ? log_best - over->log_error : INFINITY;
            if (gap < first_stride + narrowest_gap) return best;
            error = std::exp(log_best - std::min(stride, std::max(gap / 2, first_stride)));
            stride *= 3;
        } else if (over && under && std::abs(under->log_error - over->log_error) < narrowest_gap) {
            // A gap that closes on a jump in size is opened again: noise nearby may still land within reach.
            const double hop = narrowest_gap * 5 * tries;
            error = std::exp(under->log_error + (tries % 2 ? hop : -hop));
        } else {
            error = std::exp(over && under ? interpolate(*over, *under, log_aim) : extrapolate(trial, before, log_aim));
        }
        error = tries >= most_tries ? range.coarsest : std::clamp(error, range.negligible, range.coarsest);
        before = trial;
    }
}

}  // namespace packer
