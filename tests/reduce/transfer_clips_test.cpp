#include "lib/reduce/transfer_clips.h"

#include <gmock/gmock.h>

#include <random>

#include "lib/scene/hierarchy.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

enum { armature, hips, leg, foot, spine, arm, hand, head, node_count };

Quat about(const Vec3& axis, double degrees) { return glm::angleAxis(glm::radians(degrees), glm::normalize(axis)); }

const Transform z_up_in_centimetres = {.rotation = about({1, 0, 0}, 90), .scale = Vec3(0.01)};

Scene figure() {
    return {.nodes = {{"Armature"},
                      {"Hips", armature, {{0, 1, 0}}},
                      {"Leg", hips, {{0.1, -0.1, 0}, about({0, 0, 1}, 175)}},
                      {"Foot", leg, {{0, 0.8, 0.1}}},
                      {"Spine", hips, {{0, 0.3, -0.05}}},
                      {"Arm", spine, {{0.2, 0.2, 0}, about({0, 0, 1}, -80)}},
                      {"Hand", arm, {{0, 0.5, 0}}},
                      {"Head", spine, {{0, 0.4, 0}}}},
            .skins = {{.joints = {hips, leg, foot, spine, arm, hand, head}}}};
}

Channel random_keys(const Scene& scene, int node, Property property, Interpolation interpolation,
                    std::mt19937& random) {
    std::uniform_real_distribution<double> any(-0.3, 0.3);
    const Transform& rest = scene.nodes[node].rest;
    Channel channel{node, property, interpolation, {0, 0.4, 1}};
    for (size_t row = 0; row < 3 * channel.rows_per_key(); row++) {
        const double at_rest = row % channel.rows_per_key() == channel.rows_per_key() / 2;
        const Vec3 change{any(random), any(random), any(random)};
        const Quat turn = rest.rotation * Quat(change) * (at_rest ? 1 : 0.2);
        const Vec3 value =
            property == Property::scale ? rest.scale * (at_rest + change.x) : rest.translation * at_rest + change;
        if (property == Property::rotation) {
            channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
        } else {
            channel.values.insert(channel.values.end(), {value.x, value.y, value.z});
        }
    }
    return channel;
}

// The hips travel, the head swells, and every joint turns but the foot.
Scene take(Interpolation interpolation = Interpolation::linear) {
    std::mt19937 random(1);
    Scene scene{.nodes = figure().nodes, .clips = {{"dance"}}};
    std::vector<Channel>& channels = scene.clips[0].channels;
    channels.push_back(random_keys(scene, hips, Property::translation, interpolation, random));
    for (const int joint : {hips, leg, spine, arm, hand, head})
        channels.push_back(random_keys(scene, joint, Property::rotation, interpolation, random));
    channels.push_back(random_keys(scene, head, Property::scale, interpolation, random));
    return scene;
}

// The same rig in the world, but the node's space is changed by `change`, which its children undo.
void reframe(Scene& scene, int node, const Transform& change) {
    set_local_matrix(scene.nodes[node], scene.nodes[node].local_matrix() * to_matrix(change));
    for (Node& child : scene.nodes) {
        if (child.parent == node) set_local_matrix(child, glm::inverse(to_matrix(change)) * child.local_matrix());
    }
}

// The same rig in the world without this node.
void remove_node(Scene& scene, int node) {
    for (Node& child : scene.nodes) {
        if (child.parent != node) continue;
        set_local_matrix(child, scene.nodes[node].local_matrix() * child.local_matrix());
        child.parent = scene.nodes[node].parent;
    }
    scene.nodes[node].name = "gone";
    std::erase(scene.skins[0].joints, node);
}

std::vector<int> namesakes_in(const Scene& source, const Scene& target) {
    std::vector<int> matches;
    for (const Node& node : source.nodes) {
        const auto found = std::ranges::find(target.nodes, node.name, &Node::name);
        matches.push_back(found == target.nodes.end() ? -1 : int(found - target.nodes.begin()));
    }
    return matches;
}

Clip transferred(const Scene& source, const Scene& target) {
    return transfer_clips(source, target, namesakes_in(source, target)).clips.at(0);
}

// How far points that are skinned to the target's joints stray from those of a `figure` that the source's clip moves,
// and that stands at `placement`. In the figure's metres.
double stray(const Scene& source, const Scene& target, const Mat4& placement = Mat4(1)) {
    const Clip clip = transferred(source, target);
    const std::vector<int> matches = namesakes_in(source, target);
    const std::vector<Mat4> our_rest = world_matrices(figure().nodes), their_rest = world_matrices(target.nodes);
    double worst = 0;
    for (const double time : {0.0, 0.123, 0.399, 0.4, 0.777, 1.0}) {
        const auto ours = world_matrices(source.nodes, sample_pose(source.nodes, source.clips[0], time));
        const auto theirs = world_matrices(target.nodes, sample_pose(target.nodes, clip, time));
        for (int joint = hips; joint < node_count; joint++) {
            if (matches[joint] < 0) continue;
            const Mat4 wanted = ours[joint] * glm::inverse(our_rest[joint]);
            const Mat4 found =
                glm::inverse(placement) * theirs[matches[joint]] * glm::inverse(their_rest[matches[joint]]) * placement;
            for (const Vec3& offset : {Vec3(0), Vec3(0.1, 0, 0), Vec3(0, 0.1, 0), Vec3(0, 0, 0.1)}) {
                const Vec3 point = Vec3(our_rest[joint][3]) + offset;
                const double gap = glm::distance(transform_point(wanted, point), transform_point(found, point));
                worst = std::isnan(gap) ? INFINITY : std::max(worst, gap);
            }
        }
    }
    return worst;
}

constexpr double exact = 1e-6, sampled = 5e-4;

TEST(ClipTransfer, LeavesAClipForTheSameSkeletonAsItIs) {
    const Scene source = take(Interpolation::cubic);
    const Clip clip = transferred(source, figure());
    ASSERT_EQ(clip.channels.size(), source.clips[0].channels.size());
    for (size_t index = 0; index < clip.channels.size(); index++)
        EXPECT_EQ(clip.channels[index].values, source.clips[0].channels[index].values);
}

TEST(ClipTransfer, KeepsTheMotionWhateverTheAxesAndThePlaceOfTheRig) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> any(-1, 1);
    const auto any_similarity = [&] {
        Transform transform{.rotation = glm::normalize(Quat{any(random), any(random), any(random), any(random)}),
                            .scale = Vec3(std::pow(100, any(random)))};
        if (random() % 3 == 0) transform.scale[int(random() % 3)] *= -1;
        return transform;
    };
    for (int round = 0; round < 120; round++) {
        Scene target = figure();
        for (int node = 0; node < node_count; node++) {
            // With other axes at its ends alone, a rig could as well be resting in another pose.
            if (node == spine || random() % 3 == 0) reframe(target, node, any_similarity());
        }
        Transform placement = round % 2 ? any_similarity() : Transform();
        placement.translation = {5 * any(random), 0, 0};
        target.nodes.insert(target.nodes.begin(), {"stand", -2, placement});
        for (Node& node : target.nodes) node.parent++;
        for (int& joint : target.skins[0].joints) joint++;
        EXPECT_LT(stray(take(Interpolation(round % 3)), target, to_matrix(placement)), exact) << round;
    }
}

TEST(ClipTransfer, FollowsAnArmatureThatIsTurnedOrMirrored) {
    for (const Transform& placement : {z_up_in_centimetres, Transform{{3, 0, 1}, about({0, 1, 0}, 130), {-2, 2, 2}}}) {
        Scene target = figure();
        target.nodes[armature].rest = placement;
        EXPECT_LT(stray(take(), target, to_matrix(placement)), exact);
    }
}

TEST(ClipTransfer, FindsTheHeadingOfAnArmatureThatAlsoUndoesItsAxes) {
    Scene target = figure();
    const Transform placement = {{3, 0, 1}, about({0, 1, 0}, 70)};
    target.nodes[armature].rest = placement;
    for (int node = 0; node < node_count; node++) reframe(target, node, z_up_in_centimetres);
    EXPECT_LT(stray(take(), target, to_matrix(placement)), exact);
}

TEST(ClipTransfer, FollowsARigWithAnotherAxisUpThroughout) {
    Scene target = figure();
    const Transform placement = {.rotation = about({1, 0, 0}, 90)};
    target.nodes[armature].rest = placement;
    for (int node = 0; node < node_count; node++) reframe(target, node, {.rotation = about({1, 0, 0}, -90)});
    EXPECT_LT(stray(take(), target, to_matrix(placement)), exact);
}

TEST(ClipTransfer, DoesNotTakeAPosedRestForOtherAxes) {
    Scene source = take();
    const std::vector<Transform> frame = sample_pose(source.nodes, source.clips[0], 0);
    for (int node = 0; node < node_count; node++) source.nodes[node].rest = frame[node];
    Scene target = figure();
    EXPECT_LT(stray(source, target), exact);
    reframe(target, armature, z_up_in_centimetres);
    EXPECT_LT(stray(source, target), exact);
}

TEST(ClipTransfer, DoesNotTakeAPosedNodeAboveTheSkinForItsArmature) {
    std::mt19937 random(3);
    Scene source = take();
    for (const Property property : {Property::translation, Property::rotation})
        source.clips[0].channels.push_back(random_keys(source, armature, property, Interpolation::linear, random));
    const std::vector<Transform> frame = sample_pose(source.nodes, source.clips[0], 0);
    for (int node = 0; node < node_count; node++) source.nodes[node].rest = frame[node];
    EXPECT_LT(stray(source, figure()), exact);
}

TEST(ClipTransfer, PlacesHipsThatRestAtTheOrigin) {
    Scene source = take();
    source.nodes[hips].rest.translation = Vec3(0);
    EXPECT_LT(stray(source, figure()), exact);
}

TEST(ClipTransfer, SkipsAStillNodeThatOnlyOneRigHas) {
    Scene source = take(Interpolation::cubic), target = figure();
    std::erase_if(source.clips[0].channels, [](const Channel& channel) { return channel.node == leg; });
    target.nodes[leg].name = "extra";
    EXPECT_LT(stray(source, target), exact);
    remove_node(target, leg);
    remove_node(target, armature);
    EXPECT_LT(stray(source, target), exact);
}

TEST(ClipTransfer, FoldsInTheMotionOfNodesThatTheRigLacks) {
    for (const Interpolation interpolation : {Interpolation::step, Interpolation::linear, Interpolation::cubic}) {
        std::mt19937 random(2);
        Scene source = take(interpolation), target = figure();
        for (const Property property : {Property::translation, Property::rotation})
            source.clips[0].channels.push_back(random_keys(source, armature, property, interpolation, random));
        reframe(target, armature, z_up_in_centimetres);
        EXPECT_LT(stray(source, target), exact);
        remove_node(target, armature);
        remove_node(target, spine);
        EXPECT_LT(stray(source, target), interpolation == Interpolation::cubic ? 4 * sampled : sampled);
        EXPECT_THAT(transfer_clips(source, target, namesakes_in(source, target)).left_out, testing::IsEmpty());
    }
}

TEST(ClipTransfer, MovesAJointThatHangsFromAnotherParent) {
    Scene target = figure();
    const std::vector<Mat4> world = world_matrices(target.nodes);
    target.nodes[head].parent = hand;
    set_local_matrix(target.nodes[head], glm::inverse(world[hand]) * world[head]);
    EXPECT_LT(stray(take(), target), sampled);
}

TEST(ClipTransfer, LetsARigKeepItsOwnBones) {
    Scene source = take(), target = figure();
    source.clips[0].channels.push_back({hand, Property::translation, Interpolation::linear, {0}, {0, 0.5, 0}});
    target.nodes[hand].rest.translation.y = 0.9;
    target.nodes[hips].rest.translation.y = 1.2;
    const std::vector<Transform> ours = sample_pose(source.nodes, source.clips[0], 0.5),
                                 theirs = sample_pose(target.nodes, transferred(source, target), 0.5);
    EXPECT_LT(glm::distance(theirs[hand].translation, Vec3(0, 0.9, 0)), exact);
    EXPECT_LT(glm::distance(theirs[hips].translation, ours[hips].translation + Vec3(0, 0.2, 0)), exact);
    EXPECT_EQ(theirs[arm].rotation, ours[arm].rotation);
}

TEST(ClipTransfer, GrowsAJointThatRestsAtNoSize) {
    Scene source = take(), target = figure();
    source.nodes[head].rest.scale = target.nodes[head].rest.scale = Vec3(0);
    EXPECT_EQ(transferred(source, target).channels.back().values, source.clips[0].channels.back().values);
}

}  // namespace
}  // namespace packer
