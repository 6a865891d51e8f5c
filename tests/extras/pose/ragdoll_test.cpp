#include <cstring>
#include <functional>
#include <random>
#include <span>

#include "tests/extras/pose/figure.h"
#include "tests/extras/pose/rig.h"

namespace packer {
namespace {

constexpr float frame_seconds = 1.0f / 60;

// A figure that is let go, seen through the poses that a game would draw.
struct Fall {
    Figure figure;
    pk_body body;
    pk_transform place = placed({0, 0, 0});
    std::vector<pk_transform> pose;
    std::vector<uint64_t> memory = std::vector<uint64_t>(PK_RAGDOLL_SIZE / sizeof(uint64_t));
    pk_ragdoll* ragdoll = reinterpret_cast<pk_ragdoll*>(memory.data());

    explicit Fall(const FigureStyle& style = {}, glm::vec3 up = {0, 1, 0})
        : figure(style), body(figure.body(&up.x)), pose(figure.scene.node_count) {
        pk_rest_pose(&figure.scene, pose.data(), nullptr);
    }

    pk_status start(const pk_surroundings* surroundings = nullptr) {
        const pk_moment now = {&place, pose.data()};
        return pk_ragdoll_start(ragdoll, &body, surroundings, &now, nullptr, 0);
    }
    void push(glm::vec3 point, glm::vec3 impulse) const { pk_ragdoll_push(ragdoll, &point.x, &impulse.x); }
    void step(float seconds = frame_seconds) {
        pk_ragdoll_step(ragdoll, seconds);
        pk_ragdoll_pose(ragdoll, &place, pose.data());
    }
    bool settle(float seconds = frame_seconds) {
        for (int frame = 0; float(frame) * seconds < 10 && !ragdoll->at_rest; frame++) step(seconds);
        return ragdoll->at_rest;
    }

    std::vector<glm::mat4> world(bool at_rest = false) const {
        std::vector<glm::mat4> matrices(pose.size());
        pk_local_to_world(&figure.scene, at_rest ? nullptr : pose.data(), &matrices[0][0].x);
        return matrices;
    }
    glm::vec3 at(const std::string& name) const { return glm_matrix(place) * world()[figure.node(name)][3]; }

    // What a direction of the rest pose has become on a node.
    glm::vec3 turned(const std::string& name, glm::vec3 direction) const {
        const uint32_t node = figure.node(name);
        return glm::mat3(world()[node] * glm::inverse(world(true)[node])) * direction;
    }

    // Of the lowest of the bones' spheres, above a ground.
    float clearance(const std::function<float(glm::vec3)>& above_ground = [](glm::vec3 point) {
        return point.y;
    }) const {
        const std::vector<glm::mat4> now = world(), rest = world(true);
        float least = INFINITY;
        for (const pk_bone& bone : std::span(body.bones, body.bone_count)) {
            const glm::mat4 move = glm_matrix(place) * now[bone.node] * glm::inverse(rest[bone.node]);
            for (const float* end : bone.ends) {
                if (bone.mass > 0)
                    least = std::min(least, above_ground(move * glm::vec4(glm::make_vec3(end), 1)) - bone.radius);
            }
        }
        return least;
    }
};

// Calls `check` on each few frames of falls from all sides, until each has come to rest.
void for_each_fall(const FigureStyle& style, const std::function<void(const Fall&)>& check) {
    std::mt19937 random(1);
    const auto any = [&] { return float(random() % 2001) / 1000 - 1; };
    for (int number = 0; number < 8; number++) {
        Fall fall(style);
        fall.place = placed({0, 0.3f * float(number), 0}, 20 * float(number), {any(), any(), any()});
        ASSERT_EQ(fall.start(), PK_OK);
        fall.push(fall.at(number % 2 ? "chest" : "left hand"), glm::vec3{any(), any(), any()} * 3.0f);
        for (int frame = 0; frame < 100 && !fall.ragdoll->at_rest && !testing::Test::HasFailure(); frame++) {
            fall.step(0.07f);
            check(fall);
        }
        EXPECT_TRUE(fall.ragdoll->at_rest) << "fall " << number;
    }
}

TEST(Ragdoll, NoLimbStretches) {
    for_each_fall({.has_helpers = true, .loose_feet = true}, [](const Fall& fall) {
        const std::vector<glm::mat4> now = fall.world(), rest = fall.world(true);
        for (const pk_bone& bone : std::span(fall.body.bones + 1, fall.body.bone_count - 1)) {
            const uint32_t parent = fall.body.bones[bone.parent].node;
            EXPECT_NEAR(glm::distance(now[bone.node][3], now[parent][3]),
                        glm::distance(rest[bone.node][3], rest[parent][3]), 1e-4);
        }
    });
}

TEST(Ragdoll, HingesFoldOneWayAndTheTorsoKeepsItsShape) {
    for_each_fall({.arms_hang = true}, [](const Fall& fall) {
        for (const std::string side : {"left ", "right "}) {
            EXPECT_LT(glm::dot(fall.turned(side + "shin", {0, -1, 0}), fall.turned(side + "thigh", {0, 0, 1})), 0.1f);
            EXPECT_GT(glm::dot(fall.turned(side + "shin", {1, 0, 0}), fall.turned(side + "thigh", {1, 0, 0})), 0.93f);
            EXPECT_GT(glm::dot(fall.turned(side + "forearm", {0, -1, 0}), fall.turned(side + "arm", {0, 0, 1})), -0.1f);
        }
        EXPECT_GT(glm::dot(fall.turned("chest", {1, 0, 0}), fall.turned("hips", {1, 0, 0})), 0.5f);
        EXPECT_GT(glm::distance(fall.at("hips"), fall.at("neck")), 0.9f * 0.52f);
    });
}

TEST(Ragdoll, StaysOutOfTheGroundAndOfItself) {
    for_each_fall({}, [](const Fall& fall) {
        EXPECT_GT(fall.clearance(), fall.ragdoll->at_rest ? -0.005f : -0.04f);
        EXPECT_LT(fall.clearance(), fall.ragdoll->at_rest ? 0.005f : 10);
        EXPECT_GT(glm::distance(fall.at("left shin"), fall.at("right shin")), 0.05f);
        EXPECT_GT(glm::distance(fall.at("left hand"), fall.at("ribs")), 0.08f);
    });
}

TEST(Ragdoll, CollapsesFromStandingThenSleepsUntilItIsHit) {
    Fall fall;
    fall.start();
    ASSERT_TRUE(fall.settle());
    const glm::vec3 head = fall.at("head");
    EXPECT_LT(head.y, 0.5f);
    fall.step();
    EXPECT_EQ(fall.at("head"), head);
    fall.push(head, {0, 2, 0});
    fall.step(0.2f);
    EXPECT_GT(fall.at("head").y, head.y + 0.2f);
    EXPECT_TRUE(fall.settle());
}

TEST(Ragdoll, StartsInThePoseAndAtTheSpeedOfTheAnimation) {
    Fall fall({.armature = placed({0, 0, 0}, 30, {0, 1, 0}, {-2, 2, 2}), .has_helpers = true});
    const std::vector<pk_transform> last_pose = fall.pose;
    const pk_transform last_place = placed({1000, 5, 0});
    fall.place = placed({1000.25f, 5, 0});
    const pk_transform twitch = placed({0, 0, 0}, 4);
    pk_add_layer(&fall.pose[fall.figure.node("left hand")], &twitch, 1, nullptr, 1);
    const std::vector<pk_transform> pose = fall.pose;
    const glm::vec3 hand = fall.turned("left hand", {1, 0, 0});
    const glm::vec3 swing = hand - glm::vec3(1, 0, 0);

    const pk_surroundings space = {};
    const pk_moment now = {&fall.place, pose.data()}, before = {&last_place, last_pose.data()};
    ASSERT_EQ(pk_ragdoll_start(fall.ragdoll, &fall.body, &space, &now, &before, 0.005f), PK_OK);
    fall.step(0);
    for (size_t node = 0; node < pose.size(); node++) expect_same(fall.pose[node], pose[node]);
    fall.step(0.02f);
    EXPECT_GT(glm::dot(fall.turned("left hand", {1, 0, 0}) - hand, swing), glm::dot(swing, swing));
    fall.step(0.18f);
    const glm::vec3 carried = fall.at("hips");

    // Its knees give, which moves the hips whatever its speed.
    const pk_moment on_the_spot = {&fall.place, last_pose.data()};
    pk_ragdoll_start(fall.ragdoll, &fall.body, &space, &now, &on_the_spot, 0.005f);
    fall.step(0.2f);
    EXPECT_LT(glm::distance(carried, fall.at("hips") + glm::vec3(10, 0, 0)), 0.01f);
}

TEST(Ragdoll, ABodyOfSeveralRootsFallsFromWhereItsHipsAre) {
    Fall fall({.loose_feet = true});
    for (const char* root : {"hips", "left foot", "right foot"}) fall.pose[fall.figure.node(root)].translation[0] += 3;
    fall.start();
    EXPECT_TRUE(fall.settle());
    EXPECT_NEAR(fall.clearance(), 0, 0.005);
    EXPECT_LT(glm::distance(fall.at("hips"), {3, 0, 0}), 1);
    EXPECT_NEAR(glm::distance(fall.at("left foot"), fall.at("left shin")), 0.42, 1e-4);
}

TEST(Ragdoll, FallsAsGravitySaysAndAPushAddsItsMomentum) {
    Fall fall;
    fall.place = placed({0, 100, 0});
    fall.start();
    const glm::vec3 hips = fall.at("hips"), impulse = {3, 0, 0};
    pk_ragdoll_push(fall.ragdoll, nullptr, &impulse.x);
    for (int frame = 0; frame < 120; frame++) fall.step();
    EXPECT_LT(glm::distance(fall.at("hips"), hips + glm::vec3(6, -2 * 9.81f * fall.body.size / 1.8f, 0)), 0.15f);
}

TEST(Ragdoll, FallsTheSameWayAtAnyFrameRate) {
    std::vector<glm::vec3> midway, ends;
    for (const int rate : {10, 30, 240}) {
        Fall fall;
        fall.start();
        fall.push({0, 1.4, 0}, {1, 0, 2});
        for (int frame = 0; frame < rate / 2; frame++) fall.step(1 / float(rate));
        midway.push_back(fall.at("left hand"));
        EXPECT_TRUE(fall.settle(1 / float(rate)));
        ends.push_back(fall.at("left hand"));
        expect_same(midway.back(), midway[0]);
        EXPECT_EQ(ends.back(), ends[0]);
    }
}

TEST(Ragdoll, FallsAlikeInAnyUnitsWithAnyAxisUp) {
    std::vector<glm::vec3> heads;
    for (const pk_transform& armature : {placed({0, 0, 0}), placed({0, 0, 0}, 90, {1, 0, 0}, glm::vec3(100)),
                                         placed({0, 0, 0}, -90, {0, 0, 1}, glm::vec3(1e-3f))}) {
        const glm::mat3 turn = glm_matrix(armature);
        Fall fall({.armature = armature}, turn[1]);
        fall.start();
        fall.push(fall.at("chest"), turn * glm::vec3(0, 0, -2));
        for (int frame = 0; frame < 20; frame++) fall.step();
        heads.push_back(glm::inverse(turn) * fall.at("head"));
        EXPECT_LT(glm::distance(heads.back(), heads[0]), 0.02f);
        EXPECT_TRUE(fall.settle());
    }
}

TEST(Ragdoll, EasesOutOfAPoseBeyondItsLimitsAndInTheGround) {
    Fall fall;
    const glm::vec3 behind = {0, 0.5, 1};
    const glm::vec3 down = glm::inverse(glm::mat3(fall.world()[fall.figure.node("left shin")])) * glm::vec3(0, -1, 0);
    pk_look_at(&fall.figure.scene, fall.figure.node("left shin"), &down.x, &behind.x, 4, 1, fall.pose.data());
    fall.place = placed({0, -0.3, 0});
    fall.start();
    for (int frame = 0; frame < 60; frame++) {
        fall.step();
        ASSERT_LT(fall.at("hips").y, 1.0f);
    }
    EXPECT_TRUE(fall.settle());
    EXPECT_GT(fall.clearance(), -0.005f);
    EXPECT_LT(glm::dot(fall.turned("left shin", {0, -1, 0}), fall.turned("left thigh", {0, 0, 1})), 0);
}

TEST(Ragdoll, KeepsTheLimitsAndRadiiThatAreSet) {
    Fall fall;
    for (pk_bone& bone : std::span(fall.body.bones, fall.body.bone_count)) {
        bone.radius = 0.2f;
        if (bone.node == fall.figure.node("left shin")) bone.bend[0] = 1.5f, bone.bend[1] = 1.6f;
        if (bone.node == fall.figure.node("right shin")) bone.mass = 0;
    }
    fall.start();
    EXPECT_TRUE(fall.settle());
    EXPECT_NEAR(fall.clearance(), 0, 0.005);
    EXPECT_NEAR(glm::dot(fall.turned("left shin", {0, -1, 0}), fall.turned("left thigh", {0, 0, 1})), -1, 0.01);
    expect_same(fall.turned("right shin", {0, -1, 0}), fall.turned("right thigh", {0, -1, 0}));
}

TEST(Ragdoll, HoldsOnASlopeUnlessItIsIce) {
    for (const float friction : {0.8f, 0.0f}) {
        Fall fall;
        const pk_surroundings slope = {{0, -9.81f, 0}, {0.28f, 0.96f, 0}, -0.5f, friction};
        fall.start(&slope);
        EXPECT_EQ(fall.settle(), friction > 0);
        EXPECT_NEAR(fall.clearance([](glm::vec3 point) { return 0.28f * point.x + 0.96f * point.y + 0.5f; }), 0, 0.005);
        EXPECT_EQ(fall.at("hips").x > 100, friction == 0);
    }
}

TEST(Ragdoll, LiesOnUnevenGround) {
    static const auto hills = [](glm::vec3 point) { return 0.2f * std::sin(2 * point.x) * std::cos(2 * point.z) - 3; };
    Fall fall;
    pk_surroundings around = pk_usual_surroundings(&fall.body);
    around.height = [](void*, const float* point) { return hills(glm::make_vec3(point)); };
    fall.start(&around);
    EXPECT_TRUE(fall.settle());
    EXPECT_NEAR(fall.clearance([](glm::vec3 point) { return point.y - hills(point); }), 0, 0.015);
    const glm::vec3 landing = glm::make_vec3(pk_ragdoll_landing(fall.ragdoll).place.translation);
    EXPECT_NEAR(landing.y, hills(landing), 0.005);
}

TEST(Ragdoll, SaysWhereItLiesAndBlendsBackIntoAClipThere) {
    for (const float way : {1.0f, -1.0f}) {  // on its front or its back, with its head toward +x or -x
        Fall fall;
        const pk_transform tip = placed({0, 0, 0}, 90 * way, {1, 0, 0});
        fall.place = placed({7, 0.5, 3}, 90, {0, 1, 0});
        pk_apply_step(&fall.place, &tip);
        fall.start();
        EXPECT_TRUE(fall.settle());
        const glm::vec3 hips = fall.at("hips"), hand = fall.at("left hand");
        const pk_landing landing = pk_ragdoll_landing(fall.ragdoll);
        EXPECT_LT(landing.face_up * way, -0.8f);
        EXPECT_GT(glm_matrix(landing.place)[2].x, 0.9f);

        fall.place = landing.place;
        fall.step();
        expect_same(fall.at("left hand"), hand);
        std::vector<pk_transform> standing(fall.pose.size());
        pk_rest_pose(&fall.figure.scene, standing.data(), nullptr);
        pk_blend(fall.pose.data(), standing.data(), 1, nullptr, uint32_t(standing.size()));
        EXPECT_LT(glm::distance(fall.at("hips"), {hips.x, 0.95f, hips.z}), 0.1f);
    }
}

TEST(Ragdoll, RefusesWhatCannotFallAndThenPosesNothing) {
    const std::function<void(Fall&)> mistakes[] = {
        [](Fall& fall) { fall.body.bone_count = 0; },
        [](Fall& fall) { fall.body.bone_count = PK_MAX_BONES + 1; },
        [](Fall& fall) { fall.body.bones[3].parent = 3; },
        [](Fall& fall) { fall.body.bones[3].node = 1000; },
        [](Fall& fall) { fall.body.bones[3].bend[0] = 2; },
        [](Fall& fall) { fall.body.bones[3].ends[1][0] = NAN; },
        [](Fall& fall) { fall.body.bones[0].mass = 0; },
        [](Fall& fall) { fall.body.bones[3].mass = 1e-40f; },
        [](Fall& fall) { fall.body.bones[3].along[0] = NAN; },
        [](Fall& fall) { fall.body.bones[3].bend[0] = fall.body.bones[3].bend[1] = 1e30f; },
        [](Fall& fall) { fall.body.forward[0] = NAN; },
        [](Fall& fall) { fall.place.scale[0] = -1; },
        [](Fall& fall) { fall.place.translation[1] = INFINITY; },
        [](Fall& fall) { fall.pose[fall.figure.node("left hand")].rotation[0] = NAN; }};
    for (const auto& mistake : mistakes) {
        Fall fall;
        mistake(fall);
        const std::vector<pk_transform> pose = fall.pose;
        EXPECT_EQ(fall.start(), PK_BAD_ARGUMENT) << &mistake - mistakes;
        fall.push({0, 0, 0}, {1, 0, 0});
        fall.step();
        EXPECT_EQ(std::memcmp(pose.data(), fall.pose.data(), pose.size() * sizeof(pk_transform)), 0);  // NOLINT
    }
    for (const pk_surroundings& around : {pk_surroundings{{}, {NAN}}, {{}, {}, NAN}, {{}, {}, 0, NAN}})
        EXPECT_EQ(Fall().start(&around), PK_BAD_ARGUMENT);
}

TEST(Ragdoll, SurvivesAnyPushAndAnyFrame) {
    Fall fall;
    fall.start();
    for (const float much : {NAN, INFINITY, -1.0f, 1e12f}) {
        fall.push({0, 1, 0}, {0, -much, 0});
        fall.step(much);
    }
    for (int wait = 0; wait < 5; wait++) fall.settle();
    EXPECT_TRUE(fall.ragdoll->at_rest);
    EXPECT_NEAR(fall.clearance(), 0, 0.005);
}

}  // namespace
}  // namespace packer
