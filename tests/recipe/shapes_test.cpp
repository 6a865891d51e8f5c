#include <numbers>

#include "lib/scene/vectors.h"
#include "tests/recipe/cooked.h"

namespace packer {
namespace {

void expect_solid(const std::string& statements, double volume, double tolerance = 1e-4) {
    const Primitive shape = shape_of(statements);
    EXPECT_EQ(border_count(shape), 0u) << statements;
    EXPECT_NEAR(volume_of(shape), volume, tolerance) << statements;
}

TEST(Revolve, ClosesAtPolesAndWhereTheProfileDoes) {
    expect_solid("revolve [(0, 0), (1, 0), (0, 3)] segments 200", std::numbers::pi, 1e-3);
    expect_solid("revolve [(1, 0), (2, 0), (2, 1), (1, 1), (1, 0)] segments 4", 6);
    EXPECT_EQ(border_count(shape_of("revolve [(1, 0), (1, 1)] segments 7")), 14u);
}

TEST(Transforms, MoveWhatTheySelect) {
    const auto first = [](const std::string& statement) {
        return shape_of("polygons [(1, 2, 3), x, z] faces [(0, 1, 2)]\n" + statement).positions[0];
    };
    EXPECT_THAT(first("translate 2 * y"), IsAt(1, 4, 3));
    EXPECT_THAT(first("translate 2 * y where 0.25"), IsAt(1, 2.5, 3));
    EXPECT_THAT(first("rotate 90"), IsAt(3, 2, -1, 0));
    EXPECT_THAT(first("rotate 120 around (2, 2, 2)"), IsAt(3, 1, 2));
    EXPECT_THAT(first("scale (1, 2, 3) where i == 0"), IsAt(1, 4, 9));
    EXPECT_THAT(first("scale 5 where i == 1"), IsAt(1, 2, 3));
    EXPECT_THAT(box_of(shape_of("quad; displace 2 + p.x").positions).high, IsAt(1, 3, 1));
}

TEST(Transforms, AReflectionKeepsFacesOutwards) {
    expect_solid("box; scale (-1, 2, 1)", 16);
    expect_solid("box; flip", -8);
}

TEST(Mirror, WeldsTheSeamAndDropsFacesInIt) {
    expect_solid("box; translate x; mirror x", 16);
    EXPECT_EQ(shape_of("box; translate x; mirror x").face_sizes.size(), 10u);
    EXPECT_EQ(shape_of("box; translate 1.1 * z; mirror z").positions.size(), 16u);
    EXPECT_EQ(shape_of("box; translate 1.1 * z; mirror z within 0.2").positions.size(), 12u);
}

TEST(Extrude, KeepsASolidClosed) {
    expect_solid("box; extrude 1 where n.y > 0.5; extrude 2 where cap", 20);
    expect_solid("box; extrude 1 each", 32);
    expect_solid("box; extrude 3 * y scale 0.5 where n.y > 0.5", 15);
    expect_solid("box; subdivide 2 flat; extrude 1 where n.y > 0.5 && p.x * p.z > 0", 10);
    EXPECT_EQ(shape_of("box; subdivide flat; extrude 1 where n.y > 0.5").face_sizes.size(), 24u + 8);
}

TEST(Extrude, CanBeRepeatedOftenWithinTheLimits) {
    std::string statements = "box; extrude 1 where n.y > 0.5";
    for (int i = 0; i < 30; i++) statements += "; extrude 1 where cap";
    expect_solid(statements, 8 + 31 * 4);
}

TEST(Clone, MakesRowsAndRings) {
    expect_solid("box; row 3 by 5 * x; ring 4 around z", 96);
    EXPECT_THAT(box_of(shape_of("box; row 3 by 5 * x; ring 4 around z").positions).low, IsAt(-11, -11, -1));
}

TEST(Relax, SmoothsAllButTheBorder) {
    const Box box = box_of(shape_of("quad; subdivide 2 flat; displace length(p) < 0.1; relax 40").positions);
    EXPECT_THAT(box.low, IsAt(-1, 0, -1));
    EXPECT_THAT(box.high, IsAt(1, 0, 1, 0.01));
}

TEST(Weld, JoinsBordersOfDifferentResolutions) {
    const std::string halves = "revolve [(0, -1), (1, 0)] segments 5; revolve [(1, 0.1), (0, 1)] segments 15\n";
    EXPECT_EQ(border_count(shape_of(halves + "weld 0.05")), 20u);
    EXPECT_EQ(border_count(shape_of(halves + "weld 0.7")), 0u);
}

TEST(Weld, ClosesASlitButNotAHole) {
    const Primitive tube = shape_of("quad; subdivide 2 flat; move (sin(p.x * pi), p.z, cos(p.x * pi)); weld 5");
    EXPECT_EQ(tube.face_sizes.size(), 16u);
    EXPECT_EQ(border_count(tube), 8u);
}

TEST(Collage, APieceIsStoredOnceAndItsUsesAreIndependent) {
    const std::string library =
        "piece a { box; displace noise(p * 0.3) * 0.123 }\npiece b { use a; use a { translate 9 * x } }\n";
    const Primitive one = shape_of("use a", library), five = shape_of("use b { scale 2 }; use a; use b", library);
    EXPECT_NEAR(volume_of(five), 19 * volume_of(one), 1e-3);
    EXPECT_LT(Cooked(library + "mesh m { use b; use b }").file.bytes().size(),
              Cooked(library + "mesh m { use a }").file.bytes().size() + 20);
}

TEST(Collage, VariantsBlend) {
    const std::string library = R"(
        piece thin { polygons [x, y, z] faces [(0, 1, 2)] }
        piece fat { use thin; variant points [(3.25, 0, 0), y, z] }
        piece tall { use fat; variant points [x, (0, 5, 0), z] })";
    EXPECT_THAT(shape_of("use fat; blend tall by 0.25", library).positions,
                testing::ElementsAre(IsAt(2.6875, 0, 0), IsAt(0, 2, 0), IsAt(0, 0, 1)));
}

TEST(Normals, SplitAtCreases) {
    const std::string can = "revolve [(0, 0), (1, 0), (1, 1), (0, 1)] segments 12\n";
    EXPECT_EQ(shape_of(can).positions.size(), 26u);
    EXPECT_EQ(shape_of(can + "normals crease 40").positions.size(), 50u);
    EXPECT_EQ(shape_of(can + "normals none").find(Semantic::normal), nullptr);
    const Primitive cube = shape_of("box; normals flat");
    ASSERT_EQ(cube.positions.size(), 24u);
    for (size_t vertex = 0; vertex < 24; vertex++) {
        EXPECT_NEAR(glm::dot(vec3_at(*cube.find(Semantic::normal), vertex), cube.positions[vertex]), 1, 1e-6);
    }
}

TEST(UvMap, NoFaceStretchesAcrossTheSeamOrAPole) {
    for (const std::string map : {"spherical y", "cylindrical x", "spherical z"}) {
        const Primitive ball = shape_of("box; subdivide 3; map " + map);
        for_each_face(ball, [&](std::span<const uint32_t> face) {
            Box box;
            for (const uint32_t vertex : face) box.add(Vec3(ball.find(Semantic::uv)->row(vertex)[0]));
            EXPECT_LT(box.size().x, 0.26) << map;
        });
    }
}

TEST(UvMap, ProjectsAsDocumented) {
    const auto uv = [](const std::string& map) {
        const Primitive shape =
            shape_of("polygons [(1, 1, 0), (1, 1, -0.1), (1, 1.1, 0)] faces [(0, 1, 2)]\nmap " + map);
        return Vec3(shape.find(Semantic::uv)->values[0], shape.find(Semantic::uv)->values[1], 0);
    };
    EXPECT_THAT(uv("planar z"), IsAt(1, -1, 0));
    EXPECT_THAT(uv("planar y"), IsAt(1, 0, 0));
    EXPECT_THAT(uv("cylindrical y"), IsAt(0.75, -1, 0));
    EXPECT_THAT(uv("spherical y"), IsAt(0.75, 0.25, 0));
    EXPECT_THAT(uv("planar z; map uv * 3"), IsAt(3, -3, 0));
}

TEST(Materials, MakeAPrimitiveEachAndFollowAMerge) {
    const CompiledRecipe compiled = compile_recipe(
        bytes_of(
            "material a { color 0.5 }\nmaterial b metallic 1\nmesh m { box; material b where n.y > 0.5; subdivide }"),
        "test.pkr");
    Scene merged = compiled.scene;
    merged.materials.insert(merged.materials.begin(), 3, {});
    const Mesh mesh = unpack(write_pk(merged, compiled.items({.first_material = 3}), {})).meshes[0];
    ASSERT_EQ(mesh.primitives.size(), 2u);
    EXPECT_EQ(mesh.primitives[0].material, -1);
    EXPECT_EQ(mesh.primitives[1].material, 4);
    EXPECT_EQ(mesh.primitives[1].face_sizes.size(), 4u);
}

TEST(Occlusion, IsTheShareOfTheSkyThatIsOpen) {
    const auto at_centre = [](const std::string& statements) {
        const Primitive shape = shape_of("quad; subdivide flat\n" + statements);
        return shape.find(Semantic::color)
            ->row(size_t(std::ranges::find(shape.positions, Vec3(0)) - shape.positions.begin()))[0];
    };
    const std::string disc = "revolve [(1, 1), (0, 1)] segments 64\n";  // it covers half the light
    EXPECT_EQ(at_centre("occlusion"), 1);
    EXPECT_EQ(at_centre("box { scale 3 }; occlusion"), 0);
    EXPECT_NEAR(at_centre(disc + "paint 0.5; occlusion rays 256"), 0.25, 0.01);
    EXPECT_EQ(at_centre(disc + "occlusion within 0.9"), 1);
}

TEST(Occlusion, CanSteerLaterStatements) {
    const Primitive shape = shape_of("quad; box { scale 3 }; occlusion; hair y segments 1 where color.r < 0.5");
    EXPECT_EQ(shape.face_sizes, std::vector<uint32_t>(4, 2));
}

}  // namespace
}  // namespace packer
