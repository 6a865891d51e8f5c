// Clips made by hand, and their way through a file.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "lib/decode/loaded_file.h"
#include "lib/decode/unpack_clip.h"
#include "lib/pack/presets.h"
#include "lib/scene/sampling.h"

namespace packer {

constexpr Profile every_profile[] = {Profile::min, Profile::raw, Profile::fast};

inline AnimOptions options_at(double error, double shell = 0.03) {
    AnimOptions options;
    options.error = {error};
    options.shell = Length{shell};
    return options;
}

// Joints named "0", "1" and so on, each `length` along y from the one before, and one empty clip.
inline Scene chain_scene(int joint_count, double length = 0.3) {
    Scene scene = {.clips = {{"clip"}}};
    for (int joint = 0; joint < joint_count; joint++) {
        scene.nodes.push_back({.name = std::to_string(joint), .parent = joint - 1, .rest = {{0, length, 0}}});
    }
    return scene;
}

inline std::vector<double> frame_times(int count, double rate = 30) {
    std::vector<double> times(count);
    for (int frame = 0; frame < count; frame++) times[frame] = float(frame / rate);
    return times;
}

// For a rotation, `curve` gives Euler angles.
inline Channel channel_of(int node, Property property, const std::vector<double>& times,
                          const std::function<Vec3(double)>& curve) {
    Channel channel = {node, property, Interpolation::linear, times};
    for (const double time : times) {
        const Vec3 value = curve(time);
        const Quat turn(value);
        if (property == Property::rotation) {
            channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
        } else {
            channel.values.insert(channel.values.end(), {value.x, value.y, value.z});
        }
    }
    return channel;
}

// Every joint sways in its own way.
inline Scene swaying_chain(int joint_count, int frame_count, double length = 0.3) {
    Scene scene = chain_scene(joint_count, length);
    for (int joint = 0; joint < joint_count; joint++) {
        scene.clips[0].channels.push_back(
            channel_of(joint, Property::rotation, frame_times(frame_count), [=](double time) {
                return 0.3 * Vec3(std::sin(3 * time + joint), std::sin(1.3 * time - 2 * joint),
                                  std::cos(5 * time + 3 * joint));
            }));
    }
    return scene;
}

// A scene after compress_anim, which has already measured it with the runtime's sampler.
class ClipTrial {
public:
    ClipTrial(const Scene& source, const AnimOptions& options, const Encoding& encoding = {.effort = 1})
        : packed(compress_anim(source, options, encoding)), file(packed.bytes) {}

    const pk_clip& clip(size_t index = 0) const { return *file.scene().items[index].clip; }
    bool uses(pk::ClipStage stage) const { return file.file().stages[pk::family_of(stage)] >> uint32_t(stage) & 1; }

    Pose pose(double time, size_t index = 0) const {
        Pose result;
        play(file.scene(), clip(index)).sample(time, result);
        return result;
    }
    Transform local(int node, double time) const { return pose(time).transforms[node]; }

    // The largest error, as a share of its limit, when the unpacked clips play by glTF's rules.
    double unpacked_share(const Scene& source, const AnimOptions& options, bool at_float_times = false) const {
        const Scene unpacked = unpack(file);
        ClipError error;
        for (size_t index = 0; index < source.clips.size(); index++) {
            Player player = play(unpacked, unpacked.clips.at(index));
            player.takes_float_times = at_float_times;
            error.add(measure_clip(source, index, player, shell_limits(source, options)));
        }
        return error.share;
    }

    PackedAnim packed;
    LoadedFile file;
};

// glTF playback differs from the sampler by the rounding of floats.
constexpr double unpacked_slack = 1.005;

}  // namespace packer
