#include "lib/anim/key_fit.h"

#include <algorithm>
#include <cmath>

namespace packer::anim {
namespace {

// In bits for each step: where the cost is less steep, no new key would pay.
constexpr float least_steepness = 3;

// An estimate for all the keys but the first, tuned on game characters.
float key_bits(std::span<const FrameValue> keys, KeyPrices prices) {
    float bits = 0;
    for (size_t i = 1; i < keys.size(); i++) {
        const float gap = float(int32_t(keys[i].frame - keys[i - 1].frame)),
                    change = float(keys[i].value - keys[i - 1].value);
        bits += 2.2f + 1.1f * rough_log2(gap) + 1.1f * rough_log2(1 + std::abs(change)) + prices[keys[i].frame];
    }
    return bits;
}

// The keys around one that changes: all that the spans which it touches depend on.
struct KeyWindow {
    static constexpr int radius = 7;

    std::array<FrameValue, 2 * radius + 2> keys;
    int count = 0;
    int centre = 0;

    const FrameValue& at(int index) const { return keys[std::clamp(index, 0, count - 1)]; }
    int clamped(int index) const { return std::clamp(index, 0, count - 1); }
    std::span<const FrameValue> between(int first, int last) const {
        return std::span(keys).subspan(clamped(first), clamped(last) - clamped(first) + 1);
    }
};

// The weights of keys span - 1 to span + 2 at each frame of a span, by Cox and de Boor's recurrence.
void span_weights(const KeyWindow& window, int span, Model model, Float4* weights) {
    const auto knot = [&](int index) { return float(int32_t(window.at(span + index).frame - window.at(span).frame)); };
    const float end = knot(1), per_span = 1 / end;
    if (model != Model::cubic_keys) {
        for (int frame = 0; frame < int(end); frame++) {
            const float share = model == Model::linear_keys ? float(frame) * per_span : 0;
            weights[frame] = Float4{0, 1 - share, share, 0};
        }
        return;
    }
    const Float4 starts = {knot(-2), knot(-1), 0, 0}, per_three = 1 / (Float4{end, knot(2), knot(3), 1} - starts);
    const float per_two_before = 1 / (end - starts[1]), per_two_after = 1 / knot(2);
    for (int frame = 0; frame < int(end); frame++) {
        const float time = float(frame), share = time * per_span;
        const float falling = (1 - share) * (end - time) * per_two_before, rising = share * time * per_two_after;
        const Float4 quadratics = {falling, 1 - falling - rising, rising, 0};
        const Float4 passed = quadratics * (time - starts) * per_three;
        weights[frame] = quadratics - passed + Float4{0, passed[0], passed[1], passed[2]};
    }
}

// The normal equations for changes to a few neighbouring keys.
struct KeySystem {
    static constexpr int most_keys = 5;

    float matrix[most_keys][most_keys] = {};
    float right[most_keys] = {};

    // Eliminates, then rounds the unknowns from the last, so that each makes up for the rounding of those before it.
    std::array<int32_t, most_keys> solve(int count, float damping) {
        for (int row = 0; row < count; row++) {
            const float per_pivot = 1 / (matrix[row][row] += damping);
            for (int below = row + 1; below < count; below++) {
                const float factor = matrix[below][row] * per_pivot;
                for (int column = row + 1; column < count; column++)
                    matrix[below][column] -= factor * matrix[row][column];
                right[below] -= factor * right[row];
            }
        }
        std::array<int32_t, most_keys> changes = {};
        for (int row = count - 1; row >= 0; row--) {
            const float exact = right[row] / matrix[row][row];
            const float change = std::abs(exact) < 0x1p21f ? nearest_whole(exact) : 0;
            changes[row] = int32_t(change);
            for (int above = 0; above < row; above++) right[above] -= matrix[above][row] * change;
        }
        return changes;
    }
};

// Walks along a curve. The keys behind it are in `done_`, and those ahead in `ahead_`, the nearest last.
class KeyWalk {
public:
    KeyWalk(const ModelPlan& curve, std::span<const Steps6> own_shape, bool closed, KeyPrices prices, FrameCosts& costs)
        : model_(curve.model),
          reach_(model_ == Model::cubic_keys ? 2 : 1),
          closed_(closed),
          prices_(prices),
          costs_(costs),
          last_frame_(curve.keys.back().frame),
          done_{curve.keys.front()},
          ahead_(curve.keys.rbegin(), curve.keys.rend() - 1),
          weights_(own_shape.size()),
          shifts_(own_shape.size() + FrameCosts::padding) {
        for (const Steps6 value : own_shape) shape_.push_back(double(value) / pk::clips::whole_step);
    }

    std::vector<FrameValue> walk(KeyMoves moves) && {
        while (!ahead_.empty()) {
            gather();
            const uint32_t from = window_.at(window_.centre - 2).frame, to = window_.at(window_.centre + 2).frame;
            if (costs_.is_of_interest(from, to - from + 1)) visit(moves);
            // After a removal this passes over the next key, so that keys thin out evenly.
            done_.push_back(ahead_.back());
            ahead_.pop_back();
        }
        return std::move(done_);
    }

private:
    void gather() {
        const int behind = int(std::min<size_t>(done_.size(), KeyWindow::radius));
        const int before = int(std::min<size_t>(ahead_.size(), KeyWindow::radius + 1));
        std::copy(done_.end() - behind, done_.end(), window_.keys.begin());
        std::copy_n(ahead_.rbegin(), before, window_.keys.begin() + behind);
        window_.count = behind + before;
        window_.centre = behind;
    }

    void accept(const KeyWindow& changed) {
        std::copy_n(changed.keys.begin(), changed.centre, done_.end() - changed.centre);
        ahead_.resize(ahead_.size() - (window_.count - window_.centre));
        for (int i = changed.count - 1; i >= changed.centre; i--) ahead_.push_back(changed.keys[i]);
        gather();
    }

    void visit(KeyMoves moves) {
        const bool is_last = ahead_.size() == 1;
        if (!is_last && try_removal()) return;
        if (moves == KeyMoves::remove) return;
        if (!is_last && !try_shift(-1)) try_shift(1);
        if (moves == KeyMoves::remove_and_shift) return;
        try_values();
        try_insertion();
    }

    bool try_removal() {
        KeyWindow changed = window_;
        const int key = changed.centre;
        if (changed.keys[key + 1].frame - changed.keys[key - 1].frame > pk::clips::longest_key_gap) return false;
        std::copy(changed.keys.begin() + key + 1, changed.keys.begin() + changed.count--, changed.keys.begin() + key);
        return try_refit(changed, key - reach_, key + reach_ - 1);
    }

    bool try_shift(int direction) {
        KeyWindow changed = window_;
        const int key = changed.centre;
        const uint32_t frame = changed.keys[key].frame += direction;
        const uint32_t before = frame - changed.keys[key - 1].frame, after = changed.keys[key + 1].frame - frame;
        if (std::min(before, after) == 0 || std::max(before, after) > pk::clips::longest_key_gap) return false;
        return try_refit(changed, key - reach_, key + reach_);
    }

    // In the gap before the key, where the cost is steepest.
    void try_insertion() {
        KeyWindow changed = window_;
        const int key = changed.centre;
        uint32_t steepest = 0;
        float steepness = least_steepness;
        for (uint32_t frame = changed.keys[key - 1].frame + 1; frame < changed.keys[key].frame; frame++) {
            if (std::abs(costs_.slope(frame)) > steepness) steepest = frame, steepness = std::abs(costs_.slope(frame));
        }
        if (!steepest) return;
        std::copy_backward(changed.keys.begin() + key, changed.keys.begin() + changed.count,
                           changed.keys.begin() + changed.count + 1);
        changed.count++;
        changed.keys[key] = {steepest, int32_t(std::lround(shape_[steepest]))};
        try_refit(changed, key - reach_, key + reach_);
    }

    void try_values() {
        const int key = window_.centre;
        if (try_refit(window_, key - reach_, key + reach_) || !is_free(window_, key)) return;
        for (const int32_t change : {-1, 1}) {
            KeyWindow changed = window_;
            changed.keys[key].value += change;
            first_span_ = changed.clamped(key - reach_), end_span_ = std::min(key + reach_, changed.count);
            if (try_window(changed, key, key)) return;
        }
    }

    bool is_free(const KeyWindow& window, int key) const {
        return key >= 0 && key < window.count && window.keys[key].frame > 0 &&
               !(closed_ && window.keys[key].frame == last_frame_);
    }

    // The last key is a span of one frame.
    static uint32_t span_end(const KeyWindow& window, int span) {
        return span + 1 < window.count ? window.keys[span + 1].frame : window.keys[span].frame + 1;
    }

    // Fills `shifts_` with how each frame of the spans would move, using `weights_`.
    Move find_shifts(const KeyWindow& window) {
        const uint32_t first = window.keys[first_span_].frame;
        uint32_t frame = first;
        for (int span = first_span_; span < end_span_; span++) {
            const int32_t base = window.keys[span].value;
            const auto value = [&](int index) { return float(window.at(span + index).value - base); };
            const Float4 values = {value(-1), 0, value(1), value(2)};
            for (const uint32_t end = span_end(window, span); frame < end; frame++) {
                shifts_[frame] = sum_of(weights_[frame] * values) + float(base - shape_[frame]);
            }
        }
        store4(Float4{}, &shifts_[frame]);
        return {first, frame - first, &shifts_[first]};
    }

    // A Newton step on keys `first` to `last`. The mean curvature is added, as a frame without error has none.
    void refit(KeyWindow& window, int first, int last) {
        const Move move = find_shifts(window);
        float mean = 1e-9f;
        for (size_t i = 0; i < move.count; i++) mean += costs_.curvature(move.first + i);
        mean /= float(move.count);
        KeySystem system;
        for (int span = first_span_; span < end_span_; span++) {
            Float4 block[4] = {}, right = {};
            for (uint32_t frame = window.keys[span].frame, end = span_end(window, span); frame < end; frame++) {
                const Float4 weights = weights_[frame];
                const float stiffness = (costs_.curvature(frame) + mean) / 2;
                const Float4 stiff = weights * stiffness;
                block[0] += stiff * weights[0], block[1] += stiff * weights[1];
                block[2] += stiff * weights[2], block[3] += stiff * weights[3];
                right -= weights * (costs_.slope(frame) + stiffness * shifts_[frame]);
            }
            for (int i = 0; i < 4; i++) {
                const int row = window.clamped(span - 1 + i) - first;
                if (row < 0 || row > last - first) continue;
                system.right[row] += right[i];
                for (int j = 0; j < 4; j++) {
                    const int column = window.clamped(span - 1 + j) - first;
                    if (column >= 0 && column <= last - first) system.matrix[row][column] += block[i][j];
                }
            }
        }
        const auto changes = system.solve(last - first + 1, mean * 1e-3f);
        for (int key = first; key <= last; key++) window.keys[key].value += changes[key - first];
    }

    // Keys `first` to `last` have new neighbours.
    bool try_refit(KeyWindow changed, int first, int last) {
        first_span_ = changed.clamped(first - reach_), end_span_ = std::min(last + reach_, changed.count);
        for (int span = first_span_; span < end_span_; span++) {
            Float4* weights = &weights_[changed.keys[span].frame];
            if (span + 1 < changed.count) {
                span_weights(changed, span, model_, weights);
            } else {
                *weights = Float4{0, 1, 0, 0};
            }
        }
        int first_free = first, last_free = last;
        while (first_free <= last_free && !is_free(changed, first_free)) first_free++;
        while (first_free <= last_free && !is_free(changed, last_free)) last_free--;
        if (first_free <= last_free) refit(changed, first_free, last_free);
        return try_window(changed, first, last);
    }

    bool try_window(const KeyWindow& changed, int first, int last) {
        const int added = changed.count - window_.count;
        const std::span before = window_.between(first - 1, last + 1 - added),
                        after = changed.between(first - 1, last + 1);
        const auto same = [](FrameValue a, FrameValue b) { return a.frame == b.frame && a.value == b.value; };
        if (std::ranges::equal(before, after, same)) return false;
        const Move move = find_shifts(changed);
        if (!costs_.try_move(move, key_bits(after, prices_) - key_bits(before, prices_))) return false;
        for (size_t frame = move.first; frame < move.first + move.count; frame++) shape_[frame] += shifts_[frame];
        accept(changed);
        return true;
    }

    Model model_;
    int reach_;  // a key's weight is not zero within so many spans of it
    bool closed_;
    KeyPrices prices_;
    FrameCosts& costs_;
    uint32_t last_frame_;
    std::vector<FrameValue> done_, ahead_;
    KeyWindow window_;
    int first_span_ = 0, end_span_ = 0;  // of the change that is being tried
    std::vector<double> shape_;          // in steps
    std::vector<Float4> weights_;
    std::vector<float> shifts_;
};

// A cubic passes its controls at (1, 4, 1) / 6. This solves for them, gaining a digit with each round.
void solve_inner_controls(std::span<const double> wanted, std::vector<double>& controls) {
    for (int round = 0; round < 6; round++) {
        for (size_t i = 1; i + 1 < controls.size(); i++)
            controls[i] = (6 * wanted[i] - controls[i - 1] - controls[i + 1]) / 4;
    }
}

}  // namespace

ModelPlan key_every_frame(Model model, std::span<const double> wanted, int32_t level, bool closed) {
    std::vector<double> controls(wanted.begin(), wanted.end());
    controls.front() = level / 2.0;
    if (closed) controls.back() = controls.front();
    if (model == Model::cubic_keys) solve_inner_controls(wanted, controls);
    ModelPlan curve = {model, level};
    for (const double control : controls) {
        curve.keys.push_back({uint32_t(curve.keys.size()), int32_t(std::lround(control - controls.front()))});
    }
    return curve;
}

void improve_keys(ModelPlan& curve, std::span<const Steps6> own_shape, bool closed, KeyPrices prices, KeyMoves moves,
                  FrameCosts& costs) {
    curve.keys = KeyWalk(curve, own_shape, closed, prices, costs).walk(moves);
}

}  // namespace packer::anim
