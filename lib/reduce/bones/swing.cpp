#include "lib/reduce/bones/swing.h"

#include <algorithm>

namespace packer::bones {
namespace {

// The joints midway from a frame to the next, as tracks of one frame.
std::vector<Track> midway_pose(const Skinning& skinning, std::span<const Bone> bones, size_t frame) {
    std::vector<Track> pose(skinning.joints());
    std::vector<Mat4> nodes;
    for (const Bone& bone : bones) {
        const Transform from = local_transform(skinning, bones, bone, frame);
        const Transform to = local_transform(skinning, bones, bone, frame + 1);
        const Track& track = skinning.tracks[bone.joint];
        const Mat4 local =
            to_matrix({(from.translation + to.translation) / 2.0, glm::slerp(from.rotation, to.rotation, 0.5),
                       Vec3((scale_of(track[frame]) + scale_of(track[frame + 1])) / 2)});
        nodes.push_back(bone.parent < 0 ? local : nodes[bone.parent] * local);
        pose[bone.joint] = {placement_of(nodes.back() * to_matrix({.translation = -bone.pivot}))};
    }
    return pose;
}

// The farthest that each point is from its path, midway between two linear keys.
std::vector<double> midway_misses(const CacheGroup& group, const Skinning& skinning, std::span<const Bone> bones) {
    std::vector<double> misses(group.paths.points());
    size_t end = 1;
    for (const Take& take : group.takes) {
        const size_t first = end;
        end += take.times.size();
        if (take.interpolation != Interpolation::linear) continue;
        for (size_t frame = first; frame + 1 < end; frame++) {
            const std::vector<Track> pose = midway_pose(skinning, bones, frame);
            for (size_t point = 0; point < misses.size(); point++) {
                const std::span<const Vec3> path = group.paths.of(point);
                const Vec3 straight = (path[frame] + path[frame + 1]) / 2.0;
                misses[point] =
                    std::max(misses[point], glm::distance(place(pose, skinning.bindings[point], 0), straight));
            }
        }
    }
    return misses;
}

// For each point that misses by this much, its heaviest joint that is not loose yet.
std::vector<bool> joints_to_blame(const Skinning& skinning, std::span<const double> misses, double least_miss,
                                  const std::vector<bool>& is_loose) {
    std::vector<bool> blamed(skinning.joints());
    for (size_t point = 0; point < misses.size(); point++) {
        if (misses[point] < least_miss) continue;
        const std::span<const Link> links = skinning.bindings[point].links();
        const auto link = std::ranges::find_if(links, [&](const Link& own) { return !is_loose[own.joint]; });
        if (link != links.end()) blamed[link->joint] = true;
    }
    return blamed;
}

}  // namespace

// A loose bone needs keys for its translation, so the worst go first and the others keep their parents.
void limit_swing(const CacheGroup& group, const Skinning& skinning, double error, std::vector<Bone>& bones) {
    // Tuned on a wave and a baked walk. The share of the error leaves the rest for coding.
    constexpr double error_share = 0.7, most_times_at_keys = 2, nearly_worst = 0.9;
    constexpr int most_rounds = 32;
    const std::vector<Vec3> centres = joint_centres(skinning);
    std::vector<Bone> loose = bones;
    for (Bone& bone : loose) bone = {bone.joint, -1, centres[bone.joint]};
    const double least = std::ranges::max(midway_misses(group, skinning, loose));
    if (least > std::max(error, most_times_at_keys * worst_miss(group.paths, skinning))) return;

    const double limit = std::max(error_share * error, least / nearly_worst);
    std::vector<bool> is_loose(skinning.joints());
    for (int round = 0; round < most_rounds; round++) {
        const std::vector<double> misses = midway_misses(group, skinning, bones);
        const double worst = std::ranges::max(misses);
        if (worst <= limit) return;
        const std::vector<bool> blamed =
            joints_to_blame(skinning, misses, std::max(limit, nearly_worst * worst), is_loose);
        for (size_t index = 0; index < bones.size(); index++) {
            if (!blamed[bones[index].joint]) continue;
            bones[index] = loose[index];
            is_loose[bones[index].joint] = true;
        }
    }
    bones = std::move(loose);
}

}  // namespace packer::bones
