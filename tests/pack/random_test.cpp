#include <fmt/core.h>
#include <gtest/gtest.h>

#include "lib/pack/presets.h"
#include "lib/scene/bounds.h"
#include "lib/scene/hierarchy.h"
#include "tests/pack/creature.h"
#include "tests/pack/posing.h"
#include "tests/pack/random_asset.h"
#include "tests/support/seeds.h"

namespace packer {
namespace {

// At rest, then at each key of each clip.
template <class Visit>
void for_each_moment(const Scene& scene, Visit visit) {
    visit(std::optional<size_t>(), 0.0);
    for (size_t clip = 0; clip < scene.clips.size(); clip++) {
        const double start = scene.clips[clip].start();
        for (int step = 0; start + step / 16.0 <= scene.clips[clip].end(); step++)
            visit(std::optional(clip), start + step / 16.0);
    }
}

// A random asset as a file gives it back.
struct SavedAsset : RandomAsset {
    TemporaryFolder folder;
    Path path = folder / "asset.glb";
    double size = 0, reach = 0;  // the most that it ever spans, and gets from the origin

    explicit SavedAsset(uint32_t seed) : RandomAsset(seed) {
        sort_depth_first(scene);
        scene = import_file(save(scene, path)).scene;
        for_each_moment(scene, [&](std::optional<size_t> clip, double time) {
            Box box;
            for (const std::vector<Vec3>& points : shown_vertices(scene, clip ? scene.clips[*clip] : Clip{}, time)) {
                for (const Vec3& point : points) box.add(point), reach = std::max(reach, glm::length(point));
            }
            size = std::max(size, box.longest_side());
        });
        for (const Mat4& world : world_matrices(scene.nodes)) reach = std::max(reach, glm::length(Vec3(world[3])));
    }

    // Well above what floats can hold.
    double random_error() { return std::max(size * power_of_ten(-3.7, -0.7), 1e-4 * reach); }

    double gap_to(const Scene& decoded) const {
        double worst = 0;
        for_each_moment(
            scene, [&](auto clip, double time) { worst = std::max(worst, shown_gap(scene, decoded, clip, time)); });
        return worst;
    }
};

constexpr double unpacking_slack = 1.005;  // glTF playback differs from the sampler by the rounding of floats

TEST(RandomAssets, PackAndHoldWhenPosedIndependently) {
    for (uint32_t seed = 0; seed < seed_count(120); seed++) {
        SavedAsset asset(seed);
        const double error = asset.random_error();
        const Layer settings = {{"--error", fmt::format("{}", error)},
                                {"--profile", profile_names[seed % 3]},
                                {"--effort", seed % 4 ? "0" : "1"}};
        EXPECT_NO_THROW(EXPECT_LE(asset.gap_to(PackRun({asset.path}, settings).decoded), unpacking_slack * error)
                        << seed)
            << seed;
    }
}

TEST(RandomAssets, TheirMeshesHoldAtRest) {
    for (uint32_t seed = 0; seed < seed_count(120); seed++) {
        SavedAsset asset(100'000 + seed);
        const MeshOptions options = {.error = Length{asset.random_error()}};
        Bytes bytes;
        EXPECT_NO_THROW(bytes = compress_mesh(asset.scene, options, {Profile::raw, 0}).bytes) << seed;
        if (bytes.empty()) continue;
        EXPECT_LE(shown_gap(asset.scene, unpack(LoadedFile(bytes))), options.error->value) << seed;
    }
}

TEST(RandomAssets, AreNeverRefusedAtTheDefaults) {
    for (uint32_t seed = 0; seed < seed_count(120); seed++) {
        SavedAsset asset(200'000 + seed);
        const double unseen = 0.01 * std::max(asset.size, longest_side(asset.scene)) + 1e-4 * asset.reach;
        EXPECT_NO_THROW(EXPECT_LE(asset.gap_to(PackRun({asset.path}, {{"--profile", "raw"}}).decoded), unseen) << seed)
            << seed;
        EXPECT_NO_THROW(compress_mesh(asset.scene, {}, {Profile::raw, 0})) << seed;
        if (asset.scene.clips.empty()) continue;
        EXPECT_NO_THROW(compress_anim(asset.scene, {}, {Profile::raw, 0})) << seed;
    }
}

}  // namespace
}  // namespace packer
