#include <gtest/gtest.h>

#include <random>

#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/nodes/round_nodes.h"

namespace packer {
namespace {

Scene through_file(const Scene& scene, Profile profile = Profile::min) {
    return unpack(write_pk(scene, {}, {profile}));
}

Scene random_skeleton(unsigned seed, int count) {
    std::mt19937 random(seed);
    const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    Scene scene;
    for (int index = 0; index < count; index++) {
        Node node{.name = "joint " + std::to_string(index), .parent = index - 1};
        while (node.parent >= 0 && random() % 4 == 0) node.parent = scene.nodes[node.parent].parent;
        node.rest = {{any(), any(), any()}, glm::normalize(Quat{any(), any(), any(), any()})};
        if (random() % 3 == 0) node.rest.scale = {1 + any() / 2, -1 + any() / 2, 1};
        scene.nodes.push_back(node);
    }
    return scene;
}

void bind_at_rest(Scene& scene, const Mat4& shape) {
    Skin& skin = scene.skins.emplace_back();
    for (const Mat4& world : world_matrices(scene.nodes)) {
        skin.joints.push_back(int(skin.joints.size()));
        skin.inverse_binds.push_back(glm::inverse(world) * shape);
    }
}

// The farthest apart that two scenes put a point within `shell` of a node.
double rest_pose_error(const Scene& a, const Scene& b, double shell) {
    const std::vector<Mat4> first = world_matrices(a.nodes), second = world_matrices(b.nodes);
    double worst = 0;
    for (size_t node = 0; node < first.size(); node++) {
        for (int axis = 0; axis < 3; axis++) {
            const Mat4 difference = first[node] - second[node];
            worst =
                std::max(worst, glm::length(difference[3] + difference[axis] * shell / glm::length(first[node][axis])));
        }
    }
    return worst;
}

class SceneInProfile : public testing::TestWithParam<Profile> {};
INSTANTIATE_TEST_SUITE_P(All, SceneInProfile, testing::Values(Profile::min, Profile::raw, Profile::fast));

TEST_P(SceneInProfile, RoundedRestPoseStaysWithinTheTolerance) {
    for (unsigned seed = 0; seed < 12; seed++) {
        const double tolerance = std::pow(10, -1.0 - seed % 4);
        const Scene source = random_skeleton(seed, 30);
        Scene rounded = source;
        round_nodes(rounded, tolerance, 0.2);
        const Scene decoded = through_file(rounded, GetParam());
        ASSERT_EQ(decoded.nodes.size(), source.nodes.size());
        EXPECT_LE(rest_pose_error(source, decoded, 0.2), tolerance) << "seed " << seed;
        for (size_t node = 0; node < source.nodes.size(); node++) {
            EXPECT_EQ(decoded.nodes[node].parent, source.nodes[node].parent);
            EXPECT_EQ(decoded.nodes[node].name, source.nodes[node].name);
        }
    }
}

TEST_P(SceneInProfile, TextsComeBackByteForByte) {
    Scene scene{.name = "Szene \xc3\xa4 \xe9\xaa\x91\xe5\xa3\xab",
                .extras = R"({"a":[1,"\n"]})",
                .gltf = R"({"copyright":"me"})"};
    for (const std::string& name :
         {std::string(), std::string("12345678"), std::string("1234567"), std::string(5000, 'x')}) {
        scene.nodes.push_back({.name = name, .extras = '"' + name + '"'});
    }
    const Scene decoded = through_file(scene, GetParam());
    EXPECT_EQ(decoded.name, scene.name);
    EXPECT_EQ(decoded.extras, scene.extras);
    EXPECT_EQ(decoded.gltf, scene.gltf);
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        EXPECT_EQ(decoded.nodes.at(node).name, scene.nodes[node].name);
        EXPECT_EQ(decoded.nodes.at(node).extras, scene.nodes[node].extras);
    }
}

TEST_P(SceneInProfile, MaterialsAndImagesComeBackExactly) {
    Scene scene;
    scene.images = {{"wood", {1, 2, 3}}, {"", {}, "maps/lost.png"}, {"iron", {9}}};
    Material material{.name = "barrel",
                      .base_color = {0.8, 0.8, 1.0 / 3, 0.25},
                      .emissive = {0, 1e-9, 250},
                      .metallic = 1,
                      .roughness = 0.45,
                      .alpha_mode = AlphaMode::blend,
                      .double_sided = true};
    material.textures = {{Slot::normal, 2, 1, 33071, 33648, 9728, 0, -1.5}, {Slot::base_color, 0}};
    scene.materials = {material};

    const Scene decoded = through_file(scene, GetParam());
    const Material& back = decoded.materials.at(0);
    EXPECT_EQ(glm::vec4(back.base_color), glm::vec4(material.base_color));
    EXPECT_EQ(back.emissive, material.emissive);
    EXPECT_EQ(std::tuple(back.metallic, back.roughness, back.alpha_cutoff, back.alpha_mode, back.double_sided),
              std::tuple(1.0, 0.45, 0.5, AlphaMode::blend, true));
    const Texture& normal = back.textures.at(0);
    EXPECT_EQ(std::tuple(normal.slot, normal.image, normal.uv_set, normal.wrap_s, normal.wrap_t, normal.mag_filter,
                         normal.min_filter, normal.strength),
              std::tuple(Slot::normal, 2, 1u, 33071u, 33648u, 9728u, 0u, -1.5));
    EXPECT_EQ(back.textures.at(1).image, 0);
    for (size_t image = 0; image < 3; image++) {
        EXPECT_EQ(decoded.images.at(image).data, scene.images[image].data);
        EXPECT_EQ(decoded.images.at(image).uri, scene.images[image].uri);
    }
}

TEST(SceneCoding, FarNodesKeepMoreThanFloatPrecision) {
    Scene scene{.nodes = {{.rest = {.translation = {5000000.123, 0.0004, -4200000.987}}}}};
    const Scene source = scene;
    round_nodes(scene, 1e-4);
    EXPECT_LE(rest_pose_error(source, through_file(scene), 0), 1e-4);
}

TEST(SceneCoding, ShearAndZeroScaleSurvive) {
    Mat4 shear(1);
    shear[1][0] = 0.5;
    Scene scene{.nodes = {{.matrix = shear}, {.parent = 0, .rest = {.scale = {0, -1e-4, 1}}}}};
    round_nodes(scene, 0.1);
    const Scene decoded = through_file(scene);
    EXPECT_EQ(decoded.nodes[0].matrix, shear);
    EXPECT_EQ(decoded.nodes[1].rest.scale.x, 0);
    EXPECT_NEAR(decoded.nodes[1].rest.scale.y, -1e-4, 1e-6);
}

TEST(SceneCoding, TwinsWithComponentsTooSmallToStoreStillDecode) {
    const Transform rest{{1, 1e-12, 0}, glm::normalize(Quat(0.8, 1e-14, 0.6, -1e-8)), {1, 1, 2}};
    const Scene scene{.nodes = {{.rest = rest}, {.rest = rest}, {.name = "last", .rest = rest}}};
    const Scene decoded = through_file(scene);
    EXPECT_EQ(decoded.nodes.at(2).name, "last");
    EXPECT_LT(rest_pose_error(scene, decoded, 1), 1e-6);
}

TEST(SceneCoding, EqualTransformsStayEqual) {
    Scene scene = random_skeleton(1, 20);
    scene.nodes.push_back({.rest = scene.nodes[0].rest});
    round_nodes(scene, 0.01, 0.1);
    const Scene decoded = through_file(scene);
    EXPECT_EQ(decoded.nodes.front().rest, decoded.nodes.back().rest);
}

TEST(SceneCoding, BindMatricesOfTheRestPoseCostAlmostNothing) {
    Scene bare = random_skeleton(2, 40), skinned = bare;
    bind_at_rest(skinned, to_matrix({.translation = {0, 2, 0}, .scale = Vec3(0.5)}));
    const Scene source = skinned;
    round_nodes(bare, 0.00075, 10);
    round_nodes(skinned, 0.001, 10);
    EXPECT_LT(draft_pk(skinned, {}, {}).size(), draft_pk(bare, {}, {}).size() + 30);

    const Scene decoded = through_file(skinned);
    for (size_t joint = 0; joint < 40; joint++) {
        const Mat4 difference = decoded.skins.at(0).inverse_binds.at(joint) - source.skins[0].inverse_binds[joint];
        EXPECT_LT(glm::length(difference * Vec4(1)), 0.002);
    }
}

TEST(SceneCoding, BindMatricesOfAnotherPoseAreKept) {
    Scene scene = random_skeleton(3, 10);
    bind_at_rest(scene, Mat4(1));
    scene.nodes[4].rest.translation.x += 1;
    const Scene source = scene;
    round_nodes(scene, 0.001);
    const Scene decoded = through_file(scene);
    for (size_t joint = 0; joint < 10; joint++) {
        const Mat4 difference = decoded.skins.at(0).inverse_binds.at(joint) - source.skins[0].inverse_binds[joint];
        EXPECT_LT(glm::length(difference * Vec4(1)), 0.001);
    }
}

}  // namespace
}  // namespace packer
