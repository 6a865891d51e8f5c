#include "lib/measure/surface_proof.h"

#include <gtest/gtest.h>

namespace packer {
namespace {

double proved_distance(const LinkedTriangles& from, const LinkedTriangles& to) {
    return prove_gap(from, std::vector(from.face_count(), 1.0), to).distance;
}

TEST(SurfaceProof, SeesBetweenVerticesThatAllCoincide) {
    // One bent quad, split along either diagonal. They cross at a distance of 0.5.
    const Vec3 a(0, 0, 0), b(100, 0, 0.5), c(100, 100, 0), d(0, 100, 0.5);
    const LinkedTriangles first = weld_triangles(std::array{a, b, c, a, c, d}),
                          second = weld_triangles(std::array{b, c, d, b, d, a});
    for (const double distance : {proved_distance(first, second), proved_distance(second, first)}) {
        EXPECT_GE(distance, 0.4999);
        EXPECT_LE(distance, 0.501);
    }
}

TEST(SurfaceProof, FindsASmallHole) {
    // A square frame around a hole of side 1, far from the middle of the triangle that lies on it.
    const std::array<Vec3, 4> outer = {{{-50, -50, 0}, {50, -50, 0}, {50, 50, 0}, {-50, 50, 0}}};
    std::vector<Vec3> corners;
    for (size_t k = 0; k < 4; k++) {
        const Vec3 &from = outer[k], &to = outer[(k + 1) % 4];
        corners.insert(corners.end(), {from, to, to / 100.0, from, to / 100.0, from / 100.0});
    }
    const LinkedTriangles frame = weld_triangles(corners);
    const Triangle lid = {Vec3(-3, -2, 0), Vec3(49, -4, 0), Vec3(-2, 45, 0)};
    EXPECT_NEAR(proved_distance(weld_triangles(lid), frame), 0.5003, 0.0003);

    const TriangleIndex index(frame);
    uint32_t hint = 0;
    EXPECT_FALSE(find_stray_point(lid, index, 0.51, hint));
    EXPECT_LT(glm::length(find_stray_point(lid, index, 0.45, hint).value()), 0.1);
}

TEST(SurfaceProof, TrianglesWithoutAreaCount) {
    const LinkedTriangles line = weld_triangles(std::array{Vec3(0), Vec3(4, 0, 0), Vec3(2, 0, 0)});
    const LinkedTriangles ends =
        weld_triangles(std::array{Vec3(0), Vec3(0), Vec3(0), Vec3(4, 0, 0), Vec3(4, 0, 0), Vec3(3.5, 0, 0)});
    EXPECT_NEAR(proved_distance(line, ends), 1.751, 0.0011);
    EXPECT_LE(proved_distance(ends, line), 0.01);
}

}  // namespace
}  // namespace packer
