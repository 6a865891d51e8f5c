// What a bound alone does not promise, but an eye would notice.
#include <numbers>

#include "tests/anim/trial.h"

namespace packer {
namespace {

constexpr double turn = 2 * std::numbers::pi;

class ClipLooks : public testing::TestWithParam<Profile> {
protected:
    ClipTrial pack(const Scene& scene, double error = 1e-3) const {
        return {scene, options_at(error), {GetParam(), 2}};
    }
};

TEST_P(ClipLooks, ALoopStillClosesExactly) {
    Scene scene = chain_scene(4);
    for (int joint = 0; joint < 4; joint++) {
        scene.clips[0].channels.push_back(channel_of(joint, Property::rotation, frame_times(61), [=](double time) {
            return Vec3(0.4 * std::sin(turn * time + joint), joint == 0 ? turn * time / 2 : 0,
                        0.2 * std::cos(turn * time));
        }));
    }
    const ClipTrial trial = pack(scene);
    EXPECT_EQ(trial.pose(0).transforms, trial.pose(2).transforms);
}

TEST_P(ClipLooks, AStillJointStaysStill) {
    Scene scene = swaying_chain(3, 90);
    scene.clips[0].channels[1] =
        channel_of(1, Property::rotation, frame_times(90), [](double) { return Vec3(0.3, 0.2, 0.1); });
    scene.clips[0].channels[2] = channel_of(2, Property::rotation, frame_times(90), [](double time) {
        return Vec3(std::sin(4 * std::min(time, 1.0)) + std::max(time - 2, 0.0), 0.1, 0);
    });
    const ClipTrial trial = pack(scene);
    for (const double time : frame_times(90)) {
        EXPECT_LT(glm::length(trial.local(1, time).rotation - trial.local(1, 0).rotation), 1e-6);
        if (time < 1 || time > 2) continue;
        EXPECT_LT(glm::length(trial.local(2, time).rotation - trial.local(2, 1).rotation), 1e-6) << time;
    }
}

TEST_P(ClipLooks, APlantedFootMovesLessThanTheError) {
    // The hip sways, and the foot's own track undoes it.
    Scene scene = chain_scene(2);
    const auto sway = [](double time) { return Vec3(0.2 * std::sin(5 * time), 0.1 * std::cos(3 * time), 0); };
    scene.clips[0].channels = {
        channel_of(0, Property::translation, frame_times(90), sway),
        channel_of(1, Property::translation, frame_times(90), [&](double time) { return -sway(time); })};
    EXPECT_LE(pack(scene).packed.report.reached.jitter, 1e-3);
}

TEST_P(ClipLooks, StepsSwitchOnTimeAndZeroStaysZero) {
    Scene scene = swaying_chain(2, 45);
    const std::vector<double> times = {0, 0.4137f, 0.4237f, 1.1f};
    scene.clips[0].channels.push_back(
        {1, Property::scale, Interpolation::step, times, {0, 0, 0, 0.7, 0.7, 0.7, 0, 0, 0, -1e-3, 1, 1}});
    const ClipTrial trial = pack(scene);
    const auto just_before = [](double time) { return std::nextafter(float(time), 0.0f); };
    EXPECT_EQ(trial.local(1, just_before(times[1])).scale, Vec3(0));
    EXPECT_NEAR(trial.local(1, times[1]).scale.x, 0.7, 0.02);
    EXPECT_NEAR(trial.local(1, just_before(times[2])).scale.x, 0.7, 0.02);
    EXPECT_EQ(trial.local(1, times[2]).scale, Vec3(0));
    EXPECT_LT(trial.local(1, times[3]).scale.x, 0);
}

TEST_P(ClipLooks, TwoKeysAtOneTimeStayAJump) {
    Scene scene = chain_scene(1);
    scene.clips[0].channels = {
        {0, Property::translation, Interpolation::linear, {0, 1, 1, 2}, {0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0}}};
    const ClipTrial trial = pack(scene);
    EXPECT_NEAR(trial.local(0, 0.9999).translation.x, 1, 2e-3);
    EXPECT_NEAR(trial.local(0, 1).translation.x, 5, 1e-3);
}

TEST_P(ClipLooks, FullTurnsStayFullTurns) {
    for (const int key_count : {5, 7, 49}) {
        Scene scene = chain_scene(1);
        const double nearly = key_count == 5 ? 0.99999 : 1;  // of half a turn between keys
        scene.clips[0].channels = {channel_of(0, Property::rotation, frame_times(key_count, (key_count - 1) / 2.0),
                                              [=](double time) { return Vec3(0, 0, nearly * turn * time); })};
        const ClipTrial trial = pack(scene);
        for (const double time : frame_times(200, 100)) {
            const Vec3 hand = trial.local(0, time).rotation * Vec3(1, 0, 0);
            ASSERT_LT(glm::distance(hand, Vec3(std::cos(turn * time), std::sin(turn * time), 0)), 0.07)
                << key_count << " keys, " << time;
        }
    }
}

TEST_P(ClipLooks, SparseKeysAreNotBlownUp) {
    Scene scene = swaying_chain(2, 600);
    scene.clips[0].channels[1] =
        channel_of(1, Property::rotation, {0.5, 3.217, 19.0}, [](double time) { return Vec3(time / 9, 0, 1); });
    const ClipTrial trial = pack(scene);
    ASSERT_EQ(trial.clip().track_count, 2u);
    EXPECT_EQ(pk_clip_track(&trial.clip(), 1).key_count, 3u);
}

INSTANTIATE_TEST_SUITE_P(Profiles, ClipLooks, testing::ValuesIn(every_profile));

TEST(ClipSize, ALateClipCostsLittleMore) {
    Scene scene = swaying_chain(6, 80);
    const size_t early = ClipTrial(scene, options_at(1e-3)).packed.bytes.size();
    for (Channel& channel : scene.clips[0].channels) {
        for (double& time : channel.times) time = float(time + 7200);
    }
    EXPECT_LT(ClipTrial(scene, options_at(1e-3)).packed.bytes.size(), early * 5 / 4);
}

TEST(ClipSize, ShrinkingAwayForAWhileCostsLittle) {
    Scene scene = swaying_chain(6, 80);
    const size_t shown = ClipTrial(scene, options_at(1e-3)).packed.bytes.size();
    Channel& scale = scene.clips[0].channels.emplace_back();
    for (const double shrunk : {0.0, 1e-3}) {
        scale = channel_of(1, Property::scale, frame_times(80),
                           [=](double time) { return Vec3(time < 1 || time > 1.5 ? 1 : shrunk); });
        EXPECT_LT(ClipTrial(scene, options_at(1e-3)).packed.bytes.size(), shown * 5 / 4) << shrunk;
    }
}

TEST(ClipSize, ARepeatedClipCostsLittle) {
    Scene scene = swaying_chain(6, 80);
    const size_t one = ClipTrial(scene, options_at(1e-3)).packed.bytes.size();
    scene.clips.push_back(scene.clips[0]);
    EXPECT_LT(ClipTrial(scene, options_at(1e-3)).packed.bytes.size(), one * 4 / 3);
}

}  // namespace
}  // namespace packer
