#include <gmock/gmock.h>

#include "lib/pack/probes.h"
#include "lib/reduce/prune.h"
#include "lib/scene/sampling.h"
#include "tests/pack/creature.h"
#include "tests/pack/posing.h"

namespace packer {
namespace {

double worm_error(const Scene& source, const Scene& decoded, size_t clip) {
    double worst = 0;
    for (int step = 0; step <= 23; step++) worst = std::max(worst, shown_gap(source, decoded, clip, step / 23.0));
    return worst;
}

TEST(PackError, BoundsSkinnedAndMorphedVerticesInEveryProfile) {
    const TemporaryFolder folder;
    unsigned seed = 0;
    for (const char* profile : {"min", "raw", "fast"}) {
        for (const double error : {0.0003, 0.01}) {
            const Scene source = worm(seed++);
            const PackRun run({save(source, folder / "worm.glb")},
                              {{"--error", std::to_string(error)}, {"--profile", profile}});
            const double seen = std::max(worm_error(source, run.decoded, 0), worm_error(source, run.decoded, 1));
            EXPECT_LE(seen, error) << profile;
            EXPECT_GT(seen, error / 5) << "most of the error should be spent";
            EXPECT_LE(run.packed.file.assets[0].error_reached, error);
        }
    }
}

TEST(PackError, AWeightDividesOneClipsError) {
    const TemporaryFolder folder;
    const Scene source = worm(1);
    const PackRun run({save(source, folder / "worm.glb")}, {{"--error", "0.02"}, {"--weight", "cr*=10"}});
    EXPECT_LE(worm_error(source, run.decoded, 0), 0.002);
    EXPECT_GT(worm_error(source, run.decoded, 1), 0.002);
}

TEST(PackError, AJointWithoutGeometryStillMovesUnlessPruned) {
    const TemporaryFolder folder;
    const Scene source = worm(2);
    const Path path = save(source, folder / "worm.glb");
    const Scene kept = PackRun({path}, {{"--error", "1mm"}}).decoded;
    const Quat ours = sample_pose(source.nodes, source.clips[0], 0.3)[4].rotation;
    EXPECT_GT(std::abs(glm::dot(ours, sample_pose(kept.nodes, kept.clips[0], 0.3)[4].rotation)), 0.999);

    const PackRun pruned({path}, {{"--error", "1mm"}, {"--prune", "true"}});
    EXPECT_THAT(pruned.notes.reductions.pruned_joints, testing::ElementsAre("handle"));
    Scene without_handle = source;
    prune_joints(without_handle);
    EXPECT_LE(worm_error(without_handle, pruned.decoded, 0), 0.001);
}

TEST(PackError, ALoosePartDoesNotLoosenTheBound) {
    const TemporaryFolder folder;
    const Scene source = worm(2);
    const PackRun run({save(source, folder / "worm.glb")}, {{"--error", "1mm"}, {"--part", "hide=5cm"}});
    EXPECT_LE(worm_error(source, run.decoded, 0), 0.001);
}

TEST(PackError, AClipOfDroppedMorphsKeepsItsPlaceAndLength) {
    const TemporaryFolder folder;
    Scene source = worm(2);
    source.clips[1].channels = {source.clips[1].channels.back()};
    const Scene decoded = PackRun({save(source, folder / "worm.glb")}, {{"--drop", "morph"}}).decoded;
    EXPECT_EQ(decoded.clips.at(1).end(), 1);
    EXPECT_TRUE(decoded.meshes.at(0).targets.empty());
}

TEST(PackError, WithBitsItReportsWhatPosedVerticesReach) {
    const TemporaryFolder folder;
    const Scene source = worm(2);
    const PackRun run({save(source, folder / "worm.glb")}, {{"--bits", "12"}});
    const double seen = std::max(worm_error(source, run.decoded, 0), worm_error(source, run.decoded, 1));
    EXPECT_GT(seen, run.packed.file.assets[0].meshes.error_reached);
    EXPECT_NEAR(run.packed.file.assets[0].error_reached, seen, 0.25 * seen);
}

TEST(PackError, ItBoundsAndReportsTheSeedsOfARecipe) {
    const TemporaryFolder folder;
    Scene source = sheet_scene(6);
    save(source, folder / "sheet.glb");
    source.nodes[0].rest.scale = Vec3(50);
    const PackRun run({folder.write("a.pkr", "mesh a { seed \"sheet.glb\"; scale 50 }")}, {{"--error", "1mm"}});
    Scene decoded = run.decoded;
    decoded.nodes = {{.mesh = 0}};
    const double seen = shown_gap(source, decoded);
    EXPECT_LE(seen, 0.001);
    EXPECT_NEAR(run.packed.file.assets[0].error_reached, seen, 0.1 * seen);
}

TEST(PackError, ProbesNearlyEncloseTheirPoints) {
    std::mt19937 random(1);
    std::uniform_real_distribution any(-1.0, 1.0);
    std::vector<Vec3> limb;
    while (limb.size() < 500) limb.emplace_back(2 + 2 * any(random), any(random) / 2, any(random) / 4);
    const std::vector<Vec3> probes = enclosing_points(limb);
    EXPECT_LE(probes.size(), 8u);
    for (int trial = 0; trial < 50; trial++) {
        const Vec3 axis(any(random), any(random), any(random));
        const auto swing = [&](const Vec3& point) { return glm::length(glm::cross(axis, point)); };
        EXPECT_GT(swing(std::ranges::max(probes, {}, swing)), 0.9 * swing(std::ranges::max(limb, {}, swing)));
    }
}

}  // namespace
}  // namespace packer
