#include "lib/mesh/prepare/rungs.h"

#include <numbers>

#include "lib/base/parallel.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

// A vase of unit height, turned on a lathe and shaded flat: its faces repeat, and give its normals.
Primitive turned_vase(uint32_t sides = 12, uint32_t rows = 8) {
    const auto point = [&](uint32_t side, uint32_t row) {
        const double angle = 2 * std::numbers::pi * (side % sides) / sides, height = double(row) / rows;
        const double radius = 0.2 + 0.1 * std::sin(7 * height);
        return Vec3(radius * std::cos(angle), height, radius * std::sin(angle));
    };
    Primitive vase{.attributes = {{Semantic::normal, 3}}};
    for (uint32_t face = 0; face < sides * rows; face++) {
        const uint32_t side = face % sides, row = face / sides;
        const Vec3 corners[] = {point(side, row), point(side, row + 1), point(side + 1, row + 1), point(side + 1, row)};
        const Vec3 normal = glm::normalize(glm::cross(corners[2] - corners[0], corners[3] - corners[1]));
        for (const Vec3& corner : corners) {
            vase.indices.push_back(uint32_t(vase.positions.size()));
            vase.positions.push_back(corner);
            vase.attributes[0].values.insert(vase.attributes[0].values.end(), {normal.x, normal.y, normal.z});
        }
        vase.face_sizes.push_back(4);
    }
    return vase;
}

Primitive without_attributes(Primitive primitive) {
    primitive.attributes.clear();
    return primitive;
}

void expect_never_dearer(const Scene& source, const Encoding& encoding) {
    size_t least = SIZE_MAX;
    for (const double error : {2e-4, 1e-3, 3e-3, 0.02, 0.1}) {
        const MeshTrip trip = mesh_trip(source, {.error = Length{error}}, encoding);
        EXPECT_TRUE(same_faces(source, trip.decoded, error)) << error;
        EXPECT_LE(double(trip.bytes.size()), 1.02 * double(least)) << error;
        least = std::min(least, trip.bytes.size());
    }
}

Rungs rungs_of(const Scene& source, const MeshOptions& options) {
    SnappedScene snapped = snap_scene(source, options, pk::all_stages);
    const FileExtent file{snapped.selection.longest_side, source.meshes[0].primitives[0].indices.size()};
    return rungs_worth_trying({{&snapped.families.front()}}, file);
}

TEST(Rungs, LooserErrorIsNeverDearerWithRebuiltNormals) {
    for (const Profile profile : every_profile) expect_never_dearer(scene_showing({turned_vase()}), {profile, 1});
}

TEST(Rungs, LooserErrorIsNeverDearerWithRepeatedFaces) {
    expect_never_dearer(scene_showing({without_attributes(turned_vase(24, 10))}), {.effort = 1});
}

TEST(Rungs, LooserErrorIsNeverDearerWithUvs) { expect_never_dearer(sheet_scene(10), {}); }

TEST(Rungs, LooserErrorIsNeverDearerForMeshesOfSeveralScales) {
    Scene source{.meshes = {{"", {turned_vase(8, 5)}}, {"", {turned_vase(10, 4)}}}};
    for (Vec3& position : source.meshes[1].primitives[0].positions) position *= 100;
    source.nodes = {{.mesh = 0}, {.rest = {.translation = Vec3(1, 0, 0), .scale = Vec3(0.01)}, .mesh = 1}};
    expect_never_dearer(source, {.effort = 1});
}

TEST(Rungs, LooseErrorKeepsTheGridThatRebuildsNormals) {
    EXPECT_LT(mesh_trip(scene_showing({turned_vase()}), {.error = Length{0.05}}).report.error_reached, 0.005);
}

TEST(Rungs, LooserErrorIsNeverDearerWhereOnlyTheWinnerIsSearched) {
    expect_never_dearer(scene_showing({turned_vase(24, 10)}), {});
}

TEST(Rungs, LeastEffortCodesOnlyTheGridThatWasAskedFor) {
    const MeshTrip trip = mesh_trip(scene_showing({turned_vase()}), {.error = Length{0.05}}, {.effort = 0});
    EXPECT_GT(trip.report.error_reached, 0.02);
}

TEST(Rungs, GivenGridIsBinding) {
    const MeshTrip trip = mesh_trip(scene_showing({turned_vase()}), {.grid = Length{0.05}});
    for (const Vec3& position : trip.decoded.meshes[0].primitives[0].positions)
        EXPECT_LT(glm::distance(position * 20.0, glm::round(position * 20.0)), 1e-4);
}

TEST(Rungs, PartKeepsItsErrorAndItsBorderOnAFinerGrid) {
    Primitive upper = turned_vase();
    for (Vec3& position : upper.positions) position.y = 2 - position.y;
    upper.group = "lid";
    const Scene source = scene_showing({turned_vase(), upper});
    const MeshTrip trip = mesh_trip(source, {.error = Length{0.05}, .parts = {{"lid", {1e-5}}}});
    EXPECT_TRUE(same_faces(source, trip.decoded, 0.005));
    EXPECT_TRUE(same_faces(scene_showing({upper}), scene_showing({trip.decoded.meshes[0].primitives[1]}), 1e-5));
    EXPECT_EQ(distinct_places(trip.decoded), distinct_places(source));
}

TEST(Rungs, FarMeshHoldsItsErrorOnAFinerGrid) {
    for (const double distance : {1e3, 1e5, 1e8}) {
        Primitive vase = turned_vase();
        for (Vec3& position : vase.positions) position.x += distance;
        const Scene source = scene_showing({vase});
        EXPECT_TRUE(same_faces(source, mesh_trip(source, {.error = Length{0.05}}).decoded, 0.05)) << distance;
    }
}

TEST(Rungs, BytesDoNotDependOnJobs) {
    const Scene source{.meshes = {{"", {turned_vase()}}, {"", {rippled_sheet(6)}}}};
    Bytes alone, together;
    with_jobs(1, [&] { alone = mesh_trip(source, {.error = Length{0.01}}).bytes; });
    with_jobs(4, [&] { together = mesh_trip(source, {.error = Length{0.01}}).bytes; });
    EXPECT_EQ(alone, together);
}

TEST(Rungs, LooserErrorOnlyAddsRungs) {
    const Scene source = scene_showing({turned_vase()});
    const Rungs tight = rungs_of(source, {.error = Length{1e-3}});
    Rungs loose = rungs_of(source, {.error = Length{8e-3}});
    ASSERT_EQ(loose.errors.size(), tight.errors.size() + 3);
    EXPECT_EQ(tight.next_error, loose.errors[tight.errors.size()]);
    loose.errors.resize(tight.errors.size());
    EXPECT_EQ(loose.errors, tight.errors);
}

TEST(Rungs, GridOfBitsIsTheLastRung) {
    const SnappedScene snapped = snap_scene(scene_showing({turned_vase()}), {.bits = 10}, pk::all_stages);
    const Rungs rungs = rungs_of(scene_showing({turned_vase()}), {.bits = 10});
    EXPECT_TRUE(rungs.ends_as_asked);
    const SnappedFamily& family = snapped.families.front();
    EXPECT_EQ(take_rung(family, rungs.errors.back(), true).grid.cell(), family.lattice.grid.cell());
}

TEST(Rungs, GridOfBitsIsTheLastRungOfAWeldedMesh) {
    MeshDice dice(2);
    Primitive vase = turned_vase();
    for (Vec3& position : vase.positions) position += dice.vector(4e-6);
    const Scene source = scene_showing({vase});
    ASSERT_GT(snap_scene(source, {.bits = 10}, pk::all_stages).families.front().family.weld_shift, 1e-5);
    EXPECT_TRUE(rungs_of(source, {.bits = 10}).ends_as_asked);
}

TEST(Rungs, BareScanIsCodedOnceUntilItsEdgesCollapse) {
    MeshDice dice(1);
    const Scene source = scene_showing({lumpy_ring(dice, 80, 20)});
    EXPECT_TRUE(rungs_of(source, {.bits = 10}).errors.empty());
    EXPECT_FALSE(rungs_of(source, {.bits = 4}).errors.empty());
}

TEST(Rungs, LooseErrorWeldsNoPointsThatWereMeantToBeApart) {
    Primitive twins = without_attributes(turned_vase());
    append_transformed(twins, Primitive(twins), to_matrix({.translation = Vec3(1e-3, 0, 0)}));
    const Scene source = scene_showing({twins});
    const SnappedScene snapped = snap_scene(source, {.error = Length{0.1}}, pk::all_stages);
    EXPECT_EQ(snapped.families.front().family.points.size(), distinct_places(source));
}

}  // namespace
}  // namespace packer
