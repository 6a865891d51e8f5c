#include <gmock/gmock.h>

#include "lib/reduce/prune.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

// A sheet whose left half follows joint "a" and whose right half follows "c", with a little of "a". Nothing follows
// "b" or the tip below it.
Scene skinned_sheet() {
    Scene scene = sheet_scene(4);
    scene.nodes = {{.name = "root"},           {.name = "a", .parent = 0},
                   {.name = "b", .parent = 0}, {.name = "tip", .parent = 2},
                   {.name = "c", .parent = 0}, {.name = "sheet", .rest = {Vec3(5, 0, 0)}, .mesh = 0, .skin = 0}};
    scene.skins = {{"rig", {0, 1, 2, 4}, std::vector<Mat4>(4, Mat4(1))}};
    Attribute joints{Semantic::joints, 2}, weights{Semantic::weights, 2};
    Primitive& sheet = scene.meshes[0].primitives[0];
    for (const Vec3& position : sheet.positions) {
        joints.values.insert(joints.values.end(), {1, 3});
        weights.values.insert(weights.values.end(), {position.x < 0.5 ? 1 : 0.2, position.x < 0.5 ? 0 : 0.8});
    }
    sheet.attributes.insert(sheet.attributes.end(), {joints, weights});
    return scene;
}

TEST(Selection, WhatIsNotStoredIsNamed) {
    Scene source = swinging_sheet_scene(3);
    source.materials = {{"paint"}};
    source.images = {{"scratches", {1, 2, 3}}};
    source.extras = "{}";
    const MeshTrip trip = mesh_trip(source, {.keep = KeepSet::parse("position,uv0")});
    EXPECT_THAT(trip.not_stored, testing::UnorderedElementsAre("normals", "1 material", "1 image", "names", "extras",
                                                               "2 nodes", "1 clip"));
    EXPECT_EQ(trip.decoded.meshes.at(0).primitives.at(0).attributes.size(), 1);
    EXPECT_TRUE(same_faces(source, trip.decoded, trip.report.error_asked, values_within(Semantic::uv, 1e-3)));
    EXPECT_THAT(mesh_trip(sheet_scene(3)).not_stored, testing::IsEmpty());
}

TEST(Selection, MaterialsForgetDroppedImages) {
    Scene source = sheet_scene(2);
    source.images = {{"scratches", {1, 2, 3}}};
    source.materials = {
        {.textures = {{Slot::extension, 0}},
         .gltf = R"({"KHR_materials_sheen":{"sheenColorTexture":{"index":0},"sheenRoughnessFactor":1}})"}};
    const Material material = mesh_trip(source, {.keep = KeepSet().without(Kept::images)}).decoded.materials.at(0);
    EXPECT_TRUE(material.textures.empty());
    EXPECT_EQ(material.gltf, R"({"KHR_materials_sheen":{"sheenRoughnessFactor":1}})");
}

TEST(Selection, WithoutSkinAMeshStaysInBindSpace) {
    const Scene source = skinned_sheet();
    for (const char* list : {"position", "position,nodes", "position,skin"}) {
        const MeshTrip trip = mesh_trip(source, {.keep = KeepSet::parse(list)});
        EXPECT_TRUE(same_faces(source, trip.decoded, trip.report.error_asked)) << list;
        EXPECT_EQ(trip.decoded.skins.size(), KeepSet::parse(list).has(Kept::skin));
    }
}

TEST(Selection, OrderKeepsEveryIndexAndVertex) {
    MeshDice dice(6);
    Primitive source = awkward_polygons(dice);
    source.positions.emplace_back(0.5, 0.25, 0);
    for (const Profile profile : every_profile) {
        const MeshTrip trip = mesh_trip(scene_showing({source}), {.keep = KeepSet().with(Kept::order)}, {profile});
        const Primitive& decoded = trip.decoded.meshes.at(0).primitives.at(0);
        EXPECT_EQ(decoded.indices, source.indices);
        EXPECT_EQ(decoded.face_sizes, source.face_sizes);
        EXPECT_TRUE(std::ranges::equal(decoded.positions, source.positions, [&](const Vec3& a, const Vec3& b) {
            return glm::distance(a, b) <= trip.report.error_asked;
        }));
    }
}

TEST(Selection, SceneWithoutFacesIsRefused) {
    EXPECT_THAT([] { mesh_trip({.nodes = {{.mesh = 0}}, .meshes = {{"empty"}}}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("no geometry")));
}

TEST(Reductions, PruningKeepsWhatMovesAndEachClipsSpan) {
    Scene scene = skinned_sheet();
    scene.clips = {{"wave",
                    {{.node = 2, .times = {0, 3}, .values = {0, 0, 0, 1, 1, 1}},
                     {.node = 4, .times = {1, 2}, .values = {0, 0, 0, 2, 2, 2}}}}};
    EXPECT_THAT(prune_joints(scene), testing::ElementsAre("b", "tip"));
    ASSERT_EQ(scene.clips[0].channels.size(), 1);
    EXPECT_EQ(scene.nodes[scene.clips[0].channels[0].node].name, "c");
    EXPECT_EQ(scene.clips[0].start(), 0);
    EXPECT_EQ(scene.clips[0].end(), 3);
    const double heaviest = scene.meshes[0].primitives[0].find(Semantic::joints)->values.back();
    EXPECT_EQ(scene.nodes[scene.skins[0].joints.at(size_t(heaviest))].name, "c");
    EXPECT_EQ(scene.skins[0].inverse_binds.size(), 3);
}

TEST(Reductions, MaxWeightsKeepsTheHeaviest) {
    const MeshTrip trip = mesh_trip(skinned_sheet(), {}, {.effort = 1}, {.max_weights = 1});
    EXPECT_EQ(trip.reductions.vertices_with_fewer_weights, 15);
    EXPECT_NEAR(trip.reductions.dropped_weight, 0.2, 1e-9);
    const Primitive& decoded = trip.decoded.meshes.at(0).primitives.at(0);
    for (size_t vertex = 0; vertex < decoded.positions.size(); vertex++) {
        EXPECT_THAT(decoded.find(Semantic::joints)->row(vertex)[0], decoded.positions[vertex].x < 0.4 ? 1 : 3);
    }
}

TEST(Reductions, LevelsAreStoredButNotShown) {
    Scene source = sheet_scene(20);
    source.nodes[0].rest.scale = Vec3(50);
    const MeshTrip trip = mesh_trip(source, {.error = Length{0.01}, .keep = KeepSet::parse("position,names")},
                                    {Profile::raw}, {.lods = 2});
    ASSERT_EQ(trip.decoded.meshes.size(), 3);
    EXPECT_EQ(trip.decoded.meshes[2].name, "ripples_LOD2");
    EXPECT_NEAR(double(trip.decoded.meshes[2].primitives[0].face_sizes.size()), 200, 10);
    EXPECT_TRUE(same_faces(source, trip.decoded, 0.01));
    EXPECT_LT(trip.reductions.levels.at(0).error, trip.reductions.levels.at(1).error);
}

}  // namespace
}  // namespace packer
