#include "lib/anim/curve_fitter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/anim/sample_fit.h"

namespace packer::anim {
namespace {

using pk::ClipStage;

// Beyond this many steps from end to end, floats are too coarse for the search's sums.
constexpr double widest_free_curve = 1 << 20;

// Tuned on motion capture and game characters, as are the rest: the bits that a miss of one step is worth in the first
// fit.
constexpr float miss_weight = 4.5f;

// The misses of a copied curve are mostly those that cancel other errors.
constexpr float copy_leniency = 0.25f;

// A key costs so many bits less for each doubling of the curves with a key at its frame, and if the last curve has one.
constexpr float popularity_discount = 1.4f, neighbour_discount = 1.5f;

constexpr float unusual_model_bits = 7;

// The later passes gain more from some models than from others, so a first fit's cost is weighed by this.
float prospect(Model model, size_t frame_count) {
    constexpr size_t long_clip = 256;
    if (model == Model::wavelet) return frame_count > long_clip ? 0.85f : 1.1f;
    return model == Model::samples ? 1.3f : 1;
}

// The share of a curve's frames that go straight on, and of those that do not move.
std::array<double, 2> straight_and_level(std::span<const double> values) {
    double straight = 0, level = 0;
    for (size_t frame = 2; frame < values.size(); frame++) {
        const double slope = values[frame] - values[frame - 1], bend = slope - values[frame - 1] + values[frame - 2];
        straight += std::abs(bend) < 0.1 + 0.02 * std::abs(slope);
        level += std::abs(slope) < 0.1;
    }
    return {straight / double(values.size()), level / double(values.size())};
}

float level_bits(int32_t level, int32_t usual) {
    return level == usual ? 1 : 6 + 1.3f * rough_log2(std::abs(float(level) - float(usual)));
}

}  // namespace

CurveFitter::CurveFitter(const Job& job, size_t frame_count)
    : job_(job),
      frame_count_(frame_count),
      wavelet_(job.allows(ClipStage::wavelet) ? frame_count : 0),
      pricer_(frame_count),
      squares_(frame_count),
      ones_(frame_count, 1),
      key_counts_(frame_count),
      key_prices_(frame_count) {
    ones_.resize(frame_count + FrameCosts::padding);
}

bool CurveFitter::is_free(const CurvePlan& curve, std::span<const double> wanted) const {
    const bool repeats = curve.closed || !curve.holds.empty();
    return (!repeats || job_.allows(ClipStage::holds)) &&
           std::ranges::max(wanted) - std::ranges::min(wanted) < widest_free_curve;
}

void CurveFitter::count_keys(const ModelPlan& model, float change) {
    for (const FrameValue& key : model.keys) key_counts_[key.frame] += change;
}

void CurveFitter::price_keys() {
    if (job_.encoding.profile != Profile::min || frame_count_ < 3) return;
    constexpr float prior = 2;
    const float mean = std::accumulate(key_counts_.begin() + 1, key_counts_.end() - 1, 0.0f) / float(frame_count_ - 2);
    for (size_t frame = 1; frame + 1 < frame_count_; frame++) {
        key_prices_[frame] =
            popularity_discount * rough_log2((mean + prior) / (key_counts_[frame] + prior)) + neighbour_discount * 0.3f;
    }
    for (const FrameValue& key : last_keys_)
        key_prices_[key.frame] -= key.frame + 1 < frame_count_ ? neighbour_discount : 0;
}

void CurveFitter::start_costs(const CurvePlan& curve, const ModelPlan& model, std::span<const double> wanted,
                              float weight) {
    const std::vector<Steps6> own = own_shape(model, frame_count_);
    std::vector<float> misses(frame_count_);
    for (size_t frame = 0; frame < frame_count_; frame++) {
        misses[frame] = float(model.level / 2.0 + double(own[frame]) / pk::clips::whole_step - wanted[frame]);
    }
    for (const FrameValue& correction : model.corrections) {
        misses[correction.frame] += float(correction.value) * pk::clips::correction_unit / pk::clips::whole_step;
    }
    squares_.start_squares(curve.repeated_frames(frame_count_), misses,
                           curve.is_a_copy() ? weight * copy_leniency : weight);
}

// Takes of motion capture often start with one frame of a calibration pose. One correction is cheaper than its ripples.
ModelPlan CurveFitter::fit_wavelet(std::span<const double> wanted) const {
    const bool jumps = wanted.size() > 8 && std::abs(wanted[0] - wanted[1]) > 4 + 8 * std::abs(wanted[1] - wanted[2]);
    if (!jumps || !job_.allows(ClipStage::corrections)) return wavelet_.fit(wanted);
    constexpr double unit = double(pk::clips::correction_unit) / pk::clips::whole_step;
    const int32_t amount = int32_t(std::lround((wanted[0] - wanted[1]) / unit));
    std::vector<double> smoothed(wanted.begin(), wanted.end());
    smoothed[0] -= amount * unit;
    ModelPlan model = wavelet_.fit(smoothed);
    model.corrections = {{0, amount}};
    return model;
}

// Misses weigh much at first, so that the keys that matter least go first.
ModelPlan CurveFitter::fit_keys(Model kind, const CurvePlan& curve, std::span<const double> wanted, int32_t level) {
    ModelPlan model = key_every_frame(kind, wanted, level, curve.closed);
    const auto pass = [&](float weight, KeyMoves moves) {
        const size_t before = model.keys.size();
        start_costs(curve, model, wanted, weight * miss_weight);
        improve_keys(model, own_shape(model, frame_count_), curve.closed, key_prices_, moves, squares_);
        return before - model.keys.size();
    };
    while (pass(4, KeyMoves::remove) * 4 > model.keys.size()) continue;
    pass(2, KeyMoves::remove_and_shift);
    while (pass(1, KeyMoves::remove_and_shift) * 8 > model.keys.size()) continue;
    return model;
}

ModelPlan CurveFitter::fit(const CurvePlan& curve, std::span<const double> wanted, int32_t usual_level, bool free) {
    const auto level_near = [&](double value) {
        return std::abs(2 * value - usual_level) < 1 ? usual_level : int32_t(std::lround(2 * value));
    };
    const double mean = std::accumulate(wanted.begin(), wanted.end(), 0.0) / double(wanted.size());
    if (wanted.size() == 1) return {Model::still, level_near(mean)};
    if (!free) return fit_samples(wanted, job_.allows(ClipStage::linear_prediction));

    price_keys();
    ModelPlan best;
    float lowest = std::numeric_limits<float>::infinity();
    const auto consider = [&](ModelPlan model) {
        start_costs(curve, model, wanted, miss_weight);
        float cost = pricer_.bits(model, curve) + level_bits(model.level, usual_level) + squares_.total();
        cost *= prospect(model.model, frame_count_);
        if (model.model != Model::flat && model.model != Model::cubic_keys) cost += unusual_model_bits;
        for (const FrameValue& correction : model.corrections) cost += correction_bits(correction.value);
        if (cost < lowest) lowest = cost, best = std::move(model);
        return cost;
    };
    // Nothing that moves is cheaper than this.
    constexpr float least_moving_bits = 12;
    if (consider({Model::flat, level_near(mean)}) < least_moving_bits) return best;
    consider(fit_samples(wanted, job_.allows(ClipStage::linear_prediction)));
    if (job_.allows(ClipStage::wavelet)) {
        ModelPlan model = fit_wavelet(wanted);
        start_costs(curve, model, wanted, miss_weight);
        wavelet_.improve(model, squares_);
        consider(std::move(model));
    }
    if (job_.allows(ClipStage::curve_keys) && job_.encoding.effort > 0) {
        const int32_t level = level_near(wanted[0]);
        consider(fit_keys(Model::cubic_keys, curve, wanted, level));
        // Straight lines and steps are worth trying only where the source has them.
        const auto [straight, still] = straight_and_level(wanted);
        if (straight > 0.5) consider(fit_keys(Model::linear_keys, curve, wanted, level));
        if (still > 0.75) consider(fit_keys(Model::step_keys, curve, wanted, level));
    }
    count_keys(best, 1);
    if (has_keys(best.model)) last_keys_ = best.keys;
    return best;
}

void CurveFitter::improve(CurvePlan& curve, bool free, bool repairs, FrameCosts& costs) {
    // A flat curve may yet need a shape of its own.
    if (curve.model == Model::flat) {
        if (job_.allows(ClipStage::curve_keys) && job_.encoding.effort > 0 &&
            frame_count_ <= pk::clips::longest_key_gap) {
            curve.model = Model::cubic_keys, curve.keys = {{0, 0}, {uint32_t(frame_count_ - 1), 0}};
            count_keys(curve, 1);
        } else {
            curve.model = job_.allows(ClipStage::wavelet) ? Model::wavelet : Model::samples;
            curve.numbers.resize(frame_count_);
        }
    }
    // A frame that stays over its limit grows heavy, and wide moves for its sake would upset many others.
    const bool corrects = free && job_.allows(ClipStage::corrections);
    if (corrects && repairs) improve_corrections(curve, costs);
    if (has_keys(curve.model)) {
        count_keys(curve, -1);
        price_keys();
        improve_keys(curve, own_shape(curve, frame_count_), curve.closed, key_prices_, KeyMoves::all, costs);
        count_keys(curve, 1);
        if (curve.keys.size() > 2) last_keys_ = curve.keys;
    } else if (curve.model == Model::wavelet) {
        wavelet_.improve(curve, costs);
    } else {
        improve_samples(curve, costs);
    }
    if (corrects && !repairs) improve_corrections(curve, costs);
}

void CurveFitter::improve_level(CurvePlan& curve, int32_t usual_level, FrameCosts& costs) const {
    constexpr int32_t farthest_change = 8;
    const int32_t level = curve.level;
    for (const int32_t other : {usual_level, level - 1, level + 1}) {
        if (other == level || std::abs(int64_t(other) - level) > farthest_change) continue;
        const Move move = {0, frame_count_, ones_.data(), float(other - level) / 2};
        if (!costs.try_move(move, level_bits(other, usual_level) - level_bits(level, usual_level))) continue;
        curve.level = other;
        return;
    }
}

}  // namespace packer::anim
