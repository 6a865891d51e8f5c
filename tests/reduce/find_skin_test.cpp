#include "lib/reduce/bones/find_skin.h"

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <random>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

constexpr int cache_frames = 12;
constexpr double millimetre = 1e-3;

// Where a vertex is in a frame.
using Flow = std::function<Vec3(size_t vertex, int frame)>;

Vec3 turned(const Vec3& point, const Vec3& pivot, const Vec3& angles) { return pivot + Quat(angles) * (point - pivot); }

// Its rest pose is frame -1.
void add_cached_mesh(Scene& scene, size_t vertices, const Flow& flow, const Node& node = {}) {
    Primitive primitive;
    Channel cache{int(scene.nodes.size()), Property::vertices};
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        primitive.positions.push_back(flow(vertex, -1));
        primitive.cache_points.push_back(vertex);
        if (vertex < 2) continue;
        primitive.indices.insert(primitive.indices.end(), {vertex - 2, vertex - 1, vertex});
        primitive.face_sizes.push_back(3);
    }
    for (int frame = 0; frame < cache_frames; frame++) {
        cache.times.push_back(frame / 30.0);
        for (size_t vertex = 0; vertex < vertices; vertex++) {
            const Vec3 at = flow(vertex, frame);
            cache.values.insert(cache.values.end(), {at.x, at.y, at.z});
        }
    }
    scene.nodes.push_back(node);
    scene.nodes.back().mesh = int(scene.meshes.size());
    scene.meshes.push_back({.primitives = {primitive}});
    scene.clips.resize(1);
    scene.clips[0].channels.push_back(cache);
}

constexpr size_t arm_vertices = 120;
const Vec3 elbow(0.35, 0, 0), wrist(0.7, 0, 0);

// A tube that was skinned to three joints. No frame shows its bind pose, nor does the rest pose.
Vec3 arm_flow(size_t vertex, int frame) {
    const Vec3 bound(double(vertex) / arm_vertices, 0.06 * std::cos(vertex * 1.1), 0.06 * std::sin(vertex * 1.1));
    const auto angles = [&](double phase) {
        return 0.5 *
               Vec3(std::sin(frame + phase), std::sin(0.7 * frame + 2 * phase), 1 + std::sin(0.4 * frame - phase));
    };
    const double past_elbow = glm::smoothstep(0.2, 0.5, bound.x), past_wrist = glm::smoothstep(0.6, 0.8, bound.x);
    const Vec3 hand = glm::mix(bound, turned(bound, wrist, angles(1)), past_wrist);
    return turned(glm::mix(bound, turned(hand, elbow, angles(2)), past_elbow), Vec3(0), angles(3));
}

Scene arm_scene() {
    Scene scene;
    add_cached_mesh(scene, arm_vertices, arm_flow);
    return scene;
}

// Cubes in a row, which touch. Each falls and spins from its own frame on; the first four never do.
Flow brick_flow(int brick) {
    return [brick](size_t corner, int frame) {
        const double time = brick < 4 ? 0 : std::max(0, frame - brick % 5) / 10.0;
        const Vec3 low(brick, 0, 0), at = low + Vec3(corner & 1, corner >> 1 & 1, corner >> 2);
        if (time == 0) return at;
        return turned(at, low + 0.5, time * Vec3(brick % 7, 9, 1)) + Vec3(0, -time * time, time * brick / 50);
    };
}

Vec3 ripple_flow(size_t vertex, int frame) {
    const size_t row = vertex / 12;
    const double x = double(vertex % 12) / 12, y = double(row) / 12;
    return {x, y, 0.1 * std::sin(9 * x + frame) * std::cos(11 * y + 0.6 * frame * x)};
}

// Frame -1 is the rest pose.
Stance stance_in(const Scene& scene, int node, double frame, size_t clip = 0) {
    const auto pose = sample_pose(scene.nodes, frame < 0 ? Clip() : scene.clips[clip], frame / 30.0);
    return stance_of(scene, {node, scene.nodes[node].mesh}, world_matrices(scene.nodes, pose));
}

int node_of_mesh(const Scene& scene, int mesh) {
    return int(std::ranges::find(scene.nodes, mesh, &Node::mesh) - scene.nodes.begin());
}

// As any engine would play the scene.
double played_error(const Scene& scene, int mesh, const Flow& flow, int last_frame = cache_frames - 1,
                    size_t clip = 0) {
    const Primitive& primitive = scene.meshes[mesh].primitives[0];
    double worst = 0;
    for (int frame = -1; frame <= last_frame; frame++) {
        const Stance stance = stance_in(scene, node_of_mesh(scene, mesh), frame, clip);
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            const Vec3 at = transform_point(stance.matrix_of(primitive, vertex), primitive.positions[vertex]);
            worst = std::max(worst, glm::distance(at, flow(vertex, frame)));
        }
    }
    return worst;
}

FoundSkin found_in(Scene& scene, const SkinRequest& request) {
    return find_skin(scene, request).value_or(FoundSkin{.error = 1e9});
}

TEST(FindSkin, RecoversTheJointsThatACacheWasBakedFrom) {
    Scene scene = arm_scene();
    const FoundSkin found = found_in(scene, {8, millimetre});
    EXPECT_EQ(found.joints, 3);
    EXPECT_LT(found.error, 0.2 * millimetre);
    EXPECT_EQ(found.share_within, 1);
    EXPECT_NEAR(played_error(scene, 0, arm_flow), found.error, 1e-9);
}

TEST(FindSkin, AttachedJointsOnlyTurn) {
    Scene scene = arm_scene();
    found_in(scene, {8, millimetre});
    EXPECT_EQ(std::ranges::count(scene.nodes, 0, &Node::parent), 1);
    for (const Channel& channel : scene.clips[0].channels) {
        if (channel.property != Property::translation || scene.nodes[channel.node].parent == 0) continue;
        for (size_t i = 0; i < channel.values.size(); i++)
            EXPECT_NEAR(channel.values[i], scene.nodes[channel.node].rest.translation[int(i % 3)], millimetre);
    }
}

TEST(FindSkin, TheRestPoseStaysExactWithTooFewJoints) {
    Scene scene = arm_scene();
    const Vec3 normal(0, 0.6, 0.8), tangent(1, 0, 0);
    Attribute normals{Semantic::normal, 3}, tangents{Semantic::tangent, 4};
    for (size_t vertex = 0; vertex < arm_vertices; vertex++) {
        normals.values.insert(normals.values.end(), {normal.x, normal.y, normal.z});
        tangents.values.insert(tangents.values.end(), {tangent.x, tangent.y, tangent.z, -1});
    }
    Primitive& primitive = scene.meshes[0].primitives[0];
    primitive.attributes = {normals, tangents};
    const FoundSkin found = found_in(scene, {2, millimetre, 3, true});
    EXPECT_EQ(found.joints, 2);
    EXPECT_NEAR(played_error(scene, 0, arm_flow), found.error, 1e-9);
    EXPECT_LT(played_error(scene, 0, arm_flow, -1), 1e-9);
    const Stance rest = stance_in(scene, 0, -1);
    for (size_t vertex = 0; vertex < arm_vertices; vertex++) {
        const Mat3 blend(rest.matrix_of(primitive, vertex));
        EXPECT_LT(degrees_between(normal_matrix(blend) * vec3_at(primitive.attributes[0], vertex), normal), 1e-6);
        EXPECT_LT(degrees_between(blend * vec3_at(primitive.attributes[1], vertex), tangent), 1e-6);
        EXPECT_EQ(primitive.attributes[1].row(vertex)[3], -1);
    }
}

TEST(FindSkin, RigidPiecesGetOneJointEachAndOneWeight) {
    constexpr int bricks = 200;
    Scene scene;
    for (int brick = 0; brick < bricks; brick++) add_cached_mesh(scene, 8, brick_flow(brick));
    const FoundSkin found = found_in(scene, {1000, millimetre});
    EXPECT_EQ(found.joints, bricks - 3);
    EXPECT_LT(found.error, 1e-6);
    EXPECT_EQ(scene.skins.size(), 1);
    EXPECT_LT(played_error(scene, 77, brick_flow(77)), 1e-6);
    for (const Mesh& mesh : scene.meshes) EXPECT_EQ(mesh.primitives[0].find(Semantic::weights)->width, 1);
    for (const Channel& channel : scene.clips[0].channels) {
        EXPECT_NE(channel.property, Property::scale);
        for (size_t i = 4; channel.property == Property::rotation && i < channel.values.size(); i += 4) {
            const double* key = &channel.values[i];
            EXPECT_GE(std::inner_product(key - 4, key, key, 0.0), 0);
        }
    }
}

TEST(FindSkin, APieceMayShrinkToNothing) {
    const Flow shrinking = [](size_t corner, int frame) {
        return brick_flow(6)(corner, frame) * std::clamp(2 - frame / 4.0, 0.0, 1.0);
    };
    Scene scene;
    add_cached_mesh(scene, 8, shrinking);
    add_cached_mesh(scene, 8, brick_flow(0));
    EXPECT_EQ(found_in(scene, {8, millimetre}).joints, 2);
    EXPECT_LT(played_error(scene, 0, shrinking), 1e-5);
}

TEST(FindSkin, DebrisBesideASoftBodyKeepsItsOwnJoints) {
    Scene scene = arm_scene();
    for (int brick = 4; brick < 44; brick++) add_cached_mesh(scene, 8, brick_flow(brick));
    EXPECT_EQ(found_in(scene, {100, millimetre}).joints, 43);
    EXPECT_LT(played_error(scene, 0, arm_flow), millimetre);
    EXPECT_LT(played_error(scene, 9, brick_flow(12)), 1e-6);
}

TEST(FindSkin, GivesUpOnClothAndLeavesTheSceneAlone) {
    Scene scene;
    add_cached_mesh(scene, 144, ripple_flow);
    const Mesh before = scene.meshes[0];
    EXPECT_FALSE(find_skin(scene, {100, 0.1 * millimetre}));
    EXPECT_EQ(scene.meshes[0], before);
    EXPECT_EQ(scene.nodes.size(), 1);
}

TEST(FindSkin, KeepsItsLimitsAndItsResultOnAnyThreads) {
    std::array<Scene, 2> scenes;
    for (const unsigned jobs : {1, 2}) {
        Scene& scene = scenes[jobs - 1];
        add_cached_mesh(scene, 144, ripple_flow);
        with_jobs(jobs, [&] { EXPECT_EQ(found_in(scene, {5, millimetre, 1, true, 2}).joints, 5); });
    }
    EXPECT_EQ(scenes[0].meshes, scenes[1].meshes);
    const Attribute& weights = *scenes[0].meshes[0].primitives[0].find(Semantic::weights);
    ASSERT_EQ(weights.width, 2);
    for (size_t vertex = 0; vertex < 144; vertex++) {
        EXPECT_GE(std::ranges::min(weights.row(vertex)), 0);
        EXPECT_NEAR(weights.row(vertex)[0] + weights.row(vertex)[1], 1, 1e-9);
    }
}

constexpr size_t wave_side = 8, wave_vertices = wave_side * wave_side;

// A sheet that lies flat at rest. Its joints get so few points that the keys alone do not fix their turns.
Vec3 wave_at(double x, double y, int frame) {
    return {x, y, frame < 0 ? 0 : 0.12 * x * std::sin(5 * x + 3 * y - 0.4 * frame)};
}

Vec3 wave_flow(size_t vertex, int frame) {
    const size_t row = vertex / wave_side;
    return wave_at(double(vertex % wave_side) / (wave_side - 1), double(row) / (wave_side - 1), frame);
}

TEST(FindSkin, NormalsFollowTheSurface) {
    Scene scene;
    add_cached_mesh(scene, wave_vertices, wave_flow);
    found_in(scene, {30, millimetre, 1, true});
    const Primitive& primitive = scene.meshes[0].primitives[0];
    const Stance rest = stance_in(scene, 0, -1);
    double worst = 0;
    for (int frame = 0; frame < cache_frames; frame++) {
        const Stance stance = stance_in(scene, 0, frame);
        for (size_t vertex = 0; vertex < wave_vertices; vertex++) {
            constexpr double step = 1e-4;
            const Vec3 at = wave_flow(vertex, frame);
            const Vec3 normal =
                glm::cross(wave_at(at.x + step, at.y, frame) - at, wave_at(at.x, at.y + step, frame) - at);
            const Mat3 from_rest(stance.matrix_of(primitive, vertex) * glm::inverse(rest.matrix_of(primitive, vertex)));
            worst = std::max(worst, degrees_between(from_rest * Vec3(0, 0, 1), glm::normalize(normal)));
        }
    }
    EXPECT_LT(worst, 35);
}

TEST(FindSkin, ManyJointsKeepTheErrorBetweenKeys) {
    for (const int joints : {15, 30}) {
        Scene scene;
        add_cached_mesh(scene, wave_vertices, wave_flow);
        found_in(scene, {joints, millimetre, 3, true});
        const Primitive& primitive = scene.meshes[0].primitives[0];
        double worst = 0;
        for (int frame = 0; frame + 1 < cache_frames; frame++) {
            const Stance stance = stance_in(scene, 0, frame + 0.5);
            for (size_t vertex = 0; vertex < wave_vertices; vertex++) {
                const Vec3 at = transform_point(stance.matrix_of(primitive, vertex), primitive.positions[vertex]);
                worst =
                    std::max(worst, glm::distance(at, (wave_flow(vertex, frame) + wave_flow(vertex, frame + 1)) / 2.0));
            }
        }
        EXPECT_LT(worst, millimetre) << joints;
    }
}

TEST(FindSkin, UsesAllItsJointsBeforeItFallsShort) {
    for (int seed = 0; seed < 20; seed++) {
        // Two blend shapes, each of which moves some corners of a cube.
        const Flow morphing = [seed](size_t corner, int frame) {
            const double first = std::max(0.0, std::sin(0.5 * (frame + 1))), second = (frame + 1) % 5 / 4.0;
            const double lift =
                first * double((37 * seed + 15) >> corner & 1) + second * double((seed + 1) >> corner & 1);
            return Vec3(corner & 1, corner >> 1 & 1, double(corner >> 2) + 0.9 * lift);
        };
        Scene scene;
        add_cached_mesh(scene, 8, morphing);
        const FoundSkin found = found_in(scene, {8, millimetre, 1, true});
        EXPECT_TRUE(found.error <= millimetre || found.joints == 8)
            << seed << ": " << found.joints << " reach " << found.error;
    }
}

TEST(FindSkin, MeshesThatMeetDoNotCrack) {
    Scene scene;
    add_cached_mesh(scene, 60, arm_flow);
    add_cached_mesh(scene, 61, [](size_t vertex, int frame) { return arm_flow(vertex + 59, frame); });
    found_in(scene, {2, millimetre, 0, true});
    const Primitive &upper = scene.meshes[0].primitives[0], &lower = scene.meshes[1].primitives[0];
    EXPECT_EQ(upper.positions[59], lower.positions[0]);
    EXPECT_EQ(stance_in(scene, 0, 5).matrix_of(upper, 59),
              stance_in(scene, node_of_mesh(scene, 1), 5).matrix_of(lower, 0));
}

TEST(FindSkin, EachMeshKeepsItsOwnTransformAndClips) {
    const Transform moved{{0, 5, 0}, Quat(Vec3(1, 2, 3)), Vec3(2)};
    Scene scene;
    add_cached_mesh(scene, 8, brick_flow(5), {.name = "joint0"});
    add_cached_mesh(scene, 8, brick_flow(6), {.name = "moved", .rest = moved});
    scene.nodes.push_back({.name = "still copy", .mesh = 2});
    scene.meshes.push_back(scene.meshes[0]);
    scene.clips.push_back({.channels = {scene.clips[0].channels[1]}});
    scene.clips[1].channels[0].interpolation = Interpolation::step;
    EXPECT_THROW(find_skin(scene, {1, millimetre, 0, true}), Error);

    EXPECT_EQ(found_in(scene, {2, millimetre, 0, true}).joints, 2);
    std::vector<std::string> names;
    for (const Node& node : scene.nodes) names.push_back(node.name);
    EXPECT_THAT(names, testing::ElementsAre("joint0", "joint1", "moved", "joint2", "still copy"));
    EXPECT_EQ(scene.clips[1].channels[0].node, 2);
    EXPECT_EQ(scene.clips[1].channels.back().interpolation, Interpolation::step);
    EXPECT_FALSE(scene.meshes[scene.nodes[4].mesh].primitives[0].find(Semantic::joints));
    const Flow placed = [&](size_t corner, int frame) {
        return transform_point(to_matrix(moved), brick_flow(6)(corner, frame));
    };
    for (const size_t clip : {0, 1}) EXPECT_LT(played_error(scene, 1, placed, cache_frames - 1, clip), 1e-6);
    EXPECT_FALSE(find_skin(scene, {2, millimetre, 0, true})) << "it has skins by now";
}

TEST(FindSkin, AnyCloudOfPointsGetsASkin) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> any(-1, 1);
    for (const size_t vertices : {1, 2, 3, 7, 20}) {
        for (const Vec3& extent : {Vec3(0), Vec3(1, 0, 0), Vec3(1e-6), Vec3(1e6)}) {
            Scene scene;
            add_cached_mesh(scene, vertices, [&](size_t, int) {
                return extent * Vec3{any(random), any(random), any(random)};
            });
            const FoundSkin found = found_in(scene, {3, 0, 1, true});
            EXPECT_THAT(found.joints, testing::AllOf(testing::Ge(1), testing::Le(3)));
            EXPECT_LE(found.error, 4 * glm::length(extent));
            for (const Vec3& position : scene.meshes[0].primitives[0].positions)
                EXPECT_TRUE(std::isfinite(glm::length(position)));
        }
    }
}

}  // namespace
}  // namespace packer
