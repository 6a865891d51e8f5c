#include <gmock/gmock.h>

#include "lib/pack/budget_search.h"
#include "lib/pack/probes.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"
#include "tests/pack/creature.h"

namespace packer {
namespace {

using testing::HasSubstr;

// By glTF's rules, and with none of the code that `pack` measures with.
std::vector<Vec3> worm_vertices(const Scene& scene, const Clip& clip, double time) {
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, clip, time));
    double bulge = 0;
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::weights) sample_channel(channel, time, {&bulge, 1});
    }
    const Primitive& sheet = scene.meshes[0].primitives[0];
    const Attribute &links = *sheet.find(Semantic::joints), &weights = *sheet.find(Semantic::weights);
    std::vector<Vec3> vertices(sheet.positions.size(), Vec3(0));
    for (size_t vertex = 0; vertex < vertices.size(); vertex++) {
        const Vec3 morphed = sheet.positions[vertex] + bulge * vec3_at(*sheet.find(Semantic::position, 0, 0), vertex);
        for (size_t link = 0; link < links.width; link++) {
            const size_t joint = size_t(links.row(vertex)[link]);
            vertices[vertex] +=
                weights.row(vertex)[link] *
                transform_point(world[scene.skins[0].joints[joint]] * scene.skins[0].inverse_binds[joint], morphed);
        }
    }
    return vertices;
}

double worm_error(const Scene& source, const Scene& decoded, size_t clip) {
    double worst = 0;
    for (int step = 0; step <= 23; step++) {
        const std::vector<Vec3> theirs = worm_vertices(decoded, decoded.clips.at(clip), step / 23.0);
        for (const Vec3& ours : worm_vertices(source, source.clips[clip], step / 23.0)) {
            double nearest = 1e9;
            for (const Vec3& other : theirs) nearest = std::min(nearest, glm::distance(ours, other));
            worst = std::max(worst, nearest);
        }
    }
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
    EXPECT_LE(worm_error(source, pruned.decoded, 0), 0.001);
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

TEST(MinimizeTotal, ASmallMeshDoesWithoutTheHeavyDecoder) {
    const TemporaryFolder folder;
    const Path path = save(sheet_scene(3), folder / "sheet.glb");
    const PackRun smallest_data({path}, {}), smallest_total({path}, {{"--minimize", "total"}});
    EXPECT_EQ(smallest_total.packed.encoding.profile, Profile::raw);
    EXPECT_LT(total_size(smallest_total.packed.file.bytes).sum(), total_size(smallest_data.packed.file.bytes).sum());
}

}  // namespace
}  // namespace packer
