#include "lib/anim/sample_fit.h"

#include <algorithm>
#include <cmath>

#include "formats/codec/clip/code_body.h"

namespace packer::anim {
namespace {

constexpr size_t longest_run = 3;

// What a residual of zero costs.
constexpr float zero_bits = 0.7f;

// How far a correction goes in one pass. Where a curve hardly moves its probes, the way downhill has no end.
constexpr int longest_walk = 256;

// A move of `count` frames by one step each.
Move level_run(size_t first, size_t count, float factor) {
    static constexpr float ones_then_zeros[longest_run + FrameCosts::padding] = {1, 1, 1};
    return {first, count, ones_then_zeros + longest_run - count, factor};
}

// An estimate for the residuals of frames `first` to `end`.
float residual_bits(const ModelPlan& curve, size_t first, size_t end) {
    float bits = 0;
    for (size_t frame = first; frame < std::min(end, curve.numbers.size()); frame++) {
        const int32_t guess = pk::clips::predict_sample(curve.numbers.data(), uint32_t(frame), curve.taps.data());
        const float size = std::abs(float(curve.numbers[frame]) - float(guess));
        bits += size > 0 ? 1.6f + 1.3f * rough_log2(1 + size) : zero_bits;
    }
    return bits;
}

void choose_taps(ModelPlan& curve) {
    // From a plain difference, through a straight line, to a parabola.
    constexpr std::array<int32_t, pk::clips::tap_count> choices[] = {{0, 0}, {4, 0},   {7, 0},   {8, 0},  {4, 3},
                                                                     {4, 4}, {11, -4}, {14, -7}, {16, -8}};
    constexpr float bits_of_taps = 6;
    curve.taps = std::ranges::min(choices, {}, [&](const auto& taps) {
        curve.taps = taps;
        return residual_bits(curve, 1, curve.numbers.size()) + (taps[0] ? bits_of_taps : 0);
    });
}

}  // namespace

ModelPlan fit_samples(std::span<const double> wanted, bool predicts) {
    const int32_t first = int32_t(std::lround(wanted[0]));
    ModelPlan curve = {Model::samples, 2 * first};
    for (const double value : wanted) curve.numbers.push_back(int32_t(std::lround(value)) - first);
    if (predicts) choose_taps(curve);
    return curve;
}

void improve_samples(ModelPlan& curve, FrameCosts& costs) {
    std::vector<int32_t>& numbers = curve.numbers;
    for (size_t first = 1; first < numbers.size(); first++) {
        for (size_t count = 1; count <= std::min(longest_run, numbers.size() - first); count++) {
            if (!costs.is_of_interest(first, count)) continue;
            const size_t end = first + count + pk::clips::tap_count + 1;
            const float before = residual_bits(curve, first, end);
            const auto [slope, curvature] = costs.derivatives(level_run(first, count, 1));
            const auto shift = [&](int32_t change) {
                for (int32_t& number : std::span(numbers).subspan(first, count)) number += change;
            };
            for (const int32_t change : {-1, 1}) {
                if (slope * float(change) + curvature_share * curvature > before - zero_bits * float(count)) continue;
                shift(change);
                if (costs.try_move(level_run(first, count, float(change)), residual_bits(curve, first, end) - before))
                    break;
                shift(-change);
            }
        }
    }
}

float correction_bits(int32_t amount) { return amount ? 16 + 1.5f * rough_log2(std::abs(float(amount))) : 0; }

void improve_corrections(ModelPlan& curve, FrameCosts& costs) {
    constexpr float unit = float(pk::clips::correction_unit) / pk::clips::whole_step;
    std::vector<FrameValue> kept;
    auto next = curve.corrections.begin();
    for (uint32_t frame = 0; frame < costs.frame_count(); frame++) {
        int32_t amount = next != curve.corrections.end() && next->frame == frame ? next++->value : 0;
        const auto try_amount = [&](int32_t other) {
            const Move move = level_run(frame, 1, float(other - amount) * unit);
            if (!costs.try_move(move, correction_bits(other) - correction_bits(amount))) return false;
            amount = other;
            return true;
        };
        if (costs.is_of_interest(frame, 1) &&
            (amount ? !try_amount(0) : std::abs(costs.slope(frame)) > correction_bits(1))) {
            const int32_t downhill = costs.slope(frame) > 0 ? -1 : 1;
            if (amount == 0 && !try_amount(downhill)) try_amount(2 * downhill);
            for (int walked = 0; walked < longest_walk; walked++) {
                if (amount == 0 || !try_amount(amount + downhill)) break;
            }
        }
        if (amount) kept.push_back({frame, amount});
    }
    curve.corrections = std::move(kept);
}

}  // namespace packer::anim
