// What `unpack` makes of recipes that are long, fast or endless.
#include <fmt/core.h>

#include "lib/scene/sampling.h"
#include "tests/pack/creature.h"
#include "tests/recipe/cooked.h"
#include "tests/support/as_unpacked.h"

namespace packer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

LoadedFile packed_recipe(const std::string& text) {
    const TemporaryFolder folder;
    return LoadedFile(PackRun({folder.write("a.pkr", text)}, {{"--error", "0.001"}}).packed.file.bytes);
}

struct Baked : AsUnpacked {
    LoadedFile file;

    explicit Baked(LoadedFile packed) : AsUnpacked(packed), file(std::move(packed)) {}
    explicit Baked(const std::string& text) : Baked(packed_recipe(text)) {}

    std::vector<Vec3> positions_at(double time) const {
        const Channel& channel = *std::ranges::find(scene.clips.at(0).channels, Property::weights, &Channel::property);
        std::vector<double> weights(channel.width());
        sample_channel(channel, time, weights);
        const Primitive& primitive = scene.meshes[0].primitives[0];
        std::vector<Vec3> positions = primitive.positions;
        for (const Attribute& offsets : primitive.attributes) {
            if (offsets.semantic != Semantic::position || offsets.target < 0) continue;
            for (size_t vertex = 0; vertex < positions.size(); vertex++)
                positions[vertex] += weights[offsets.target] * glm::make_vec3(&offsets.values[3 * vertex]);
        }
        return positions;
    }

    // Between the clip and the runtime's own animation, at times all over the clip.
    double worst_gap() const {
        const pk_recipe* recipe = file.scene().items[0].recipe;
        std::vector<float> truth(size_t{3} * recipe->vertex_count);
        double worst = 0;
        for (int step = 0; step < 317; step++) {
            const float time = float(step / 317.0 * scene.clips[0].end());
            pk_animate_vertices(recipe, time, truth.data(), nullptr);
            const std::vector<Vec3> baked = positions_at(time), wanted = as_vectors(truth);
            for (size_t i = 0; i < baked.size(); i++) worst = std::max(worst, glm::distance(baked[i], wanted[i]));
        }
        return worst;
    }
};

TEST(BakedAnimation, IsNeverAliased) {
    const std::pair<const char*, double> motions[] = {{"0.2 * sin(tau * t * 4)", 60},
                                                      {"0.2 * sin(tau * t * 24)", 1},
                                                      {"0.2 * sin(tau * t * 48)", 2},
                                                      {"0.2 * sin(t + 3 * p.x)", 600},
                                                      {"0.2 * exp(-4 * t) * sin(150 * t)", 60},
                                                      {"x * t / 8 + y * 0.2 * sin(tau * t * 12)", 16},
                                                      {"0.2 * noise(p + t)", 30},
                                                      {"0 * t * y", 60}};
    for (const auto& [offset, length] : motions) {
        const Baked baked(
            fmt::format("mesh a {{ quad; subdivide 2 flat; scale 0.5; animate {} length {} }}", offset, length));
        EXPECT_EQ(baked.scene.clips[0].end(), length) << offset;
        EXPECT_LT(baked.worst_gap(), 0.02) << offset;
        EXPECT_THAT(baked.warnings, IsEmpty()) << offset;
    }
}

TEST(BakedAnimation, AWaveNeedsFewTargetsHoweverLongItRuns) {
    EXPECT_LT(Baked("mesh a { box; animate 0.2 * sin(tau * t * 4) length 60 }").scene.meshes[0].targets.size(), 4u);
}

TEST(BakedAnimation, EndsEarlyRatherThanSkipFrames) {
    const Baked baked("mesh a { quad; subdivide 4 flat; animate 0.2 * noise(9 * p + 9 * t * y) length 100 }");
    EXPECT_THAT(baked.warnings, ElementsAre(HasSubstr("only the first")));
    EXPECT_GT(baked.scene.clips[0].end(), 1);
    EXPECT_LT(baked.worst_gap(), 0.02);
}

TEST(BakedAnimation, KeepsAJumpSharpAndWarnsOfNoise) {
    const Baked jump("mesh a { quad; animate step(0.51, t) }");
    EXPECT_EQ(jump.positions_at(0.509)[0].y, 0);
    EXPECT_EQ(jump.positions_at(0.511)[0].y, 1);
    EXPECT_THAT(jump.warnings, IsEmpty());
    EXPECT_THAT(Baked("mesh a { quad; animate sin(100000 * t) }").warnings, ElementsAre(HasSubstr("faster than")));
}

std::string swinging_cloth(int seconds, int subdivisions) {
    return fmt::format(R"(skeleton s {{ joint a at 0 * y {{ joint b at y }} }}
        clip c of s length {} rate 1 {{ translate a by x * t }}
        mesh a {{ quad; subdivide {} flat; skin s; cloth pin p.z > 0.9 }})",
                       seconds, subdivisions);
}

TEST(BakedCloth, LivesThroughAllOfALongClip) {
    const Baked baked(swinging_cloth(240, 1));
    EXPECT_THAT(baked.warnings, ElementsAre(HasSubstr("frames a second")));
    const Baked brief(swinging_cloth(9, 1));
    EXPECT_NEAR(box_of(baked.positions_at(240)).low.x - 240, box_of(brief.positions_at(9)).low.x - 9, 0.05);
}

TEST(Baking, RefusesEndlessWorkBeforeItStarts) {
    std::string textures, plain_textures;
    for (int i = 0; i < 20; i++) {
        textures += fmt::format("texture t{0} size 4096 color fbm(uv * {0}, 14)\nmaterial m{0} color_map t{0}\n", i);
        plain_textures += fmt::format("texture t{0} size 8192 color {0}\nmaterial m{0} color_map t{0}\n", i);
    }
    for (const std::string& text : {textures,
                                    plain_textures,
                                    swinging_cloth(3600, 6),
                                    {"mesh a { quad; subdivide 7 flat; animate sin(t) length 3600 }"},
                                    {"mesh a { quad; subdivide 6 flat; animate sin(t * 300) length 600 }"}}) {
        EXPECT_THAT([&] { Baked{text}; }, testing::ThrowsMessage<Error>(HasSubstr("more than the limit"))) << text;
    }
}

}  // namespace
}  // namespace packer
