// The bound holds on any input, for the sampler and for the unpacked clips.
#include <numbers>
#include <random>

#include "lib/anim/plan_clips.h"
#include "lib/base/parallel.h"
#include "lib/base/too_fine.h"
#include "lib/container/write.h"
#include "lib/import/import.h"
#include "tests/anim/trial.h"
#include "tests/support/places.h"

namespace packer {
namespace {

class RandomClips {
public:
    explicit RandomClips(unsigned seed) : random_(seed) {}

    Scene scene() {
        Scene scene;
        std::vector<int> path;
        for (int node = 0, count = 1 + below(9); node < count; node++) {
            path.resize(below(3) ? path.size() : below(int(path.size()) + 1));
            const Vec3 scale = below(4) ? Vec3(1) : Vec3(below(2) ? 1 : -1, 1, 1) + 0.4 * vector();
            scene.nodes.push_back(
                {.parent = path.empty() ? -1 : path.back(), .rest = {0.4 * vector(), Quat(3.0 * vector()), scale}});
            if (below(5) == 0) scene.nodes.back().weights.resize(1 + below(4));
            path.push_back(node);
        }
        for (int count = 1 + below(3); count > 0; count--) scene.clips.push_back(clip(scene.nodes));
        return scene;
    }

private:
    int below(int end) { return int(random_() % unsigned(end)); }
    double real() { return double(random_() % 20001) / 10000 - 1; }
    Vec3 vector() { return {real(), real(), real()}; }

    Clip clip(const std::vector<Node>& nodes) {
        Clip clip;
        const double start = below(3) ? 0 : 20 * real();
        const std::vector<double> frames = frame_times(1 + below(50), below(2) ? 30 : 59.94);
        for (int node = 0; node < int(nodes.size()); node++) {
            for (const Property property :
                 {Property::rotation, Property::translation, Property::scale, Property::weights}) {
                const size_t width = property == Property::weights    ? nodes[node].weights.size()
                                     : property == Property::rotation ? 4
                                                                      : 3;
                if (width == 0 || (!clip.channels.empty() && below(property == Property::scale ? 6 : 2))) continue;
                clip.channels.push_back(channel(node, property, width, times(frames, start)));
            }
        }
        return clip;
    }

    // Every frame, some of them, or times off any grid.
    std::vector<double> times(const std::vector<double>& frames, double start) {
        const int kind = below(5);
        std::vector<double> times;
        for (const double frame : frames) {
            if (times.empty() || kind > 1 || below(4) == 0)
                times.push_back(float(start + frame + (kind ? 0 : 0.007 * real())));
        }
        return times;
    }

    Channel channel(int node, Property property, size_t width, const std::vector<double>& times) {
        const Interpolation interpolation = below(3)   ? Interpolation::linear
                                            : below(2) ? Interpolation::step
                                                       : Interpolation::cubic;
        Channel channel = {node, property, interpolation, times};
        const double noise = below(3) ? 0 : 0.02, size = below(5) ? 0.5 : 0, pace = 6 * real();
        const Vec4 phases(3.0 * vector(), real());
        for (const double time : times) {
            std::vector<double> row(width), tangent(width);
            for (int i = 0; i < int(width); i++) {
                row[i] = size * std::sin(pace * time + phases[i]) + noise * real() +
                         (property == Property::scale ? 1 : phases[i] / 3);
                tangent[i] = size * real();
            }
            const double length =
                property == Property::rotation ? glm::length(Vec4(row[0], row[1], row[2], row[3])) : 1;
            for (size_t part = 0; part < channel.rows_per_key(); part++) {
                for (size_t i = 0; i < width; i++)
                    channel.values.push_back(part == channel.rows_per_key() / 2 ? row[i] / length : tangent[i]);
            }
        }
        return channel;
    }

    std::mt19937 random_;
};

TEST(ClipBound, HoldsForRandomClips) {
    for (unsigned seed = 0; seed < 36; seed++) {
        SCOPED_TRACE(seed);
        const Scene scene = RandomClips(seed).scene();
        const AnimOptions options = options_at(seed % 4 ? 1e-3 : seed % 8 ? 1e-2 : 1e-4);
        const ClipTrial trial(scene, options, {every_profile[seed % 3], int(seed % 2)});
        EXPECT_LE(trial.packed.report.reached.share, 1);
        EXPECT_LE(trial.unpacked_share(scene, options), unpacked_slack);
    }
}

TEST(ClipBound, HoldsForTheAwkwardCases) {
    for (const char* name :
         {"morph_separates_equal_vertices.gltf", "empty_and_duplicate_nodes.gltf",
          "skin_eight_weights_no_bind_matrices.gltf", "rotation_two_full_turns.gltf", "step_zero_negative_scale.gltf",
          "cubic_spline_two_keys.gltf", "single_key_constant_late_clips.gltf", "loop_mixed_channels_29_97fps.bvh"}) {
        const Scene scene = import_file(source_path("tests/cases") / name).scene;
        const AnimOptions options = scene.unit ? options_at(1e-3) : options_at(0.01, 3);
        for (const Profile profile : every_profile) {
            SCOPED_TRACE(testing::Message() << name << ", profile " << int(profile));
            const ClipTrial trial(scene, options, {profile, 1});
            EXPECT_LE(trial.unpacked_share(scene, options), unpacked_slack);
            const Scene unpacked = unpack(trial.file);
            for (size_t clip = 0; clip < scene.clips.size(); clip++) {
                EXPECT_EQ(unpacked.clips[clip].name, scene.clips[clip].name);
                EXPECT_FLOAT_EQ(unpacked.clips[clip].start(), scene.clips[clip].start());
                EXPECT_FLOAT_EQ(unpacked.clips[clip].end(), scene.clips[clip].end());
            }
        }
    }
}

TEST(ClipBound, HoldsAlongAChainOfHundredsOfJoints) {
    const Scene scene = swaying_chain(200, 12, 0.02);
    const ClipTrial trial(scene, options_at(1e-3));
    EXPECT_LE(trial.unpacked_share(scene, options_at(1e-3)), unpacked_slack);
    EXPECT_GT(trial.packed.report.reached.worst, 0.5e-3) << "the error allowed was not used";
}

TEST(ClipBound, HoldsForARootThatTravelsFar) {
    Scene scene = swaying_chain(3, 60);
    scene.clips[0].channels.push_back(channel_of(0, Property::translation, frame_times(60),
                                                 [](double time) { return Vec3(900 * time, std::sin(time), 0); }));
    for (const Profile profile : every_profile) {
        EXPECT_LE(ClipTrial(scene, options_at(1e-3), {profile, 1}).packed.report.reached.worst, 1e-3);
    }
}

TEST(ClipBound, HoldsAtSpikesWhoseTimesAreNotFloats) {
    std::vector<double> times(200);
    for (int frame = 0; frame < 200; frame++) times[frame] = 20 + frame * 0.0083333;
    Scene scene = chain_scene(1);
    scene.clips[0].channels = {channel_of(0, Property::translation, times, [](double time) {
        return Vec3(std::sin(time), std::sin(200 * time) > 0.9 ? 0.05 : 0, 0);
    })};
    EXPECT_LE(ClipTrial(scene, options_at(1e-4)).unpacked_share(scene, options_at(1e-4)), 1);
}

TEST(ClipBound, HoldsWithoutAnyOneStage) {
    Scene scene = swaying_chain(4, 40);
    scene.clips.push_back(scene.clips[0]);
    for (uint32_t stage = 1; stage < uint32_t(pk::ClipStage::count); stage++) {
        Encoding encoding = {.effort = 1};
        encoding.allowed.remove(pk::ClipStage(stage));
        const ClipTrial trial(scene, options_at(1e-3), encoding);
        EXPECT_FALSE(trial.uses(pk::ClipStage(stage))) << pk::clip_stage_names[stage];
        EXPECT_LE(trial.packed.report.reached.worst, 1e-3);
    }
}

TEST(ClipBound, HoldsMidwayThroughAJumpOfThePose) {
    Scene scene = swaying_chain(12, 30, 0.1);
    for (Channel& channel : scene.clips[0].channels)
        std::ranges::copy(std::array{0.6, 0.0, 0.0, 0.8}, channel.values.begin());
    const ClipTrial trial(scene, options_at(1e-3));
    const std::vector<Mat4> truth = world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips[0], 1.0 / 60));
    const std::vector<Mat4> played = world_matrices(scene.nodes, trial.pose(1.0 / 60).transforms);
    for (size_t node = 0; node < truth.size(); node++) EXPECT_LE(glm::distance(truth[node][3], played[node][3]), 1e-3);
}

TEST(ClipBound, HoldsAtALongShellWithRestRotationsAsTheLoaderRoundsThem) {
    for (int variant = 0; variant < 6; variant++) {
        Scene scene = swaying_chain(10, 20, 0.1);
        for (size_t node = 0; node < 10; node++) scene.nodes[node].rest.rotation = Quat(Vec3(node, variant, 1));
        EXPECT_LE(ClipTrial(scene, options_at(1e-5, 2)).unpacked_share(scene, options_at(1e-5, 2)), 1);
    }
}

TEST(ClipBound, HoldsForAFullTurnWhereverItStarts) {
    for (int start = 0; start < 12; start++) {
        for (const int key_count : {3, 25}) {
            Scene scene = chain_scene(1);
            scene.clips[0].channels = {
                channel_of(0, Property::rotation, frame_times(key_count, key_count - 1),
                           [=](double time) { return Vec3(0, 0, 2 * std::numbers::pi * (time + start / 12.0)); })};
            const ClipTrial trial(scene, options_at(1e-4));
            EXPECT_LE(trial.unpacked_share(scene, options_at(1e-4)), 1);
            EXPECT_EQ(trial.pose(0).transforms, trial.pose(1).transforms) << start;
        }
    }
}

TEST(ClipBound, HoldsForASmallMoveFarFromTheOrigin) {
    Scene scene = chain_scene(1);
    scene.clips[0].channels = {channel_of(0, Property::translation, frame_times(60),
                                          [](double time) { return Vec3(0, 0.003 * std::sin(3 * time), 65536); })};
    EXPECT_LE(ClipTrial(scene, options_at(1e-4)).unpacked_share(scene, options_at(1e-4)), 1);
}

TEST(ClipBound, HoldsForAStepWrittenAsTwoKeysBetweenFloats) {
    Scene scene = chain_scene(1);
    scene.clips[0].channels = {{0,
                                Property::translation,
                                Interpolation::linear,
                                {9, 10.1, 10.1001, 11},
                                {0, 0, 0, 0, 0, 0, 5, 0, 0, 5, 0, 0}}};
    const ClipTrial trial(scene, options_at(1e-4));
    EXPECT_NEAR(trial.local(0, 10.09).translation.x, 0, 1e-4);
    EXPECT_NEAR(trial.local(0, 10.11).translation.x, 5, 1e-4);
}

TEST(ClipBound, AnErrorBeyondFloatsIsRefusedWithTheFactorThatAllClipsNeed) {
    Scene scene = swaying_chain(3, 5);
    scene.clips.push_back(
        {"far", {channel_of(0, Property::translation, frame_times(5), [](double time) { return Vec3(7e3 * time); })}});
    try {
        compress_anim(scene, options_at(1e-10), {.effort = 1});
        FAIL() << "it was not refused";
    } catch (const TooFine& refusal) {
        EXPECT_LT(1e-10 * refusal.excess, 1e-3);
        EXPECT_LE(ClipTrial(scene, options_at(1.1e-10 * refusal.excess)).packed.report.reached.share, 1);
    }
}

TEST(ClipBound, ProbesHoldAndNodesWithoutAnyAreFree) {
    Scene scene = swaying_chain(4, 30);
    scene.clips.push_back(scene.clips[0]);
    const ClipLimits limits = {.probes = {{1, {0.5, 0, 0}, 2e-4}, {2, {0, 0, 1}, 1e-3}}, .clip_factors = {1, 0.25}};
    const LoadedFile file = write_pk(scene, plan_clips(scene, scene.nodes, limits, {.effort = 1}), {});
    for (size_t clip = 0; clip < 2; clip++) {
        const pk_clip& loaded = *file.scene().items[clip].clip;
        const ClipError error = measure_clip(scene, clip, play(file.scene(), loaded), limits);
        EXPECT_LE(error.share, 1);
        EXPECT_LE(error.worst, 1e-3 * limits.clip_factors[clip]);
        EXPECT_EQ(loaded.track_count, 3u);
    }
}

TEST(ClipBound, BytesDoNotDependOnTheThreads) {
    const Scene scene = RandomClips(7).scene();
    Bytes alone, together;
    with_jobs(1, [&] { alone = compress_anim(scene, options_at(1e-3), {.effort = 1}).bytes; });
    with_jobs(4, [&] { together = compress_anim(scene, options_at(1e-3), {.effort = 1}).bytes; });
    EXPECT_EQ(alone, together);
}

}  // namespace
}  // namespace packer
