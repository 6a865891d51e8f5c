#include "lib/reduce/retarget/footing.h"

#include <cmath>

#include "lib/reduce/retarget/relax.h"

namespace packer::retargeting {
namespace {

// Lengths are in legs. All were tuned on CMU's walks, dances and martial arts, on a long-legged and a squat character.
constexpr double noise_speed = 0.1, planted_speed = 0.25, moving_speed = 0.6;  // a second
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

// With its whole sole: a heel or toe alone is dug in, as by one who kneels or lies.
bool stands_below_ground(const Take& take, std::span<const Footprint> prints) {
    std::vector<Footprint> higher_ends(prints.begin(), prints.end());
    for (Footprint& print : higher_ends) print.height = std::max(print.heel.y, print.ball.y);
    return stands_between(take, higher_ends, -HUGE_VAL, -least_step);
}

// A planted foot that is near the ground is on it, and no foot is a little under it, unless there is a step down.
double settled_height(double height, double still, bool steps_down) {
    if (height >= 0) return height * (1 - still * fading(height, floor_noise, least_step));
    return height * (1 - (steps_down ? fading(-height, floor_noise, least_step)
                                     : fading(-height, clear_height, 2 * clear_height)));
}

}  // namespace

double clearance_at(double height) { return std::max({height, 0.0, -height - clear_height}); }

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

bool stands_between(const Take& take, std::span<const Footprint> prints, double low, double high) {
    constexpr double least_seconds = 0.1, least_share = 0.1;  // the share serves a take of under a second
    if (prints.empty()) return false;
    const double needed = std::min(least_seconds, least_share * (take.times.back() - take.times.front()));
    double seconds = 0;
    for (size_t frame = 0; frame < prints.size(); frame++) {
        if (prints[frame].height < low || prints[frame].height > high) continue;
        const auto [before, after] = take.frames_around(frame);
        const double rise = std::abs(prints[after].height - prints[before].height);
        if (rise > planted_speed * (take.times[after] - take.times[before])) continue;
        if (frame > 0) seconds += take.times[frame] - take.times[frame - 1];
        if (seconds >= needed) return true;
    }
    return false;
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

    const bool steps_down = stands_below_ground(take, source);
    std::vector<FootGoal> goals;
    for (size_t frame = 0; frame < grips.size(); frame++) {
        const double height = source[frame].height, still = grips[frame].still;
        const double lift = settled_height(height, still, steps_down) - target[frame].height;
        const double near = std::max(still, fading(std::min(height, target[frame].height), 0, clear_height));
        goals.push_back({{shifts[frame].x, lift, shifts[frame].z}, {still, near, still}});
    }
    return goals;
}

}  // namespace packer::retargeting
