#include "lib/cache/plan_modes.h"

#include <bit>

#include "lib/base/parallel.h"
#include "lib/cache/fit_weights.h"
#include "lib/cache/least_squares.h"
#include "lib/cache/principal_curves.h"

namespace packer {
namespace {

using pk::cache::Mode;

double largest_value(const std::vector<double>& curve) {
    return std::abs(std::ranges::max(curve, {}, [](double value) { return std::abs(value); }));
}

// What the neighbours of each point get wrong of it.
Fields spatial_misses(const Fields& fields, const std::vector<pk::cache::Neighbours>& neighbours) {
    Fields misses = fields;
    parallel_for(fields.count(), [&](size_t field) {
        for (size_t point = 0; point < neighbours.size(); point++) {
            for (size_t i = 0; i < pk::cache::most_neighbours; i++) {
                const uint32_t other = neighbours[point].points[i];
                const float weight = float(neighbours[point].weights[i]) / pk::cache::whole_weight;
                if (other < point) misses[field][point] -= fields[field][other] * weight;
            }
        }
    });
    return misses;
}

// Returns the fields as a decoder has them.
Fields choose_mode_weights(const CachePoints& points, int effort, CachePlan& plan) {
    CachePlan tried = plan;
    Fields best;
    double least_bits = INFINITY;
    for (int round = 0, last = 1 + (effort + 1) / 3;; round++) {
        SymbolCounts counts;
        Fields values(plan.modes.size(), plan.settings.point_count);
        pass_opening(points, tried, {.counts = &counts, .values = &values});
        const double bits = counts.with_coarser_levels().bits();
        if (bits < least_bits) {
            least_bits = bits;
            best = values;
            plan.settings = tried.settings;
            plan.neighbours = tried.neighbours;
        }
        if (round == last) return best;
        std::vector<float> importance = importance_of(spatial_misses(values, tried.neighbours));
        fit_weights(points, {std::move(values), plan.mode_targets, std::move(importance)}, round ? weight_step : 0,
                    tried);
    }
}

// A mode stores only the top half of its scale.
float storable_scale(double scale) { return std::bit_cast<float>(std::bit_cast<uint32_t>(float(scale)) >> 16 << 16); }

void choose_curve_taps(const std::vector<int32_t>& curve, Mode& mode) {
    constexpr double most_tap = 4;
    LeastSquares problem;
    const auto step = [&](size_t frame) { return glm::vec3(double(curve[frame]) - curve[frame - 1], 0, 0); };
    for (size_t frame = 3; frame < curve.size(); frame++)
        problem.add(std::array{step(frame - 1), step(frame - 2)}, step(frame), 1);
    const LeastSquares::Factors taps = problem.solve({}, 1);
    for (size_t tap = 0; tap < std::size(mode.taps); tap++)
        mode.taps[tap] = int32_t(std::lround(std::clamp(taps[tap], -most_tap, most_tap) * (1 << Mode::tap_bits)));
}

void round_curves(const Fields& fields, const FrameCurves& curves, double reach, CachePlan& plan) {
    // Of the reach, what a step of all curves together moves a point by. Tuned on a character and a face.
    constexpr double share_of_reach = 0.7, most_steps = 1 << 23;
    const size_t count = curves.size();
    plan.curves.resize(count * plan.frame_count);
    for (size_t index = 0; index < count; index++) {
        Mode& mode = plan.modes[index];
        const double step = share_of_reach * reach / std::sqrt(count) / std::max(longest(fields[index]), 1.0f);
        mode.scale = storable_scale(std::max(step, largest_value(curves[index]) / most_steps));
        std::vector<int32_t> rounded;
        for (const double value : curves[index]) rounded.push_back(int32_t(std::lround(value / mode.scale)));
        choose_curve_taps(rounded, mode);
        for (size_t frame = 0; frame < rounded.size(); frame++) plan.curves[frame * count + index] = rounded[frame];
    }
}

Fields without_modes(Fields offsets, const Fields& fields, const CachePlan& plan) {
    parallel_for(offsets.count(), [&](size_t frame) {
        const std::span<glm::vec3> own = offsets[frame];
        for (size_t mode = 0; mode < fields.count(); mode++) {
            const float weight = plan.modes[mode].scale * float(plan.curves[frame * fields.count() + mode]);
            std::ranges::transform(
                own, fields[mode], own.begin(),
                [&](const glm::vec3& offset, const glm::vec3& value) { return offset - weight * value; });
        }
    });
    return offsets;
}

}  // namespace

ExactModes find_modes(const Fields& offsets, double reach, size_t most) {
    // A mode that moves no point by this share of the reach is left to the frames' own fields. Tuned as above.
    constexpr double visible_share = 0.6;
    constexpr size_t frames_per_partial_mode = 4;
    FrameCurves curves = principal_curves(offsets, most + 1);
    const Fields fields = fields_along(curves, offsets);
    const auto is_visible = [&](size_t mode) {
        return largest_value(curves[mode]) * longest(fields[mode]) > visible_share * reach;
    };
    while (!curves.empty() && !is_visible(curves.size() - 1)) curves.pop_back();
    if (curves.size() > most && offsets.count() < frames_per_partial_mode * most) return {};
    curves.resize(std::min(curves.size(), most));

    ExactModes modes{Fields(curves.size(), offsets.point_count())};
    std::copy_n(fields.all().begin(), modes.fields.all().size(), modes.fields.all().begin());
    for (size_t frame = 0; frame < offsets.count(); frame++) {
        double squares = 0;
        for (const std::vector<double>& curve : curves) squares += curve[frame] * curve[frame];
        modes.leverage += squares / double(offsets.count());
    }
    modes.leverage = std::sqrt(modes.leverage);
    return modes;
}

Fields plan_modes(const CachePoints& points, const ExactModes& modes, const Fields& offsets, double reach, double share,
                  int effort, CachePlan& plan) {
    constexpr double largest_target = 1 << 27;
    const double unit =
        std::max(share * reach / modes.leverage / field_reach, longest(modes.fields.all()) / largest_target);
    plan.mode_targets = modes.fields;
    for (glm::vec3& target : plan.mode_targets.all()) target /= float(unit);
    for (size_t mode = 0; mode < modes.fields.count(); mode++) {
        std::vector<float> sizes;
        for (const glm::vec3& target : plan.mode_targets[mode]) sizes.push_back(glm::length(target));
        plan.modes.push_back({.shift = shift_for(std::move(sizes))});
    }
    plan.settings.mode_count = uint32_t(plan.modes.size());
    const Fields fields = choose_mode_weights(points, effort, plan);
    round_curves(fields, curves_for(fields, offsets), reach, plan);
    return without_modes(offsets, fields, plan);
}

}  // namespace packer
