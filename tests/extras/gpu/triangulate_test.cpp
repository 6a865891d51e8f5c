#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/test_primitive.h"

namespace packer {
namespace {

using Outline = std::vector<std::array<float, 2>>;

std::vector<uint32_t> triangles_of(TestPrimitive& source) {
    const pk_primitive* primitive = source.get();
    std::vector<uint32_t> triangles(3 * size_t(pk_triangle_count(primitive))), scratch(primitive->index_count);
    pk_triangulate(primitive, triangles.data(), scratch.data());
    return triangles;
}

// The outline lies in a slanted plane.
std::vector<uint32_t> triangles_of(const Outline& outline) {
    std::vector<float> positions;
    for (const auto& [x, y] : outline) positions.insert(positions.end(), {x, 2 * y, y});
    std::vector<uint32_t> face(outline.size());
    std::iota(face.begin(), face.end(), 0);
    TestPrimitive primitive(positions, {face});
    return triangles_of(primitive);
}

// Triangles that all wind as a counter-clockwise outline does cover it exactly once.
void expect_cut_inside(const Outline& outline) {
    const std::vector<uint32_t> triangles = triangles_of(outline);
    ASSERT_EQ(triangles.size(), 3 * (outline.size() - 2));
    for (size_t i = 0; i < triangles.size(); i += 3) {
        const auto a = outline[triangles[i]], b = outline[triangles[i + 1]], c = outline[triangles[i + 2]];
        ASSERT_GE((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), -1e-7);
    }
}

TEST(Triangulate, ConvexPolygonBecomesAFan) {
    EXPECT_EQ(triangles_of({{0, 0}, {2, 0}, {3, 1}, {1, 3}, {-1, 1}}),
              (std::vector<uint32_t>{0, 1, 2, 0, 2, 3, 0, 3, 4}));
}

TEST(Triangulate, ConcaveShapesAreCutInsideFromEveryFirstCorner) {
    const Outline dart = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    const Outline comb = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                          {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const Outline bridged_hole = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    for (Outline outline : {dart, comb, bridged_hole}) {
        for (size_t first = 0; first < outline.size(); first++) {
            expect_cut_inside(outline);
            std::rotate(outline.begin(), outline.begin() + 1, outline.end());
        }
    }
}

TEST(Triangulate, RandomStarsAreCutInside) {
    std::mt19937 random(1);
    for (const int corners : {5, 9, 30, 200, 2000}) {
        Outline star;
        for (int corner = 0; corner < corners; corner++) {
            const float radius = 1 + float(random() % 1000) / 100, angle = 6.2831853f * float(corner) / float(corners);
            star.push_back({radius * std::cos(angle), radius * std::sin(angle)});
        }
        expect_cut_inside(star);
    }
}

TEST(Triangulate, OutlinesWithoutEarsKeepTheirTriangleCount) {
    EXPECT_EQ(triangles_of({{0, 0}, {1, 1}, {1, 0}, {0, 1}}).size(), 6u);
    EXPECT_EQ(triangles_of(Outline(50, {1, 1})).size(), 144u);
    EXPECT_EQ(triangles_of(Outline(5, {NAN, 1})).size(), 9u);
}

TEST(Triangulate, PointsAndLinesGiveNothing) {
    TestPrimitive mixed({0, 0, 0, 1, 0, 0, 0, 1, 0}, {{0}, {0, 1}, {2, 0, 1}});
    EXPECT_EQ(triangles_of(mixed), (std::vector<uint32_t>{2, 0, 1}));
}

}  // namespace
}  // namespace packer
