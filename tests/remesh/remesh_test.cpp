#include <gmock/gmock.h>

#include "lib/base/parallel.h"
#include "tests/pack/creature.h"
#include "tests/pack/posing.h"
#include "tests/remesh/shapes.h"
#include "tests/support/seeds.h"

namespace packer {
namespace {

const Encoding quick_raw = {Profile::raw, 0};

Primitive painted_sheet(uint32_t side) {
    Primitive sheet = as_triangles(rippled_sheet(side));
    for (uint32_t vertex = 0; vertex < sheet.positions.size(); vertex++) {
        const uint32_t column = vertex % (side + 1), row = vertex / (side + 1);
        if (2 * column % side == 0 || row % side == 0) continue;
        const uint32_t other = vertex + (vertex % 3 ? side + 1 : 1);
        const double share = std::abs(stray_of(column, row));
        sheet.positions[vertex] = glm::mix(sheet.positions[vertex], sheet.positions[other], share);
        for (Attribute& attribute : sheet.attributes) {
            for (uint32_t i = 0; i < attribute.width; i++) {
                double& value = attribute.values[vertex * attribute.width + i];
                value = std::lerp(value, attribute.row(other)[i], share);
            }
        }
    }
    Attribute& colors = sheet.attributes.emplace_back(Attribute{Semantic::color, 3});
    for (const Vec3& at : sheet.positions)
        colors.values.insert(colors.values.end(), {0.5 + 0.4 * std::sin(5 * at.z), 0.5, at.x});
    return sheet;
}

// The faces of a sheet on one side of x = 0.5.
Primitive half_of(const Primitive& sheet, bool is_right) {
    Primitive half = sheet;
    half.indices.clear();
    for_each_face(sheet, [&](std::span<const uint32_t> face) {
        const bool lies_right =
            std::ranges::any_of(face, [&](uint32_t vertex) { return sheet.positions[vertex].x > 0.5; });
        if (lies_right == is_right) half.indices.insert(half.indices.end(), face.begin(), face.end());
    });
    half.face_sizes.resize(half.indices.size() / 3);
    return half;
}

std::set<std::array<double, 3>> places_near_middle(const Primitive& primitive, double reach) {
    std::set<std::array<double, 3>> places;
    for (const Vec3& at : primitive.positions) {
        if (std::abs(at.x - 0.5) < reach) places.insert({at.x, at.y, at.z});
    }
    return places;
}

// With its joints and morph weights as a clip has them.
Shown shown_at(const Scene& scene, const Clip& clip, double time) {
    const size_t node = scene.nodes.size() - 1;
    Primitive primitive = scene.meshes[scene.nodes[node].mesh].primitives.at(0);
    primitive.positions = shown_vertices(scene, clip, time)[node];
    return Shown(std::vector{primitive});
}

Scene fine_worm() {
    Scene scene = worm(3, 24);
    scene.meshes[0].primitives[0] = as_triangles(scene.meshes[0].primitives[0]);
    return scene;
}

TEST(Remesh, NoPointOfEitherSurfaceIsBeyondTheError) {
    const Scene source = scene_showing({smooth_ring(64, 24)});
    for (const Profile profile : every_profile) {
        const MeshTrip trip = mesh_trip(source, remeshed_within(0.02), {profile, 2});
        EXPECT_LT(trip.report.triangles, 1000);
        EXPECT_EQ(trip.report.source_triangles, 3072);
        EXPECT_LE(gap_between(source, trip.decoded), trip.report.error_reached);
        EXPECT_LE(trip.report.error_reached, 0.02);
        EXPECT_EQ(Shown(trip.decoded).open_edges(), 0);
        EXPECT_LT(trip.bytes.size(), mesh_trip(source, {.error = Length{0.02}}, {profile, 2}).bytes.size());
    }
}

TEST(Remesh, NoFaceIsTurnedOver) {
    const Scene source = scene_showing({smooth_ring(64, 24)});
    const Shown before(source), after(mesh_trip(source, remeshed_within(0.05), quick_raw).decoded);
    for (const Spot& face : after.faces)
        EXPECT_GT(glm::dot(area_normal(face.triangle()), area_normal(before.nearest(face.place()).triangle())), 0);
}

TEST(Remesh, AttributesKeepTheirErrorsAcrossTheNewFaces) {
    const Scene source = scene_showing({painted_sheet(40)});
    MeshOptions options = remeshed_within(0.001);
    options.normal_error = 3;
    options.color_bits = 5;
    options.fixed = {.normals = true, .colors = true};
    const MeshTrip trip = mesh_trip(source, options, quick_raw);
    EXPECT_LT(trip.report.triangles, 1600);
    EXPECT_LE(trip.report.normal_error, 3);
    EXPECT_LE(trip.report.color_error, 0.5 / 31);
    EXPECT_LE(trip.report.uv_error, 0.001);

    // The nearest point may be up to twice the error from the partner that the bounds are about.
    const Shown before(source), after(trip.decoded);
    const auto difference_of = [&](Semantic semantic) {
        return worst_between(before, after, [=](const Spot& a, const Spot& b) {
            return glm::distance(a.value(semantic), b.value(semantic));
        });
    };
    EXPECT_LT(glm::degrees(difference_of(Semantic::normal)), 3.6);
    EXPECT_LT(difference_of(Semantic::color), 0.5 / 31 + 0.005);
    EXPECT_LT(difference_of(Semantic::uv), 0.003);
}

TEST(Remesh, MaterialBordersAndSeamsStayClosedAndInPlace) {
    const Primitive sheet = painted_sheet(40);
    Scene source = scene_showing({half_of(sheet, false), half_of(sheet, true)});
    source.materials.resize(2);
    source.meshes[0].primitives[0].material = 0;
    source.meshes[0].primitives[1].material = 1;
    for (double& value : source.meshes[0].primitives[1].attributes[1].values) value += 2;
    const MeshTrip trip = mesh_trip(source, remeshed_within(0.004), quick_raw);
    const std::vector<Primitive>& halves = trip.decoded.meshes.at(0).primitives;
    ASSERT_EQ(halves.size(), 2);
    EXPECT_LT(places_near_middle(halves[0], 0.0041).size(), 20);
    EXPECT_EQ(places_near_middle(halves[0], 0.0041), places_near_middle(halves[1], 0.0041));
    const Shown after(trip.decoded);
    for (const Spot& spot : after.spots()) {
        const int material = spot.primitive->material;
        EXPECT_GT((spot.place().x - 0.5) * (material ? 1 : -1), -0.004);
        EXPECT_NEAR(spot.value(Semantic::uv).x, spot.place().x + 2 * material, 0.01);
    }
}

TEST(Remesh, BordersThatMeetUnderOtherTransformsStay) {
    const Primitive sheet = painted_sheet(40);
    Scene source{.nodes = {{.mesh = 0}, {.rest = {Vec3(8, 0, 0)}, .mesh = 1}},
                 .meshes = {{"left", {half_of(sheet, false)}},
                            {"right", {transformed(half_of(sheet, true), to_matrix({Vec3(-8, 0, 0)}))}}}};
    const MeshTrip trip = mesh_trip(source, remeshed_within(0.004), quick_raw);
    EXPECT_LT(trip.report.triangles, 1000);
    for (const Placed& half : place_in_world(trip.decoded))
        EXPECT_GE(places_near_middle(half.primitive, 0.004).size(), 41);
}

TEST(Remesh, TilesOnAGridKeepTheirBorders) {
    const Primitive sheet = painted_sheet(40);
    const MeshOptions options{.grid = Length{0.004}, .remesh = true};
    const auto border_of = [&](bool is_right) {
        const MeshTrip trip = mesh_trip(scene_showing({half_of(sheet, is_right)}), options, quick_raw);
        EXPECT_LT(trip.report.triangles, 800);
        return places_near_middle(trip.decoded.meshes.at(0).primitives.at(0), 0.001);
    };
    EXPECT_EQ(border_of(false).size(), 41);
    EXPECT_EQ(border_of(false), border_of(true));
}

TEST(Remesh, FlatShadingStaysFlatAndCreasesSharp) {
    Primitive ring = smooth_ring(64, 24);
    for (Vec3& at : ring.positions) at.y = std::min(at.y, 0.2);
    const Scene source = scene_showing({faceted(ring)});
    const MeshTrip trip = mesh_trip(source, remeshed_within(0.01), quick_raw);
    EXPECT_LT(trip.report.triangles, 1800);
    const Shown after(trip.decoded);
    size_t on_top = 0;
    for (Spot face : after.faces) {
        const Vec3 normal = face.value(Semantic::normal);
        on_top += normal.y > 0.999;
        face.weights = {1, 0, 0};
        EXPECT_LT(degrees_between(normal, face.value(Semantic::normal)), 4);
    }
    EXPECT_GT(on_top, 10);
    EXPECT_LE(gap_between(Shown(source), after), 0.01);
}

TEST(Remesh, TheBoundHoldsInEveryPose) {
    const Scene source = fine_worm();
    const TemporaryFolder folder;
    const Path file = save(source, folder / "worm.glb");
    const PackRun run({file}, {{"--error", "0.04"}, {"--remesh", "true"}, {"--profile", "raw"}});
    EXPECT_LT(triangle_count(run.decoded), 900);
    const MeshTrip still = mesh_trip(source, remeshed_within(0.02), quick_raw);
    EXPECT_LT(still.report.triangles, 900);
    for (size_t clip = 0; clip < 2; clip++) {
        for (const double time : {0.2, 0.37, 0.9}) {
            const Shown wanted = shown_at(source, source.clips[clip], time);
            EXPECT_LE(gap_between(wanted, shown_at(run.decoded, run.decoded.clips[clip], time)), 0.04);
            EXPECT_LE(gap_between(wanted, shown_at(still.decoded, source.clips[clip], time)),
                      0.0215);  // with 8-bit weights
        }
    }
}

TEST(Remesh, MirrorImagesStaySo) {
    for (const int effort : {1, 5}) {
        const Scene source = scene_showing({smooth_ring(effort == 1 ? 64 : 128, effort == 1 ? 24 : 48, 0)});
        const MeshTrip trip = mesh_trip(source, remeshed_within(0.015), {Profile::min, effort});
        EXPECT_NE(trip.report.triangles, trip.report.source_triangles);
        EXPECT_TRUE(is_symmetric_in_x(trip.decoded.meshes.at(0).primitives.at(0))) << effort;
        EXPECT_EQ(Shown(trip.decoded).open_edges(), 0);
    }
}

TEST(Remesh, BothSidesOfASheetChangeAlike) {
    for (const Primitive& front : {painted_sheet(24), faceted(painted_sheet(24))}) {
        Primitive both = front, back = front;
        std::ranges::reverse(back.indices);
        for (double& value : back.attributes[0].values) value = -value;
        append_transformed(both, back, Mat4(1));
        const Scene source = scene_showing({both});
        for (const MeshTrip& trip : {mesh_trip(source, remeshed_within(0.005), quick_raw),
                                     mesh_trip(source, {}, quick_raw, {.simplify = 0.25})}) {
            const Shown after(trip.decoded);
            EXPECT_LE(after.faces.size(), 800);
            EXPECT_EQ(after.open_edges(), 0);
            for (const Spot& face : after.faces)
                EXPECT_LT(degrees_between(face.value(Semantic::normal), area_normal(face.triangle())), 60);
        }
    }
}

TEST(Remesh, CopiesStayCopies) {
    const Primitive ring = smooth_ring(48, 20);
    Primitive heap = ring;
    MeshDice dice(5);
    for (int copy = 1; copy < 6; copy++)
        append_transformed(heap, ring,
                           to_matrix({Vec3(4.1 * copy, 0, 0), dice.rotation(), Vec3(copy % 2 ? 1 : -1, 1, 1)}));
    const Scene source = scene_showing({heap});
    const MeshTrip one = mesh_trip(scene_showing({ring}), remeshed_within(0.03)),
                   all = mesh_trip(source, remeshed_within(0.03));
    EXPECT_LT(all.report.triangles, 6 * 700);
    EXPECT_LT(all.bytes.size(), one.bytes.size() * 3 / 2 + 100);
    EXPECT_LE(gap_between(source, all.decoded), 0.03);
}

TEST(Remesh, ASmoothShapeBecomesACage) {
    Primitive ring = smooth_ring(128, 48);
    const Scene source = scene_showing({ring});
    Encoding encoding;
    const MeshTrip caged = mesh_trip(source, remeshed_within(0.008), encoding);
    EXPECT_TRUE(caged.stages.has(pk::MeshStage::subdivision));
    EXPECT_LE(gap_between(source, caged.decoded), 0.008);
    encoding.allowed.remove(pk::MeshStage::subdivision);
    const MeshTrip simplified = mesh_trip(source, remeshed_within(0.008), encoding);
    EXPECT_FALSE(simplified.stages.has(pk::MeshStage::subdivision));
    EXPECT_LT(caged.bytes.size(), simplified.bytes.size());
}

TEST(Remesh, WhatCannotGainIsPackedAsEver) {
    const Scene source = sheet_scene(4);
    EXPECT_EQ(mesh_trip(source, remeshed_within(0.0001)).bytes, mesh_trip(source, {.error = Length{0.0001}}).bytes);
}

TEST(Remesh, ABudgetBuysALesserError) {
    const TemporaryFolder folder;
    const Path file = save(scene_showing({smooth_ring(48, 20)}), folder / "ring.glb");
    const PackRun plain({file}, {{"--budget", "500"}, {"--effort", "0"}}),
        remeshed({file}, {{"--budget", "500"}, {"--effort", "0"}, {"--remesh", "true"}});
    EXPECT_LE(remeshed.size(), 500);
    EXPECT_LT(remeshed.packed.file.assets[0].error_reached, plain.packed.file.assets[0].error_reached);
}

TEST(Remesh, TheOrderOfFacesCannotBeKept) {
    MeshOptions options = remeshed_within(0.01);
    options.keep = options.keep.with(Kept::order);
    EXPECT_THAT([&] { mesh_trip(sheet_scene(4), options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("`order`")));
}

TEST(Remesh, ALargeFanIsNoTrouble) {
    constexpr uint32_t count = 3000;
    Primitive cone{{Vec3(0, 1, 0)}, {}, {}, std::vector<uint32_t>(count, 3)};
    for (uint32_t i = 0; i < count; i++) {
        cone.positions.emplace_back(std::sin(6.0 * i / count), 0, std::cos(6.0 * i / count));
        cone.indices.insert(cone.indices.end(), {0, 1 + i, 1 + (i + 1) % count});
    }
    const MeshTrip trip = mesh_trip(scene_showing({cone}), remeshed_within(0.002), quick_raw);
    EXPECT_LT(trip.report.triangles, 300);
    EXPECT_LE(gap_between(scene_showing({cone}), trip.decoded), 0.002);
}

// The verifier proves the bound on each.
TEST(Remesh, AwkwardScenesAreNeverLarger) {
    size_t changed = 0;
    for (uint32_t seed = 0; seed < seed_count(16); seed++) {
        SCOPED_TRACE(seed);
        MeshDice dice(seed);
        Scene source = random_scene(seed);
        Primitive& extra = source.meshes.emplace_back().primitives.emplace_back(awkward_polygons(dice));
        append_transformed(extra, smooth_ring(24, 12), to_matrix({dice.vector(), dice.rotation()}));
        if (!source.nodes.empty()) source.nodes.push_back({.mesh = int(source.meshes.size()) - 1});
        MeshOptions options;
        (dice.one_in(4) ? options.grid : options.error) = Length{dice.between(0.01, 0.3)};
        if (dice.one_in(2)) options.keep = options.keep.without(Kept::nodes).without(Kept::names);
        const Encoding encoding = {seed % 5 ? Profile::raw : Profile::fast, 0};
        const MeshTrip plain = mesh_trip(source, options, encoding);
        options.remesh = true;
        const MeshTrip trip = mesh_trip(source, options, encoding);
        EXPECT_LE(trip.bytes.size(), plain.bytes.size());
        EXPECT_EQ(trip.report.source_triangles, plain.report.triangles);
        changed += trip.report.triangles != plain.report.triangles;
    }
    EXPECT_GT(changed, seed_count(16) / 2);
}

TEST(Remesh, BytesDoNotDependOnJobs) {
    Primitive heap = smooth_ring(48, 20);
    append_transformed(heap, smooth_ring(40, 24, 0.05), to_matrix({Vec3(5, 0, 0)}));
    Bytes alone, together;
    with_jobs(1, [&] { alone = mesh_trip(scene_showing({heap}), remeshed_within(0.02)).bytes; });
    with_jobs(4, [&] { together = mesh_trip(scene_showing({heap}), remeshed_within(0.02)).bytes; });
    EXPECT_EQ(alone, together);
}

}  // namespace
}  // namespace packer
