#include "lib/reduce/retarget/footing.h"

#include <cmath>

#include "lib/reduce/retarget/relax.h"

namespace packer::retargeting {
namespace {

// Lengths are in legs. All were tuned on CMU's walks, dances and martial arts, on a long-legged and a squat character.
constexpr double noise_speed = 0.1, planted_speed = 0.25, moving_speed = 0.6;  // a second
constexpr double floor_noise = 0.05;                                           // how uneven a captured floor is
constexpr double clear_height = 0.15;      // above it, the ground is no concern of a moving foot
constexpr double holding_seconds = 3;      // in which a planted foot gives way to the source's angles
constexpr double steadying_seconds = 0.5;  // in which it turns as the source's has
constexpr double easing_seconds = 0.06;    // in which a lifted one does

double fading(double value, double full, double none) { return 1 - glm::smoothstep(full, none, value); }

// How the source's foot holds on to its place at one time. Each is from 0 to 1.
struct Grip {
    double still = 1;      // its heel or ball hardly moves
    double locked = 1;     // so little that it is the capture's noise
    double flat = 1;       // both keep their places
    double on_ball = 0.5;  // the ball is the stiller of the two
};

Grip grip_at(const Take& take, std::span<const Footprint> prints, size_t frame) {
    const auto [before, after] = take.frames_around(frame);
    const double seconds = take.times[after] - take.times[before];
    if (seconds == 0) return {};
    const double heel = glm::distance(prints[before].heel, prints[after].heel) / seconds,
                 ball = glm::distance(prints[before].ball, prints[after].ball) / seconds;
    const auto unrest = [](double speed) { return speed * speed + noise_speed * noise_speed / 4; };
    return {fading(std::min(heel, ball), planted_speed, moving_speed),
            fading(std::min(heel, ball), noise_speed, planted_speed),
            fading(std::max(heel, ball), noise_speed, moving_speed), unrest(heel) / (unrest(heel) + unrest(ball))};
}

std::vector<Grip> grips_of(const Take& take, std::span<const Footprint> prints, bool loops) {
    std::vector<Grip> grips(prints.size());
    for (size_t frame = 0; frame < grips.size(); frame++) grips[frame] = grip_at(take, prints, frame);
    if (loops) grips.front() = grips.back();
    return grips;
}

// How far the point that the foot turns on slides into a frame, beyond what the source's is meant to.
Vec3 slip_into(size_t frame, const Grip& grip, std::span<const Footprint> source, std::span<const Footprint> target) {
    const auto step = [&](std::span<const Footprint> prints) {
        return glm::mix(prints[frame].heel - prints[frame - 1].heel, prints[frame].ball - prints[frame - 1].ball,
                        grip.on_ball);
    };
    return step(target) - (1 - grip.locked) * step(source);
}

// `held` is from 0, for a value that fades at once, to 1, for one that makes the `change` and lasts `longest` seconds.
Tie tie_of(double held, double longest, const Vec3& change) {
    return {held * change, easing_seconds * std::pow(longest / easing_seconds, held)};
}

// A planted foot that is near the ground is on it, and no foot is a little under it.
double settled_height(double height, double still) {
    if (height < 0) return height * (1 - fading(-height, clear_height, 2 * clear_height));
    return height * (1 - still * fading(height, floor_noise, 2 * floor_noise));
}

}  // namespace

double ground_of(const Figure& figure, std::span<const Take> takes) {
    constexpr size_t one_in = 20;  // frames may be lower, such as a T pose at the start
    std::vector<double> heights;
    for (const Take& take : takes) {
        const std::vector<Footprint> left = footprints_of(figure, left_side, take, Vec3(0)),
                                     right = footprints_of(figure, right_side, take, Vec3(0));
        for (size_t frame = 0; frame < left.size(); frame++)
            heights.push_back(std::min(left[frame].height, right[frame].height));
    }
    if (heights.empty()) return 0;
    std::ranges::sort(heights);
    const auto on_floor = std::ranges::upper_bound(heights, heights[heights.size() / one_in] + floor_noise);
    const double found = heights[(on_floor - heights.begin()) / 2] * figure.leg_length;

    // Clips that swim or hang never come down to the ground that the rig rests on.
    const bool is_aloft = figure.home && found > figure.home->y + floor_noise * figure.leg_length;
    return is_aloft ? figure.home->y : found;
}

std::vector<Footprint> footprints_of(const Figure& figure, int side, const Take& take, const Vec3& origin) {
    const int foot = figure.joints.sides[side].leg.end;
    const Quat from_neutral = glm::conjugate(figure.neutral[foot].rotation), to_stage = glm::conjugate(figure.stage);
    const Sole& sole = figure.soles[side];
    std::vector<Footprint> prints;
    for (size_t frame = 0; frame < take.times.size(); frame++) {
        const Placement& ankle = take.at(foot, frame);
        const auto place = [&](const Vec3& point) {
            return (to_stage * (ankle.position + ankle.rotation * from_neutral * point) - origin) / figure.leg_length;
        };
        Footprint& print = prints.emplace_back(Footprint{place(sole.heel), place(sole.ball), place(sole.ball).y});
        for (const Sole::Corner& corner : sole.corners) {
            if (corner.share_of_toes <= 0.5) print.height = std::min(print.height, place(corner.point).y);
        }
    }
    return prints;
}

std::vector<Vec3> steadying_turns(const Take& take, std::span<const Footprint> source, std::span<const Quat> rotations,
                                  bool loops) {
    const std::vector<Grip> grips = grips_of(take, source, loops);
    std::vector<Tie> ties;
    for (size_t frame = 1; frame < grips.size(); frame++) {
        const Quat back = rotations[frame - 1] * glm::conjugate(rotations[frame]);
        const double held = std::min(grips[frame - 1].flat, grips[frame].flat);
        ties.push_back(tie_of(held, steadying_seconds, 2 * back.w * Vec3(back.x, back.y, back.z)));
    }
    return relax(take, ties, loops);
}

std::vector<FootGoal> foot_goals(const Take& take, std::span<const Footprint> source, std::span<const Footprint> target,
                                 bool loops) {
    const std::vector<Grip> grips = grips_of(take, source, loops);
    std::vector<Tie> ties;
    for (size_t frame = 1; frame < grips.size(); frame++) {
        const double held = std::min(grips[frame - 1].still, grips[frame].still);
        ties.push_back(tie_of(held, holding_seconds, -slip_into(frame, grips[frame], source, target)));
    }
    const std::vector<Vec3> shifts = relax(take, ties, loops);

    std::vector<FootGoal> goals;
    for (size_t frame = 0; frame < grips.size(); frame++) {
        const double height = source[frame].height, still = grips[frame].still;
        const double lift = settled_height(height, still) - target[frame].height;
        const double near = std::max(still, fading(std::min(height, target[frame].height), 0, clear_height));
        goals.push_back({{shifts[frame].x, lift, shifts[frame].z}, {still, near, still}});
    }
    return goals;
}

}  // namespace packer::retargeting
