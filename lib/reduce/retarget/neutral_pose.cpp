#include "lib/reduce/retarget/neutral_pose.h"

#include <cmath>

namespace packer::retargeting {
namespace {

Vec3 bone_in(const Pose& pose, int from, int to) { return pose[to].position - pose[from].position; }
Vec3 outward_of(int side) { return side == left_side ? leftward : -leftward; }

// The directions of a limb's two bones, in the body's axes, as if it were on the left.
std::array<Vec3, 2> limb_directions(const Pose& pose, const Quat& axes, const Limb& limb, int side) {
    const auto direction = [&](int from, int to) {
        return direction_of(glm::conjugate(axes) * bone_in(pose, from, to)) * Vec3(outward_of(side).x, 1, 1);
    };
    const Vec3 upper = direction(limb.upper, limb.lower);
    return {upper, limb.end < 0 ? upper : direction(limb.lower, limb.end)};
}

// A sum of angles that is zero for one who stands straight with the arms out or down.
double distance_from_neutral(const Humanoid& body, const Pose& pose) {
    const Quat axes = axes_of_body(body, pose);
    double sum = angle_between(axes * leftward, bone_in(pose, body.sides[1].arm.upper, body.sides[0].arm.upper));
    for (const int side : {left_side, right_side}) {
        const auto [thigh, shin] = limb_directions(pose, axes, body.sides[side].leg, side);
        const auto [arm, forearm] = limb_directions(pose, axes, body.sides[side].arm, side);
        const double of_arm = std::abs(arm.z) + std::max(arm.y, 0.0) + angle_between(arm, forearm);
        sum += angle_between(thigh, -upward) + angle_between(shin, -upward) + of_arm / 2;
    }
    return sum;
}

// Turns a joint and all below it.
void turn_joint(const Skeleton& skeleton, int joint, const Quat& turn, Pose& pose) {
    const Vec3 pivot = pose[joint].position;
    for (int node = joint; node < skeleton.end_of(joint); node++)
        pose[node] = {pivot + turn * (pose[node].position - pivot), turn * pose[node].rotation};
}

// The axis that an elbow or knee bends about, in the space of the upper bone. Zero if it hardly bends.
Vec3 hinge_of(const Skeleton& skeleton, const Limb& limb, std::span<const Take> takes) {
    constexpr double least_sine = 0.25;
    Vec3 sum(0);
    const auto add = [&](const Placement& upper, const Vec3& middle, const Vec3& end) {
        const Vec3 axis = glm::cross(direction_of(middle - upper.position), direction_of(end - middle));
        if (glm::length(axis) > least_sine) sum += glm::conjugate(upper.rotation) * axis;
    };
    for (const Take& take : takes) {
        for (size_t frame = 0; frame < take.times.size(); frame++)
            add(take.at(limb.upper, frame), take.at(limb.lower, frame).position, take.at(limb.end, frame).position);
    }
    const Pose& rest = skeleton.rest;
    if (takes.empty()) add(rest[limb.upper], rest[limb.lower].position, rest[limb.end].position);
    return direction_of(sum);
}

// Lays a limb along `direction`, rolled so that it would bend towards `bend`.
void straighten_limb(const Skeleton& skeleton, const Limb& limb, std::span<const Take> takes, const Vec3& direction,
                     const Vec3& bend, Pose& pose) {
    turn_joint(skeleton, limb.upper, swing_between(bone_in(pose, limb.upper, limb.lower), direction), pose);
    if (limb.end < 0) return;
    const Vec3 hinge = pose[limb.upper].rotation * hinge_of(skeleton, limb, takes);
    if (hinge != Vec3(0))
        turn_joint(skeleton, limb.upper, twist_between(hinge, glm::cross(direction, bend), direction), pose);
    if (skeleton.holds(limb.lower, limb.end))
        turn_joint(skeleton, limb.lower, swing_between(bone_in(pose, limb.lower, limb.end), direction), pose);
}

// The toes show how far a leg is turned out, unless its knee bends enough to show that better. The foot keeps its tilt.
void straighten_leg(const Skeleton& skeleton, const Humanoid::Side& side, std::span<const Take> takes, Pose& pose) {
    const Limb& leg = side.leg;
    const Quat to_front = side.toes < 0 ? no_turn : twist_between(bone_in(pose, leg.end, side.toes), forward, upward);
    const Quat foot = to_front * pose[leg.end].rotation;
    turn_joint(skeleton, leg.upper, to_front, pose);
    straighten_limb(skeleton, leg, takes, -upward, -forward, pose);
    turn_joint(skeleton, leg.end, foot * glm::conjugate(pose[leg.end].rotation), pose);
}

// The knuckles tell where a hand points, and which way its palm faces.
void straighten_hand(const Skeleton& skeleton, const Humanoid::Side& side, const Vec3& outward, Pose& pose) {
    const int hand = side.arm.end;
    std::vector<int> knuckles;
    for (const std::vector<int>& finger : std::span(side.fingers).subspan(1)) {
        if (!finger.empty()) knuckles.push_back(finger[0]);
    }
    if (knuckles.size() < 2) return;
    const Vec3 along = bone_in(pose, hand, knuckles.front()) + bone_in(pose, hand, knuckles.back());
    turn_joint(skeleton, hand, swing_between(along, outward), pose);
    turn_joint(skeleton, hand, twist_between(bone_in(pose, knuckles.back(), knuckles[0]), forward, outward), pose);
}

// Riggers give each joint of the trunk an axis that points sideways, which so shows how far a frame has turned it.
void square_trunk(const Skeleton& skeleton, const Humanoid& body, Pose& pose) {
    constexpr double most_turn = glm::radians(35.0);
    std::vector<int> trunk = body.spine;
    trunk.insert(trunk.end(), body.neck.begin(), body.neck.end());
    if (body.head >= 0) trunk.push_back(body.head);
    for (const int joint : trunk) {
        const Vec3 sideways = pose[joint].rotation * nearest_axis(glm::conjugate(pose[joint].rotation) * leftward);
        if (angle_between(sideways, leftward) < most_turn)
            turn_joint(skeleton, joint, swing_between(sideways, leftward), pose);
    }
}

struct Footfall {
    const Take* take;
    size_t frame;
    double height;
    bool is_still;
};

// The frames in which a foot is surest to be flat: under an upright shin, still unless it walks on the spot, and low.
std::vector<Footfall> flat_frames(const Limb& leg, std::span<const Take> takes, const Vec3& up) {
    constexpr double most_lean = glm::radians(35.0), shins_a_second = 0.4, least_share_still = 0.05;
    std::vector<Footfall> frames;
    for (const Take& take : takes) {
        for (size_t frame = 0; frame < take.times.size(); frame++) {
            const Vec3 ankle = take.at(leg.end, frame).position, shin = take.at(leg.lower, frame).position - ankle;
            if (angle_between(shin, up) > most_lean) continue;
            const auto [before, after] = take.frames_around(frame);
            const double moved = glm::distance(take.at(leg.end, before).position, take.at(leg.end, after).position);
            const double allowed = shins_a_second * glm::length(shin) * (take.times[after] - take.times[before]);
            frames.push_back({&take, frame, glm::dot(ankle, up), moved <= allowed});
        }
    }
    if (double(std::ranges::count_if(frames, &Footfall::is_still)) > least_share_still * double(frames.size()))
        std::erase_if(frames, [](const Footfall& each) { return !each.is_still; });
    std::ranges::stable_sort(frames, {}, &Footfall::height);
    frames.resize((frames.size() + 1) / 2);
    return frames;
}

}  // namespace

Vec3 middle_of(const Humanoid& body, const Pose& pose, Limb Humanoid::Side::*limb, int Limb::*joint) {
    return (pose[body.sides[0].*limb.*joint].position + pose[body.sides[1].*limb.*joint].position) / 2.0;
}

Quat axes_of_body(const Humanoid& body, const Pose& pose) {
    const Vec3 left = bone_in(pose, body.sides[right_side].leg.upper, body.sides[left_side].leg.upper);
    const Vec3 up = middle_of(body, pose, &Humanoid::Side::arm, &Limb::upper) -
                    middle_of(body, pose, &Humanoid::Side::leg, &Limb::upper);
    return rotation_of(Mat3(left, up, glm::cross(left, up)));
}

bool is_neutral(const Humanoid& body, const Pose& pose) {
    // CMU's zero pose spreads each leg by 20 degrees; modellers bend knees by up to 25, and elbows by up to 45.
    constexpr double most_uneven = glm::radians(5.0), most_spread = glm::radians(32.0), most_bend = glm::radians(55.0);
    const Quat axes = axes_of_body(body, pose);
    const auto& [left, right] = body.sides;
    const auto arm = limb_directions(pose, axes, left.arm, left_side),
               other_arm = limb_directions(pose, axes, right.arm, right_side),
               leg = limb_directions(pose, axes, left.leg, left_side),
               other_leg = limb_directions(pose, axes, right.leg, right_side);
    for (const int bone : {0, 1}) {
        if (angle_between(arm[bone], other_arm[bone]) > most_uneven ||
            angle_between(leg[bone], other_leg[bone]) > most_uneven || angle_between(leg[bone], -upward) > most_spread)
            return false;
    }
    return angle_between(arm[0], leftward - upward) < glm::radians(65.0) && std::abs(arm[0].z) < 0.5 &&
           angle_between(arm[0], arm[1]) < most_bend;
}

Pose work_out_neutral(const Skeleton& skeleton, const Humanoid& body, std::span<const Take> takes) {
    Pose pose = skeleton.rest;
    double least = takes.empty() ? 0 : HUGE_VAL;
    for (const Take& take : takes) {
        for (size_t frame = 0; frame < take.times.size(); frame++) {
            Pose other = take.pose_at(frame);
            const double distance = distance_from_neutral(body, other);
            if (distance >= least) continue;
            least = distance;
            pose = std::move(other);
        }
    }
    pose = turned(pose, glm::conjugate(axes_of_body(body, pose)));
    square_trunk(skeleton, body, pose);
    for (const int side : {left_side, right_side}) {
        const Humanoid::Side& own = body.sides[side];
        straighten_limb(skeleton, own.arm, takes, outward_of(side), forward, pose);
        straighten_hand(skeleton, own, outward_of(side), pose);
        straighten_leg(skeleton, own, takes, pose);
    }
    return pose;
}

void level_feet(const Skeleton& skeleton, const Humanoid& body, std::span<const Take> takes, const Vec3& up,
                Pose& neutral) {
    for (const Humanoid::Side& side : body.sides) {
        const std::vector<Footfall> frames = flat_frames(side.leg, takes, up);
        for (const int joint : {side.leg.end, side.toes}) {
            if (joint < 0) continue;
            Vec3 own_up(0);
            for (const Footfall& each : frames)
                own_up += glm::conjugate(each.take->at(joint, each.frame).rotation) * up;
            turn_joint(skeleton, joint, swing_between(neutral[joint].rotation * own_up, upward), neutral);
        }
    }
}

}  // namespace packer::retargeting
