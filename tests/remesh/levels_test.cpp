#include <gmock/gmock.h>

#include "tests/pack/creature.h"
#include "tests/pack/posing.h"
#include "tests/remesh/shapes.h"
#include "tests/support/seeds.h"

namespace packer {
namespace {

ReductionReport reduce(Scene& scene, const Reductions& reductions) {
    ReductionReport report;
    reduce_faces(scene, reductions, false, report);
    return report;
}

// A box whose edges and corners are bevelled. Each face has its normal, and UVs of its own.
Primitive bevelled_box(double bevel) {
    Primitive box{.attributes = {{Semantic::normal, 3}, {Semantic::uv, 2}}};
    const auto corner = [&](const Vec3& signs, int axis) { return signs * (Vec3(1 - bevel) + Mat3(bevel)[axis]); };
    const auto add_face = [&](std::vector<Vec3> corners) {
        const Vec3 normal = glm::normalize(area_normal({corners[0], corners[1], corners[2]}));
        if (glm::dot(normal, corners[0]) < 0) std::ranges::reverse(corners);
        const Vec3 outward = glm::dot(normal, corners[0]) < 0 ? -normal : normal;
        for (const Vec3& at : corners) {
            box.indices.push_back(uint32_t(box.positions.size()));
            box.positions.push_back(at);
            box.attributes[0].values.insert(box.attributes[0].values.end(), {outward.x, outward.y, outward.z});
            box.attributes[1].values.insert(box.attributes[1].values.end(), {double(box.face_sizes.size()) / 32, 0});
        }
        box.face_sizes.push_back(uint32_t(corners.size()));
    };
    for (int bits = 0; bits < 8; bits++) {
        const Vec3 signs(bits & 1 ? -1 : 1, bits & 2 ? -1 : 1, bits & 4 ? -1 : 1);
        add_face({corner(signs, 0), corner(signs, 1), corner(signs, 2)});
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            const auto flipped = [&](int which) { return Vec3(1) - Mat3(2)[which]; };
            if (signs[axis] > 0)
                add_face({corner(signs, u), corner(signs, v), corner(signs * flipped(axis), v),
                          corner(signs * flipped(axis), u)});
            if (signs[u] > 0 && signs[v] > 0)
                add_face({corner(signs, axis), corner(signs * flipped(u), axis),
                          corner(signs * flipped(u) * flipped(v), axis), corner(signs * flipped(v), axis)});
        }
    }
    return box;
}

Primitive strip_along(std::span<const Vec3> line, const Vec3& width) {
    Primitive strip;
    for (const Vec3& at : line) {
        const uint32_t first = uint32_t(strip.positions.size());
        strip.positions.insert(strip.positions.end(), {at, at + width});
        if (first > 0) strip.indices.insert(strip.indices.end(), {first - 2, first, first + 1, first - 1});
    }
    strip.face_sizes.assign(line.size() - 1, 4);
    return strip;
}

TEST(Simplify, KeepsTheShareAndReportsABound) {
    Scene source = scene_showing({smooth_ring(48, 20)});
    source.nodes = {{.rest = {.scale = Vec3(3)}, .mesh = 0}};
    Scene scene = source;
    const Coarsening step = reduce(scene, {.simplify = 0.25}).simplified.value();
    EXPECT_EQ(step.triangles_before, 1920);
    EXPECT_EQ(step.triangles, 480);
    EXPECT_EQ(triangle_count(scene), 480);
    EXPECT_THAT(gap_between(source, scene), testing::AllOf(testing::Le(step.error), testing::Gt(0.7 * step.error)));
    EXPECT_EQ(Shown(scene).open_edges(), 0);
}

TEST(Simplify, ItsErrorHoldsInEveryPose) {
    Scene source = worm(3, 20);
    source.meshes[0].primitives[0] = as_triangles(source.meshes[0].primitives[0]);
    Scene scene = source;
    const double error = reduce(scene, {.simplify = 0.3}).simplified.value().error;
    EXPECT_NEAR(double(triangle_count(scene)), 240, 2);
    const auto shown = [](const Scene& own, const Clip& clip, double time) {
        Primitive primitive = own.meshes[0].primitives[0];
        primitive.positions = shown_vertices(own, clip, time).back();
        return Shown(std::vector{primitive});
    };
    for (const Clip& clip : source.clips) {
        for (const double time : {0.37, 0.8})
            EXPECT_LE(gap_between(shown(source, clip, time), shown(scene, clip, time)), error);
    }
}

TEST(Simplify, ItsErrorGrowsWithAClipsScale) {
    Scene source = scene_showing({smooth_ring(24, 12)});
    source.nodes = {{.mesh = 0}};
    Scene still = source;
    source.clips = {{"grow", {{0, Property::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 1, 4, 1}}}}};
    EXPECT_DOUBLE_EQ(reduce(source, {.simplify = 0.5}).simplified.value().error,
                     4 * reduce(still, {.simplify = 0.5}).simplified.value().error);
}

TEST(Simplify, AWallStaysOnTheVerticesOfItsGround) {
    const Primitive ground = as_triangles(rippled_sheet(16));
    const auto foot = std::span(ground.positions).subspan(8 * 17, 17);
    Scene scene{.meshes = {{"ground", {ground}}, {"wall", {strip_along(foot, Vec3(0, 0.3, 0))}}}};
    reduce(scene, {.simplify = 0.2});
    EXPECT_LT(triangle_count(scene.meshes[0]), 110);
    for (const Mesh& mesh : scene.meshes) EXPECT_THAT(mesh.primitives[0].positions, testing::IsSupersetOf(foot));
}

TEST(Simplify, ATileKeepsTheTopOfItsSkirt) {
    Primitive tile = as_triangles(rippled_sheet(16));
    tile.attributes.clear();
    const std::vector<Vec3> edge(tile.positions.begin(), tile.positions.begin() + 17);
    append_transformed(tile, strip_along(edge, Vec3(0, -0.3, 0)), Mat4(1));
    Scene scene = scene_showing({tile});
    simplify_meshes(scene, 0.2, true);
    EXPECT_LT(triangle_count(scene), 130);
    EXPECT_THAT(scene.meshes[0].primitives[0].positions, testing::IsSupersetOf(edge));
}

TEST(Simplify, NoiseInUvsIsNoSeam) {
    Primitive sheet = faceted(as_triangles(rippled_sheet(16)));
    sheet.attributes = {{Semantic::uv, 2}};
    for (const Vec3& at : sheet.positions)
        sheet.attributes[0].values.insert(sheet.attributes[0].values.end(),
                                          {at.x + 1e-7 * double(sheet.attributes[0].values.size() % 7), at.z});
    Scene scene = scene_showing({sheet});
    EXPECT_LT(reduce(scene, {.simplify = 0.25}).simplified.value().error, 0.01);
    EXPECT_LE(triangle_count(scene), 128);
}

TEST(Simplify, FlatShadedFacesGetTheirNewNormals) {
    Scene scene = scene_showing({faceted(smooth_ring(48, 20))});
    reduce(scene, {.simplify = 0.3});
    EXPECT_NEAR(double(triangle_count(scene)), 576, 2);
    const Shown after(scene);
    for (const Spot& face : after.faces)
        EXPECT_LT(degrees_between(face.value(Semantic::normal), area_normal(face.triangle())), 1e-3);
}

TEST(Simplify, WhatIsDroppedHoldsNothingBack) {
    Primitive ring = faceted(smooth_ring(24, 12));
    for (size_t i = 0; i < ring.attributes[0].values.size(); i++) ring.attributes[0].values[i] = std::sin(double(i));
    const MeshOptions options{.keep = KeepSet::parse("position")};
    EXPECT_EQ(mesh_trip(scene_showing({ring}), options, {Profile::raw, 0}, {.simplify = 0.5}).report.triangles, 288);
}

TEST(Simplify, BevelsGiveWayAndTheSidesKeepTheirShading) {
    Scene scene = scene_showing({bevelled_box(0.02)});
    reduce(scene, {.simplify = 0.3});
    EXPECT_LE(triangle_count(scene), 16);
    const Shown after(scene);
    EXPECT_EQ(after.open_edges(), 0);
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 side = Mat3(1)[axis];
        EXPECT_LT(degrees_between(after.nearest(side).value(Semantic::normal), side), 1e-6);
    }
}

TEST(Simplify, AShapeIsNotRuinedForAFewTriangles) {
    Scene scene = scene_showing({as_triangles(bevelled_box(0.45))});
    const Scene source = scene;
    const ReductionReport report = reduce(scene, {.simplify = 0.1, .lods = 2});
    EXPECT_LE(gap_between(source, scene), 0.1);
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_THAT(report.describe(1), testing::ElementsAre(testing::StartsWith("simplified from 44 to"),
                                                         testing::StartsWith("more triangles than asked in 1 mesh"),
                                                         testing::StartsWith("no level 1 for 1 mesh")));
}

TEST(Simplify, AwkwardScenesKeepEveryPrimitive) {
    for (uint32_t seed = 0; seed < seed_count(30); seed++) {
        SCOPED_TRACE(seed);
        const Scene source = random_scene(seed);
        Scene scene = source;
        reduce(scene, {.simplify = 0.5, .lods = 1});
        EXPECT_LE(triangle_count(scene), triangle_count(source));
        for (size_t mesh = 0; mesh < source.meshes.size(); mesh++)
            EXPECT_EQ(scene.meshes[mesh].primitives.size(), source.meshes[mesh].primitives.size());
        EXPECT_NO_THROW(mesh_trip(scene, {}, {Profile::raw, 0}));
    }
}

TEST(Levels, EachHasHalfTheTrianglesAndLinksToTheNext) {
    // Without names, and after a mesh that has no levels.
    const Scene source{.meshes = {{"", {as_triangles(bevelled_box(0.45))}}, {"", {smooth_ring(48, 20)}}}};
    const MeshTrip trip = mesh_trip(source, {.error = Length{1e-4}}, {Profile::fast, 0}, {.lods = 2});
    ASSERT_EQ(trip.decoded.meshes.size(), 4);
    EXPECT_TRUE(same_faces(source, trip.decoded, 1e-4));
    EXPECT_EQ(trip.reductions.levels.at(1).triangles, 44 + 480);

    const LoadedFile file(trip.bytes);
    EXPECT_EQ(pk_coarser_level(&file.file(), &file.scene(), 0).item, -1);
    pk_level level = {1, 0};
    for (const size_t triangles : {960, 480}) {
        const float finer_error = level.error;
        level = pk_coarser_level(&file.file(), &file.scene(), uint32_t(level.item));
        ASSERT_GT(level.item, 1);
        const Mesh& mesh = trip.decoded.meshes[level.item];
        EXPECT_EQ(triangle_count(mesh), triangles);
        EXPECT_GT(level.error, finer_error);
        EXPECT_LE(gap_between(Shown(source.meshes[1].primitives), Shown(mesh.primitives)), level.error + 1e-4);
    }
    EXPECT_EQ(pk_coarser_level(&file.file(), &file.scene(), uint32_t(level.item)).item, -1);
}

TEST(Levels, TheyStartFromWhatRemeshingLeaves) {
    const Scene source = scene_showing({smooth_ring(48, 20)});
    const Encoding encoding = {Profile::raw, 0};
    const MeshTrip trip = mesh_trip(source, remeshed_within(0.02), encoding, {.lods = 2});
    ASSERT_EQ(trip.decoded.meshes.size(), 3);
    size_t triangles = mesh_trip(source, remeshed_within(0.02), encoding).report.triangles;
    for (const Mesh& mesh : trip.decoded.meshes) {
        EXPECT_NEAR(double(triangle_count(mesh)), double(triangles), 2);
        triangles /= 2;
    }
    EXPECT_EQ(trip.reductions.levels.at(1).triangles, triangle_count(trip.decoded.meshes[2]));
}

TEST(Levels, LinksSurviveAPackOfSeveralFiles) {
    const TemporaryFolder folder;
    Scene ring = scene_showing({smooth_ring(32, 16)});
    ring.meshes[0].name = "ring";
    const PackRun run({save(sheet_scene(12), folder / "sheet.glb"), save(ring, folder / "ring.glb")},
                      {{"--lods", "1"}, {"--profile", "raw"}});
    EXPECT_THAT(listed_names(run.decoded.meshes), testing::ElementsAre("ripples", "ripples_LOD1", "ring", "ring_LOD1"));
    EXPECT_EQ(run.decoded.meshes[1].level.finer, 0);
    EXPECT_EQ(run.decoded.meshes[3].level.finer, 2);
    const LoadedFile file(run.packed.file.bytes);
    EXPECT_STREQ(pk_inputs(&file.scene())[1].name, "ring");
}

}  // namespace
}  // namespace packer
