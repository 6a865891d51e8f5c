#include <gmock/gmock.h>

#include "lib/pack/budget_search.h"
#include "tests/pack/creature.h"

namespace packer {
namespace {

using testing::HasSubstr;

TEST(Budget, TheFileIsNeverOverAndNearlyFillsIt) {
    const TemporaryFolder folder;
    const Path path = save(worm(3), folder / "worm.glb");
    double last_error = 1;
    for (const size_t budget : {700u, 1000u}) {
        const PackRun run({path}, {{"--budget", std::to_string(budget)}});
        EXPECT_LE(run.size(), budget);
        EXPECT_GE(double(run.size()), 0.98 * double(budget));
        EXPECT_LT(run.packed.file.assets[0].error_asked,
                  std::exchange(last_error, run.packed.file.assets[0].error_asked));
    }
}

TEST(Budget, AHugeOneStopsAtANegligibleError) {
    const TemporaryFolder folder;
    const PackRun run({save(sheet_scene(4), folder / "sheet.glb")}, {{"--budget", "1M"}});
    EXPECT_LE(run.packed.file.assets[0].error_reached, 1e-5);
}

TEST(Budget, WhenNothingFitsItSaysTheLeastSizeAndWhatFillsIt) {
    const TemporaryFolder folder;
    const std::string message = refusal_of({save(worm(4), folder / "worm.glb")}, {{"--budget", "40"}});
    EXPECT_THAT(message, HasSubstr("nothing fits in 40 bytes: the least size is"));
    EXPECT_THAT(message, HasSubstr("rotation"));
}

TEST(Budget, TheSearchCopesWithNoiseAndJumps) {
    const auto size_at = [](double error) {
        return size_t(300 + 40 * std::pow(error, -0.4) * (1 + 0.02 * std::sin(900 * std::log(error))) +
                      (error < 0.001 ? 500 : 0));
    };
    for (size_t budget = 400; budget < 4000; budget += 97) {
        const BudgetSearch found = search_budget(size_at, budget, {1e-6, 1e-2, 1}, 0.02, 40);
        ASSERT_TRUE(found.error);
        EXPECT_EQ(found.size, size_at(*found.error));
        EXPECT_LE(found.size, budget);
        if (budget < 930 || budget > 1470) {
            EXPECT_GE(double(found.size), 0.98 * double(budget));
        }
    }
    EXPECT_FALSE(search_budget(size_at, 300, {1e-6, 1e-2, 1}, 0.02, 40).error);
}

TEST(Budget, TheSearchCrossesLevelGround) {
    const auto size_at = [](double error) { return error < 1e-4 ? size_t(0.1 / error) : 995; };
    EXPECT_LT(search_budget(size_at, 1000, {1e-6, 1e-2, 1}, 0.02, 40).error.value(), 1.3e-4);
}

TEST(Budget, TheLeastSizeThatItNamesIsMet) {
    const TemporaryFolder folder;
    const Path path = save(worm(4), folder / "worm.glb");
    const std::string message = refusal_of({path}, {{"--budget", "40"}}), words = "least size is ";
    const size_t least = std::stoul(message.substr(message.find(words) + words.size()));
    for (const size_t budget : {least, least + 7, least + 60})
        EXPECT_LE(PackRun({path}, {{"--budget", std::to_string(budget)}}).size(), budget);
}

TEST(Budget, ItLoosensOnlyTheAttributesThatAreNotFixed) {
    const TemporaryFolder folder;
    Scene scene = sheet_scene(12);
    std::mt19937 random(5);
    Attribute& uvs = scene.meshes[0].primitives[0].attributes.emplace_back(Attribute{Semantic::uv, 2, {}, 1});
    while (uvs.values.size() < 2 * scene.meshes[0].primitives[0].positions.size())
        uvs.values.push_back(random() % 9973 / 9973.0);
    const Path path = save(scene, folder / "sheet.glb");
    const std::string budget = std::to_string(PackRun({path}, {{"--error", "10%"}}).size() * 9 / 10);
    const auto reached_with = [&](const Setting& fixed) {
        return PackRun({path}, {{"--budget", budget}, fixed}).packed.file.assets[0].meshes;
    };
    const MeshReport smooth = reached_with({"--normal-error", "1"}), sharp = reached_with({"--uv-bits", "12"});
    EXPECT_LE(smooth.normal_error, 1.001);
    EXPECT_GT(smooth.uv_error, 0.6 / 4095);
    EXPECT_LE(sharp.uv_error, 0.503 / 4095);
    EXPECT_GT(sharp.normal_error, 1.2);
}

TEST(Budget, ImagesDoNotWidenItsSlack) {
    const TemporaryFolder folder;
    Scene scene = sheet_scene(12);
    scene.images = {{"paint", {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'}}};
    scene.images[0].data.resize(500'000);
    scene.materials = {{.textures = {{.image = 0}}}};
    scene.meshes[0].primitives[0].material = 0;
    const Path path = save(scene, folder / "sheet.glb");
    const size_t budget = PackRun({path}, {{"--error", "0.03mm"}}).size() + 20;
    EXPECT_LE(PackRun({path}, {{"--budget", std::to_string(budget)}}).packed.file.assets[0].error_asked, 4e-5);
}

TEST(Budget, AGenerousOneStopsAtWhatFloatsCanHold) {
    for (const char* budget : {"300", "64k"})
        EXPECT_LE(PackRun({source_path("tests/faults/long_drive.glb")}, {{"--budget", budget}}).size(),
                  parse_byte_count(budget));
}

}  // namespace
}  // namespace packer
