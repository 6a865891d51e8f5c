#include "lib/anim/frame_costs.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "formats/codec/simd.h"

namespace packer::anim {

FrameCosts::FrameCosts(size_t frame_count) : frame_count_(frame_count), interest_(frame_count + 1) {
    for (std::vector<float>* values :
         {&worst, &lowest, &highest, &residues, &shifts_, &costs_, &slopes_, &curvatures_}) {
        values->resize(frame_count + padding);
    }
    terms.fill(worst);
}

void FrameCosts::fold(std::span<const uint32_t> repeated_frames) {
    for (size_t frame = 0; frame < repeated_frames.size(); frame++) {
        const size_t repeated = repeated_frames[frame];
        if (repeated == frame) continue;
        for (std::vector<float>& term : terms) term[repeated] += std::exchange(term[frame], 0);
        worst[repeated] = std::max(worst[repeated], std::exchange(worst[frame], 0));
        lowest[repeated] = std::max(lowest[repeated], std::exchange(lowest[frame], -std::numeric_limits<float>::max()));
        highest[repeated] =
            std::min(highest[repeated], std::exchange(highest[frame], std::numeric_limits<float>::max()));
    }
}

void FrameCosts::start(std::span<const uint32_t> repeated_frames, bool only_broken) {
    constexpr float nearly_broken = 0.98f;
    fold(repeated_frames);
    // A repair makes no move for the sake of bits, as each stirs up the decoder's rounding.
    least_bits_ = only_broken ? 1 : std::numeric_limits<float>::lowest();
    for (size_t frame = 0; frame < frame_count_; frame++) {
        interest_[frame + 1] = interest_[frame] + (!only_broken || worst[frame] > nearly_broken);
    }
    for (size_t frame = 0; frame < frame_count_; frame += 4) settle(frame, Float4{});
}

void FrameCosts::start_squares(std::span<const uint32_t> repeated_frames, std::span<const float> misses, float weight) {
    grid = fine = 0;
    least_bits_ = std::numeric_limits<float>::lowest();
    for (std::vector<float>& term : terms) std::ranges::fill(term, 0);
    std::fill_n(terms[1].begin(), frame_count_, weight);
    fold(repeated_frames);
    std::iota(interest_.begin(), interest_.end(), 0);
    std::ranges::copy(misses, shifts_.begin());
    for (size_t frame = 0; frame < frame_count_; frame += 4) settle(frame, load4(&shifts_[frame]));
}

float FrameCosts::total() const {
    return std::accumulate(costs_.begin(), costs_.begin() + ptrdiff_t(frame_count_), 0.0f);
}

inline Float4 FrameCosts::on_grid(size_t frame, Float4 shift) const {
    return grid > 0 ? nearest_whole((shift + load4(&residues[frame])) * (1 / grid)) * grid : shift;
}

inline Float4 FrameCosts::fine_at(size_t frame, Float4 shift) const {
    return if_outside(shift, load4(&lowest[frame]), load4(&highest[frame]), fine);
}

inline Float4 FrameCosts::cost_at(size_t frame, Float4 shift) const {
    const Float4 x = on_grid(frame, shift);
    Float4 cost = {};
    PK_FULLY_UNROLLED for (size_t i = 1; i <= degree; i++) cost = (cost + load4(&terms[degree - i][frame])) * x;
    return cost + fine_at(frame, x);
}

inline void FrameCosts::settle(size_t frame, Float4 shift) {
    const Float4 x = on_grid(frame, shift);
    Float4 cost = {}, slope = {}, half_curvature = {};
    PK_FULLY_UNROLLED for (size_t i = 1; i <= degree; i++) {
        const Float4 sum = cost + load4(&terms[degree - i][frame]);
        half_curvature = half_curvature * x + slope;
        slope = slope * x + sum;
        cost = sum * x;
    }
    store4(shift, &shifts_[frame]);
    store4(cost + fine_at(frame, x), &costs_[frame]);
    store4(slope, &slopes_[frame]);
    store4(larger(half_curvature * 2, Float4{}), &curvatures_[frame]);
}

std::array<float, 2> FrameCosts::derivatives(const Move& move) const {
    Float4 slope = {}, curvature = {};
    for (size_t i = 0; i < move.count; i += 4) {
        const Float4 shift = load4(move.shifts + i);
        slope += load4(&slopes_[move.first + i]) * shift;
        curvature += load4(&curvatures_[move.first + i]) * shift * shift;
    }
    return {sum_of(slope) * move.factor, sum_of(curvature) * move.factor * move.factor};
}

bool FrameCosts::try_move(const Move& move, float bits) {
    constexpr float least_gain = 1e-3f;
    const auto moved = [&](size_t i) { return load4(&shifts_[move.first + i]) + load4(move.shifts + i) * move.factor; };
    Float4 change = {};
    for (size_t i = 0; i < move.count; i += 4)
        change += cost_at(move.first + i, moved(i)) - load4(&costs_[move.first + i]);
    if (!(std::max(bits, least_bits_) + sum_of(change) < -least_gain)) return false;
    for (size_t i = 0; i < move.count; i += 4) settle(move.first + i, moved(i));
    return true;
}

}  // namespace packer::anim
