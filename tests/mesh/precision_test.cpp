#include <gmock/gmock.h>

#include "lib/scene/bounds.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

Primitive ring_at(const Vec3& place, double scale, uint32_t around = 12) {
    MeshDice dice(around);
    Primitive ring;
    append_transformed(ring, lumpy_ring(dice, around, 6), to_matrix({.translation = place, .scale = Vec3(scale)}));
    return ring;
}

// How far the farthest vertex of one primitive is from the nearest of another.
double worst_gap(const Primitive& source, const Primitive& decoded) {
    double worst = 0;
    for (const Vec3& position : source.positions) {
        const auto distance = [&](const Vec3& other) { return glm::distance(position, other); };
        worst = std::max(worst, distance(std::ranges::min(decoded.positions, {}, distance)));
    }
    return worst;
}

TEST(Precision, BitsGiveTheMeanErrorOfPlainRounding) {
    const Scene source = scene_showing({ring_at(Vec3(0), 1, 200)});
    const double cell = longest_side(source) / 1023;
    const MeshTrip trip = mesh_trip(source, {.bits = 10}, {Profile::raw});
    EXPECT_TRUE(same_faces(source, trip.decoded, cell * 0.8661));
    EXPECT_NEAR(trip.report.mean_error / cell, 0.5, 0.02);
}

TEST(Precision, ErrorHoldsForTheLargestInstance) {
    Scene source = scene_showing({ring_at(Vec3(0), 1)});
    source.nodes = {{.mesh = 0},
                    {.rest = {Vec3(90, 0, 0), glm::angleAxis(1.0, Vec3(0, 1, 0)), Vec3(3, 40, -5)}, .mesh = 0}};
    source.unit = 1;
    const MeshTrip trip = mesh_trip(source, {.error = Length::parse("2mm")});
    EXPECT_TRUE(same_faces(source, trip.decoded, 0.002));
    EXPECT_GT(trip.report.error_reached, 0.0008);
}

TEST(Precision, DetailFollowsEachPartsEdges) {
    // They differ, as a finer grid on which one repeated the other would be cheaper.
    const Scene source = scene_showing({ring_at(Vec3(0), 100), ring_at(Vec3(300, 0, 0), 0.1, 13)});
    const MeshTrip trip = mesh_trip(source, {.detail = 2});
    for (const auto& [primitive, scale] : {std::pair(0, 100.0), std::pair(1, 0.1)}) {
        const double gap =
            worst_gap(source.meshes[0].primitives[primitive], trip.decoded.meshes[0].primitives[primitive]);
        EXPECT_LT(gap, 0.02 * 0.3 * scale);  // their median edge is just under 0.3 of their scale
        EXPECT_GT(gap, 0.02 * 0.1 * scale);
    }
}

TEST(Precision, DetailSplitsOneSurfaceByDensity) {
    Primitive sheet{rippled_sheet(40)};
    sheet.attributes.clear();
    for (Vec3& position : sheet.positions) position *= std::pow(200, std::max(position.x, position.z));
    const Scene source = scene_showing({sheet});
    const MeshTrip trip = mesh_trip(source, {.detail = 5});
    EXPECT_GE(trip.report.parts, 3);
    EXPECT_GT(trip.report.error_asked, 16 * trip.report.finest_error_asked);
    EXPECT_EQ(distinct_places(trip.decoded), distinct_places(source));
}

TEST(Precision, PartNamesNodesGroupsAndMaterials) {
    Scene source{.nodes = {{.name = "hero"}, {.parent = 0, .mesh = 0}, {.mesh = 1}},
                 .meshes = {{"", {ring_at(Vec3(0), 1)}},
                            {"", {ring_at(Vec3(3), 1), ring_at(Vec3(6), 1, 13), ring_at(Vec3(9), 1, 14)}}},
                 .materials = {{"gold"}}};
    source.meshes[1].primitives[0].material = 0;
    source.meshes[1].primitives[1].group = "left wheel";
    const MeshOptions options{.error = Length{0.05},
                              .parts = {{"hero", {1e-4}}, {"gold", {1e-3}}, {"* wheel", {0.01}}}};
    const MeshTrip trip = mesh_trip(source, options);
    for (const auto& [mesh, primitive, error] : {std::tuple(0, 0, 1e-4), {1, 0, 1e-3}, {1, 1, 0.01}, {1, 2, 0.05}}) {
        const double gap =
            worst_gap(source.meshes[mesh].primitives[primitive], trip.decoded.meshes[mesh].primitives[primitive]);
        EXPECT_LE(gap, error);
        EXPECT_GT(gap, error / 4);
    }
}

TEST(Precision, PartThatMatchesNothingIsRefused) {
    EXPECT_THAT(
        [] {
            mesh_trip(sheet_scene(2), {.parts = {{"shet", {1}}}});
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("shet")));
}

TEST(Precision, TilesPackedOneByOneMeetOnAGrid) {
    const Primitive ring = ring_at(Vec3(0), 1);
    const Vec3 offset(40.123, 0, -7.77);
    Scene baked = scene_showing({ring_at(offset, 1), ring_at(Vec3(0), 9, 15)}), placed = scene_showing({ring});
    placed.nodes = {{.rest = {offset}, .mesh = 0}};
    const MeshOptions options{.grid = Length{0.01}};
    Scene first = mesh_trip(baked, options).decoded;
    first.meshes[0].primitives.pop_back();
    EXPECT_TRUE(same_faces(first, mesh_trip(scene_showing({ring_at(offset, 1)}), options).decoded, 0));
    EXPECT_TRUE(same_faces(first, mesh_trip(placed, options).decoded, 1e-5));
    for (const Vec3& position : first.meshes[0].primitives[0].positions) {
        EXPECT_LT(glm::distance(position * 100.0, glm::round(position * 100.0)), 1e-3);
    }
}

TEST(Precision, FarFloatsNeedNoOrigin) {
    Primitive ring = ring_at(Vec3(20000, 0, 0), 1);
    for (Vec3& position : ring.positions) position = glm::vec3(position);
    const Scene source = scene_showing({ring});
    const MeshTrip trip = mesh_trip(source, {.bits = 12});
    EXPECT_FALSE(trip.stages.has(pk::MeshStage::far_meshes));
    EXPECT_TRUE(same_faces(source, trip.decoded, longest_side(source) / 4095 * 0.8661));
}

TEST(Precision, ErrorBelowFloatsIsRefused) {
    EXPECT_THAT([] { mesh_trip(sheet_scene(2), {.error = Length{1e-12}}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("32-bit floats")));
}

TEST(Precision, MirrorPlaneOffTheOriginKeepsBothHalvesAlike) {
    const double plane = 3.21;
    Primitive both = ring_at(Vec3(plane + 2, 0, 0), 1, 20);
    append_transformed(both, Primitive(both),
                       to_matrix({.translation = Vec3(2 * plane, 0, 0), .scale = Vec3(-1, 1, 1)}));
    Encoding encoding;
    encoding.allowed.remove(pk::MeshStage::instances);
    const Scene decoded = mesh_trip(scene_showing({both}), {.bits = 10}, encoding).decoded;
    const Box box = geometry_bounds(decoded);
    Primitive mirrored;
    append_transformed(mirrored, decoded.meshes[0].primitives[0],
                       to_matrix({.translation = Vec3(box.low.x + box.high.x, 0, 0), .scale = Vec3(-1, 1, 1)}));
    EXPECT_TRUE(same_faces(decoded, scene_showing({mirrored}), 1e-5));
}

}  // namespace
}  // namespace packer
