// The options of `packer anim`.
#include "lib/anim/select.h"
#include "tests/anim/trial.h"

namespace packer {
namespace {

TEST(AnimOptions, ClipChoosesByGlob) {
    const std::vector<Clip> clips = {{"walk"}, {"run"}, {"walk back"}};
    const std::vector<Clip> chosen = select_clips(clips, {.clips = {"walk*"}});
    ASSERT_EQ(chosen.size(), 2u);
    EXPECT_EQ(chosen[1].name, "walk back");
    EXPECT_THROW(select_clips(clips, {.clips = {"fly"}}), Error);
}

TEST(AnimOptions, RangeCutsEveryKindOfChannel) {
    Scene scene = swaying_chain(3, 90);
    Clip& take = scene.clips[0];
    take.channels.push_back({0,
                             Property::translation,
                             Interpolation::cubic,
                             {1, 2.5},
                             {9, 9, 9, 0, 0, 0, 4, 1, 0, -3, 2, 0, 1, 0, 0, 9, 9, 9}});
    take.channels.push_back({1, Property::scale, Interpolation::step, {0, 1.5}, {1, 1, 1, 2, 2, 2}});
    const std::vector<Clip> cuts = select_clips(scene.clips, {.ranges = {{"early", 0.51, 1.75}, {"late", 1.25, 2.9}}});
    ASSERT_EQ(cuts.size(), 2u);
    EXPECT_EQ(cuts[0].name, "early");
    for (const auto& [cut, from] : {std::pair{cuts[0], 0.51}, {cuts[1], 1.25}}) {
        EXPECT_EQ(cut.start(), 0);
        for (const double time : frame_times(17, 13)) {
            const Mat4 got = world_matrices(scene.nodes, sample_pose(scene.nodes, cut, time)).back();
            const Mat4 expected = world_matrices(scene.nodes, sample_pose(scene.nodes, take, from + time)).back();
            EXPECT_LT(glm::distance(got[3], expected[3]), 1e-6) << cut.name << " at " << time;
        }
    }
    EXPECT_THROW(select_clips(scene.clips, {.ranges = {{"beyond", 2, 4}}}), Error);
}

TEST(AnimOptions, JointGivesSomeNodesAnotherError) {
    const Scene scene = swaying_chain(4, 30);
    AnimOptions options = options_at(1e-2);
    options.joints = {{"3", {1e-4}}};
    const ClipTrial trial(scene, options);
    for (const double time : frame_times(30)) {
        const Mat4 got = world_matrices(scene.nodes, trial.pose(time).transforms)[3];
        EXPECT_LE(
            glm::distance(got[3], world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips[0], time))[3][3]),
            1e-4);
    }
    options.joints = {{"tail", {1e-4}}};
    EXPECT_THROW(shell_limits(scene, options), Error);
}

TEST(AnimOptions, TheShellReachesTheSkinnedVertices) {
    Scene scene = chain_scene(2, 1);
    const Primitive points = {.positions = {{0, 0, 0}, {0.5, 2, 0}},
                              .attributes = {{Semantic::joints, 1, {0, 0}}, {Semantic::weights, 1, {0, 1}}},
                              .indices = {0, 1},
                              .face_sizes = {1, 1}};
    scene.meshes = {{"points", {points}}};
    scene.skins = {{.joints = {1}, .inverse_binds = {glm::inverse(world_matrices(scene.nodes)[1])}}};
    scene.nodes[0].mesh = scene.nodes[0].skin = 0;
    const ClipLimits limits = shell_limits(scene, {});
    EXPECT_DOUBLE_EQ(limits.probes[1].position.x, 0.02 * 2);
    EXPECT_DOUBLE_EQ(limits.probes[5].position.x, 0.5);
    EXPECT_DOUBLE_EQ(limits.probes[5].limit, 0.0005 * 2);
}

TEST(AnimOptions, DroppedNamesAreGoneAndReported) {
    AnimOptions options = options_at(1e-3);
    options.keep = options.keep.without(Kept::names);
    const ClipTrial trial(swaying_chain(2, 5), options);
    EXPECT_STREQ(trial.file.scene().nodes[1].name, "");
    EXPECT_STREQ(trial.file.scene().items[0].name, "");
    EXPECT_EQ(trial.packed.report.not_stored, std::vector<std::string>{"names"});
}

TEST(AnimOptions, ASceneWithoutClipsIsRefused) { EXPECT_THROW(compress_anim({.nodes = {{}}}, {}, {}), Error); }

TEST(ClipMeasure, FindsAKnownShiftAndItsJitter) {
    Scene source = chain_scene(1), shaken = source;
    source.clips[0].channels = {channel_of(0, Property::translation, frame_times(3), [](double) { return Vec3(0); })};
    shaken.clips[0].channels = {
        {0, Property::translation, Interpolation::linear, frame_times(3), {0, 0, 0, 3e-3, 0, 0, -1e-3, 0, 0}}};
    std::vector<ErrorAtTime> over_time;
    const ClipError error =
        measure_clip(source, 0, play(shaken, shaken.clips[0]), shell_limits(source, options_at(1e-3)), &over_time);
    EXPECT_NEAR(error.worst, 3e-3, 1e-9);
    EXPECT_NEAR(error.mean, 4e-3 / 3, 1e-9);
    EXPECT_NEAR(error.jitter, 4e-3, 1e-9);
    EXPECT_NEAR(error.share, 3, 1e-6);
    ASSERT_EQ(over_time.size(), 3u);
    EXPECT_NEAR(over_time[2].worst, 1e-3, 1e-9);
}

}  // namespace
}  // namespace packer
