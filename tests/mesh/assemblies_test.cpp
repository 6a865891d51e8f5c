// Parts that are baked into world space, as CAD programs export them.
#include <numbers>

#include "lib/mesh/prepare/instances/frames.h"
#include "lib/mesh/prepare/instances/instancing.h"
#include "lib/mesh/prepare/snapped_scene.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"

namespace packer {
namespace {

constexpr double assembly_error = 0.002;
const MeshOptions within_assembly_error{.error = Length{assembly_error}};

// A closed solid of triangles, turned on a lathe, from y = 0 to 1. Each cap is a fan from a point of its rim.
Primitive turned_part(uint32_t sides, std::initializer_list<double> radii) {
    Primitive part;
    const uint32_t rings = uint32_t(radii.size());
    for (const double radius : radii) {
        const double height = std::pow(double(part.positions.size()) / ((rings - 1) * sides), 1.3);
        for (uint32_t side = 0; side < sides; side++) {
            const double angle = 2 * std::numbers::pi * side / sides;
            part.positions.emplace_back(radius * std::cos(angle), height, radius * std::sin(angle));
        }
    }
    for (uint32_t low = 0; low < (rings - 1) * sides; low++) {
        const uint32_t next = low - low % sides + (low + 1) % sides;
        part.indices.insert(part.indices.end(), {low, low + sides, next + sides, low, next + sides, next});
    }
    const uint32_t top = (rings - 1) * sides;
    for (uint32_t side = 1; side + 1 < sides; side++)
        part.indices.insert(part.indices.end(), {0, side, side + 1, top, top + side + 1, top + side});
    part.face_sizes.assign(part.indices.size() / 3, 3);
    return part;
}

// Each quad is cut along a diagonal that the dice choose.
Primitive cut_at_random(const Primitive& quads, MeshDice& dice) {
    Primitive triangles{quads.positions};
    for_each_face(quads, [&](std::span<const uint32_t> face) {
        const uint32_t first = dice.below(2);
        for (const uint32_t corner : {0, 1, 2, 2, 3, 0}) triangles.indices.push_back(face[(first + corner) % 4]);
    });
    triangles.face_sizes.assign(triangles.indices.size() / 3, 3);
    return triangles;
}

// Triangles in another order, from other corners.
Primitive reordered(Primitive part, MeshDice& dice) {
    const auto triangle = [&](uint32_t face) { return part.indices.begin() + 3 * face; };
    for (uint32_t face = 1; face < part.face_sizes.size(); face++) {
        std::rotate(triangle(face), triangle(face) + dice.below(3), triangle(face + 1));
        std::swap_ranges(triangle(face), triangle(face + 1), triangle(dice.below(face)));
    }
    return part;
}

// Turned, every other one mirrored, every third shrunk, and all rounded to floats.
Scene baked_assembly(std::span<const Primitive> parts, MeshDice& dice) {
    Primitive whole = without_vertices(parts.front());
    for (size_t index = 0; index < parts.size(); index++) {
        const Vec3 scale = Vec3(index % 2 ? -1 : 1, 1, 1) * (index % 3 == 2 ? 0.7 : 1);
        append_transformed(whole, parts[index], to_matrix({dice.vector(8) + 100.0, dice.rotation(), scale}));
    }
    for (Vec3& position : whole.positions) position = glm::vec3(position);
    return scene_showing({whole});
}

struct InstanceCounts {
    size_t pieces = 0, moved = 0, copied = 0;
};

InstanceCounts count_instances(const Scene& source, const MeshOptions& options = within_assembly_error) {
    const SnappedScene snapped = snap_scene(source, options, pk::all_stages);
    const SnappedFamily& family = snapped.families.at(0);
    const Batch batch = gather_batches(family.family, snapped.shapes, family.lattice, {}).at(0);
    InstanceCounts counts{find_pieces(batch).size()};
    for (const Instancing::Action& action : find_instances(batch, {}, Profile::min).actions)
        (action.copies ? counts.copied : counts.moved) += action.targets.size();
    return counts;
}

size_t checked_size(const Scene& source, const Encoding& encoding = {.effort = 0}) {
    const MeshTrip trip = mesh_trip(source, within_assembly_error, encoding);
    EXPECT_TRUE(same_faces(source, trip.decoded, assembly_error));
    return trip.bytes.size();
}

Encoding without_instances() {
    Encoding encoding{.effort = 0};
    encoding.allowed.remove(pk::MeshStage::instances);
    return encoding;
}

TEST(Assemblies, PartThatIsRoundButForItsTrianglesIsCopied) {
    MeshDice dice(1);
    std::vector<Primitive> parts;
    while (parts.size() < 8) parts.push_back(reordered(turned_part(96, {0.5, 0.4}), dice));
    const Scene source = baked_assembly(parts, dice);
    EXPECT_EQ(count_instances(source).copied, 7u);
    checked_size(source);
}

TEST(Assemblies, PartsThatAreCutOtherwiseShareTheirPoints) {
    MeshDice dice(2);
    const Primitive ring = lumpy_ring(dice, 20, 10);
    std::vector<Primitive> parts;
    while (parts.size() < 6) parts.push_back(cut_at_random(ring, dice));
    const Scene source = baked_assembly(parts, dice);
    EXPECT_LT(checked_size(source), checked_size(source, without_instances()) * 2 / 3);
}

TEST(Assemblies, PartsWithOtherSeamsKeepTheirUvs) {
    MeshDice dice(3);
    Primitive whole = cut_at_random(lumpy_ring(dice, 16, 8), dice);
    whole.attributes = {{Semantic::uv, 2, std::vector<double>(2 * whole.positions.size(), 0.5)}};
    Primitive split = whole;
    for (size_t corner = 0; corner < 30; corner++) {
        append_vertex(whole, whole.indices[corner], split);
        split.attributes[0].values.back() = double(corner - corner % 3) / 48;
        split.indices[corner] = uint32_t(split.positions.size() - 1);
    }
    const Scene source = baked_assembly(std::array{whole, split}, dice);
    const MeshTrip trip = mesh_trip(source, within_assembly_error, {.effort = 0});
    EXPECT_TRUE(same_faces(source, trip.decoded, assembly_error, values_within(Semantic::uv, 1e-3)));
    EXPECT_LT(trip.bytes.size(), checked_size(source, without_instances()) * 9 / 10);
}

// Each stands on the one before, and their rims differ by an exporter's rounding.
TEST(Assemblies, SolidsThatTouchStayApart) {
    const Primitive part = turned_part(24, {0.5, 0.3, 0.6, 0.5});
    Primitive stack;
    for (int level = 0; level < 5; level++) append_transformed(stack, part, to_matrix({Vec3(0, 1.000001 * level, 0)}));
    const InstanceCounts counts = count_instances(scene_showing({stack}));
    EXPECT_EQ(counts.pieces, 5u);
    EXPECT_EQ(counts.copied, 4u);
    checked_size(scene_showing({stack}));
}

TEST(Assemblies, OpenShellsThatMeetAreWelded) {
    Primitive tube = turned_part(24, {0.5, 0.3, 0.5}), pipe;
    tube.face_sizes.resize(2 * 2 * 24);
    tube.indices.resize(3 * tube.face_sizes.size());
    for (int level = 0; level < 3; level++) append_transformed(pipe, tube, to_matrix({Vec3(0, 1.000001 * level, 0)}));
    EXPECT_EQ(distinct_places(mesh_trip(scene_showing({pipe}), within_assembly_error).decoded), 7u * 24);
}

TEST(Assemblies, PartsWithAFinerGroupAreCopiedWithoutCracks) {
    MeshDice dice(4);
    const Primitive ring = lumpy_ring(dice, 20, 10);
    constexpr size_t fine_faces = 20;
    Primitive body{ring.positions}, tip{ring.positions};
    body.indices.assign(ring.indices.begin() + 4 * fine_faces, ring.indices.end());
    body.face_sizes.assign(ring.face_sizes.size() - fine_faces, 4);
    tip.indices.assign(ring.indices.begin(), ring.indices.begin() + 4 * fine_faces);
    tip.face_sizes.assign(fine_faces, 4);
    Scene source = scene_showing({{}, {.group = "tip"}});
    for (int copy = 0; copy < 4; copy++) {
        const Mat4 place = to_matrix({dice.vector(8), dice.rotation()});
        append_transformed(source.meshes[0].primitives[0], body, place);
        append_transformed(source.meshes[0].primitives[1], tip, place);
    }
    // The second leaves few bits for fractions of a cell.
    for (const double fine : {2e-4, 3e-6}) {
        const MeshOptions options{.error = Length{assembly_error}, .parts = {{"tip", {fine}}}};
        const MeshTrip trip = mesh_trip(source, options, {.effort = 0});
        EXPECT_TRUE(same_faces(source, trip.decoded, assembly_error));
        EXPECT_EQ(distinct_places(trip.decoded), distinct_places(source));
    }
    EXPECT_EQ(count_instances(source, {.error = Length{assembly_error}, .parts = {{"tip", {2e-4}}}}).copied, 3u);
}

TEST(Assemblies, VeryFineDetailLeavesTheOtherPartsCopied) {
    MeshDice dice(5);
    const std::vector parts(4, cut_at_random(lumpy_ring(dice, 20, 10), dice));
    Scene source = scene_showing({{}, {{Vec3(0), Vec3(1e-3, 0, 0), Vec3(0, 1e-3, 0)}, {}, {0, 1, 2}, {3}}});
    for (const Primitive& part : parts)
        append_transformed(source.meshes[0].primitives[0], part, to_matrix({dice.vector(8), dice.rotation()}));
    source.meshes[0].primitives[1].group = "speck";
    const MeshOptions options{.error = Length{assembly_error}, .parts = {{"speck", {3e-6}}}};
    EXPECT_EQ(count_instances(source, options).copied, 3u);
    EXPECT_TRUE(same_faces(source, mesh_trip(source, options, {.effort = 0}).decoded, assembly_error));
}

TEST(Assemblies, RoundPartIsCodedOnItsMirrorPlanes) {
    MeshDice dice(6);
    Primitive cam = turned_part(64, {0.5, 0.3, 0.6, 0.4});
    cam.positions[2 * 64 + 21] *= Vec3(1.2, 1, 1.2);
    const auto sizes_in_best_frame = [](const Primitive& part) {
        const SnappedScene snapped = snap_scene(scene_showing({part}), within_assembly_error, pk::all_stages);
        const SnappedFamily& family = snapped.families.at(0);
        const Batch batch = gather_batches(family.family, snapped.shapes, family.lattice, {}).at(0);
        return natural_frame(find_pieces(batch).at(0)).value().centred_sizes;
    };
    Primitive turned;
    append_transformed(turned, cam, to_matrix({dice.vector(8), dice.rotation()}));
    EXPECT_LT(sizes_in_best_frame(turned), cam.positions.size());
}

TEST(Assemblies, ScanStaysWhereItIs) {
    MeshDice dice(7);
    Primitive scan;
    append_transformed(scan, lumpy_ring(dice, 100, 40), to_matrix({.rotation = dice.rotation()}));
    EXPECT_EQ(count_instances(scene_showing({scan})).moved, 0u);
}

TEST(Assemblies, UnevenlyScaledPartsComeBack) {
    MeshDice dice(8);
    std::vector<Primitive> parts(4);
    for (Primitive& part : parts)
        append_transformed(part, turned_part(24, {0.5, 0.3, 0.6}),
                           to_matrix({.scale = Vec3(1, dice.between(0.5, 1), 1)}));
    const Scene source = baked_assembly(parts, dice);
    EXPECT_LT(checked_size(source), checked_size(source, without_instances()));
}

}  // namespace
}  // namespace packer
