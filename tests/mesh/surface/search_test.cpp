#include "lib/mesh/traversal/surface/search.h"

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

}  // namespace
}  // namespace packer
