#include "lib/reduce/retarget/figure.h"

#include <cmath>

#include "lib/reduce/retarget/neutral_pose.h"

namespace packer::retargeting {
namespace {

Vec3 sockets_in(const Humanoid& body, const Pose& pose) {
    return middle_of(body, pose, &Humanoid::Side::leg, &Limb::upper);
}

// As the skins were bound, below joints that stay as they rest.
Pose bind_pose_of(const Skeleton& skeleton) {
    std::vector<Transform> locals = rest_pose_of(skeleton.scene.nodes).local;
    for (const Skin& skin : skeleton.scene.skins) {
        std::map<int, Mat4> inverse_binds;
        for (size_t joint = 0; joint < skin.joints.size(); joint++) {
            if (glm::determinant(skin.inverse_binds[joint]) != 0)
                inverse_binds[skin.joints[joint]] = skin.inverse_binds[joint];
        }
        for (const auto& [node, inverse_bind] : inverse_binds) {
            const auto parent = inverse_binds.find(skeleton.parent(node));
            if (parent == inverse_binds.end()) continue;
            const Mat4 local = parent->second * glm::inverse(inverse_bind);
            locals[node].rotation = local_rotation(local, locals[node].scale);
        }
    }
    return world_pose(skeleton.scene.nodes, locals);
}

// Of a body that stands neutrally: up is the nearest axis, unless the whole rig is tilted.
Quat stage_under(const Humanoid& body, const Pose& pose) {
    constexpr double most_stoop = glm::radians(25.0), most_askew = glm::radians(3.0);
    const Quat axes = axes_of_body(body, pose);
    const auto snapped = [](const Vec3& direction, double within) {
        return angle_between(direction, nearest_axis(direction)) < within ? nearest_axis(direction) : direction;
    };
    const Vec3 up = snapped(direction_of(middle_of(body, pose, &Humanoid::Side::arm, &Limb::upper) -
                                         middle_of(body, pose, &Humanoid::Side::leg, &Limb::end)),
                            most_stoop);
    const Vec3 ahead = direction_of(glm::cross(snapped(axes * leftward, most_askew), up));
    return rotation_of(Mat3(glm::cross(up, ahead), up, ahead));
}

// In a mirrored rig, the joints called left are on the right.
bool has_toes_behind(const Humanoid& body, const Pose& pose) {
    const Vec3 ahead = axes_of_body(body, pose) * forward;
    return std::ranges::all_of(body.sides, [&](const Humanoid::Side& side) {
        return side.toes >= 0 &&
               glm::dot(direction_of(pose[side.toes].position - pose[side.leg.end].position), ahead) < -0.3;
    });
}

// The mean direction from the ankles to the hips.
Vec3 mean_up(const Humanoid& body, std::span<const Take> takes) {
    Vec3 sum(0);
    double frames = 0;
    for (const Take& take : takes) {
        for (size_t frame = 0; frame < take.times.size(); frame++, frames++) {
            for (const Humanoid::Side& side : body.sides)
                sum += direction_of(take.at(side.leg.upper, frame).position - take.at(side.leg.end, frame).position);
        }
    }
    return sum / std::max(2 * frames, 1.0);
}

// A zero pose may lie flat, and a clip may too. So up is Y unless both are against it, or the file has no axes of its
// own and the clip stands along another throughout. `at_rest` is the stage of a neutral rest pose.
Quat stage_of_takes(const Humanoid& body, std::span<const Take> takes, const std::optional<Quat>& at_rest,
                    bool may_have_any_up) {
    constexpr double mostly = 0.3, throughout = 0.85;
    const Vec3 up = mean_up(body, takes);
    if (at_rest) {
        const Vec3 rest_up = *at_rest * upward;
        if (rest_up.y > throughout || glm::dot(rest_up, up) > std::max(up.y, mostly)) return *at_rest;
    }
    const bool stands_otherwise = may_have_any_up && glm::dot(up, nearest_axis(up)) > throughout;
    return stands_otherwise ? swing_between(upward, nearest_axis(up)) : no_turn;
}

// Under the hips, and level with the lowest point of the soles.
Vec3 home_of(const Skeleton& skeleton, const Figure& figure) {
    const Pose rest = turned(skeleton.rest, glm::conjugate(figure.stage));
    Vec3 home = sockets_in(figure.joints, rest);
    for (const int side : {left_side, right_side}) {
        const int foot = figure.joints.sides[side].leg.end;
        const Quat turn = rest[foot].rotation * glm::conjugate(figure.neutral[foot].rotation);
        for (const Vec3& point : {figure.soles[side].heel, figure.soles[side].ball})
            home.y = std::min(home.y, (rest[foot].position + turn * point).y);
    }
    return home;
}

// The mean of both, as they are in the neutral pose.
double leg_length_of(const Figure& figure) {
    double sum = 0;
    for (const Humanoid::Side& side : figure.joints.sides) {
        const Vec3& knee = figure.neutral[side.leg.lower].position;
        for (const int joint : {side.leg.upper, side.leg.end})
            sum += glm::distance(figure.neutral[joint].position, knee);
    }
    return sum / 2;
}

// Of a rig that rests in some pose: along the nearest axes.
Quat squared(const Quat& stage) {
    const Quat upright = swing_between(upward, nearest_axis(stage * upward));
    return upright * twist_between(forward, nearest_axis(glm::conjugate(upright) * stage * forward), upward);
}

// A BVH file has no rest pose but that in which no joint is turned.
bool rests_unturned(const Skeleton& skeleton, const Humanoid& body) {
    const std::span nodes(skeleton.scene.nodes.begin() + body.hips + 1,
                          skeleton.scene.nodes.begin() + skeleton.end_of(body.hips));
    return std::ranges::all_of(nodes, [](const Node& node) { return node.rest.rotation == no_turn; });
}

void find_soles(const Skeleton& skeleton, Figure& figure) {
    for (const int side : {left_side, right_side})
        figure.soles[side] = sole_of(skeleton, figure.joints.sides[side], figure.neutral, figure.leg_length);
}

// Such a zero pose was made to stand, so its feet need no levelling by the takes, which would tie each to the others.
bool rests_flat_at_zero(const Skeleton& skeleton, const Figure& figure) {
    constexpr double most_gap = 0.05, highest_ankle = 0.15;  // in legs; a higher ankle is that of a pointed foot
    const auto is_flat = [&](const Sole& sole) { return -sole.heel.y < highest_ankle * figure.leg_length; };
    return std::abs(home_of(skeleton, figure).y) < most_gap * figure.leg_length &&
           std::ranges::all_of(figure.soles, is_flat);
}

}  // namespace

Figure figure_of(const Skeleton& skeleton, const Humanoid& joints, std::span<const Take> takes) {
    Figure figure{joints};
    Humanoid& body = figure.joints;
    const bool rests_neutrally = is_neutral(body, skeleton.rest);
    const Pose known = rests_neutrally ? skeleton.rest : bind_pose_of(skeleton);
    figure.neutral_is_known = is_neutral(body, known);
    if (figure.neutral_is_known && has_toes_behind(body, known)) std::swap(body.sides[0], body.sides[1]);

    const bool has_skin = std::ranges::count(skeleton.weighted, true) > 0;
    const bool is_zero_pose = !has_skin && rests_unturned(skeleton, body);
    const Quat at_rest = stage_under(body, skeleton.rest);
    if (takes.empty()) {
        figure.stage = rests_neutrally ? at_rest : squared(at_rest);
    } else {
        figure.stage =
            stage_of_takes(body, takes, rests_neutrally ? std::optional(at_rest) : std::nullopt, is_zero_pose);
    }

    figure.neutral = figure.neutral_is_known
                         ? turned(known, glm::conjugate(rests_neutrally ? at_rest : axes_of_body(body, known)))
                         : work_out_neutral(skeleton, body, takes);
    const bool stands = rests_neutrally && figure.stage == at_rest;
    figure.leg_length = leg_length_of(figure);
    find_soles(skeleton, figure);
    if (!figure.neutral_is_known || (is_zero_pose && !(stands && rests_flat_at_zero(skeleton, figure)))) {
        level_feet(skeleton, body, takes, figure.stage * upward, figure.neutral);
        find_soles(skeleton, figure);
    }

    // A bare skeleton shows that it rests on its floor by having its feet at the height 0.
    constexpr double about_zero = 0.15;
    const Vec3 home = home_of(skeleton, figure);
    if (takes.empty() || (stands && (has_skin || std::abs(home.y) < about_zero * figure.leg_length)))
        figure.home = home;
    return figure;
}

}  // namespace packer::retargeting
