#include "lib/compress/clip_errors.h"

#include <numbers>

#include "lib/anim/shell_limits.h"
#include "lib/anim/steps.h"
#include "lib/pack/probes.h"

namespace packer::compress {
namespace {

// The most that the encoder rounds a step up: to one of four in an octave, or for scales and weights to a power of two.
constexpr double step_rounding = 1.125, octave_rounding = 1.5;

// Points this far from a bare joint would have been given its step: a turn of one step moves them by this many limits.
constexpr double shell_travel = 1.25;

// The vertices that clips move, and the origins of the moving nodes that carry none.
ClipLimits known_points(const Scene& scene, double limit) {
    ClipLimits origins;
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        origins.probes.push_back({int(node), Vec3(0), limit});
        origins.weight_errors.emplace_back(weight_count(scene, scene.nodes[node]), 1);
    }
    return with_vertex_limits(scene, std::vector(scene.meshes.size(), limit),
                              needed_shells(scene, origins, std::vector<bool>(scene.nodes.size())));
}

// The limit that the encoder would give a track these steps for, as a multiple of that of `usual`.
double limit_factor(std::span<const double> steps, const anim::NodeSteps& usual, Property property) {
    const Vec3& expected = usual[int(property)];
    double factor = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (expected[axis] > 0) factor = std::max(factor, steps[axis] / expected[axis]);
    }
    return factor / (property == Property::scale ? octave_rounding : step_rounding);
}

ClipErrors errors_of_clip(const Scene& scene, const Clip& clip, const ClipSteps& steps, const ClipLimits& known,
                          std::span<const anim::NodeSteps> usual, double usual_limit) {
    ClipErrors errors = {{}, std::vector<double>(scene.nodes.size())};
    errors.limits.weight_errors.resize(scene.nodes.size());
    std::vector<double> turns(scene.nodes.size());  // the step of the nearest rotation at or above each node
    for (const Channel& channel : clip.channels) {
        const auto track = steps.find({channel.node, channel.property});
        if (track == steps.end()) continue;
        if (channel.property == Property::weights) {
            for (const double step : track->second)
                errors.limits.weight_errors[channel.node].push_back(step / anim::weight_step(1) / octave_rounding);
            continue;
        }
        double& error = errors.nodes[channel.node];
        error = std::max(error, usual_limit * limit_factor(track->second, usual[channel.node], channel.property));
        if (channel.property == Property::rotation) turns[channel.node] = track_step(steps, channel);
    }
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        double& error = errors.nodes[node];
        if (const int parent = scene.nodes[node].parent; parent >= 0) {
            error = std::max(error, errors.nodes[parent]);
            if (turns[node] == 0) turns[node] = turns[parent];
        }
        if (error == 0) continue;
        errors.limits.probes.push_back({int(node), Vec3(0), error});
        for (int axis = 0; axis < 3 && turns[node] > 0; axis++)
            errors.limits.probes.push_back({int(node), Mat3(shell_travel * error / turns[node])[axis], error, true});
    }
    for (const Probe& probe : known.probes) {
        if (errors.nodes[probe.node] > 0 && probe.position != Vec3(0))
            errors.limits.probes.push_back({probe.node, probe.position, errors.nodes[probe.node]});
    }
    return errors;
}

}  // namespace

double track_step(const ClipSteps& steps, const Channel& channel) {
    constexpr double radians_per_unit = 4;  // of a stereographic projection, at its centre
    const auto track = steps.find({channel.node, channel.property});
    if (track == steps.end()) return 0;
    return std::ranges::min(track->second) * (channel.property == Property::rotation ? radians_per_unit : 1);
}

std::vector<ClipErrors> told_clip_errors(const Scene& scene, std::span<const ClipSteps> steps) {
    if (scene.clips.empty()) return {};
    // Steps grow in proportion to the limit until the encoder caps them, which it does not for so small a one.
    const double usual_limit = 1e-9 * clip_scene_size(scene);
    const ClipLimits known = known_points(scene, usual_limit);
    const std::vector<anim::NodeSteps> usual = anim::choose_steps(scene, scene.nodes, known);
    std::vector<ClipErrors> errors;
    for (size_t clip = 0; clip < scene.clips.size(); clip++)
        errors.push_back(errors_of_clip(scene, scene.clips[clip], steps[clip], known, usual, usual_limit));
    return errors;
}

}  // namespace packer::compress
