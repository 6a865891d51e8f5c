#include "lib/reduce/morph_frames.h"

#include <gmock/gmock.h>

#include "lib/anim/select.h"
#include "lib/reduce/prune.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

Attribute lift_of_vertex(int target, size_t vertex, double height) {
    Attribute offsets{.semantic = Semantic::position, .width = 3, .values = std::vector<double>(9), .target = target};
    offsets.values[3 * vertex + 2] = height;
    return offsets;
}

// A unit square in two primitives. Of the two corners that they share, the second target parts one.
Scene morphed_square(const Channel& channel) {
    const Primitive lower{
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {lift_of_vertex(0, 1, 1), lift_of_vertex(1, 2, 0.5)}, {0, 1, 2}, {3}};
    const Primitive upper{{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {lift_of_vertex(0, 0, 1)}, {0, 1, 2}, {3}};
    return {.nodes = {{.mesh = 0}},
            .meshes = {{"square", {lower, upper}, {{"a", 0.25}, {"b"}}}},
            .clips = {{"one", {channel}}}};
}

Channel weight_keys(Interpolation interpolation = Interpolation::linear, int node = 0) {
    return {node, Property::weights, interpolation, {0, 1, 3}, {0, 0, 1, 0, -0.5, 1}};
}

// In the space of the node's mesh.
std::vector<Vec3> vertices_in_clip(const Scene& scene, int node, const Clip& clip, double time) {
    std::vector<double> weights = rest_weights(scene, scene.nodes[node]), points;
    for (const Channel& channel : clip.channels) {
        if (channel.node != node || channel.moves_node()) continue;
        std::vector<double>& row = channel.property == Property::weights ? weights : points;
        row.resize(channel.width());
        sample_channel(channel, time, row);
    }
    std::vector<Vec3> places;
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
        if (points.empty()) {
            std::ranges::copy(posed(primitive, {.weights = weights}).positions, std::back_inserter(places));
            continue;
        }
        for (const size_t point : primitive.cache_points)
            places.emplace_back(points.at(3 * point), points.at(3 * point + 1), points.at(3 * point + 2));
    }
    return places;
}

double largest_change_of_pose(const Scene& before, const Scene& after) {
    double largest = 0;
    for (size_t clip = 0; clip < before.clips.size(); clip++) {
        for (int node = 0; node < int(before.nodes.size()); node++) {
            for (int step = -3; step < 100; step++) {
                const std::vector<Vec3> was = vertices_in_clip(before, node, before.clips[clip], step / 31.0),
                                        is = vertices_in_clip(after, node, after.clips[clip], step / 31.0);
                for (size_t vertex = 0; vertex < was.size(); vertex++)
                    largest = std::max(largest, glm::distance(was[vertex], is.at(vertex)));
            }
        }
    }
    return largest;
}

Scene as_caches(Scene scene) {
    EXPECT_TRUE(morph_frames_to_caches(scene));
    return scene;
}

TEST(MorphFrames, LinearAndStepKeysPoseExactlyAsBefore) {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::step}) {
        const Scene source = morphed_square(weight_keys(interpolation)), scene = as_caches(source);
        const Channel& channel = scene.clips[0].channels.at(0);
        EXPECT_EQ(channel.property, Property::vertices);
        EXPECT_EQ(channel.times, weight_keys().times);
        EXPECT_TRUE(scene.meshes[0].targets.empty() && scene.meshes[0].primitives[0].attributes.empty());
        EXPECT_EQ(scene.meshes[0].primitives[0].positions[1], Vec3(1, 0, 0.25));
        EXPECT_THAT(scene.meshes[0].primitives[1].cache_points, testing::ElementsAre(1, 3, 4));
        EXPECT_LT(largest_change_of_pose(source, scene), 1e-12);
    }
}

TEST(MorphFrames, CubicKeysAreFollowedWithinTheTolerance) {
    const Scene source =
        morphed_square({0, Property::weights, Interpolation::cubic, {0, 2}, {0, 0, 0, 1, 3, 0, 0, -1, 1, 0, 0, 0}});
    const Scene scene = as_caches(source);
    EXPECT_EQ(scene.clips[0].channels[0].interpolation, Interpolation::linear);
    EXPECT_LE(largest_change_of_pose(source, scene), cubic_morph_tolerance);
}

TEST(MorphFrames, EachNodeKeepsItsOwnRestAndMotionInEveryClip) {
    Scene source = morphed_square(weight_keys());
    source.nodes.push_back({.mesh = 0});
    source.nodes.push_back({.mesh = 0, .weights = {0, 1}});
    source.nodes.push_back({.mesh = 0, .weights = {1, 1}});
    source.clips.push_back({"two", {weight_keys(Interpolation::step, 1), weight_keys(Interpolation::linear, 2)}});
    const Scene scene = as_caches(source);
    EXPECT_EQ(scene.meshes.size(), 3);
    EXPECT_EQ(scene.nodes[0].mesh, scene.nodes[1].mesh);
    EXPECT_LT(largest_change_of_pose(source, scene), 1e-12);
}

TEST(MorphFrames, SkinsStayAndLostAttributesAreNamed) {
    Scene scene = morphed_square(weight_keys());
    std::vector<Attribute>& attributes = scene.meshes[0].primitives[0].attributes;
    attributes.push_back({Semantic::joints, 1, {0, 0, 0}});
    attributes.push_back({Semantic::normal, 3, std::vector<double>(9, 1), 0, 0});
    attributes.push_back({Semantic::uv, 2, std::vector<double>(6, 1), 0, 1});
    std::vector<std::string> not_stored;
    morph_frames_to_caches(scene, &not_stored);
    EXPECT_THAT(not_stored, testing::ElementsAre("the morphing of UVs"));
    EXPECT_TRUE(scene.meshes[0].primitives[0].find(Semantic::joints));
}

TEST(MorphFrames, TargetsThatNoClipDrivesStay) {
    Scene scene = morphed_square({.times = {0}, .values = {1, 2, 3}});
    const Mesh before = scene.meshes[0];
    EXPECT_FALSE(morph_frames_to_caches(scene));
    EXPECT_TRUE(scene.meshes[0] == before);
}

TEST(MorphFrames, CachesSurviveRangesAndPruning) {
    Scene source = morphed_square(weight_keys(Interpolation::linear, 2));
    source.nodes = {{.name = "used"}, {.name = "idle"}, {.mesh = 0, .skin = 0}};
    source.skins = {{.joints = {0, 1}, .inverse_binds = {Mat4(1), Mat4(1)}}};
    Scene scene = as_caches(source);
    EXPECT_THAT(prune_joints(scene), testing::ElementsAre("idle"));
    const Clip part = select_clips(scene.clips, {.ranges = {{"part", 0.5, 2}}}).at(0);
    for (const double time : {0.0, 0.75, 1.5})
        EXPECT_EQ(vertices_in_clip(scene, 1, part, time), vertices_in_clip(source, 2, source.clips[0], time + 0.5));
}

}  // namespace
}  // namespace packer
