#include "lib/pack/divide.h"

#include <algorithm>

#include "lib/anim/shell_limits.h"
#include "lib/base/glob.h"
#include "lib/pack/extents.h"
#include "lib/pack/fit_meshes.h"
#include "lib/pack/probes.h"
#include "lib/scene/gltf_properties.h"

namespace packer {
namespace {

// Of the error, what rounding the rest pose may take. It is a few numbers, so beside meshes its rate is low. Tuned on
// motion capture and game characters.
constexpr double node_share_beside_meshes = 0.03, node_share_alone = 0.15;

double heaviest(const std::vector<double>& weights) {
    return weights.empty() ? 1 : std::max(1.0, std::ranges::max(weights));
}

// The least limit at this distance from the origin, for an error that the user did not name.
double float_floor(double distance, double float_room) {
    return 8 * float_room * std::numeric_limits<float>::epsilon() * distance;
}

std::vector<bool> nodes_that_want_shells(const Scene& scene, const AnimOptions& options) {
    std::vector<bool> wanted;
    for (const Node& node : scene.nodes) {
        const auto names_it = [&](const NamedLength& joint) { return matches_glob(joint.glob, node.name); };
        wanted.push_back(options.shell || std::ranges::any_of(options.joints, names_it) || view_of(node));
    }
    return wanted;
}

NodeRounding rest_pose_rounding(const Scene& scene, const ClipLimits& shells, double tightest, double share) {
    double shell = 0;
    for (const Probe& probe : shells.probes) {
        if (view_of(scene.nodes[probe.node])) continue;  // round_nodes spares those
        tightest = std::min(tightest, probe.limit);
        if (probe.unscaled) shell = std::max(shell, glm::length(probe.position));
    }
    return {share * tightest, shell};
}

class Divider {
public:
    Divider(const Asset& asset, const Target& target, const Corrections& corrections)
        : asset_(asset), scene_(asset.scene), target_(target), corrections_(corrections), division_{target.mesh} {}

    Division divide(std::optional<Shares>& shares, const Encoding& encoding) {
        promise_at_rest();
        if (scene_.clips.empty()) {
            fit_vertices();
            return division_;
        }
        extents_ = extents_of(scene_);
        promise_shells();
        if (target_.error && asset_.has_geometry()) promise_posed_vertices();
        if (!shares && !division_.posed_errors.empty() && asset_.has_stored_meshes())
            shares =
                choose_shares(scene_, with_vertex_limits(scene_, division_.posed_errors, division_.shells), encoding);
        division_.shares = shares.value_or(Shares{});
        aim_curves(fit_vertices());
        return division_;
    }

private:
    void promise_at_rest() {
        MeshOptions& mesh = division_.mesh;
        if (!mesh.bits && !mesh.grid) mesh.float_room = corrections_.float_room;
        if (!target_.error) return;
        mesh.mesh_errors_are_default = target_.origin == Target::Origin::by_default;
        for (const double weight : asset_.mesh_weights) mesh.mesh_errors.push_back(*target_.error / weight);
    }

    void promise_shells() {
        ClipLimits& shells = division_.shells = shell_limits(scene_, target_.anim);
        const double size = clip_scene_size(scene_);
        const double error = division_.shell_error = target_.anim.error_or_default().resolve(size, scene_.unit);
        const double share = asset_.has_geometry() ? node_share_beside_meshes : node_share_alone;
        // The rest pose follows the clips by halves, so that a slight correction leaves the meshes as they were coded.
        double least_correction = std::exp2(std::ceil(std::log2(std::ranges::min(corrections_.of_clips))));
        for (const double factor : corrections_.of_meshes) least_correction = std::min(least_correction, factor);
        division_.mesh.node_rounding = rest_pose_rounding(scene_, shells, error / heaviest(asset_.mesh_weights),
                                                          share * least_correction / heaviest(asset_.clip_weights));
        division_.mesh.keep = division_.mesh.keep.with(Kept::nodes);

        for (Probe& probe : shells.probes) {
            const double distance = extents_.node_distances[probe.node] + glm::length(probe.position);
            const double least = float_floor(distance, corrections_.float_room);
            probe.limit = std::max(probe.limit, least);
            division_.shell_error = std::max(division_.shell_error, least);
        }
        for (const double weight : asset_.clip_weights) shells.clip_factors.push_back(1 / weight);
    }

    // A default is of the size that a mesh is seen at, and keeps layers apart.
    void adapt_default(std::vector<double>& errors) const {
        constexpr double telling_growth = 4;  // times the scene's size at rest
        const double size = clip_scene_size(scene_);
        const std::vector<double> of_layers = errors_of_sliding_layers(scene_, *target_.error);
        for (size_t mesh = 0; mesh < errors.size(); mesh++) {
            const double growth = extents_.mesh_sizes[mesh] / size;
            if (growth > telling_growth) errors[mesh] *= growth;
            if (of_layers[mesh] < *target_.error) errors[mesh] = std::min(errors[mesh], of_layers[mesh]);
        }
    }

    void promise_posed_vertices() {
        const double size = clip_scene_size(scene_);
        division_.shells = needed_shells(scene_, division_.shells, nodes_that_want_shells(scene_, target_.anim));
        std::vector<double>& errors = division_.posed_errors = division_.mesh.mesh_errors;
        if (target_.origin == Target::Origin::by_default) adapt_default(errors);
        for (size_t mesh = 0; mesh < errors.size(); mesh++)
            errors[mesh] = std::max(errors[mesh], float_floor(extents_.mesh_distances[mesh], corrections_.float_room));
        // A --part may tighten the bound on posed vertices, but not loosen it.
        for (NamedLength& part : division_.mesh.parts)
            part.length = {
                std::min(part.length.resolve(size, scene_.unit), std::ranges::min(division_.mesh.mesh_errors))};
    }

    // Returns what each mesh's vertices take of its error in clips.
    std::vector<double> fit_vertices() {
        if (!asset_.has_stored_meshes()) {
            const double most = target_.origin == Target::Origin::user ? *target_.error / 2 : 0;
            return std::vector(scene_.meshes.size(), std::min(asset_.seeds.reached, most));
        }
        const std::vector<bool> moving = moving_meshes(scene_);
        const Shares& shares = division_.shares;
        std::vector<MeshRoom> rooms;
        for (size_t mesh = 0; mesh < scene_.meshes.size(); mesh++) {
            const double correction = corrections_.of_meshes[mesh];
            if (!moving[mesh] || division_.posed_errors.empty()) {
                rooms.push_back({correction, correction});
                continue;
            }
            const double factor = correction / heaviest(asset_.clip_weights);
            rooms.push_back({factor * shares.positions,
                             factor * (shares.positions + shares.skin_weights + node_share_beside_meshes),
                             division_.posed_errors[mesh], extents_.mesh_growths[mesh]});
        }
        std::vector<double> taken = fit_meshes(scene_, rooms, division_.mesh);
        // Rounding may leave some of the room, but new faces take it all.
        for (size_t mesh = 0; mesh < taken.size() && division_.mesh.remesh; mesh++)
            taken[mesh] = std::max(taken[mesh], rooms[mesh].all * rooms[mesh].error_in_clips.value_or(0));
        return taken;
    }

    void aim_curves(const std::vector<double>& taken) {
        constexpr double least_for_curves = 0.1;  // coarse skin weights may take more; measuring the result then tells
        ClipLimits& clips = division_.clips = division_.shells;
        if (!division_.posed_errors.empty()) {
            std::vector<double> left = division_.posed_errors;
            for (size_t mesh = 0; mesh < left.size(); mesh++)
                left[mesh] = std::max(left[mesh] - taken[mesh], least_for_curves * left[mesh]);
            clips = with_vertex_limits(scene_, left, std::move(clips));
            // Nothing but the probes stands for the vertices of a recipe.
            if (asset_.recipe_items) {
                division_.shells = clips;
                if (!taken.empty()) division_.shell_error -= taken.front();
            }
        }
        const double spent = division_.shares.positions + division_.shares.skin_weights;
        for (size_t clip = 0; clip < scene_.clips.size(); clip++) {
            // A heavy clip's curves get what the vertices, which are as fine as the heaviest needs, leave of its limit.
            double& factor = clips.clip_factors[clip];
            factor *= (factor < 1 ? 1 - spent : 1) * corrections_.of_clips[clip];
        }
    }

    const Asset& asset_;
    const Scene& scene_;
    const Target& target_;
    const Corrections& corrections_;
    Division division_;
    Extents extents_;
};

}  // namespace

Division divide_error(const Asset& asset, const Target& target, const Corrections& corrections,
                      std::optional<Shares>& shares, const Encoding& encoding) {
    return Divider(asset, target, corrections).divide(shares, encoding);
}

}  // namespace packer
