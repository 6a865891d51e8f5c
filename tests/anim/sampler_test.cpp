// The clip functions of packer.h.
#include <random>

#include "formats/codec/container.h"
#include "tests/anim/trial.h"

namespace packer {
namespace {

float sampled_x(const pk_clip& clip, float time, pk_playback playback) {
    pk_transform pose;
    pk_sample(&clip, time, playback, &pose, nullptr);
    return pose.translation[0];
}

TEST(Sampler, ClampsOrLoops) {
    Scene scene = chain_scene(1);
    scene.clips[0].channels = {
        channel_of(0, Property::translation, {10, 12}, [](double time) { return Vec3(time - 10, 0, 0); })};
    const ClipTrial trial(scene, options_at(1e-3));
    const pk_clip& clip = trial.clip();
    EXPECT_EQ(clip.start, 10);
    EXPECT_EQ(clip.end, 12);
    EXPECT_NEAR(sampled_x(clip, -5, PK_CLAMP), 0, 1e-3);
    EXPECT_NEAR(sampled_x(clip, 14.5, PK_CLAMP), 2, 1e-3);
    EXPECT_NEAR(sampled_x(clip, 14.5, PK_LOOP), 0.5, 1e-3);
    EXPECT_NEAR(sampled_x(clip, -0.5, PK_LOOP), 1.5, 1e-3);
    for (const float odd : {NAN, INFINITY, -INFINITY, 1e38f}) EXPECT_TRUE(std::isfinite(sampled_x(clip, odd, PK_LOOP)));
}

TEST(Sampler, AgreesWithItsKeysPlayedByGltfRules) {
    // More rotations than the sampler reads at once, and not a whole number of lanes.
    Scene scene = swaying_chain(71, 4, 0.01);
    scene.clips[0].channels[70] =
        channel_of(70, Property::rotation, frame_times(4), [](double time) { return Vec3(70 * time, 0, 0); });
    const ClipTrial trial(scene, options_at(1e-2), {.effort = 0});
    const Scene unpacked = unpack(trial.file);
    for (const double time : frame_times(14, 128)) {
        const std::vector<Transform> expected = sample_pose(unpacked.nodes, unpacked.clips[0], time),
                                     pose = trial.pose(time).transforms;
        for (size_t node = 0; node < pose.size(); node++) {
            const Quat &a = pose[node].rotation, &b = expected[node].rotation;
            ASSERT_LT(std::min(glm::length(a - b), glm::length(a + b)), 1e-6) << node << " at " << time;
        }
    }
}

TEST(Sampler, GivesEveryMorphWeight) {
    Scene scene = chain_scene(3);
    scene.nodes[0].weights = {0.25};
    scene.nodes[2].weights = {0, 0};
    scene.clips[0].channels = {{2, Property::weights, Interpolation::linear, {0, 1}, {0, 1, 1, 1}}};
    const ClipTrial trial(scene, options_at(1e-3));
    EXPECT_EQ(pk_first_weight(&trial.file.scene(), 2), 1u);
    const std::vector<double> weights = trial.pose(0.5).weights;
    ASSERT_EQ(weights.size(), 3u);
    EXPECT_EQ(weights[0], 0.25);
    EXPECT_NEAR(weights[1], 0.5, 0.005);
    EXPECT_NEAR(weights[2], 1, 0.005);
}

TEST(Sampler, BindsToAnotherSkeletonByName) {
    Scene scene = swaying_chain(4, 10), other = swaying_chain(4, 2);
    const char* names[][4] = {{"hip", "twin", "tail", "twin"}, {"prop", "twin", "twin", "hip"}};
    for (int node = 0; node < 4; node++)
        scene.nodes[node].name = names[0][node], other.nodes[node].name = names[1][node];
    const ClipTrial clips(scene, options_at(1e-3)), skeleton(other, options_at(1e-3));
    pk_link links[4];
    EXPECT_EQ(pk_bind(&clips.file.scene(), &skeleton.file.scene(), links), 1u);
    EXPECT_EQ((std::array{links[0].node, links[1].node, links[2].node, links[3].node}), (std::array{3, 1, -1, 2}));

    pk_transform own[4], bound[4] = {};
    pk_sample(&clips.clip(), 0.11f, PK_CLAMP, own, nullptr);
    pk_sample_bound(&clips.clip(), links, 0.11f, PK_CLAMP, bound, nullptr);
    for (const int node : {0, 1, 3}) {
        for (int i = 0; i < 4; i++) EXPECT_EQ(bound[links[node].node].rotation[i], own[node].rotation[i]);
    }
    EXPECT_EQ(bound[0].scale[0], 0) << "a node without a link was written to";
}

// Uses all of a clip, so that a sanitiser sees any index out of range.
void exercise_clip(const pk_scene& scene, const pk_item& item) {
    for (uint32_t track = 0; track < item.clip->track_count; track++)
        ASSERT_LT(pk_clip_track(item.clip, track).node, scene.node_count);
    Pose pose;
    play(scene, *item.clip).sample((item.clip->start + item.clip->end) / 2, pose);
    for (const Channel& channel : unpack_clip(scene, item).channels) ASSERT_TRUE(std::ranges::is_sorted(channel.times));
}

TEST(Sampler, DamagedClipsAreRefusedOrSafe) {
    Scene scene = swaying_chain(3, 40);
    scene.nodes[1].weights = {0};
    scene.clips.push_back(scene.clips[0]);
    scene.clips[1].channels.push_back({1, Property::weights, Interpolation::step, {0, 0.31, 0.9}, {0, 1, 0.5}});
    std::mt19937 random(1);
    for (const Profile profile : {Profile::min, Profile::raw}) {
        const Bytes sound = ClipTrial(scene, options_at(1e-3), {profile, 1}).packed.bytes;
        int refused = 0;
        for (int round = 0; round < 300; round++) {
            Bytes bytes = sound;
            bytes[bytes.size() / 8 + random() % (bytes.size() * 7 / 8)] ^= uint8_t(1 << random() % 8);
            pk::update_checksum(bytes.data(), bytes.size());
            try {
                const LoadedFile file(bytes);
                for (const pk_item& item : std::span(file.scene().items, file.scene().item_count)) {
                    if (item.clip) exercise_clip(file.scene(), item);
                }
            } catch (const Error&) {
                refused++;
            }
        }
        EXPECT_GT(refused, 0);
    }
}

}  // namespace
}  // namespace packer
