#include <algorithm>

#include "tests/extras/pose/figure.h"
#include "tests/extras/pose/rig.h"

namespace packer {
namespace {

std::vector<std::string> bones_with_mass(const pk_body& body) {
    std::vector<std::string> names;
    for (uint32_t index = 0; index < body.bone_count; index++) {
        if (body.bones[index].mass > 0) names.emplace_back(body.scene->nodes[body.bones[index].node].name);
    }
    return names;
}

const pk_bone& bone_named(const Figure& figure, const pk_body& body, const char* name) {
    const pk_bone* found = std::ranges::find(body.bones, figure.node(name), &pk_bone::node);
    if (found == std::end(body.bones)) throw std::runtime_error(std::string("no bone is the ") + name);
    return *found;
}

const std::vector<std::string> persons_bones = {"hips",          "spine",      "ribs",         "chest",     "neck",
                                                "head",          "left arm",   "left forearm", "left hand", "right arm",
                                                "right forearm", "right hand", "left thigh",   "left shin", "left foot",
                                                "right thigh",   "right shin", "right foot"};

TEST(FitBody, HelpersGetNoBones) {
    for (int style = 0; style < 8; style++) {
        const Figure figure({.has_mesh = style % 2 == 0, .arms_hang = style / 2 % 2 == 1, .has_helpers = style >= 4});
        EXPECT_EQ(bones_with_mass(figure.body()), persons_bones) << "style " << style;
    }
}

TEST(FitBody, KneesFoldBackAndElbowsForwardWhicheverWayItStands) {
    for (const pk_transform& armature :
         {placed({0, 0, 0}), placed({5, 0, 1}, 180, {0, 1, 0}), placed({0, 0, 0}, 70, {0, 1, 0}, glm::vec3(100)),
          placed({0, 0, 0}, 90, {1, 0, 0}, glm::vec3(0.01f)), placed({0, 0, 0}, 0, {0, 1, 0}, {1, 1, -1})}) {
        const Figure figure({.armature = armature, .has_helpers = true});
        const glm::mat4 turn = glm_matrix(armature);
        const glm::vec3 up = turn[1], forward = glm::normalize(glm::vec3(turn[2]));
        const pk_body body = figure.body(&up.x);
        EXPECT_EQ(bones_with_mass(body), persons_bones);
        EXPECT_NEAR(body.size / glm::length(up), 1.82, 0.05);
        expect_same(glm::make_vec3(body.forward), forward);
        for (const auto& [name, way] :
             {std::pair("left shin", -1), {"right shin", -1}, {"left forearm", 1}, {"right forearm", 1}}) {
            const pk_bone& hinge = bone_named(figure, body, name);
            EXPECT_GT(float(way) * glm::dot(glm::make_vec3(hinge.toward), forward), 0.98f) << name;
            EXPECT_TRUE(hinge.bend[0] >= 0 && hinge.bend[1] > 2 && hinge.spread[1] < 0.1f) << name;
        }
    }
}

TEST(FitBody, ShapesComeFromTheMeshAndMassesSumToOne) {
    const Figure figure;
    const pk_body body = figure.body();
    const pk_bone& thigh = bone_named(figure, body, "left thigh");
    EXPECT_NEAR(thigh.radius, 0.07, 1e-3);
    expect_same(glm::make_vec3(thigh.ends[0]), {0.1, 0.85, 0});
    expect_same(glm::make_vec3(thigh.ends[1]), {0.1, 0.57, 0});
    float mass = 0;
    for (const pk_bone& bone : body.bones) mass += bone.mass;
    EXPECT_NEAR(mass, 1, 1e-5);
}

TEST(FitBody, LooseFeetAndTwistJointsHangFromTheBonesTheyLieIn) {
    const Figure figure({.has_helpers = true, .loose_feet = true});
    const pk_body body = figure.body();
    const auto holder = [&](const char* name) { return body.bones[bone_named(figure, body, name).parent].node; };
    EXPECT_EQ(holder("left foot"), figure.node("left shin"));
    EXPECT_EQ(holder("right foot"), figure.node("right shin"));
    EXPECT_EQ(holder("right thigh twist"), figure.node("right thigh"));
    EXPECT_EQ(bone_named(figure, body, "right thigh twist").mass, 0);
}

TEST(FitBody, AMeshBelowAHiddenNodeGivesNoShape) {
    const auto radius_with = [](bool hides_mesh, bool hides_parent) {
        Figure figure;
        std::vector<pk_node> nodes(figure.scene.nodes, figure.scene.nodes + figure.scene.node_count);
        pk_node mesh = nodes.back();
        nodes.back().item = nodes.back().skin = -1;
        nodes.back().hidden = hides_parent;
        mesh.parent = int32_t(nodes.size()) - 1;
        mesh.hidden = hides_mesh;
        nodes.push_back(mesh);
        figure.scene.nodes = nodes.data();
        figure.scene.node_count++;
        return figure.body().bones[0].radius;
    };
    EXPECT_EQ(radius_with(false, true), radius_with(true, false));
    EXPECT_NE(radius_with(false, true), radius_with(false, false));
}

TEST(FitBody, TakesOnlyTheBranchThatIsAskedFor) {
    const Figure figure;
    std::vector<char> scratch(pk_body_scratch(&figure.scene));
    pk_body body;
    ASSERT_EQ(pk_fit_body(&figure.scene, int32_t(figure.node("left thigh")), nullptr, scratch.data(), &body), PK_OK);
    EXPECT_THAT(bones_with_mass(body), testing::ElementsAre("left thigh", "left shin", "left foot"));
}

TEST(FitBody, ALongSkeletonGetsFewerBonesAndAPointNone) {
    std::vector<pk_transform> coil(200, placed({0, 1, 0}, 25));
    pk_body body;
    for (const std::vector<pk_transform>& rest : {coil, {placed({1, 2, 3}), placed({0, 0, 0})}, {}}) {
        const Chain chain(rest);
        std::vector<char> scratch(pk_body_scratch(&chain.scene));
        const bool is_long = chain.nodes.size() > 2;
        EXPECT_EQ(pk_fit_body(&chain.scene, -1, nullptr, scratch.data(), &body), is_long ? PK_OK : PK_BAD_ARGUMENT);
        EXPECT_LE(body.bone_count, uint32_t(is_long ? PK_MAX_BONES : 0));
    }
}

}  // namespace
}  // namespace packer
