#include "lib/pack/judge.h"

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

void tighten(double& factor, double earlier, double limit, double reached) {
    if (reached > limit) factor = std::min(factor, earlier * tightening_margin * std::max(limit / reached, 0.1));
}

void judge_posed_vertices(const Asset& asset, const Measurement& measured, double error, Tightening& tightening,
                          AssetResult& result) {
    const std::vector<bool> moving = moving_meshes(asset.scene);
    const Tightening before = tightening;
    for (size_t mesh = 0; mesh < asset.scene.meshes.size(); mesh++) {
        const double limit = error / asset.mesh_weights[mesh];
        note_error(result, limit, measured.at_rest[mesh]);
        tighten(tightening.of_meshes[mesh], before.of_meshes[mesh], limit, measured.at_rest[mesh]);
        if (!moving[mesh]) continue;
        for (size_t clip = 0; clip < measured.in_clips.size(); clip++) {
            const double in_clip = limit / asset.clip_weights[clip], reached = measured.in_clips[clip][mesh];
            note_error(result, in_clip, reached);
            tighten(tightening.of_clips[clip], before.of_clips[clip], in_clip, reached);
            // If finer curves did not help, the vertices are the cause.
            if (before.of_clips[clip] < 1)
                tighten(tightening.of_meshes[mesh], before.of_meshes[mesh], in_clip, reached);
        }
    }
}

// Joints count in the result where no vertices stand for them, or where they break their limit.
void judge_shells(const Division& division, const Measurement& measured, double error, Tightening& tightening,
                  AssetResult& result) {
    const bool counts = result.error_asked == 0;
    for (size_t clip = 0; clip < measured.shells.size(); clip++) {
        const double asked = error * division.shells.clip_factor(clip), share = measured.shells[clip].share;
        if (counts || share > 1) note_error(result, asked, asked * share);
        tighten(tightening.of_clips[clip], tightening.of_clips[clip], 1, share);
        result.joints.add(measured.shells[clip]);
    }
}

}  // namespace

AssetResult judge(const Asset& asset, const Division& division, const Measurement& measured,
                  std::optional<double> error, Tightening& tightening) {
    AssetResult result{.path = asset.path,
                       .unit = asset.scene.unit,
                       .triangles = triangle_count(asset.scene),
                       .clips = asset.scene.clips.size(),
                       .meshes = measured.meshes};
    if (error && !measured.at_rest.empty() && !asset.is_static()) {
        judge_posed_vertices(asset, measured, *error, tightening, result);
    } else if (asset.has_stored_meshes()) {
        note_error(result, measured.meshes.error_asked,
                   std::min(measured.meshes.error_reached, measured.meshes.error_asked));
    }
    judge_shells(division, measured, error.value_or(result.error_asked), tightening, result);
    return result;
}

}  // namespace packer
