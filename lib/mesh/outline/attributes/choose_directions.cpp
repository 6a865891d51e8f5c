// Each wedge takes the axis and the steps that cost least, at prices that come from what the others took.
#include "lib/mesh/outline/attributes/choose_directions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "lib/base/error.h"

namespace packer {
namespace {

using namespace pk::attributes;

constexpr uint32_t axis_count = 2 * reversed;
// The share of the bits that another axis must save. In `fast` the choice costs time.
constexpr double least_min_saving = 0.01, least_fast_saving = 0.25;
constexpr double unaffordable = 1e9;
constexpr double float_noise = 4e-7;  // radians

Vec3 widen(const float* vector) { return {vector[0], vector[1], vector[2]}; }

struct DirectionCode {
    uint32_t axis = 0;
    int32_t across = 0, along = 0;
    double bits = unaffordable;
};

// About what the coder will charge, as measured on the corpus.
double price_of_steps(int32_t across, int32_t along) {
    if (across == 0 && along == 0) return 0;
    return 3 + 1.6 * std::log2((1.0 + std::abs(across)) * (1.0 + std::abs(along)));
}

class DirectionChooser {
public:
    DirectionChooser(const Corners& corners, Layer& layer, const EarlierLayers& earlier, float cell,
                     std::span<const WantedDirection> wanted, double degrees)
        : layer_(layer),
          wanted_(wanted),
          reach_(2 * std::sin(glm::radians(std::min(degrees, 180.0)) / 2)),
          builder_(corners, layer, earlier, cell),
          first_corners_(wanted.size(), pk::none),
          next_corners_(corners.corner_count) {
        for (uint32_t corner = corners.corner_count; corner--;) {
            next_corners_[corner] = std::exchange(first_corners_[layer.wedges.of_corners[corner]], corner);
        }
        // Until they are chosen, neighbours are taken to be exact.
        for (size_t wedge = 1; wedge < wanted.size(); wedge++) {
            const Vec3& direction = wanted[wedge].direction;
            layer.directions[wedge] = {{float(direction.x), float(direction.y), float(direction.z)}};
        }
    }

    // Adds axes one by one, while each saves more than `least_saving` of the bits on a sample of the wedges.
    void choose_axes(double least_saving) {
        const std::vector<AxisCosts> sample = sample_costs();
        prices_.fill(unaffordable);
        double bits = unaffordable * double(sample.size()) * 2;
        for (bool first = true;; first = false) {
            AxisCosts best_prices = prices_;
            double best_bits = bits * (1 - least_saving) - (first ? 0 : bits_to_learn_an_axis);
            for (const uint32_t axis : possible_axes()) {
                if (prices_[axis] < unaffordable) continue;
                AxisCosts prices = prices_;
                prices[axis] = first ? 0 : 2;
                const double trial =
                    settle_prices(sample, prices) * (axis & by_triangles ? 1 + least_saving : 1);  // slower
                if (trial < best_bits) best_bits = trial, best_prices = prices;
            }
            if (best_prices == prices_) break;
            prices_ = best_prices;
            bits = best_bits;
        }
        layer_.usual_axis = uint32_t(std::ranges::min_element(prices_) - prices_.begin());
    }

    void choose_rows() {
        for (uint32_t wedge = 1; wedge < wanted_.size(); wedge++) {
            const DirectionCode code = cheapest_code(wedge);
            int32_t* row = layer_.row(wedge);
            row[axis_column] = int32_t(code.axis ^ layer_.usual_axis);
            row[across_column] = code.across;
            row[along_column] = code.along;
            if (layer_.width() > handedness_column) row[handedness_column] = wanted_[wedge].left_handed;
            Direction& direction = layer_.directions[wedge] = axis_of(wedge, code.axis);
            if (code.across || code.along)
                StepFrame(direction).step(direction.vector, code.across, code.along, layer_.divisor);
        }
    }

private:
    using AxisCosts = std::array<double, axis_count>;
    static constexpr size_t smallest_sample = 100, largest_sample = 1500;
    static constexpr double dearest_wedge = 64;  // bits
    static constexpr double bits_to_learn_an_axis = 16;

    bool is_unchanged(uint32_t wedge) const { return builder_.base() && wanted_[wedge].direction == Vec3(0); }

    std::vector<uint32_t> possible_axes() const {
        std::vector<uint32_t> axes;
        for (uint32_t axis = 0; axis <= (builder_.base() ? from_base : from_neighbour); axis++) {
            axes.push_back(axis);
            axes.push_back(axis | reversed);
        }
        return axes;
    }

    // Every axis is tried on a few of the wedges. On the others, the axis that did best there goes first, and where it
    // needs no steps, only one more is tried: any that did better on all the wedges that were tried in full.
    std::vector<AxisCosts> sample_costs() const {
        const size_t count = wanted_.size() - 1, size = std::min(count, largest_sample);
        const auto wedge_of = [&](size_t i) { return uint32_t(1 + i * count / size); };
        const std::vector<uint32_t> axes = possible_axes();
        std::vector<AxisCosts> sample(size);
        AxisCosts sums = {};
        const auto try_all = [&](size_t i) {
            for (const uint32_t axis : axes) {
                if (!(axis & reversed)) try_both_ways(wedge_of(i), axis, sample[i]);
                sums[axis] += std::min(sample[i][axis], dearest_wedge);
            }
        };
        const auto by_sum = [&](uint32_t axis) { return sums[axis]; };
        const size_t stride = size / smallest_sample + 1;
        for (AxisCosts& costs : sample) costs.fill(unaffordable);
        for (size_t i = 0; i < size; i += stride) try_all(i);

        const uint32_t leader = std::ranges::min(axes, {}, by_sum);
        std::vector<size_t> settled;
        for (size_t i = 0; i < size; i++) {
            if (i % stride == 0) continue;
            sample[i][leader] = steps_from(wedge_of(i), leader).bits;
            sample[i][leader] == 0 ? settled.push_back(i) : try_all(i);
        }
        if (const uint32_t rival = std::ranges::min(axes, {}, by_sum); rival != leader) {
            for (const size_t i : settled) sample[i][rival] = steps_from(wedge_of(i), rival).bits;
        }
        return sample;
    }

    // An axis and its reverse are one sum of faces.
    void try_both_ways(uint32_t wedge, uint32_t axis, AxisCosts& costs) const {
        Direction start = axis_of(wedge, axis);
        costs[axis] = steps_from(wedge, axis, start).bits;
        set_multiple(start.vector, start.vector, -1);
        costs[axis | reversed] = steps_from(wedge, axis | reversed, start).bits;
    }

    // Lets the sample choose among the affordable axes, and prices each by its share. Returns the bits of it all.
    static double settle_prices(const std::vector<AxisCosts>& sample, AxisCosts& prices) {
        std::vector<uint32_t> axes;
        for (uint32_t axis = 0; axis < axis_count; axis++) {
            if (prices[axis] < unaffordable) axes.push_back(axis);
        }
        double bits = 0;
        for (int round = 0; round < 3; round++) {
            AxisCosts uses = {};
            bits = 0;
            for (const AxisCosts& costs : sample) {
                const uint32_t best =
                    std::ranges::min(axes, {}, [&](uint32_t axis) { return costs[axis] + prices[axis]; });
                uses[best]++;
                bits += std::min(costs[best], dearest_wedge) + prices[best];
            }
            const double total = double(sample.size()) + 0.5 * double(axes.size());
            for (const uint32_t axis : axes) prices[axis] = std::log2(total / (uses[axis] + 0.5));
        }
        return bits;
    }

    DirectionCode cheapest_code(uint32_t wedge) const {
        if (is_unchanged(wedge)) return {from_base};
        DirectionCode best;
        // The second round is for a direction that is too near the far pole of every affordable axis.
        for (const double limit : {unaffordable, 2 * unaffordable}) {
            for (uint32_t axis = 0; axis < axis_count; axis++) {
                const double price = std::min(prices_[axis], 32.0);
                if (prices_[axis] >= limit || price >= best.bits) continue;
                DirectionCode code = steps_from(wedge, axis);
                code.bits += price;
                if (code.bits < best.bits) best = code;
            }
            if (best.bits < unaffordable) return best;
        }
        throw Error("--normal-error is finer than 32-bit floats can hold");
    }

    // Exactly as the decoder will have it.
    Direction axis_of(uint32_t wedge, uint32_t axis) const {
        Direction direction = {};
        for (uint32_t corner = first_corners_[wedge]; corner != pk::none; corner = next_corners_[corner]) {
            builder_.add_corner(sums_, direction, axis, corner, true);
        }
        sums_.finish();
        builder_.settle_axis(direction, axis, wedge);
        return direction;
    }

    DirectionCode steps_from(uint32_t wedge, uint32_t axis) const {
        return steps_from(wedge, axis, is_unchanged(wedge) ? Direction() : axis_of(wedge, axis));
    }

    DirectionCode steps_from(uint32_t wedge, uint32_t axis, const Direction& start) const {
        if (is_unchanged(wedge)) return {axis, 0, 0, axis == from_base ? 0 : unaffordable};
        const Vec3& wanted = wanted_[wedge].direction;
        const auto near_enough = [&](const Direction& direction) {
            return glm::distance(widen(direction.vector), wanted) + float_noise <= reach_;
        };
        if (wanted == Vec3(0) || near_enough(start)) return {axis, 0, 0, 0};

        DirectionCode best = {axis};
        const double height = 1 + glm::dot(wanted, widen(start.vector));
        if (!(height > 0.05)) return best;
        const StepFrame frame(start);
        const double x = glm::dot(wanted, widen(frame.across)) / height * layer_.divisor;
        const double y = glm::dot(wanted, widen(frame.along)) / height * layer_.divisor / std::sqrt(0.75);
        if (!std::isfinite(x + y)) return best;
        for (const int32_t along : {int32_t(std::floor(y)), int32_t(std::floor(y)) + 1}) {
            const int32_t left = int32_t(std::floor(x - (along & 1 ? 0.5 : 0)));
            for (const int32_t across : {left, left + 1}) {
                const double bits = price_of_steps(across, along);
                if (bits == 0 || bits >= best.bits) continue;
                Direction stepped = start;
                frame.step(stepped.vector, across, along, layer_.divisor);
                if (near_enough(stepped)) best = {axis, across, along, bits};
            }
        }
        return best;
    }

    Layer& layer_;
    std::span<const WantedDirection> wanted_;
    double reach_;  // the error as a chord
    DirectionBuilder builder_;
    mutable FaceSums sums_;                               // empty between calls
    std::vector<uint32_t> first_corners_, next_corners_;  // a list of each wedge's corners, in rising order
    AxisCosts prices_ = {};
};

}  // namespace

// At the axis, a step turns by 2 / divisor, and no point is further than a step over root 3 from a hexagonal lattice.
uint32_t direction_divisor(double degrees) {
    const double radians = std::clamp(glm::radians(degrees) - 2 * float_noise, float_noise, 0.5);
    return uint32_t(std::ceil(2 / (std::sqrt(3.0) * radians)));
}

void choose_directions(const Corners& corners, Layer& layer, const EarlierLayers& earlier, float cell,
                       std::span<const WantedDirection> wanted, double degrees, Profile profile) {
    DirectionChooser chooser(corners, layer, earlier, cell, wanted, degrees);
    chooser.choose_axes(profile == Profile::fast ? least_fast_saving : least_min_saving);
    chooser.choose_rows();
}

}  // namespace packer
