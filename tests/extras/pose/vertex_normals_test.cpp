#include <gmock/gmock.h>

#include "packer_pose.h"
#include "tests/support/test_primitive.h"

namespace packer {
namespace {

std::vector<float> summed_normals(const std::vector<float>& positions,
                                  const std::vector<std::vector<uint32_t>>& faces) {
    TestPrimitive at_rest(std::vector<float>(positions.size()), faces);  // so only the given positions can count
    std::vector<float> normals(positions.size(), 7);
    pk_vertex_normals(at_rest.get(), positions.data(), normals.data());
    return normals;
}

TEST(VertexNormals, EachFaceCountsByItsArea) {
    const std::vector<float> floor_and_wall = {0, 0, 0, 2, 0, 0, 2, 3, 0, 0, 3, 0, 0, 0, 1};
    EXPECT_EQ(summed_normals(floor_and_wall, {{0, 1, 2, 3}, {0, 3, 4}}),
              (std::vector<float>{3, 0, 12, 0, 0, 12, 0, 0, 12, 3, 0, 12, 3, 0, 0}));
}

TEST(VertexNormals, AConcaveFaceHasOneNormal) {
    const std::vector<float> dart = {0, 0, 0, 1, 0, 2, 0, 0, 4, 4, 0, 2};
    EXPECT_EQ(summed_normals(dart, {{0, 1, 2, 3}}), (std::vector<float>{0, 12, 0, 0, 12, 0, 0, 12, 0, 0, 12, 0}));
}

TEST(VertexNormals, PointsLinesAndUnusedVerticesGetZero) {
    const std::vector<float> positions = {1, 2, 3, 4, 5, 7, 9, 8, 1};
    EXPECT_THAT(summed_normals(positions, {{0, 1}}), testing::Each(0.0f));
    EXPECT_THAT(summed_normals(positions, {{0}, {2}}), testing::Each(0.0f));
}

}  // namespace
}  // namespace packer
