#include "lib/pack/verify.h"

#include "lib/base/parallel.h"
#include "lib/measure/posed_error.h"
#include "lib/pack/probes.h"

namespace packer {
namespace {

// A broken limit is tightened by as much as it was passed, and by this more, as the next encoding errs differently.
constexpr double tightening_margin = 0.95;

void note_error(AssetResult& result, double asked, double reached) {
    if (result.error_asked > 0 && reached / asked <= result.share_reached()) return;
    result.error_asked = asked;
    result.error_reached = reached;
}

Player stored_clip(const Verification& subject, size_t clip) {
    const pk_scene& scene = subject.file.scene();
    return play(scene, *scene.items[subject.placement.first_clip_item + clip].clip);
}

MeshReport verify_meshes(const Verification& subject) {
    const Placement& placement = subject.placement;
    std::vector<Mesh> meshes;
    for (size_t item = 0; item < placement.meshes.items.size(); item++)
        meshes.push_back(unpack_mesh(subject.file.scene().items[placement.first_item + item]));
    std::vector<Node> nodes = placement.meshes.scene.nodes;
    for (size_t node = 0; node < nodes.size() && !subject.division.mesh.fixed_nodes; node++) {
        nodes[node].rest = subject.decoded.nodes[placement.first_node + node].rest;
        nodes[node].matrix = subject.decoded.nodes[placement.first_node + node].matrix;
    }
    return check_meshes(placement.meshes, meshes, nodes);
}

std::vector<InstancePair> pair_instances(const Verification& subject) {
    std::vector<InstancePair> pairs;
    for (const Instance& instance : instances_of(subject.asset.scene)) {
        const int node = subject.placement.first_node + instance.node;
        const int mesh = subject.decoded.nodes[node].mesh;
        if (mesh >= 0) pairs.push_back({instance, {node, mesh}});
    }
    return pairs;
}

void verify_posed_vertices(const Verification& subject, double error, Tightening& tightening, AssetResult& result) {
    const Asset& asset = subject.asset;
    const std::vector<InstancePair> pairs = pair_instances(subject);
    const PosedMeasure measure(asset.scene, subject.decoded, pairs);
    std::vector<PairErrors> in_clips(asset.scene.clips.size());
    parallel_for(in_clips.size(), [&](size_t clip) {
        in_clips[clip] = measure.in_clip(asset.scene.clips[clip], stored_clip(subject, clip));
    });
    const PairErrors at_rest = measure.at_rest();

    const std::vector<bool> moving = moving_meshes(asset.scene);
    const Tightening before = tightening;
    const auto tighten = [](double& factor, double earlier, double limit, double reached) {
        if (reached > limit) factor = std::min(factor, earlier * tightening_margin * std::max(limit / reached, 0.1));
    };
    for (size_t pair = 0; pair < pairs.size(); pair++) {
        const int mesh = pairs[pair].source.mesh;
        const double limit = error / asset.mesh_weights[mesh];
        note_error(result, limit, at_rest[pair]);
        tighten(tightening.of_meshes[mesh], before.of_meshes[mesh], limit, at_rest[pair]);
        for (size_t clip = 0; moving[mesh] && clip < in_clips.size(); clip++) {
            const double in_clip = limit / asset.clip_weights[clip], reached = in_clips[clip][pair];
            note_error(result, in_clip, reached);
            tighten(tightening.of_clips[clip], before.of_clips[clip], in_clip, reached);
            // If finer curves did not help, the vertices are the cause.
            if (before.of_clips[clip] < 1)
                tighten(tightening.of_meshes[mesh], before.of_meshes[mesh], in_clip, reached);
        }
    }
}

// Joints count in the result where no vertices stand for them, or where they break their limit.
void verify_shells(const Verification& subject, double error, Tightening& tightening, AssetResult& result) {
    if (subject.division.shells.probes.empty() && subject.asset.has_geometry()) return;
    const Scene source = clips_in_file(subject.asset, subject.assembly, subject.placement);
    const ClipLimits limits = limits_in_file(subject.division.shells, subject.placement);
    std::vector<ClipError> errors(source.clips.size());
    parallel_for(errors.size(),
                 [&](size_t clip) { errors[clip] = measure_clip(source, clip, stored_clip(subject, clip), limits); });
    const bool counts = result.error_asked == 0;
    for (size_t clip = 0; clip < errors.size(); clip++) {
        const double asked = error * limits.clip_factor(clip);
        if (counts || errors[clip].share > 1) note_error(result, asked, asked * errors[clip].share);
        if (errors[clip].share > 1) tightening.of_clips[clip] *= tightening_margin / errors[clip].share;
    }
}

}  // namespace

AssetResult verify(const Verification& subject, std::optional<double> error, Tightening& tightening) {
    const Asset& asset = subject.asset;
    AssetResult result{.path = asset.path,
                       .unit = asset.scene.unit,
                       .triangles = triangle_count(asset.scene),
                       .clips = asset.scene.clips.size()};
    if (!asset.recipe_items && asset.has_geometry()) {
        const MeshReport report = verify_meshes(subject);
        if (error && !asset.is_static()) {
            verify_posed_vertices(subject, *error, tightening, result);
        } else {
            note_error(result, report.error_asked, report.error_reached);
        }
    }
    if (!asset.scene.clips.empty()) verify_shells(subject, error.value_or(result.error_asked), tightening, result);
    return result;
}

}  // namespace packer
