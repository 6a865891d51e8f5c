#include "formats/extras/recipe/subdivide.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/extras/recipe/workbench.h"
#ifdef PACKER_HAS_OPENSUBDIV
#include "tests/extras/recipe/opensubdiv.h"
#endif

namespace pk::recipe {
namespace {

constexpr Layout rich_layout = {true, 2, true};  // colours, two weights and UVs

const FaceList test_topologies[] = {
    {{0, 1, 2, 3}, {0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}, {5, 4, 7, 6}},  // a cube
    {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {3, 2, 1}},                                          // a tetrahedron
    {{0, 1, 2, 3, 4}, {1, 0, 5}, {2, 1, 5, 6}, {3, 2, 6, 7, 8, 9}},                        // borders and corners
    {{0, 1, 2}, {0, 3, 4, 5}},                                                             // joined at a point
    {{0, 1, 2, 3}, {2, 1, 0, 4}},                                                          // a valence of two
};

Shape random_shape(Workbench& bench, const FaceList& faces) {
    std::mt19937 random(faces.size());
    std::uniform_real_distribution<float> number(0, 1);
    uint32_t count = 0;
    for (const std::vector<uint32_t>& face : faces) count = std::max(count, 1 + std::ranges::max(face));
    const Shape shape = bench.shape(std::vector<Vector>(count), faces, rich_layout);
    std::generate_n(shape.rows, count * rich_layout.width(), [&] { return number(random); });
    std::generate_n(shape.uvs, shape.corner_count, [&] { return Uv{number(random), number(random)}; });
    return shape;
}

TEST(Subdivide, DerivesTheTwinsThatASearchWouldFind) {
    Workbench bench;
    for (const FaceList& faces : test_topologies) {
        Shape shape = random_shape(bench, faces);
        subdivide(bench.memory, shape, false);
        subdivide(bench.memory, shape, true);
        const std::vector<Corner> derived(shape.corners, shape.corners + shape.corner_count);
        connect(bench.memory, shape);
        for (uint32_t corner = 0; corner < shape.corner_count; corner++)
            ASSERT_EQ(derived[corner].twin, shape.corners[corner].twin);
    }
}

#ifdef PACKER_HAS_OPENSUBDIV
// Both number the new faces alike, but may start each at another corner.
void expect_same_quad(const Shape& ours, const PeerSubdivision<8>& theirs, uint32_t face) {
    const auto vertices = theirs.refiner->GetLevel(1).GetFaceVertices(int(face));
    const auto uvs = theirs.refiner->GetLevel(1).GetFaceFVarValues(int(face));
    const auto difference = [&](int turn) {
        float most = 0;
        for (int i = 0; i < 4; i++) {
            const uint32_t corner = 4 * face + (i + turn) % 4;
            for (int column = 0; column < 8; column++) {
                most = std::max(
                    most, std::abs(ours.row(ours.from(corner))[column] - theirs.rows[vertices[i]].values[column]));
            }
            const auto [u, v] = theirs.uvs[uvs[i]].values;
            most = std::max({most, std::abs(ours.uvs[corner].u - u), std::abs(ours.uvs[corner].v - v)});
        }
        return most;
    };
    EXPECT_LT(std::min({difference(0), difference(1), difference(2), difference(3)}), 1e-6) << "face " << face;
}

TEST(Subdivide, AgreesWithOpenSubdiv) {
    Workbench bench;
    for (const FaceList& faces : test_topologies) {
        Shape shape = random_shape(bench, faces);
        for (int level = 0; level < 3; level++) {
            const PeerSubdivision<8> theirs(shape, 1);
            subdivide(bench.memory, shape, false);
            ASSERT_EQ(shape.vertex_count, theirs.rows.size());
            for (uint32_t face = 0; face < shape.face_count; face++) expect_same_quad(shape, theirs, face);
        }
    }
}
#else
TEST(Subdivide, AgreesWithOpenSubdiv) { GTEST_SKIP() << "skipped: it needs libosd-dev"; }
#endif

}  // namespace
}  // namespace pk::recipe
