#include "lib/mesh/traversal/search.h"

#include <gtest/gtest.h>

#include "formats/codec/surface/header.h"
#include "tests/mesh/surface/shapes.h"

namespace packer {
namespace {

size_t trials_of(const GridPolygons& polygons, int effort) {
    return search_route(polygons, {.effort = effort}).tried_faces / (polygons.face_starts.size() - 1);
}

TEST(SurfaceSearch, TinySurfaceIsNotTried) { EXPECT_EQ(trials_of(torus(3, true, 50), Encoding::default_effort), 0u); }

TEST(SurfaceSearch, TrialsFollowTheEffort) {
    const GridPolygons polygons = torus(12, false, 50);
    EXPECT_EQ(trials_of(polygons, 0), 0u);
    EXPECT_EQ(trials_of(polygons, 1), 0u);
    EXPECT_LE(trials_of(polygons, Encoding::default_effort), 4u);
    EXPECT_GT(trials_of(polygons, 7), trials_of(polygons, Encoding::default_effort));
}

TEST(SurfaceSearch, SplitQuadsAreJoinedWithoutATrial) {
    EXPECT_EQ(search_route(torus(12, false, 0), {.effort = 0}).route.mesh->face_count(), 12u * 12);
}

TEST(SurfaceSearch, LargeTerrainIsFittedAndRepeats) {
    constexpr uint32_t side = 120;
    GridPolygons terrain;
    for (uint32_t point = 0; point < side * side; point++) {
        const int32_t x = int32_t(point % side), z = int32_t(point / side);
        const double height = 3000 * std::sin(0.2 * x + 0.002 * z * z) * std::cos(0.23 * z + 0.001 * x * x);
        terrain.points.push_back({500 * x, int32_t(height), 500 * z});
        if (x > 0 && z > 0) add_face(terrain, {point, point - 1, point - side - 1, point - side});
    }
    const uint32_t options = search_route(terrain, {}).route.options;
    EXPECT_TRUE(options & pk::surface::option_of(pk::MeshStage::neighbour_fit));
    EXPECT_TRUE(options & pk::surface::option_of(pk::MeshStage::dictionaries));
}

}  // namespace
}  // namespace packer
