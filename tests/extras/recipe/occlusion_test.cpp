#include "formats/extras/recipe/occlusion.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/extras/recipe/workbench.h"

namespace pk::recipe {
namespace {

TEST(BoxTree, BlocksTheSameRaysAsOneBigLeaf) {
    constexpr uint32_t count = 200;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> number(-1, 1);
    const auto random_vector = [&] { return Vector{number(random), number(random), number(random)}; };
    std::vector<Vector> points;
    FaceList faces;
    for (uint32_t i = 0; i < count; i++) {
        const Vector centre = i < 20 ? Vector{} : random_vector();  // some that no plane parts
        for (int corner = 0; corner < 3; corner++) points.push_back(centre + random_vector() * 0.2f);
        faces.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    Workbench bench;
    const Shape shape = bench.shape(points, faces);
    const BoxTree tree = build_tree(bench.memory, shape);
    BoxNode leaf = {tree.nodes[0].box, 0, count};
    RayFan fan(bench.memory, 32, 10);
    float total = 0;
    for (int i = 0; i < 50; i++) {
        const Float3 origin = float3_of(random_vector()), normal = float3_of(unit(random_vector()));
        const float open = fan.open_share(shape, tree, origin, normal, 0);
        EXPECT_EQ(open, fan.open_share(shape, {tree.triangles, &leaf}, origin, normal, 0));
        total += open;
    }
    EXPECT_NEAR(total / 50, 0.7, 0.2);
}

}  // namespace
}  // namespace pk::recipe
