#include "lib/recipe/skin_fit.h"

#include <algorithm>
#include <cmath>

#include "formats/extras/recipe/skin.h"
#include "lib/container/scene_view.h"
#include "lib/scene/sampling.h"

namespace packer::recipe {
namespace {

struct Vote {
    float distance, weight;
};

// Each vertex votes, for the two ends of its nearest bone, with its distance from it.
std::vector<std::vector<Vote>> gather_votes(const pk::recipe::Skeleton& skeleton, size_t joint_count,
                                            const Mesh& body) {
    using namespace pk::geometry;
    std::vector<std::vector<Vote>> votes(joint_count);
    for (const Primitive& primitive : body.primitives) {
        for (const Vec3& position : primitive.positions) {
            const Vector point = {float(position.x), float(position.y), float(position.z)};
            pk::recipe::Bone nearest = {};
            float least = std::numeric_limits<float>::infinity(), along = 0;
            for (const pk::recipe::Bone& bone : std::span(skeleton.bones, skeleton.bone_count)) {
                const Vector start = skeleton.joints[bone.joint], end = skeleton.joints[bone.end];
                const float share = pk::recipe::share_along(start, end, point),
                            distance = length(point - lerp(start, end, share));
                if (distance < least) nearest = bone, least = distance, along = share;
            }
            votes[nearest.joint].push_back({least, 1 - along});
            votes[nearest.end].push_back({least, along});
        }
    }
    return votes;
}

double radius_from(std::vector<Vote> votes) {
    constexpr double held_share = 0.8;  // the rest may be horns and fingers, which should not inflate a limb
    std::ranges::stable_sort(votes, {}, &Vote::distance);
    double left = 0;
    for (const Vote& vote : votes) left += vote.weight * held_share;
    for (const Vote& vote : votes) {
        if ((left -= vote.weight) <= 0) return vote.distance;
    }
    return 0;
}

std::vector<std::vector<Transform>> test_poses(const Scene& scene, const Skin& skin) {
    constexpr int poses_per_clip = 8;
    constexpr double bend_degrees = 15;
    std::vector<std::vector<Transform>> poses;
    for (const Clip& clip : scene.clips) {
        if (std::ranges::find_first_of(clip.channels, skin.joints, {}, &Channel::node) == clip.channels.end()) continue;
        for (int i = 0; i < poses_per_clip; i++) {
            poses.push_back(
                sample_pose(scene.nodes, clip, std::lerp(clip.start(), clip.end(), (i + 0.5) / poses_per_clip)));
        }
    }
    if (!poses.empty()) return poses;
    for (int axis = 0; axis < 3; axis++) {
        std::vector<Transform>& pose = poses.emplace_back(sample_pose(scene.nodes, {}, 0));
        for (const int joint : skin.joints)
            pose[joint].rotation *= glm::angleAxis(glm::radians(bend_degrees), Mat3(1)[axis]);
    }
    return poses;
}

}  // namespace

Decimals fit_radii(const Scene& scene, int skin, const Mesh& body) {
    const SceneView view(scene, {}, pk::all_stages);
    std::vector<uint8_t> block(64 * (scene.nodes.size() + scene.skins[skin].joints.size()));
    pk::Reader memory(pk_file{}, {nullptr, nullptr, block.data(), block.data() + block.size()});
    const pk::recipe::Skeleton skeleton = pk::recipe::find_bones(memory, view.scene, view.scene.skins[skin]);
    std::vector<double> radii;
    for (const std::vector<Vote>& votes : gather_votes(skeleton, scene.skins[skin].joints.size(), body))
        radii.push_back(radius_from(votes));
    Decimals result;
    double scale = 1;
    for (; result.decimals < pk::recipe::max_decimals && std::ranges::max(radii) * scale * 10 <= 255; scale *= 10)
        result.decimals++;
    for (const double radius : radii)
        result.digits.push_back(int32_t(std::min<double>(std::ceil(radius * scale), pk::recipe::largest_number)));
    return result;
}

SkinDifference compare_weights(const Scene& scene, int skin_index, const Reskinning& reskinning) {
    const Skin& skin = scene.skins[skin_index];
    const size_t joint_count = skin.joints.size();
    SkinDifference difference;
    double count = 0;
    for (const std::vector<Transform>& pose : test_poses(scene, skin)) {
        std::vector<Mat4> matrices;
        const std::vector<Mat4> world = world_matrices(scene.nodes, pose);
        for (size_t joint = 0; joint < joint_count; joint++)
            matrices.push_back(world[skin.joints[joint]] * skin.inverse_binds[joint]);
        const auto posed = [&](size_t vertex, const std::vector<float>& weights) {
            Vec4 sum(0);
            for (size_t joint = 0; joint < joint_count; joint++) {
                const double weight = weights[vertex * joint_count + joint];
                if (weight > 0) sum += matrices[joint] * Vec4(reskinning.positions[vertex], 1) * weight;
            }
            return sum;
        };
        for (size_t vertex = 0; vertex < reskinning.positions.size(); vertex++) {
            const Vec4 before = posed(vertex, reskinning.weights_before),
                       after = posed(vertex, reskinning.weights_after);
            if (before.w <= 0) continue;
            const double distance = glm::distance(before / before.w, after / after.w);
            difference.mean += (distance - difference.mean) / ++count;
            difference.worst = std::max(difference.worst, distance);
        }
        difference.poses += count > 0;
    }
    return difference;
}

}  // namespace packer::recipe
