#include "lib/measure/mesh_error.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "lib/measure/nearest_facets.h"
#include "lib/scene/triangulate.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

Primitive& sheet_of(Scene& scene) { return scene.meshes[0].primitives[0]; }

// It leans, so that no sliver lies along an axis.
std::vector<Triangle> cone_of(size_t sides) {
    const auto rim = [&](size_t side) {
        const double angle = 2 * std::numbers::pi * double(side) / double(sides);
        return Vec3(std::cos(angle), 0.3 * std::cos(angle), std::sin(angle));
    };
    std::vector<Triangle> facets;
    for (size_t side = 0; side < sides; side++) facets.push_back({rim(side), Vec3(0.1, 0.5, 0), rim(side + 1)});
    return facets;
}

TEST(NearestFacets, AgreesWithBruteForce) {
    std::vector<Triangle> facets = cone_of(200);
    facets.push_back({Vec3(1), Vec3(1), Vec3(1)});
    facets.push_back({Vec3(-1), Vec3(-1, 0, -1), Vec3(-1)});
    const NearestFacets finder(facets);
    std::mt19937 random(1);
    std::uniform_real_distribution<double> coordinate(-1.2, 1.2);
    for (int round = 0; round < 200; round++) {
        const Vec3 point{coordinate(random), coordinate(random), coordinate(random)};
        double least = INFINITY;
        for (const Triangle& facet : facets) least = std::min(least, squared_distance(facet, point));
        EXPECT_NEAR(finder.nearest(point).distance, std::sqrt(least), 1e-12);
    }
}

TEST(NearestFacets, WorkDoesNotGrowWithTheSidesOfACone) {
    for (const size_t sides : {500, 5000}) {
        const std::vector<Triangle> facets = cone_of(sides);
        const NearestFacets finder(facets);
        size_t tested = 0;
        for (const Triangle& facet : facets)
            tested += finder.nearest(point_at(facet, Vec3(1.0 / 3)) + Vec3(0, 1e-4, 0)).tested;
        EXPECT_LT(tested, 12 * sides);
    }
}

TEST(MeshError, EachVertexAtACrowdedApexFindsItsOwnAttributes) {
    Primitive cone{.attributes = {{Semantic::normal, 3}, {Semantic::uv, 2}}};
    for (const Triangle& facet : cone_of(100)) {
        const Vec3 normal = area_normal(facet);
        for (const Vec3& corner : facet) {
            cone.indices.push_back(uint32_t(cone.positions.size()));
            cone.positions.push_back(corner);
            cone.attributes[0].values.insert(cone.attributes[0].values.end(), {normal.x, normal.y, normal.z});
            cone.attributes[1].values.insert(cone.attributes[1].values.end(), {facet[0].x, facet[0].z});
        }
        cone.face_sizes.push_back(3);
    }
    const Scene source{.meshes = {{"", {cone}}}};
    Scene decoded = source;
    constexpr size_t at_the_apex = 3 * 40 + 1;
    sheet_of(decoded).attributes[1].values[2 * at_the_apex] += 0.01;
    const VertexError error = measure_vertices(source, decoded);
    EXPECT_LT(error.normal.value().worst, 1e-9);
    EXPECT_NEAR(error.uv.value().worst, 0.01, 1e-12);
    EXPECT_NEAR(error.uv.value().mean, 0.01 / 300, 1e-12);
}

TEST(MeshError, MovedVertexIsFoundInWorldSpace) {
    Scene source = sheet_scene(4);
    source.nodes[0].rest.scale = Vec3(10);
    Scene decoded = source;
    sheet_of(decoded).positions[7].y += 0.01;
    const VertexError error = measure_vertices(source, decoded);
    EXPECT_NEAR(error.position.worst, 0.1, 1e-12);
    EXPECT_NEAR(error.position.mean, 0.1 / 25, 1e-12);
    EXPECT_NEAR(error.of_vertices.at(0).at(7), 0.1, 1e-12);
    EXPECT_EQ(error.of_vertices[0][8], 0);
}

TEST(MeshError, AgreesWithBruteForceOnRandomPoints) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> coordinate(-1, 1);
    std::array<Primitive, 2> clouds;
    for (Primitive& cloud : clouds) {
        for (uint32_t point = 0; point < 300; point++) {
            cloud.positions.emplace_back(coordinate(random), coordinate(random), coordinate(random));
            cloud.indices.push_back(point);
            cloud.face_sizes.push_back(1);
        }
    }
    double sum = 0;
    for (size_t side = 0; side < 2; side++) {
        for (const Vec3& point : clouds[side].positions) {
            double nearest = INFINITY;
            for (const Vec3& other : clouds[1 - side].positions)
                nearest = std::min(nearest, glm::distance(point, other));
            sum += nearest;
        }
    }
    const Scene first{.meshes = {{"", {clouds[0]}}}}, second{.meshes = {{"", {clouds[1]}}}};
    EXPECT_NEAR(measure_vertices(first, second).position.mean, sum / 600, 1e-12);
    EXPECT_NEAR(measure_surface(first, second).mean, sum / 600, 1e-12);
}

TEST(MeshError, OrderOfFacesAndCornersDoesNotMatter) {
    const Scene source = sheet_scene(3);
    Scene decoded = source;
    std::vector<uint32_t>& indices = sheet_of(decoded).indices;
    std::rotate(indices.begin(), indices.begin() + 1, indices.begin() + 4);
    std::rotate(indices.begin(), indices.begin() + 8, indices.end());
    EXPECT_EQ(measure_vertices(source, decoded).position.worst, 0);
    EXPECT_LT(measure_surface(source, decoded).worst, 1e-15);
}

TEST(MeshError, ABentQuadIsNoFartherFromTheTrianglesThatItIsDrawnAs) {
    Scene quad = sheet_scene(1);
    sheet_of(quad).positions[0].z += 0.5;
    Scene drawn = quad;
    sheet_of(drawn).indices = triangulate(sheet_of(quad));
    sheet_of(drawn).face_sizes = {3, 3};
    EXPECT_LT(measure_surface(quad, drawn).worst, 1e-12);
}

TEST(MeshError, SurfaceSeesAHoleFromEitherSide) {
    const Scene whole = sheet_scene(3);
    Scene holed = whole;
    sheet_of(holed).indices.erase(sheet_of(holed).indices.begin() + 16, sheet_of(holed).indices.begin() + 20);
    sheet_of(holed).face_sizes.pop_back();
    EXPECT_EQ(measure_vertices(whole, holed).position.worst, 0);
    EXPECT_NEAR(measure_surface(whole, holed).worst, 1.0 / 6, 0.02);
    EXPECT_EQ(measure_surface(holed, whole).worst, measure_surface(whole, holed).worst);
}

TEST(MeshError, EachSideOfASeamFindsItsOwnAttributes) {
    Scene source = sheet_scene(1);
    source.meshes[0].primitives.push_back(rippled_sheet(1));
    source.meshes[0].primitives[1].attributes[0].values = {1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0};
    Scene decoded = source;
    decoded.meshes[0].primitives[1].attributes[0].values[2] = std::tan(glm::radians(2.0));
    for (Primitive& primitive : decoded.meshes[0].primitives) primitive.attributes[1].values[1] += 0.01;
    const VertexError error = measure_vertices(source, decoded);
    EXPECT_NEAR(error.normal.value().worst, 2, 1e-9);
    EXPECT_NEAR(error.uv.value().worst, 0.01, 1e-12);
    EXPECT_FALSE(error.color);
}

TEST(MeshError, MorphErrorIsThatOfTheMorphedPosition) {
    Scene source = sheet_scene(1);
    sheet_of(source).attributes = {{Semantic::position, 3, std::vector(12, 1.0), 0, 0}};
    Scene decoded = source;
    sheet_of(decoded).positions[0].x += 0.01;
    sheet_of(decoded).attributes[0].values[0] += 0.02;
    EXPECT_NEAR(measure_vertices(source, decoded).morph.value().worst, 0.03, 1e-12);
}

TEST(MeshError, OnlyFacesWithoutAreaMayVanish) {
    Scene source = sheet_scene(1);
    source.meshes[0].primitives.push_back({.positions = {Vec3(5), Vec3(6)}, .indices = {0, 1, 1}, .face_sizes = {3}});
    EXPECT_EQ(measure_vertices(source, sheet_scene(1)).position.worst, 0);
    EXPECT_EQ(measure_vertices(source, {}).position.worst, INFINITY);
    EXPECT_EQ(measure_surface({}, source).worst, INFINITY);
}

}  // namespace
}  // namespace packer
