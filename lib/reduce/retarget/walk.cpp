#include "lib/reduce/retarget/walk.h"

#include <cmath>

#include "lib/reduce/retarget/footing.h"
#include "lib/reduce/retarget/leg_solver.h"

namespace packer::retargeting {
namespace {

// Whether a take ends as it starts, but for where the body is.
bool ends_as_it_starts(const std::vector<Pose>& poses) {
    const double same = std::cos(glm::radians(1.0) / 2);
    const auto is_same = [&](const Placement& a, const Placement& b) {
        return std::abs(glm::dot(a.rotation, b.rotation)) > same;
    };
    return poses.size() > 2 && std::ranges::equal(poses.front(), poses.back(), is_same);
}

class Walk {
public:
    Walk(const Walkers& walkers, const Take& take, const Puppet& puppet)
        : source_(walkers.source),
          target_(walkers.target),
          source_origin_(walkers.source_origin),
          home_(target_.home.value_or(Vec3(0))),
          take_(take),
          puppet_(puppet),
          hips_(puppet.link_of(target_.joints.hips)) {
        for (const int side : {left_side, right_side}) {
            const Limb& leg = target_.joints.sides[side].leg;
            legs_[side] = {puppet.link_of(leg.upper), puppet.link_of(leg.lower), puppet.link_of(leg.end)};
            toes_[side] = puppet.link_of(target_.joints.sides[side].toes);
        }
    }

    void run(std::vector<Pose>& poses) const {
        if (hips_ < 0) return;
        for (size_t frame = 0; frame < poses.size(); frame++) put_sockets_at(path_at(frame), poses[frame]);
        if (!has_legs()) return;
        const bool loops = ends_as_it_starts(poses);
        std::array<std::vector<FootGoal>, 2> goals;
        for (const int side : {left_side, right_side}) {
            const std::vector<Footprint> source = footprints_of(source_, side, take_, source_origin_);
            steady_foot(side, source, loops, poses);
            std::vector<Footprint> prints;
            for (size_t frame = 0; frame < poses.size(); frame++) {
                bend_toes(side, source[frame], poses[frame]);
                flatten_foot(side, frame, poses[frame]);
                prints.push_back(footprint_in(poses[frame], side));
            }
            goals[side] = foot_goals(take_, source, prints, loops);
        }
        std::vector<Legs> starts;
        starts.reserve(poses.size());
        for (const Pose& pose : poses) starts.push_back(legs_in(pose));
        const std::vector<Legs> reached = reach_goals(take_, starts, goals, loops);
        for (size_t frame = 0; frame < poses.size(); frame++) move_legs(starts[frame], reached[frame], poses[frame]);
    }

private:
    // A map may leave them out.
    bool has_legs() const {
        return std::ranges::all_of(legs_, [](const Limb& leg) {
            return std::min({leg.upper, leg.lower, leg.end}) >= 0;
        });
    }

    Vec3 sockets_of(const Pose& pose) const {
        if (has_legs()) return (pose[legs_[0].upper].position + pose[legs_[1].upper].position) / 2.0;
        const auto neutral = [&](int side) { return target_.neutral[target_.joints.sides[side].leg.upper].position; };
        const Placement& hips = target_.neutral[target_.joints.hips];
        const Vec3 offset = (neutral(left_side) + neutral(right_side)) / 2.0 - hips.position;
        return pose[hips_].position + pose[hips_].rotation * glm::conjugate(hips.rotation) * offset;
    }

    void put_sockets_at(const Vec3& place, Pose& pose) const {
        puppet_.join_up(pose, hips_);
        pose[hips_].position += place - sockets_of(pose);
        puppet_.join_up(pose, hips_);
    }

    // Heights scale from the ankles up, as feet are of any size.
    Vec3 path_at(size_t frame) const {
        const auto socket = [&](int side) { return take_.at(source_.joints.sides[side].leg.upper, frame).position; };
        const auto ankles = [](const Figure& figure) {
            return -upward * (figure.soles[left_side].heel.y + figure.soles[right_side].heel.y) / 2.0;
        };
        const Vec3 sockets = glm::conjugate(source_.stage) * (socket(left_side) + socket(right_side)) / 2.0;
        return home_ + ankles(target_) +
               (sockets - source_origin_ - ankles(source_)) * (target_.leg_length / source_.leg_length);
    }

    Quat turn_from_neutral(const Pose& pose, int link) const {
        return pose[link].rotation * glm::conjugate(target_.neutral[puppet_.links()[link].target].rotation);
    }

    Footprint footprint_in(const Pose& pose, int side) const {
        const int foot = legs_[side].end, toes = toes_[side] < 0 ? foot : toes_[side];
        const Vec3 to_toes = target_.neutral[puppet_.links()[toes].target].position -
                             target_.neutral[puppet_.links()[foot].target].position;
        const Quat of_foot = turn_from_neutral(pose, foot), of_toes = turn_from_neutral(pose, toes);
        const auto place = [&](const Sole::Corner& corner) {
            const Vec3 with_toes = of_foot * to_toes + of_toes * (corner.point - to_toes);
            return (pose[foot].position + glm::mix(of_foot * corner.point, with_toes, corner.share_of_toes) - home_) /
                   target_.leg_length;
        };
        const Sole& sole = target_.soles[side];
        Footprint print{place({sole.heel}), place({sole.ball}), HUGE_VAL};
        for (const Sole::Corner& corner : sole.corners) print.height = std::min(print.height, place(corner).y);
        return print;
    }

    Legs legs_in(const Pose& pose) const {
        const auto between = [&](int from, int to) {
            return (pose[to].position - pose[from].position) / target_.leg_length;
        };
        Legs start{.to_left_socket = between(legs_[right_side].upper, legs_[left_side].upper) / 2.0};
        for (const int side : {left_side, right_side}) {
            start.thighs[side] = between(legs_[side].upper, legs_[side].lower);
            start.shins[side] = between(legs_[side].lower, legs_[side].end);
        }
        return start;
    }

    void move_legs(const Legs& start, const Legs& reached, Pose& pose) const {
        const Vec3 sockets = sockets_of(pose) + reached.shift * target_.leg_length;
        const auto swing = [&](int link, const Vec3& from, const Vec3& to) {
            pose[link].rotation = swing_between(from, to) * pose[link].rotation;
        };
        const int pelvis = puppet_.link_of(target_.joints.pelvis);
        swing(pelvis < 0 ? hips_ : pelvis, start.to_left_socket, reached.to_left_socket);
        for (const int side : {left_side, right_side}) {
            swing(legs_[side].upper, start.thighs[side], reached.thighs[side]);
            swing(legs_[side].lower, start.shins[side], reached.shins[side]);
        }
        put_sockets_at(sockets, pose);
    }

    void turn_foot(int side, const Vec3& axis_times_angle, Pose& pose) const {
        const Quat turn = glm::angleAxis(glm::length(axis_times_angle), direction_of(axis_times_angle));
        for (const int link : {legs_[side].end, toes_[side]}) {
            if (link >= 0) pose[link].rotation = turn * pose[link].rotation;
        }
    }

    // The wobble of a captured foot shows more on a larger one, so that much of it is taken out.
    void steady_foot(int side, std::span<const Footprint> source, bool loops, std::vector<Pose>& poses) const {
        const auto size_of = [&](const Figure& figure) {
            return glm::length(figure.soles[side].tip) / figure.leg_length;
        };
        const double share = 1 - size_of(source_) / size_of(target_);
        if (!(share > 0)) return;
        std::vector<Quat> rotations;
        rotations.reserve(poses.size());
        for (const Pose& pose : poses) rotations.push_back(pose[legs_[side].end].rotation);
        const std::vector<Vec3> turns = steadying_turns(take_, source, rotations, loops);
        for (size_t frame = 0; frame < poses.size(); frame++) turn_foot(side, share * turns[frame], poses[frame]);
    }

    // Toes whose tip would be in the ground bend, until it is level with the ground or with the ball.
    void bend_toes(int side, const Footprint& source, Pose& pose) const {
        const int toes = toes_[side];
        const Sole& sole = target_.soles[side];
        if (toes < 0 || sole.tip.z <= sole.ball.z) return;
        const Quat turn = turn_from_neutral(pose, toes);
        const double room = clearance_at(source.ball.y) * target_.leg_length / (sole.tip.z - sole.ball.z);
        const double drop = std::clamp(-(turn * forward).y, 0.0, 1.0);
        if (drop <= room) return;
        pose[toes].rotation = glm::angleAxis(std::asin(room) - std::asin(drop), turn * leftward) * pose[toes].rotation;
    }

    // A foot that is long or wide for its leg would dig in at the source's tilt, by more than the hips can make up for.
    // Steps of a fixed lever keep the result continuous, where a search for the exact angle would jump.
    void flatten_foot(int side, size_t frame, Pose& pose) const {
        constexpr double left_to_hips = 0.03, most_turn = glm::radians(35.0);
        constexpr int steps = 4;
        const int foot = legs_[side].end;
        const Sole& sole = target_.soles[side];
        const Vec3 ankle = glm::conjugate(source_.stage) * take_.at(source_.joints.sides[side].leg.end, frame).position;
        const double rise =
            clearance_at((ankle.y - source_origin_.y + source_.soles[side].heel.y) / source_.leg_length);
        const double room = rise + left_to_hips - sole.heel.y / target_.leg_length;
        for (int step = 0; step < steps; step++) {
            const double depth =
                (pose[foot].position.y - home_.y) / target_.leg_length - footprint_in(pose, side).height;
            const Vec3 up = turn_from_neutral(pose, foot) * upward;
            const double wanted = (depth - room) * target_.leg_length / glm::length(sole.tip);
            const double angle = std::min({wanted, angle_between(up, upward), most_turn / steps});
            if (!(angle > 0)) return;
            turn_foot(side, angle * direction_of(glm::cross(up, upward)), pose);
        }
    }

    const Figure &source_, &target_;
    Vec3 source_origin_, home_;
    const Take& take_;
    const Puppet& puppet_;
    int hips_;                  // a link
    std::array<Limb, 2> legs_;  // of links, as are the toes
    std::array<int, 2> toes_{};
};

}  // namespace

void walk(const Walkers& walkers, const Take& take, const Puppet& puppet, std::vector<Pose>& poses) {
    Walk(walkers, take, puppet).run(poses);
}

}  // namespace packer::retargeting
