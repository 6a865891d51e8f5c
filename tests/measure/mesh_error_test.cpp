#include "lib/measure/mesh_error.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/sheets.h"

namespace packer {
namespace {

Primitive& sheet_of(Scene& scene) { return scene.meshes[0].primitives[0]; }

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
