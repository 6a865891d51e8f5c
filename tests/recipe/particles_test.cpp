#include "packer_world.h"
#include "tests/recipe/cooked.h"

namespace packer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<pk_particle> points_at(const Cooked& cooked, float time, pk_playback playback = PK_LOOP) {
    std::vector<pk_particle> points(pk_emitter_of(cooked.recipe()).count);
    points.resize(pk_particle_points(cooked.recipe(), time, playback, points.data()));
    return points;
}

TEST(Particles, FormulasGiveEachFromItsIndexAndAge) {
    const Cooked cooked(
        "material glow { transparent }\n"
        "particles a { count 130; life 2; position (i, age, -1); size age - 1; color (3, i, 0.5, age); material glow "
        "}");
    EXPECT_EQ(cooked.recipe()->kind, PK_PARTICLES);
    EXPECT_EQ(cooked.recipe()->duration, 2);
    EXPECT_EQ(pk_emitter_of(cooked.recipe()).material, 0);
    const std::vector<pk_particle> points = points_at(cooked, 100.51f);
    ASSERT_EQ(points.size(), 130u);
    for (uint32_t index = 0; const pk_particle& point : points) {
        EXPECT_EQ(point.index, index);
        EXPECT_NEAR(point.age, std::fmod(100.51 - index * 2.0 / 130, 2), 1e-4);
        EXPECT_THAT(point.position, ElementsAre(float(index), point.age, -1));
        EXPECT_EQ(point.size, std::max(point.age - 1, 0.0f));
        EXPECT_THAT(point.color, ElementsAre(3, float(index), 0.5f, std::min(point.age, 1.0f)));
        index++;
    }
}

TEST(Particles, OnlyTheLivingAreWritten) {
    const Cooked burst("particles a { count 10; birth 1; life 1 + i; length 20 }");
    EXPECT_EQ(points_at(burst, 0.9f).size(), 0u);
    EXPECT_EQ(points_at(burst, 1).size(), 10u);
    EXPECT_EQ(points_at(burst, 8.5f).size(), 3u);
    EXPECT_EQ(points_at(burst, 8.5f)[0].index, 7u);
    EXPECT_EQ(points_at(burst, 28.5f).size(), 3u);
    EXPECT_EQ(points_at(burst, -11.5f).size(), 3u);
    EXPECT_EQ(points_at(burst, 8.5f, PK_CLAMP).size(), 3u);
    EXPECT_EQ(points_at(burst, 28.5f, PK_CLAMP).size(), 0u);
    EXPECT_EQ(Cooked("particles a { life 1 + random(i) / 3 }").recipe()->duration, 1.34f);
}

TEST(Particles, NoneIsMissingAtTheMomentOfItsRebirth) {
    const Cooked cooked("particles a { count 240; life 2 }");
    for (int frame = 0; frame < 480; frame++) EXPECT_EQ(points_at(cooked, float(frame) / 120).size(), 240u) << frame;
}

TEST(Particles, FormulasCanUseTheLife) {
    for (const char* text : {"particles a { life 2 + i; birth 0; size age / life }",
                             "particles a life 2 + i { birth 0; size age / life }"})
        EXPECT_EQ(points_at(Cooked(text), 1)[2].size, 0.25f);
}

TEST(Particles, AnyTimeIsTheSameInAnyOrder) {
    const Cooked cooked("particles a { count 333; life 1 + random(i); position sin((i, age, i * age)); color age }");
    const std::vector<float> times = {3, 0.25f, -7, 1e6f, 0.26f, NAN, INFINITY};
    std::vector<std::string> forwards;
    forwards.reserve(times.size());
    for (const float time : times) forwards.push_back(bits_of<pk_particle>(points_at(cooked, time)));
    for (size_t index = times.size(); index-- > 0;)
        EXPECT_TRUE(bits_of<pk_particle>(points_at(cooked, times[index])) == forwards[index]);
    EXPECT_FALSE(forwards[1] == forwards[4]);
}

TEST(Particles, SpritesFaceTheCamera) {
    const Cooked cooked(
        "particles a { count 2; birth i; length 5; position (1, 2, 3); size 4; color (9, 0.2, 0, 0.6) }");
    const float right[3] = {0, 0, -1}, up[3] = {0, 1, 0};
    pk_sprite_corner corners[8] = {};
    ASSERT_EQ(pk_particle_sprites(cooked.recipe(), 0.5f, PK_LOOP, right, up, corners), 1u);
    EXPECT_THAT(corners[0].position, ElementsAre(1, 4, 5));
    EXPECT_THAT(corners[1].position, ElementsAre(1, 0, 5));
    EXPECT_THAT(corners[2].position, ElementsAre(1, 0, 1));
    EXPECT_THAT(corners[3].position, ElementsAre(1, 4, 1));
    EXPECT_THAT(corners[0].uv, ElementsAre(0, 0));
    EXPECT_THAT(corners[3].uv, ElementsAre(1, 0));
    EXPECT_THAT(corners[2].color, ElementsAre(255, 51, 0, 153));
}

TEST(Particles, AFileDeclaresTheWorkOfWholeBatches) {
    const auto scratch_for = [](const std::string& count) {
        return Cooked("particles a { birth 0; size fbm(i, 16); count " + count + " }", Profile::raw)
            .file.file()
            .need.scratch;
    };
    EXPECT_EQ(scratch_for("1"), scratch_for("127"));
    EXPECT_GT(scratch_for("1000000"), 250'000u);
}

TEST(Particles, AnotherRecipeHasNone) {
    const Cooked cooked("mesh a { box }");
    EXPECT_EQ(pk_emitter_of(cooked.recipe()).count, 0u);
    EXPECT_EQ(pk_particle_points(cooked.recipe(), 0, PK_LOOP, nullptr), 0u);
}

TEST(Particles, MistakesNameTheirCause) {
    EXPECT_THAT(mistake_in("particles a { life 0 }"), HasSubstr("the longest life must be"));
    EXPECT_THAT(mistake_in("particles a { life 3; length 2 }"), HasSubstr("`length` takes a number from 3"));
    EXPECT_THAT(mistake_in("particles a { position p }"), HasSubstr("`p` has no value here"));
    EXPECT_THAT(
        mistake_in("particles a { count 16777216; size fbm(i, 16) + fbm(age, 16) + fbm(-i, 16) + fbm(-age, 16) }"),
        HasSubstr("steps, and the limit is"));
}

}  // namespace
}  // namespace packer
