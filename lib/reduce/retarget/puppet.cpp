#include "lib/reduce/retarget/puppet.h"

#include "lib/scene/sampling.h"

namespace packer::retargeting {
namespace {

// Zero where the two are in one place but for rounding.
Vec3 bone_between(const Pose& pose, int joint, int tip) {
    constexpr double rounding = 1e-6;
    const Vec3 bone = tip < 0 ? Vec3(0) : pose[tip].position - pose[joint].position;
    return glm::length(bone) > rounding * glm::length(pose[joint].position) ? bone : Vec3(0);
}

void append_rotation(Channel& channel, Quat rotation) {
    if (!channel.values.empty()) {
        const double* last = &channel.values[channel.values.size() - 4];
        if (glm::dot(rotation, Quat(last[3], last[0], last[1], last[2])) < 0) rotation = -rotation;
    }
    channel.values.insert(channel.values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
}

}  // namespace

// Each bone is swung from the target's neutral pose into the source's, and takes those below it along. A swing adds no
// twist, so from there on the two joints can turn as one.
Puppet::Puppet(const Skeleton& target, std::vector<Link> links, const Likeness& likeness)
    : target_(target),
      links_(std::move(links)),
      link_of_(target.size(), -1),
      to_stage_(glm::conjugate(likeness.source_stage)),
      to_world_(likeness.target_stage),
      rest_(turned(target.rest, glm::conjugate(to_world_))),
      rest_world_(world_matrices(target.scene.nodes, rest_pose_of(target.scene.nodes).local)) {
    const Pose &from = likeness.source_neutral, &to = likeness.target_neutral;
    std::vector<Quat> swings;
    for (const Link& link : links_) {
        link_of_[link.target] = int(joints_.size());
        Joint& joint = joints_.emplace_back();
        Quat swing = link.carrier < 0 || link.is_level ? no_turn : swings[link.carrier];
        if (link.carrier >= 0) {
            const Placement& carrier = rest_[links_[link.carrier].target];
            joint.offset = glm::conjugate(carrier.rotation) * (rest_[link.target].position - carrier.position);
            joint.from_source = glm::conjugate(carrier.rotation) * rest_[link.target].rotation;
        }
        if (link.source >= 0) {
            const Vec3 wanted = bone_between(from, link.source, link.source_tip);
            if (wanted != Vec3(0))
                joint.bone =
                    glm::conjugate(rest_[link.target].rotation) * bone_between(rest_, link.target, link.target_tip);
            swing = swing_between(swing * to[link.target].rotation * joint.bone, wanted) * swing;
            const Quat posed = swing * to[link.target].rotation;
            joint.from_source = glm::conjugate(from[link.source].rotation) * posed;
            if (link.other_source >= 0) joint.from_other = glm::conjugate(from[link.other_source].rotation) * posed;
        }
        swings.push_back(swing);
    }
}

Pose Puppet::follow(const Take& take, size_t frame) const {
    Pose pose(links_.size());
    for (size_t index = 0; index < links_.size(); index++) {
        const Link& link = links_[index];
        const Joint& joint = joints_[index];
        pose[index] = rest_[link.target];
        if (link.source < 0) continue;
        const Placement& source = take.at(link.source, frame);
        Quat rotation = source.rotation * joint.from_source;
        if (link.other_source >= 0) {
            const Quat other = take.at(link.other_source, frame).rotation * joint.from_other;
            rotation = glm::slerp(rotation, other, link.share_of_other);
        }

        // A bone of the source may slide, or bend at a joint that the target lacks.
        if (joint.bone != Vec3(0)) {
            const Vec3 wanted = take.at(link.source_tip, frame).position - source.position;
            rotation = swing_between(rotation * joint.bone, wanted) * rotation;
        }
        pose[index].rotation = to_stage_ * rotation;
    }
    join_up(pose);
    return pose;
}

void Puppet::join_up(Pose& pose, int free) const {
    for (size_t index = 0; index < links_.size(); index++) {
        if (links_[index].carrier < 0 || int(index) == free) continue;
        const Placement& carrier = pose[links_[index].carrier];
        pose[index].position = carrier.position + carrier.rotation * joints_[index].offset;
        if (links_[index].source < 0) pose[index].rotation = carrier.rotation * joints_[index].from_source;
    }
}

std::vector<Transform> Puppet::locals_of(const Pose& pose) const {
    const std::vector<Node>& nodes = target_.scene.nodes;
    std::vector<Transform> locals(links_.size());
    std::vector<Mat4> world(nodes.size());
    for (size_t node = 0; node < nodes.size(); node++) {
        const Mat4 parent = nodes[node].parent < 0 ? Mat4(1) : world[nodes[node].parent];
        Transform local = nodes[node].rest;
        local.scale = without_zeros(local.scale);
        if (const int link = link_of_[node]; link >= 0) {
            const Quat turn = to_world_ * pose[link].rotation * glm::conjugate(target_.rest[node].rotation);
            Mat4 wanted = glm::mat4_cast(turn) * rest_world_[node];
            wanted[3] = Vec4(to_world_ * pose[link].position, 1);
            const Mat4 relative = glm::inverse(parent) * wanted;
            locals[link] = local = {Vec3(relative[3]), local_rotation(relative, local.scale), local.scale};
        }
        world[node] = parent * nodes[node].matrix.value_or(to_matrix(local));
    }
    return locals;
}

std::vector<Channel> Puppet::channels(const std::vector<double>& times, const std::vector<Pose>& poses) const {
    std::vector<Channel> channels;
    for (const Link& link : links_) {
        for (const Property property : {Property::translation, Property::rotation})
            channels.push_back({.node = link.target, .property = property, .times = times});
    }
    for (const Pose& pose : poses) {
        auto channel = channels.begin();
        for (const auto& [shift, turn, size] : locals_of(pose)) {
            std::vector<double>& shifts = channel++->values;
            shifts.insert(shifts.end(), {shift.x, shift.y, shift.z});
            append_rotation(*channel++, turn);
        }
    }

    // Only the hips slide, and parts that the tree has elsewhere than on their carriers.
    std::erase_if(channels, [&](const Channel& channel) {
        constexpr double rounding = 1e-6;
        if (channel.property != Property::translation) return false;
        const Vec3 rest = target_.scene.nodes[channel.node].rest.translation;
        for (size_t value = 0; value < channel.values.size(); value++) {
            if (std::abs(channel.values[value] - rest[int(value % 3)]) > rounding * (1 + glm::length(rest)))
                return false;
        }
        return true;
    });
    return channels;
}

}  // namespace packer::retargeting
