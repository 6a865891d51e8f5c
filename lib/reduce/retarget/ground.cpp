#include "lib/reduce/retarget/ground.h"

#include <cmath>

#include "lib/reduce/retarget/footing.h"

namespace packer::retargeting {
namespace {

// The lower foot at each frame of a take. Here heights are in legs.
class LowerFoot {
public:
    LowerFoot(const Figure& figure, const Take& take) : take_(take) {
        const std::vector<Footprint> left = footprints_of(figure, left_side, take, Vec3(0)),
                                     right = footprints_of(figure, right_side, take, Vec3(0));
        prints_.reserve(left.size());
        for (size_t frame = 0; frame < left.size(); frame++)
            prints_.push_back(left[frame].height < right[frame].height ? left[frame] : right[frame]);
    }

    bool stands_on(double level) const {
        return stands_between(take_, prints_, level - floor_noise, level + floor_noise);
    }

    // The lowest level that it comes down to. The take has frames.
    double lowest_level() const {
        constexpr size_t one_in = 20;  // frames may be lower, such as a T pose at the start
        std::vector<double> heights;
        heights.reserve(prints_.size());
        for (const Footprint& print : prints_) heights.push_back(print.height);
        std::ranges::sort(heights);
        const auto on_floor = std::ranges::upper_bound(heights, heights[heights.size() / one_in] + floor_noise);
        return heights[(on_floor - heights.begin()) / 2];
    }

    // The median of its heights about a level that it stands on.
    double level_near(double level) const {
        std::vector<double> heights;
        for (const Footprint& print : prints_) {
            if (std::abs(print.height - level) <= floor_noise) heights.push_back(print.height);
        }
        std::ranges::sort(heights);
        return heights.empty() ? level : heights[heights.size() / 2];
    }

private:
    const Take& take_;
    std::vector<Footprint> prints_;
};

double resting_level(const Skeleton& skeleton, const Figure& figure) {
    if (figure.home) return figure.home->y / figure.leg_length;
    Take at_rest{.times = {0}};
    for (const Placement& placement : skeleton.rest) at_rest.tracks.push_back({placement});
    return LowerFoot(figure, at_rest).lowest_level();
}

// Of those that equally many stand on, the one at the height 0, or else the lowest.
double commonest_level(std::span<const LowerFoot> feet) {
    std::vector<std::tuple<std::ptrdiff_t, bool, double>> ranks;
    for (const LowerFoot& foot : feet) {
        const double level = foot.lowest_level();
        const auto stands_there = [&](const LowerFoot& each) { return each.stands_on(level); };
        ranks.emplace_back(-std::ranges::count_if(feet, stands_there), std::abs(level) > least_step, level);
    }
    return std::get<double>(std::ranges::min(ranks));
}

}  // namespace

double floor_of(const Skeleton& skeleton, const Figure& figure, std::span<const Take> takes) {
    std::vector<LowerFoot> feet;
    for (const Take& take : takes) {
        if (!take.times.empty()) feet.emplace_back(figure, take);
    }
    const double at_rest = resting_level(skeleton, figure);
    const auto stands_as_at_rest = [&](const LowerFoot& foot) { return foot.stands_on(at_rest); };
    if (feet.empty() || std::ranges::any_of(feet, stands_as_at_rest)) return at_rest * figure.leg_length;

    // Clips that swim or hang never come down to the ground that the rig rests on.
    const double found = commonest_level(feet);
    return (figure.home && found > at_rest - least_step ? at_rest : found) * figure.leg_length;
}

double ground_under(const Figure& figure, const Take& take, double floor) {
    // A rig that rests on the floor tells its height better than heels and toes that dip into it.
    const double level = floor / figure.leg_length;
    if (take.times.empty() || (figure.home && std::abs(figure.home->y / figure.leg_length - level) < floor_noise))
        return floor;

    const LowerFoot foot(figure, take);
    const double lowest = foot.lowest_level();
    if (std::abs(lowest - level) <= floor_noise) return lowest * figure.leg_length;
    if (foot.stands_on(level)) return foot.level_near(level) * figure.leg_length;

    // Feet in the floor by less than a step are a fault of the capture. Feet over it may be meant to hover.
    return lowest < level && lowest > level - least_step ? lowest * figure.leg_length : floor;
}

}  // namespace packer::retargeting
