// Awkward rigs pack at any error that floats can hold, and keep it between their keys too.
#include <numbers>
#include <random>

#include "lib/anim/plan_clips.h"
#include "lib/container/write.h"
#include "lib/nodes/round_nodes.h"
#include "tests/anim/trial.h"
#include "tests/support/seeds.h"

namespace packer {
namespace {

// Each rig has a few of the traits below, on a few of its nodes.
class RandomRig {
public:
    explicit RandomRig(unsigned seed) : random_(seed) {
        add_nodes();
        for (int count = 1 + one_in(4); count > 0; count--) add_clip();
    }

    const Scene& scene() const { return scene_; }

    // From nearly the finest that floats can hold, to errors that are plain to see.
    AnimOptions options() {
        const double shell = spread(0.01, 2);
        return options_at(std::max(spread(2e-5, 3e-2), finest_error(shell)), shell);
    }

    // Points that scale with their nodes, as vertices do, and some as far away as what a camera looks at.
    ClipLimits carried_points() {
        ClipLimits limits;
        for (int count = 1 + below(12); count > 0; count--) {
            const double distance = spread(0.01, 100);
            limits.probes.push_back({below(int(scene_.nodes.size())), distance * glm::normalize(vector()),
                                     std::max(spread(1e-4, 3e-2), finest_error(distance, true))});
        }
        std::ranges::stable_sort(limits.probes, {}, &Probe::node);
        return limits;
    }

private:
    int below(int end) { return int(random_() % unsigned(end)); }
    bool one_in(int count) { return below(count) == 0; }
    double real() { return double(random_() % 20001) / 10000 - 1; }
    double spread(double low, double high) { return low * std::pow(high / low, (real() + 1) / 2); }
    Vec3 vector() { return {real(), real(), real()}; }
    Quat half_turn() { return {0, one_in(2) ? Mat3(1)[below(3)] : glm::normalize(vector())}; }

    Vec3 rest_scale() {
        Vec3 scale(1);
        if (scaled_ && one_in(3)) scale *= spread(0.3, 3);
        if (stretched_ && one_in(4)) scale[below(3)] *= spread(0.3, 3);
        if (mirrored_ && one_in(3)) scale[below(3)] *= -1;
        return scale;
    }

    void add_nodes() {
        std::vector<int> path;
        for (int node = 0, count = deep_ ? 12 + below(50) : 1 + below(7); node < count; node++) {
            if (!deep_ && one_in(3)) path.resize(below(int(path.size()) + 1));
            const Quat rotation = one_in(3) ? Quat(Vec3(0)) : one_in(4) ? half_turn() : Quat(3.0 * vector());
            scene_.nodes.push_back({.name = std::to_string(node),
                                    .parent = path.empty() ? -1 : path.back(),
                                    .rest = {0.3 * vector(), rotation, is_scalable(node) ? rest_scale() : Vec3(1)}});
            path.push_back(node);
        }
        Transform& root = scene_.nodes[0].rest;
        if (scaled_ && one_in(3)) root.scale *= one_in(2) ? 0.01 : 100;
        if (far_off_ && one_in(2)) root.translation = spread(100, 20000) * vector();
    }

    // Scales multiply, so a long chain has only a few.
    bool is_scalable(int node) const { return !deep_ || node % 16 == 0; }

    void add_clip() {
        const double start = late_ ? std::round(spread(10, between_floats_ ? 100 : 40000)) : 0, rate = one_in(2) ? 30
                                                                                                       : one_in(2)
                                                                                                           ? 24
                                                                                                           : 120;
        std::vector<double> frames(2 + below(deep_ ? 10 : 30));
        for (size_t frame = 0; frame < frames.size(); frame++) {
            const double time = start + double(frame) / rate;
            frames[frame] = between_floats_ ? time : float(time);
        }
        if (between_floats_) roundings_ = std::max(roundings_, frames.back() * rate / 4);
        std::vector<Channel>& channels = scene_.clips.emplace_back().channels;
        for (int node = 0; node < int(scene_.nodes.size()); node++) {
            if (node == 0 || !one_in(4)) channels.push_back(rotation(node, some_of(frames)));
            if (one_in(node == 0 ? 2 : 6)) channels.push_back(translation(node, some_of(frames)));
            if ((scaled_ || hidden_) && is_scalable(node) && one_in(3))
                channels.push_back(scale(node, some_of(frames)));
        }
        for (Channel& channel : channels) {
            if (mixed_ && one_in(4)) channel.interpolation = Interpolation::step;
            if (mixed_ && one_in(3)) make_cubic(channel);
        }
    }

    std::vector<double> some_of(std::vector<double> frames) {
        if (one_in(4))
            std::erase_if(frames, [&, first = frames[0]](double time) { return time > first && !one_in(5); });
        return frames;
    }

    std::function<Vec3(double)> wave(double start) {
        return [start, pace = 8.0 * vector(), phase = 3.0 * vector()](double time) {
            return glm::sin(pace * (time - start) + phase);
        };
    }

    Channel rotation(int node, const std::vector<double>& times) {
        const auto sway = wave(times[0]);
        const double size = spread(0.05, 2);
        Channel channel = channel_of(node, Property::rotation, times, [&](double time) { return size * sway(time); });
        if (!turning_ || one_in(2)) return channel;
        // Half a turn from key to key, exactly or nearly, or one whole turn in all.
        const double angle = one_in(3) ? 2 * std::numbers::pi / std::max(2.0, double(times.size()) - 1)
                                       : std::numbers::pi + (one_in(2) ? 0 : real() * spread(1e-7, 0.1));
        const Quat stride = glm::angleAxis(angle, glm::axis(half_turn()));
        Quat key = one_in(2) ? Quat(Vec3(0)) : Quat(3.0 * vector());
        for (size_t i = 0; i < channel.values.size(); i += 4, key *= stride)
            std::ranges::copy(std::array{float(key.x), float(key.y), float(key.z), float(key.w)}, &channel.values[i]);
        return channel;
    }

    Channel translation(int node, const std::vector<double>& times) {
        const auto sway = wave(times[0]);
        const Vec3 rest = scene_.nodes[node].rest.translation;
        const Vec3 away = far_off_ && node == 0 ? spread(100, 20000) * Mat3(1)[below(3)] : Vec3(0);
        const double leaves = times[below(int(times.size()))], size = spread(0.001, 0.5);
        return channel_of(node, Property::translation, times,
                          [&](double time) { return rest + size * sway(time) + (time < leaves ? Vec3(0) : away); });
    }

    Channel scale(int node, const std::vector<double>& times) {
        const auto sway = wave(times[0]);
        const Vec3 rest = scene_.nodes[node].rest.scale;
        const double gone = one_in(2) ? 0 : spread(1e-5, 1e-2), when = times[below(int(times.size()))];
        const int kind = hidden_ ? below(4) : 4;
        return channel_of(node, Property::scale, times, [&](double time) {
            if (kind == 0) return rest * (time < when ? 1 : gone);
            if (kind == 1) return rest * (gone + 2 * (time - times[0]));
            if (kind == 2) return rest * sway(time).x;
            if (kind == 3) return rest * Vec3(1, time < when ? 1 : mirrored_ ? -1 : gone, 1);
            return rest * glm::exp(0.7 * (stretched_ ? sway(time) : Vec3(sway(time).x)));
        });
    }

    void make_cubic(Channel& channel) {
        const size_t width = channel.width();
        const double steepness = one_in(2) ? 0 : std::min(1.0, std::ranges::max(channel.values));
        std::vector<double> values;
        for (size_t key = 0; key < channel.times.size(); key++) {
            for (int row = 0; row < 3; row++) {
                for (size_t i = 0; i < width; i++)
                    values.push_back(row == 1 ? channel.values[key * width + i] : steepness * real());
            }
        }
        channel.values = values;
        channel.interpolation = Interpolation::cubic;
    }

    // A few dozen roundings of the farthest that a point at this distance from any node can get from the origin.
    double finest_error(double distance, bool scales = false) const {
        double farthest = 0;
        for (const Clip& clip : scene_.clips) {
            const std::vector<double> stretches = largest_stretches(scene_.nodes, clip);
            std::vector<double> reaches;
            for (const Node& node : scene_.nodes) reaches.push_back(glm::length(node.rest.translation));
            for (const Channel& channel : clip.channels) {
                if (channel.property != Property::translation) continue;
                for (const double value : channel.values)
                    reaches[channel.node] = std::max(reaches[channel.node], 2 * std::abs(value));
            }
            for (size_t node = 0; node < reaches.size(); node++) {
                const int parent = scene_.nodes[node].parent;
                if (parent >= 0) reaches[node] = reaches[parent] + reaches[node] * stretches[parent];
                farthest = std::max(farthest, reaches[node] + distance * (scales ? stretches[node] : 1));
            }
        }
        return 0x1p-19 * farthest * roundings_ * std::sqrt(double(scene_.nodes.size()));
    }

    std::mt19937 random_;
    // `scaled_` is uniformly and `stretched_` along one axis. `mixed_` has step and cubic keys too.
    const bool deep_ = one_in(6), scaled_ = one_in(3), stretched_ = one_in(3), mirrored_ = one_in(4),
               far_off_ = one_in(4), hidden_ = one_in(3), late_ = one_in(4), turning_ = one_in(4), mixed_ = one_in(2),
               between_floats_ = one_in(4);
    double roundings_ = 1;  // more where times are rounded too
    Scene scene_;
};

// Its sections hang on each other at many places.
TEST(LargeRigs, BranchesCostWhatTheirJointsDo) {
    const auto bytes_per_joint = [](int joints) {
        Scene scene = swaying_chain(joints, 30, 0.12);
        for (int joint = 6; joint < joints; joint += 5) scene.nodes[joint].parent = 0;
        const AnimOptions options = options_at(1e-3);
        const ClipTrial trial(scene, options);
        EXPECT_LE(trial.unpacked_share(scene, options), unpacked_slack);
        return double(trial.packed.bytes.size()) / joints;
    };
    EXPECT_LT(bytes_per_joint(121), 1.05 * bytes_per_joint(41));
}

TEST(RandomRigs, PackAndHoldBetweenKeysToo) {
    for (unsigned seed = 0; seed < seed_count(120); seed++) {
        SCOPED_TRACE(seed);
        RandomRig rig(seed);
        const AnimOptions options = rig.options();
        const ClipTrial trial(rig.scene(), options, {every_profile[seed % 3], int(seed % 2)});
        EXPECT_LE(trial.packed.report.reached.share, 1);
        EXPECT_LE(trial.unpacked_share(rig.scene(), options, true), 1);
    }
}

TEST(RandomRigs, HoldThePointsThatTheyCarry) {
    for (unsigned seed = 0; seed < seed_count(120); seed++) {
        SCOPED_TRACE(seed);
        RandomRig rig(seed);
        const Scene& scene = rig.scene();
        const ClipLimits limits = rig.carried_points();
        const Encoding encoding = {every_profile[seed % 3], int(seed % 2)};
        // The rest pose is rounded with no regard for the far points, so the clips have to mend it.
        Scene stored = {.nodes = scene.nodes};
        round_nodes(stored, std::ranges::min(limits.probes, {}, &Probe::limit).limit / 10);
        const LoadedFile file(write_pk(stored, plan_clips(scene, stored.nodes, limits, encoding), encoding));
        for (size_t clip = 0; clip < scene.clips.size(); clip++)
            EXPECT_LE(measure_clip(scene, clip, play(file.scene(), *file.scene().items[clip].clip), limits).share, 1);
    }
}

}  // namespace
}  // namespace packer
