#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "lib/measure/mesh_error.h"
#include "lib/pixels/image_files.h"
#include "lib/scene/sampling.h"
#include "tests/export/round_trip.h"
#include "tests/support/as_unpacked.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

Attribute constant_attribute(Semantic semantic, const std::vector<double>& row, size_t vertex_count) {
    Attribute attribute{semantic, uint32_t(row.size())};
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        attribute.values.insert(attribute.values.end(), row.begin(), row.end());
    return attribute;
}

Scene sheared_scene() {
    Scene scene = sheet_scene(2);
    scene.nodes[0].matrix = Mat4(Vec4(-1, 0.3, 0, 0), Vec4(0.7, 2, 0.1, 0), Vec4(0, -0.4, 0.5, 0), Vec4(1, 2, 3, 1));
    return scene;
}

Scene clips_only_scene() {
    const Channel jump{0, Property::scale, Interpolation::linear, {0, 0, 1, 1}, {1, 1, 1, 2, 2, 2, 2, 2, 2, 5, 5, 5}};
    const Channel lone_spline{0, Property::translation, Interpolation::cubic, {3}, {9, 9, 9, 1, 2, 3, 9, 9, 9}};
    const Channel smile{1, Property::weights, Interpolation::step, {-1, 2}, {0, 0, 1, 0.5}};
    const Channel long_turn{0, Property::rotation, Interpolation::linear, {0}, {0, 0, 0, 2}};
    return {
        .nodes = {{.name = "body"}, {.name = "face", .parent = 0}},
        .clips = {{"jumps", {jump, lone_spline}}, {"early", {smile, long_turn}}, {"idle"}, {"lone", {lone_spline}}}};
}

Scene many_weights_scene() {
    Scene scene = sheet_scene(1);
    scene.nodes[0].skin = 0;
    scene.skins = {{.inverse_binds = std::vector(6, Mat4(1)), .skeleton = 3}};
    for (int joint = 1; joint <= 6; joint++) {
        scene.nodes.push_back({.parent = joint == 1 ? -1 : 1});
        scene.skins[0].joints.push_back(joint);
    }
    scene.meshes[0].primitives.push_back(rippled_sheet(1));
    std::vector<Attribute>& attributes = scene.meshes[0].primitives[0].attributes;
    attributes.push_back(constant_attribute(Semantic::joints, {5, 4, 3, 2, 1, 5, 2}, 4));
    attributes.push_back(constant_attribute(Semantic::weights, {1, 2, 2, 2, 2, 1, 0}, 4));
    return scene;
}

Scene odd_attributes_scene() {
    Scene scene = sheet_scene(1);
    scene.meshes[0].targets = {{"still", 0.5}, {"tilt"}};
    scene.meshes.push_back({"empty", {{}}});
    scene.nodes.push_back({.name = "\xff not UTF-8", .mesh = 1, .extras = "not JSON"});
    std::vector<Attribute>& attributes = scene.meshes[0].primitives[0].attributes;
    attributes[0] = constant_attribute(Semantic::normal, {0, 0, 0}, 4);
    attributes[1].set = 2;
    attributes.push_back(constant_attribute(Semantic::color, {2, -1, 0.5}, 4));
    attributes.push_back({Semantic::tangent, 3, std::vector(12, 0.1), 0, 1});
    attributes.push_back({Semantic::custom, 1, {1, 2, 3, 4}, 0, -1, "id", true});
    attributes.push_back({Semantic::custom, 3, std::vector(12, -300.0), 0, -1, "_CELL", true});
    attributes.push_back({Semantic::custom, 7, std::vector(28, 0.5), 0, -1, "wide"});
    return scene;
}

Scene furnished_scene() {
    Scene scene = sheet_scene(1);
    const Bytes tga = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 10, 20, 30};
    scene.images = {{"gone", {}, "maps/gone.png"}, {"a b", encode_png(Bytes{1, 2, 3}, 1, 1, 3)}, {"old", tga}};
    scene.materials = {
        {.name = "lacquer",
         .emissive = {4, 2, 0},
         .alpha_mode = AlphaMode::mask,
         .textures = {{Slot::emissive, 0},
                      {.image = 1, .wrap_s = 33071, .gltf = R"({"KHR_texture_transform":{"rotation":1}})"},
                      {Slot::extension, 2}},
         .gltf = R"({"KHR_materials_clearcoat":{"clearcoatTexture":{"index":2},)"
                 R"("clearcoatRoughnessTexture":{"index":0}}})"}};
    scene.meshes[0].primitives[0].material = 0;
    scene.meshes[0].primitives.push_back(
        {.positions = {Vec3(0), Vec3(1)}, .indices = {0, 1}, .face_sizes = {2}, .material = 0});
    scene.nodes[0].extras = R"({"tags":["a"]})";
    scene.nodes.push_back({.gltf = R"({"camera":{"type":"perspective","perspective":{"yfov":1,"znear":0.1}},)"
                                   R"("light":{"type":"point"}})"});
    scene.gltf = R"({"copyright":"ours"})";
    return scene;
}

TEST(Gltf, AwkwardScenesPassTheKhronosValidator) {
    std::vector scenes = {
        Scene(), sheared_scene(), clips_only_scene(), many_weights_scene(), odd_attributes_scene(), furnished_scene()};
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/cases"))) {
        if (is_importable(entry.path())) scenes.push_back(import_file(entry.path()).scene);
    }
    scenes.push_back(import_file(source_path("tests/import/samples/showroom.gltf")).scene);
    const TemporaryFolder folder;
    for (size_t index = 0; index < scenes.size(); index++) {
        for (const char* type : {".glb", ".gltf"})
            write_files(export_scene(scenes[index], folder / (std::to_string(index) + type)).files);
    }
    expect_valid_gltf_in(folder);
}

TEST(Gltf, AddsNoRootAndKeepsTheOrderOfSiblings) {
    const Scene back = through_file({.nodes = {{"b"}, {"z", 0}, {"y", 0}, {"a"}}}, "a.glb");
    std::vector<std::pair<std::string, int>> tree;
    tree.reserve(back.nodes.size());
    for (const Node& node : back.nodes) tree.emplace_back(node.name, node.parent);
    EXPECT_EQ(tree, (decltype(tree){{"b", -1}, {"z", 0}, {"y", 0}, {"a", -1}}));
}

TEST(Gltf, ShearBecomesTwoTransforms) {
    const Scene back = through_file(sheared_scene(), "a.gltf");
    EXPECT_FALSE(back.nodes.at(0).matrix || back.nodes.at(1).matrix);
    EXPECT_LT(measure_vertices(sheared_scene(), back).position.worst, 1e-6);
}

TEST(Gltf, AnyMatrixIsSplitWithoutLoss) {
    std::mt19937 random(1);
    const auto any = [&] { return Vec3(random() % 5, random() % 5, random() % 5) - 2.0; };
    for (int trial = 0; trial < 200; trial++) {
        // Some are flat, or only a line.
        const Vec3 x = any(), y = trial % 4 == 0 ? x * 0.5 : any(), z = trial % 8 == 0 ? Vec3(0) : any();
        const Mat4 matrix(Vec4(x, 0), Vec4(y, 0), Vec4(z, 0), Vec4(1, 2, 3, 1));
        const Mat4 back = world_matrices(through_file({.nodes = {{.matrix = matrix}}}, "a.glb").nodes).back();
        for (int column = 0; column < 4; column++)
            EXPECT_LT(glm::distance(back[column], matrix[column]), 5e-6) << trial;
    }
}

TEST(Gltf, OneChannelSpansEachClipAndJumpsStayJumps) {
    const Scene back = through_file(clips_only_scene(), "a.glb");
    ASSERT_EQ(back.clips.size(), 4);
    EXPECT_EQ(back.clips[0].channels.back().times, (std::vector<double>{0, 3}));
    EXPECT_EQ(sample_pose(back.nodes, back.clips[0], 0.999)[0].scale, Vec3(2));
    EXPECT_EQ(sample_pose(back.nodes, back.clips[0], 1)[0].scale, Vec3(5));
    EXPECT_EQ(sample_pose(back.nodes, back.clips[3], 3)[0].translation, Vec3(1, 2, 3));
}

TEST(Gltf, MorphWeightsGetAPlaceholderMesh) {
    const Scene back = through_file(clips_only_scene(), "a.glb");
    EXPECT_EQ(back.meshes.at(back.nodes[1].mesh).targets.size(), 2);
    EXPECT_EQ(back.clips[1].channels[0].values, (std::vector<double>{0, 0, 1, 0.5}));
}

TEST(Gltf, KeepsMoreThanFourWeights) {
    const Primitive sheet = through_file(many_weights_scene(), "a.glb").meshes.at(0).primitives.at(0);
    const auto near_a_fifth = testing::DoubleNear(0.2, 1e-6);
    EXPECT_THAT(sheet.find(Semantic::weights)->values, testing::Contains(near_a_fifth).Times(4 * 5));
}

TEST(Gltf, ConcavePolygonIsCutInsideItsOutline) {
    const Primitive dart{
        .positions = {{0, 0, 0}, {1, 1, 0}, {2, 0, 0}, {1, 3, 0}}, .indices = {0, 1, 2, 3}, .face_sizes = {4}};
    const Primitive back = through_file({.meshes = {{"", {dart}}}}, "a.glb").meshes.at(0).primitives.at(0);
    ASSERT_EQ(back.indices.size(), 6);
    const auto corner = [&](size_t index) { return back.positions[back.indices[index]]; };
    for (const size_t first : {0, 3})
        EXPECT_EQ(glm::cross(corner(first + 1) - corner(first), corner(first + 2) - corner(first)).z, 2);
}

TEST(Gltf, AMaterialThatNeedsTangentsGetsAFlatNormalMap) {
    const Material brushed{.gltf = R"({"KHR_materials_anisotropy":{}})"};
    const Primitive triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                             .attributes = {{Semantic::uv, 2, {0, 0, 1, 0, 0, 1}}},
                             .indices = {0, 1, 2},
                             .face_sizes = {3},
                             .material = 0};
    const Scene back = through_file({.meshes = {{"", {triangle}}}, .materials = {brushed}}, "a.glb");
    EXPECT_EQ(back.materials.at(0).textures.at(0).slot, Slot::normal);
}

TEST(Gltf, NoMapReadsUvsThatItsPrimitiveLacks) {
    Scene scene = sheet_scene(1);
    Primitive& sheet = scene.meshes[0].primitives[0];
    sheet.attributes = {{Semantic::uv, 2, std::vector<double>(2 * sheet.positions.size())}};
    sheet.variants = {0};
    scene.variants = {"worn"};
    scene.images = {{"rust", encode_png(Bytes{1, 2, 3}, 1, 1, 3)}};
    scene.materials = {{.textures = {{.image = 0, .gltf = R"({"KHR_texture_transform":{"texCoord":1}})"},
                                     {.slot = Slot::emissive,
                                      .image = 0,
                                      .uv_set = 1,
                                      .gltf = R"({"KHR_texture_transform":{"texCoord":0}})"}}}};
    const Scene back = through_file(scene, "a.glb");
    const std::vector<Texture>& maps = back.materials.at(back.meshes.at(0).primitives.at(0).variants.at(0)).textures;
    ASSERT_EQ(maps.size(), 1u);
    EXPECT_EQ(maps[0].slot, Slot::emissive);
    EXPECT_EQ(maps[0].uv_set, 0u);
}

// Of the words that mean something to the writer, in any arrangement.
nlohmann::json any_json(std::mt19937& random, int depth) {
    constexpr const char* keys[] = {"index",
                                    "texCoord",
                                    "extras",
                                    "extensions",
                                    "texture",
                                    "sampler",
                                    "image",
                                    "camera",
                                    "light",
                                    "maps",
                                    "variants",
                                    "materials",
                                    "name",
                                    "packet",
                                    "shape",
                                    "collider",
                                    "KHR_xmp_json_ld",
                                    "OMI_physics_body",
                                    "KHR_texture_transform",
                                    "pbrMetallicRoughness",
                                    "extensionsRequired",
                                    "KHR_materials_anisotropy",
                                    "",
                                    "\""};
    const uint32_t kind = depth == 0 ? random() % 2 : random() % 8;
    if (kind == 0) return random() % 3;
    if (kind == 1) return keys[random() % std::size(keys)];
    nlohmann::json json = kind == 2 ? nlohmann::json::array() : nlohmann::json::object();
    for (uint32_t count = random() % 7; count > 0; count--) {
        const nlohmann::json member = any_json(random, depth - 1);
        json.is_array() ? json.push_back(member) : void(json[keys[random() % std::size(keys)]] = member);
    }
    return json;
}

TEST(Gltf, WhateverASceneCarriesFitsTheNeedAndStaysJson) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; trial++) {
        Scene scene = furnished_scene();
        scene.images.pop_back();
        scene.materials[0].textures[2].image = 1;
        for (std::string* text : {&scene.gltf, &scene.nodes[0].gltf, &scene.materials[0].gltf, &scene.meshes[0].extras,
                                  &scene.materials[0].textures[1].gltf, &scene.materials[0].textures[2].gltf})
            *text = any_json(random, 1 + trial % 5).dump(trial % 2 ? -1 : 0);
        scene.meshes[0].targets = {{"named"}};
        EXPECT_TRUE(nlohmann::json::accept(exported_text(scene, "a.gltf"))) << trial;
    }
}

TEST(Gltf, KeepsCamerasLightsExtrasAndExtensions) {
    const Scene back = through_file(furnished_scene(), "a.gltf");
    EXPECT_EQ(back.nodes.at(0).extras, furnished_scene().nodes[0].extras);
    EXPECT_THAT(back.nodes.at(1).gltf, testing::AllOf(testing::HasSubstr("yfov"), testing::HasSubstr("point")));
    EXPECT_THAT(back.gltf, testing::HasSubstr("ours"));
    EXPECT_THAT(back.materials.at(0).gltf, testing::HasSubstr("clearcoatTexture"));
    EXPECT_EQ(decode_image(back.images.at(1).data).value().rgba, (Bytes{30, 20, 10, 255}));
    EXPECT_THAT(export_scene(furnished_scene(), "a.glb").not_stored,
                testing::Contains("the missing image maps/gone.png"));
}

}  // namespace
}  // namespace packer
