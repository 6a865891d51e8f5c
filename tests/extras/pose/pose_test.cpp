#include "tests/extras/pose/rig.h"
#include "tests/support/test_primitive.h"

namespace packer {
namespace {

using testing::ElementsAre;

constexpr glm::vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1}, nowhere = {0, 0, 0};

TEST(LocalToWorld, ChildrenInheritScaleRotationAndShear) {
    Chain chain({placed({1, 2, 3}, 40, {1, 2, 3}, {1, -2, 3}), placed(x_axis, 100, y_axis), placed(z_axis, 10)});
    glm::mat4 world[3];
    pk_local_to_world(&chain.scene, nullptr, &world[0][0].x);
    expect_same(world[2], chain.world(2));

    glm::mat4 shear(1);
    shear[1].x = 0.5f;
    chain.nodes[0].matrix = &shear[0].x;
    chain.pose[1] = placed(y_axis);
    pk_local_to_world(&chain.scene, chain.pose.data(), &world[0][0].x);
    expect_same(glm::vec3(world[1][3]), {0.5f, 1, 0});
}

TEST(Blend, TakesTheShorterArcWhereTheMaskAllows) {
    pk_transform pose[] = {placed(nowhere, 10), placed(nowhere, 10)};
    const pk_transform other[] = {placed(x_axis, 310, z_axis, {3, 3, 3}), placed(x_axis, 310)};
    const float mask[] = {1, 0};
    pk_blend(pose, other, 0.5f, mask, 2);
    expect_same(pose[0], placed({0.5f, 0, 0}, -20, z_axis, {2, 2, 2}));
    expect_same(pose[1], placed(nowhere, 10));
}

TEST(Blend, BranchMaskStopsAtTheNextSibling) {
    Chain chain(std::vector(5, placed(nowhere)));
    chain.nodes[3].parent = 0;
    std::vector<float> mask(5);
    pk_mask_branch(&chain.scene, 1, 1, mask.data());
    EXPECT_THAT(mask, ElementsAre(0, 1, 1, 0, 0));
}

TEST(Blend, LayerOnItsReferenceGivesBackItsPose) {
    const pk_transform reference = placed(x_axis, 30, y_axis, {2, 2, 2}), pose = placed(y_axis, 70, x_axis, {1, 4, 2});
    pk_transform layer = pose, result = reference;
    pk_make_additive(&layer, &reference, 1);
    pk_add_layer(&result, &layer, 0, nullptr, 1);
    expect_same(result, reference);
    pk_add_layer(&result, &layer, 1, nullptr, 1);
    expect_same(result, pose);
}

TEST(Morph, AddsWeightedOffsetsAndKeepsNormalsUnit) {
    TestPrimitive point({1, 1, 1}, {{0}});
    point.add(PK_NORMAL, {0, 0, 1});
    point.add(PK_POSITION, {2, 0, 0}, 0);
    point.add(PK_POSITION, {0, 4, 0}, 1);
    point.add(PK_NORMAL, {2, 0, 0}, 0);
    const float weights[] = {0.5f, -1};
    glm::vec3 position, normal;
    const pk_vertices output = {&position.x, &normal.x, nullptr};
    pk_morph_vertices(point.get(), weights, 2, &output);
    expect_same(position, {2, -3, 1});
    expect_same(normal, glm::normalize(x_axis + z_axis));
}

// A vertex at (0, 1, 0), facing up, between two joints.
struct SkinnedPoint {
    SkinnedPoint(const pk_transform& first, const pk_transform& second, float share, bool dual) {
        TestPrimitive point({0, 1, 0}, {{0}});
        point.add(PK_NORMAL, {0, 1, 0});
        point.add(PK_TANGENT, {1, 0, 0, 1});
        point.add_integers(PK_JOINTS, {0, 1});
        point.add(PK_WEIGHTS, {1 - share, share});
        const glm::mat4 palette[] = {glm_matrix(first), glm_matrix(second)};
        pk_dual_quaternion dual_palette[2];
        pk_dual_quaternions(&palette[0][0].x, 2, dual_palette);
        const pk_vertices output = {&position.x, &normal.x, &tangent.x};
        if (dual) pk_skin_vertices_dual(point.get(), dual_palette, 2, nullptr, &output);
        if (!dual) pk_skin_vertices(point.get(), &palette[0][0].x, 2, nullptr, &output);
    }

    glm::vec3 position, normal;
    glm::vec4 tangent;
};

TEST(Skinning, BothKindsFollowOneJointThroughScaleAndMirrors) {
    for (const glm::vec3 axis : {x_axis, y_axis, z_axis, glm::vec3(1, 2, 3)}) {
        for (const pk_transform joint :
             {placed({1, 2, 3}, 175, axis, {2, 2, 2}), placed(x_axis, 40, axis, {-1, 1, 1})}) {
            for (const bool dual : {false, true}) {
                const SkinnedPoint point(placed(nowhere), joint, 1, dual);
                expect_same(point.position, glm_matrix(joint) * glm::vec4(y_axis, 1));
                expect_same(point.normal, glm::normalize(glm::vec3(glm_matrix(joint)[1])));
                EXPECT_EQ(point.tangent.w, glm::sign(joint.scale[0]));
            }
        }
    }
}

TEST(Skinning, OnlyDualQuaternionsKeepTheRadiusOfATwist) {
    const pk_transform still = placed(nowhere), twisted = placed(nowhere, 120, x_axis);
    EXPECT_NEAR(glm::length(SkinnedPoint(still, twisted, 0.5f, false).position), 0.5f, 1e-5);
    expect_same(SkinnedPoint(still, twisted, 0.5f, true).position, {0, 0.5f, 0.866f});
}

TEST(Skinning, MatricesAreIdentityInTheBindPose) {
    const Chain chain({placed(x_axis, 30), placed(y_axis, 50, x_axis)});
    const glm::mat4 world[] = {chain.world(0), chain.world(1)}, inverse_bind = glm::inverse(world[1]);
    const uint32_t joint = 1;
    const pk_skin skin = {"", "", &joint, &inverse_bind[0].x, 1, -1};
    glm::mat4 matrix;
    pk_skinning_matrices(&skin, &world[0][0].x, &matrix[0].x);
    expect_same(matrix, glm::mat4(1));
}

TEST(RootMotion, TravelTimesWhatIsLeftIsTheOldPose) {
    for (const uint32_t flags : {0, +PK_ROOT_TURNS, PK_ROOT_TURNS | PK_ROOT_CLIMBS}) {
        for (const float mirror : {1.0f, -1.0f}) {
            Chain chain({placed(x_axis, -90, x_axis, {2 * mirror, 2, 2}), placed({0.2f, 0, 1}, 20, x_axis)});
            const glm::vec3 rest = chain.place(1);
            chain.pose[1] = placed({3, 4, 1.5f}, 70, {0.2f, 0.1f, 1});
            const glm::mat4 before = chain.world(1);
            const pk_root root = {&chain.scene, 1, {0, 1, 0}, flags};
            const pk_transform travel = pk_take_root_motion(&root, chain.pose.data());
            expect_same(glm_matrix(travel) * chain.world(1), before);
            expect_same(chain.place(1), flags & PK_ROOT_CLIMBS ? rest : rest + y_axis);
            EXPECT_EQ(travel.rotation[1] != 0, (flags & PK_ROOT_TURNS) != 0);
        }
    }
}

// A straight arm with a twist joint in its forearm, below a mirrored and scaled shoulder.
Chain arm() {
    return Chain({placed(z_axis, 30, y_axis, {-2, 2, 2}), placed(nowhere), placed(x_axis), placed({0.5f, 0, 0}),
                  placed({0.25f, 0, 0})});
}
constexpr pk_limb arm_limb = {1, 2, 4};

TEST(TwoBoneIk, TipReachesTheTargetWithTheElbowTowardThePole) {
    for (const glm::vec3 offset : {glm::vec3(2, 0, 1), glm::vec3(-1, 0, 0.1f), glm::vec3(0, 0, -3)}) {
        for (const float side : {1.0f, -1.0f}) {
            Chain chain = arm();
            const glm::vec3 target = z_axis + offset, pole = z_axis + side * y_axis;
            EXPECT_EQ(pk_two_bone_ik(&chain.scene, &arm_limb, &target.x, &pole.x, 1, chain.pose.data()), 1);
            expect_same(chain.place(4), target);
            EXPECT_GT(chain.place(2).y * side, 0.1f);
            EXPECT_NEAR(glm::cross(offset, chain.place(2) - z_axis).y, 0, 1e-3);
        }
    }
}

TEST(TwoBoneIk, FarTargetGetsAStraightLimb) {
    Chain chain = arm();
    chain.pose[2] = placed(x_axis, 60);
    const glm::vec3 target = {0, 100, 1};
    EXPECT_EQ(pk_two_bone_ik(&chain.scene, &arm_limb, &target.x, nullptr, 1, chain.pose.data()), 0);
    expect_same(chain.place(4), {0, 3.5f, 1});
}

TEST(LookAt, TurnsNoFurtherThanItsLimit) {
    Chain chain({placed(nowhere, 90, y_axis), placed(nowhere)});
    const glm::vec3 target = {0, 5, 0};
    pk_look_at(&chain.scene, 1, &z_axis.x, &target.x, glm::radians(30.0f), 1, chain.pose.data());
    expect_same(glm::vec3(chain.world(1)[2]), {0.866f, 0.5f, 0});
    pk_look_at(&chain.scene, 1, &z_axis.x, &target.x, 4, 1, chain.pose.data());
    expect_same(glm::vec3(chain.world(1)[2]), y_axis);
}

}  // namespace
}  // namespace packer
