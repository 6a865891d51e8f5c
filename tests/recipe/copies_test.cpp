// Copies that differ: the index of a row's or a ring's, and those scattered over a mesh.
#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <set>

#include "packer_world.h"
#include "tests/recipe/cooked.h"

namespace packer {
namespace {

using testing::HasSubstr;

constexpr const char* pebble = "mesh pebble { box }\n";

std::vector<pk_transform> copies_on(const Cooked& cooked, size_t item = 1, uint32_t scatter = 0) {
    uint32_t count = 0;
    const pk_instances* scatters = pk_scatters(cooked.recipe(item), &count);
    if (scatter >= count) throw std::out_of_range("no such scatter");
    return {scatters[scatter].transforms, scatters[scatter].transforms + scatters[scatter].count};
}

std::vector<pk_transform> strewn(const std::string& statements) {
    return copies_on(Cooked(std::string(pebble) + "mesh ground { " + statements + " }"));
}

Vec3 place_of(const pk_transform& copy) { return glm::make_vec3(copy.translation); }
Vec3 turned_by(const pk_transform& copy, Vec3 direction) {
    return glm::dquat(copy.rotation[3], copy.rotation[0], copy.rotation[1], copy.rotation[2]) * direction;
}

TEST(Copies, TheIndexLastsThroughLaterStatements) {
    const Primitive shape = shape_of(
        "quad; row 7 by 3 * x; subdivide 2; extrude 1 + copy; remove where copy == 2; translate 10 * copy * z");
    std::set<double> copies;
    for (const Vec3& point : shape.positions) {
        const double copy = std::round(point.x / 3);
        copies.insert(copy);
        EXPECT_NEAR(point.z, 10 * copy, 1.001);
        EXPECT_TRUE(point.y == 0 || std::abs(point.y - 1 - copy) < 1e-5) << point.y;
    }
    EXPECT_EQ(copies, (std::set<double>{0, 1, 3, 4, 5, 6}));
}

TEST(Copies, TheLastRowOrRingGivesTheIndex) {
    const Box box = box_of(shape_of("quad; ring 9; row 3; translate copy * y").positions);
    EXPECT_EQ(box.low.y, 0);
    EXPECT_EQ(box.high.y, 2);
}

TEST(Copies, ABlockChangesEachCopyBeforeItMoves) {
    const Box row = box_of(shape_of("quad; row 3 by 10 * x { scale 1 + copy }").positions);
    EXPECT_THAT(row.low, IsAt(-1, 0, -3));
    EXPECT_THAT(row.high, IsAt(23, 0, 3));
    const Box ring = box_of(shape_of("quad; ring 4 { translate (5 + copy) * x }").positions);
    EXPECT_THAT(ring.low, IsAt(-8, 0, -7));
    EXPECT_THAT(ring.high, IsAt(6, 0, 9));
    EXPECT_THAT(mistake_in("mesh a { quad; row 2 { box } }"), HasSubstr("`box` cannot stand in the block"));
    EXPECT_THAT(mistake_in("mesh a { quad; row 2 { ring 2 } }"), HasSubstr("`ring` cannot stand in the block"));
}

TEST(Copies, AnimationKnowsTheIndexBesideColoursAndWeights) {
    const Cooked cooked(
        "skeleton rig { joint root at (0, 0, 0) }\n"
        "mesh sparks { quad; paint 0.5; row 200 by 3 * x; skin rig; normals flat; animate copy * t * y }");
    std::vector<float> positions(size_t{3} * cooked.recipe()->vertex_count);
    ASSERT_EQ(pk_animate_vertices(cooked.recipe(), 2, positions.data(), nullptr), PK_OK);
    ASSERT_EQ(positions.size(), 2400u);
    for (const Vec3& point : as_vectors(positions)) EXPECT_EQ(point.y, 2 * std::round(point.x / 3));
}

TEST(Copies, ASphereIsRoundClosedAndFacesOutwards) {
    for (const int segments : {3, 7, 64}) {
        const Primitive ball = shape_of("sphere segments " + std::to_string(segments));
        EXPECT_EQ(border_count(ball), 0u);
        EXPECT_GT(volume_of(ball), segments == 64 ? 0.99 * 4 / 3 * std::numbers::pi : 0.8);
        for (const Vec3& point : ball.positions) EXPECT_NEAR(glm::length(point), 1, 1e-6);
    }
}

TEST(Scatter, CopiesLoadAsInstancesOfAMeshThatIsNotShown) {
    for (const Profile profile : {Profile::min, Profile::raw, Profile::fast}) {
        const Cooked cooked(std::string(pebble) + "mesh ground { quad; scale 10; scatter pebble density 2 }", profile);
        uint32_t count = 0;
        const pk_instances* scatters = pk_scatters(cooked.recipe(1), &count);
        ASSERT_EQ(count, 1u);
        EXPECT_EQ(scatters->item, 0u);
        EXPECT_EQ(scatters->count, 800u);
        EXPECT_EQ(cooked.mesh(1).primitives[0].positions.size(), 4u);
        ASSERT_EQ(cooked.file.scene().node_count, 1u);
        EXPECT_EQ(cooked.file.scene().nodes[0].item, 1);
        EXPECT_EQ(pk_scatters(cooked.recipe(0), &count), nullptr);
        EXPECT_EQ(count, 0u);
    }
}

TEST(Scatter, TheDensityIsCopiesForEachUnitOfAreaWhateverTheFaces) {
    for (const std::string faces : {"", "subdivide 7 flat;", "subdivide 3 flat; move p * abs(p);"}) {
        double counts[4] = {};
        for (const pk_transform& copy :
             strewn("quad;" + faces + "scale 20; scatter pebble density floor(p.x / 10 + 2)"))
            counts[std::min(3, int(copy.translation[0] / 10 + 2))]++;
        for (int strip = 0; strip < 4; strip++) EXPECT_NEAR(counts[strip], 400 * strip, 50 * (strip > 0)) << faces;
    }
}

TEST(Scatter, CopiesStayInsideAConcaveFace) {
    const std::vector<pk_transform> copies = strewn(
        "polygons [(2, 0, 1), (2, 0, 0), (0, 0, 0), (0, 0, 2), (1, 0, 2), (1, 0, 1)] faces [(0, 1, 2, 3, 4, 5)]\n"
        "scatter pebble density 100");
    EXPECT_EQ(copies.size(), 300u);
    for (const pk_transform& copy : copies) EXPECT_LE(std::min(copy.translation[0], copy.translation[2]), 1.0001);
}

TEST(Scatter, ALargeFaceCostsNothingOnceItIsSubdivided) {
    std::string points, corners;
    for (int corner = 0; corner < 256; corner++) {
        points += fmt::format("(sin({0} * tau / 256), 0, cos({0} * tau / 256)),", corner);
        corners += (corner ? "," : "") + std::to_string(corner);
    }
    const std::string disc = "polygons [" + points + "] faces [(" + corners + ")]";
    EXPECT_NEAR(double(strewn(disc + "; subdivide 5 flat; scatter pebble density 100").size()), 314, 1);
}

TEST(Scatter, EachCopyHasItsOwnTurnAndScale) {
    const std::vector<pk_transform> copies =
        strewn("quad; scatter pebble density 5 turn 90 * copy scale (1, 1 + copy, 2 + p.x)");
    ASSERT_EQ(copies.size(), 20u);
    for (size_t index = 0; index < copies.size(); index++) {
        const double angle = std::numbers::pi / 2 * double(index);
        EXPECT_THAT(turned_by(copies[index], {1, 0, 0}), IsAt(std::cos(angle), 0, -std::sin(angle)));
        EXPECT_THAT(Vec3(glm::make_vec3(copies[index].scale)),
                    IsAt(1, 1 + double(index), 2 + copies[index].translation[0]));
    }
}

TEST(Scatter, CopiesStandAlongTheNormalUnlessToldOtherwise) {
    const Cooked cooked(std::string(pebble) +
                        "mesh ball { sphere segments 64; scatter pebble density 9; scatter pebble density 9 up x }");
    ASSERT_GT(copies_on(cooked).size(), 100u);
    for (const pk_transform& copy : copies_on(cooked))
        EXPECT_THAT(turned_by(copy, {0, 1, 0}), IsWithin(0.05, place_of(copy)));  // half a facet
    for (const pk_transform& copy : copies_on(cooked, 1, 1)) EXPECT_THAT(turned_by(copy, {0, 1, 0}), IsAt(1, 0, 0));
    EXPECT_GT(glm::distance(place_of(copies_on(cooked)[9]), place_of(copies_on(cooked, 1, 1)[9])), 1e-3);
}

TEST(Scatter, TheDensityReadsColoursAndUvs) {
    const std::vector<pk_transform> copies =
        strewn("quad; subdivide 3 flat; paint p.x > 0; scatter pebble density 50 * (color.r > 0.99 && uv.y > 0.5)");
    EXPECT_NEAR(double(copies.size()), 37, 8);
    for (const pk_transform& copy : copies) EXPECT_TRUE(copy.translation[0] > 0.24 && copy.translation[2] > 0);
}

TEST(Scatter, MistakesNameTheirCause) {
    const auto mistake = [](const std::string& text) { return mistake_in(pebble + text); };
    EXPECT_THAT(mistake("piece a { box }\nmesh b { quad; scatter a density 1 }"), HasSubstr("copies are of a mesh"));
    EXPECT_THAT(mistake("mesh b { quad; scatter pebble }"), HasSubstr("needs density"));
    EXPECT_THAT(mistake("mesh b { quad; scatter pebble density p.y }"), HasSubstr("0 wherever it was tried"));
    EXPECT_THAT(mistake("mesh b { quad; scatter pebble density 1e9 }"), HasSubstr("use a lower density"));
    EXPECT_THAT(mistake("mesh b { quad; scatter pebble density 1; animate t }"), HasSubstr("stays still"));
    EXPECT_THAT(mistake("mesh b { quad; scatter pebble density 1 }\nmesh c { quad; scatter b density 1 }"),
                HasSubstr("of its own"));
}

}  // namespace
}  // namespace packer
