#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/use_file.h"

namespace packer {
namespace {

// A small scene that needs every stage around the surfaces and attributes.
Scene scene_of_every_stage() {
    MeshDice dice(7);
    const Primitive ring = lumpy_ring(dice, 5, 4);
    Primitive rings = ring, fine = lumpy_ring(dice, 3, 3), other = lumpy_ring(dice, 3, 3);
    append_transformed(rings, ring, to_matrix({Vec3(3, 0, 0), dice.rotation(), Vec3(-1, 1, 1)}));
    fine.group = "fine";
    other.material = 0;
    Scene scene{.meshes = {{"a", {rings, fine, other, {{Vec3(0), Vec3(1)}, {}, {1, 0}, {2}}}}}, .materials = {{"red"}}};
    for (Primitive& primitive : scene.meshes[0].primitives) {
        for (Vec3& position : primitive.positions) position.x += 1e7;
    }
    scene.meshes.push_back(scene.meshes[0]);
    scene.meshes[1].name = "b";
    return scene;
}

class DamagedMesh : public testing::TestWithParam<Profile> {};

TEST_P(DamagedMesh, IsRefusedOrSafeToUse) {
    const MeshOptions options{.error = Length{0.001}, .parts = {{"fine", Length{0.0002}}}};
    const MeshTrip trip = mesh_trip(scene_of_every_stage(), options, {GetParam(), 1});
    using Stage = pk::MeshStage;
    for (const Stage stage :
         {Stage::instances, Stage::shared_surfaces, Stage::parts, Stage::groups, Stage::lists, Stage::far_meshes}) {
        EXPECT_TRUE(trip.stages.has(stage)) << pk::mesh_stage_names[int(stage)];
    }
    EXPECT_EQ(trip.stages.has(Stage::repeats), GetParam() == Profile::raw);
    ASSERT_TRUE(use_unchecked_file(trip.bytes));
    EXPECT_GT(count_refused_flips(trip.bytes), trip.bytes.size());
}

INSTANTIATE_TEST_SUITE_P(Profiles, DamagedMesh, testing::Values(Profile::raw, Profile::fast));

}  // namespace
}  // namespace packer
