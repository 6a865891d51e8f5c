#include "lib/anim/compress.h"

#include <fmt/core.h>

#include <set>

#include "lib/anim/select.h"
#include "lib/base/parallel.h"
#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/nodes/round_nodes.h"

namespace packer {
namespace {

// Of the error, what rounding the rest pose may take. Tuned on motion capture and game characters.
constexpr double rest_pose_share = 0.15;

// Nodes and clips, with the morph weights that the meshes gave to the nodes.
Scene without_geometry(const Scene& scene, const AnimOptions& options) {
    Scene bare = {scene.name, scene.nodes};
    bare.clips = select_clips(scene.clips, options);
    bare.unit = scene.unit;
    bare.extras = scene.extras;
    bare.gltf = scene.gltf;
    for (size_t index = 0; index < bare.nodes.size(); index++) {
        Node& node = bare.nodes[index];
        node.weights = rest_weights(scene, node);
        node.mesh = node.skin = -1;
    }
    return bare;
}

// What write_pk stores of a scene without geometry.
Scene stored_part(const Scene& bare, const ClipLimits& limits, const AnimOptions& options) {
    Scene stored = {bare.name, bare.nodes};
    stored.gltf = bare.gltf;
    if (options.keep.has(Kept::extras)) stored.extras = bare.extras;
    if (!options.keep.has(Kept::names)) stored.name.clear();
    for (Node& node : stored.nodes) {
        if (!options.keep.has(Kept::names)) node.name.clear();
        if (!options.keep.has(Kept::extras)) node.extras.clear();
    }
    double limit = std::numeric_limits<double>::infinity(), shell = 0;
    for (const Probe& probe : limits.probes)
        limit = std::min(limit, probe.limit), shell = std::max(shell, glm::length(probe.position));
    round_nodes(stored, limit * rest_pose_share, shell);
    return stored;
}

double joint_seconds(const Clip& clip) {
    std::set<int> nodes;
    for (const Channel& channel : clip.channels) nodes.insert(channel.node);
    return double(nodes.size()) * (clip.end() - clip.start());
}

std::vector<std::string> not_stored(const Scene& scene, const Scene& bare, const AnimOptions& options) {
    std::vector<std::string> left_out;
    const auto note = [&](size_t count, const char* one, const char* many) {
        if (count) left_out.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
    };
    note(scene.meshes.size(), "mesh", "meshes");
    note(scene.skins.size(), "skin", "skins");
    note(scene.materials.size(), "material", "materials");
    note(scene.images.size(), "image", "images");
    if (options.ranges.empty()) note(scene.clips.size() - bare.clips.size(), "clip", "clips");
    for (const Kept what : {Kept::names, Kept::extras}) {
        if (!options.keep.has(what)) left_out.emplace_back(name_of(what));
    }
    return left_out;
}

ClipError measure_file(const Scene& source, const LoadedFile& file, const ClipLimits& limits) {
    std::vector<ClipError> errors(source.clips.size());
    parallel_for(errors.size(), [&](size_t clip) {
        errors[clip] = measure_clip(source, clip, play(file.scene(), *file.scene().items[clip].clip), limits);
    });
    ClipError total;
    for (const ClipError& error : errors) total.add(error);
    return total;
}

}  // namespace

PackedAnim compress_anim(const Scene& scene, const AnimOptions& options, const Encoding& encoding) {
    if (scene.clips.empty()) throw Error("there is no animation in it");
    const ClipLimits limits = shell_limits(scene, options);
    const Scene bare = without_geometry(scene, options);
    const Scene stored = stored_part(bare, limits, options);
    PackedAnim packed = {write_pk(stored, plan_clips(bare, stored.nodes, limits, encoding), encoding)};

    AnimReport& report = packed.report;
    report.reached = measure_file(bare, LoadedFile(packed.bytes), limits);
    if (const ClipError& error = report.reached; error.share > 1) {
        throw Error(
            fmt::format("in clip \"{}\" at {:g} s, node \"{}\" came back {:.4g} times as far off as its limit allows",
                        bare.clips[error.clip].name, error.time, bare.nodes[error.node].name, error.share));
    }
    report.clip_count = bare.clips.size();
    for (const Clip& clip : bare.clips) report.joint_seconds += joint_seconds(clip);
    report.error_asked = options.error.resolve(clip_scene_size(scene), scene.unit);
    report.weight_error_asked = options.weight_error;
    report.not_stored = not_stored(scene, bare, options);
    return packed;
}

}  // namespace packer
