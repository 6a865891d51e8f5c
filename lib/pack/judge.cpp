#include "lib/pack/judge.h"

#include "lib/pack/probes.h"

namespace packer {
namespace {

class Judge {
public:
    Judge(const Asset& asset, const Division& division, const Measurement& measured, Corrections& corrections)
        : asset_(asset), division_(division), measured_(measured), before_(corrections), corrections_(corrections) {}

    void judge_at_rest(const std::vector<int>& item_of_mesh) {
        for (size_t mesh = 0; mesh < item_of_mesh.size(); mesh++) {
            if (item_of_mesh[mesh] < 0) continue;
            const MeshReport::OfItem& item = measured_.meshes.items[item_of_mesh[mesh]];
            tighten(&Corrections::of_meshes, mesh, item.share);
            if (!division_.mesh.mesh_errors.empty())
                note(std::max(division_.mesh.mesh_errors[mesh], item.asked), item.reached);
        }
        if (division_.mesh.mesh_errors.empty()) {
            result.error_asked = measured_.meshes.error_asked;
            result.error_reached = measured_.meshes.error_reached;
        }
    }

    void judge_posed_vertices() {
        const std::vector<bool> moving = moving_meshes(asset_.scene);
        for (size_t clip = 0; clip < measured_.vertices.size(); clip++) {
            for (size_t mesh = 0; mesh < moving.size(); mesh++) {
                if (moving[mesh]) judge_mesh_in_clip(mesh, clip);
            }
        }
    }

    // Joints count in the result where no vertices stand for them, or where they break their limit.
    void judge_shells() {
        for (size_t clip = 0; clip < measured_.shells.size(); clip++) {
            const double asked = division_.shell_error * division_.shells.clip_factor(clip);
            const double share = measured_.shells[clip].share;
            if (!asset_.has_stored_meshes() || share > 1) note(asked, asked * share);
            tighten(&Corrections::of_clips, clip, share);
            result.joints.add(measured_.shells[clip]);
        }
    }

    AssetResult result;

private:
    void judge_mesh_in_clip(size_t mesh, size_t clip) {
        const double reached = measured_.vertices[clip][mesh].distance;
        if (division_.posed_errors.empty()) {
            result.error_reached = std::max(result.error_reached, reached);
            return;
        }
        const double asked = division_.posed_errors[mesh] / asset_.clip_weights[clip];
        note(asked, reached);
        tighten(&Corrections::of_clips, clip, reached / asked);
        // If finer curves did not help, the vertices are the cause.
        if (before_.of_clips[clip] < 1) tighten(&Corrections::of_meshes, mesh, reached / asked);
    }

    // Keeps the largest error, or the largest of those that break their limits.
    void note(double asked, double reached) {
        const auto rank = [](double limit, double error) { return std::pair(error > limit, error); };
        if (result.error_asked > 0 && rank(asked, reached) <= rank(result.error_asked, result.error_reached)) return;
        result.error_asked = asked;
        result.error_reached = reached;
    }

    void tighten(std::vector<double> Corrections::*factors, size_t index, double share) {
        if (share <= 1) return;
        result.holds = false;
        double& factor = (corrections_.*factors)[index];
        factor = std::min(factor, (before_.*factors)[index] * tightening_for(share));
    }

    const Asset& asset_;
    const Division& division_;
    const Measurement& measured_;
    const Corrections before_;
    Corrections& corrections_;
};

}  // namespace

AssetResult judge(const Asset& asset, const Division& division, const Placement& placement, const Measurement& measured,
                  Corrections& corrections) {
    Judge judge(asset, division, measured, corrections);
    AssetResult& result = judge.result = {.path = asset.path,
                                          .unit = asset.scene.unit,
                                          .triangles = triangle_count(asset.scene),
                                          .clips = asset.scene.clips.size(),
                                          .shares = division.shares,
                                          .meshes = measured.meshes,
                                          .found_joints = asset.caches.found_joints,
                                          .bones_error = asset.caches.bones_error};
    if (asset.has_stored_meshes()) judge.judge_at_rest(placement.meshes.item_of_mesh);
    judge.judge_posed_vertices();
    judge.judge_shells();
    result.error_reached += asset.seeds.reached;
    result.error_asked = std::max(result.error_asked + asset.seeds.reached, asset.seeds.asked);
    return result;
}

}  // namespace packer
