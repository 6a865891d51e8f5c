#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"

namespace packer {
namespace {

// The same faces in another order, from other corners, with the vertices reversed.
Primitive shuffled(const Primitive& source) {
    Primitive result{{source.positions.rbegin(), source.positions.rend()}};
    std::vector<std::vector<uint32_t>> faces;
    for_each_face(source, [&](std::span<const uint32_t> face) { faces.emplace_back(face.begin(), face.end()); });
    for (auto face = faces.rbegin(); face != faces.rend(); ++face) {
        std::rotate(face->begin(), face->begin() + 1, face->end());
        for (const uint32_t vertex : *face) result.indices.push_back(uint32_t(source.positions.size()) - 1 - vertex);
        result.face_sizes.push_back(uint32_t(face->size()));
    }
    return result;
}

TEST(Instances, TurnedMirroredAndShrunkCopiesCostLittle) {
    MeshDice dice(1);
    const Primitive ring = lumpy_ring(dice, 20, 10);
    Primitive heap = ring;
    for (int copy = 1; copy <= 8; copy++) {
        const Vec3 scale = Vec3(copy % 3 ? 1 : -1, 1, 1) * (copy % 4 ? 1 : 0.6);
        append_transformed(heap, copy % 2 ? ring : shuffled(ring), to_matrix({dice.vector(5), dice.rotation(), scale}));
    }
    const MeshOptions options{.error = Length{0.002}};
    for (const Profile profile : every_profile) {
        const MeshTrip one = mesh_trip(scene_showing({ring}), options, {profile});
        const MeshTrip nine = mesh_trip(scene_showing({heap}), options, {profile});
        EXPECT_TRUE(same_faces(scene_showing({heap}), nine.decoded, 0.002));
        EXPECT_LT(nine.bytes.size(), one.bytes.size() * 3 / 2);
        EXPECT_LT(nine.report.mean_error, one.report.mean_error * 1.06);
    }
}

TEST(Instances, TurnedPieceIsCodedAlongItsOwnAxes) {
    MeshDice dice(2);
    Primitive steps = lumpy_ring(dice, 24, 8), turned;
    for (Vec3& position : steps.positions) position = glm::round(position * 6.0);
    append_transformed(turned, steps, to_matrix({.rotation = dice.rotation()}));
    const MeshTrip trip = mesh_trip(scene_showing({turned}), {.error = Length{0.002}});
    EXPECT_TRUE(trip.stages.has(pk::MeshStage::instances));
    EXPECT_TRUE(same_faces(scene_showing({turned}), trip.decoded, 0.002));
}

TEST(Instances, CopyThatTouchesAnotherMeshStaysOnTheGrid) {
    MeshDice dice(3);
    const Primitive ring = lumpy_ring(dice, 10, 6);
    Primitive pair = ring;
    append_transformed(pair, ring, to_matrix({Vec3(4, 0, 0), dice.rotation()}));
    const Scene source{
        .meshes = {{"rings", {pair}}, {"wire", {{{pair.positions.front(), pair.positions.back()}, {}, {0, 1}, {2}}}}}};
    EXPECT_EQ(distinct_places(mesh_trip(source).decoded), distinct_places(source));
}

TEST(Instances, EqualMeshesAreStoredOnceAndKeepTheirLabels) {
    MeshDice dice(4);
    Scene source{.nodes = {{.mesh = 0}}, .meshes = {{"a", {lumpy_ring(dice, 20, 10)}}}, .materials = {{"red"}}};
    const size_t alone = mesh_trip(source, {.error = Length{0.002}}).bytes.size();
    source.meshes.resize(3, source.meshes[0]);
    source.meshes[2].name = "b";
    source.meshes[2].primitives[0].material = 0;
    source.nodes.insert(source.nodes.end(),
                        {{.rest = {Vec3(4, 0, 0)}, .mesh = 1}, {.rest = {Vec3(8, 0, 0)}, .mesh = 2}});
    const MeshTrip trip = mesh_trip(source, {.error = Length{0.002}});
    ASSERT_EQ(trip.decoded.meshes.size(), 2);
    EXPECT_EQ(trip.decoded.meshes[1].name, "b");
    EXPECT_TRUE(same_faces(source, trip.decoded, 0.002, same_labels));
    EXPECT_LT(trip.bytes.size(), alone + 40);
}

TEST(Instances, MaterialsShareOneSurface) {
    MeshDice dice(5);
    const Primitive ring = lumpy_ring(dice, 30, 12);
    Scene striped = scene_showing({{ring.positions}, {ring.positions}});
    striped.materials = {{"red"}, {"white"}};
    int face = 0;
    for_each_face(ring, [&](std::span<const uint32_t> corners) {
        const int stripe = face++ / 24 % 2;
        Primitive& primitive = striped.meshes[0].primitives[stripe];
        primitive.indices.insert(primitive.indices.end(), corners.begin(), corners.end());
        primitive.face_sizes.push_back(4);
        primitive.material = stripe;
    });
    Encoding apart;
    apart.allowed.remove(pk::MeshStage::shared_surfaces);
    const MeshTrip shared = mesh_trip(striped);
    EXPECT_TRUE(same_faces(striped, shared.decoded, shared.report.error_asked, same_labels));
    EXPECT_LT(shared.bytes.size(), mesh_trip(striped, {}, apart).bytes.size());
}

}  // namespace
}  // namespace packer
