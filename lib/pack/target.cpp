#include "lib/pack/target.h"

#include <cmath>
#include <utility>

#include "lib/anim/shell_limits.h"

namespace packer {
namespace {

// Beside positions this far off, as a share of the asset's size, the defaults of the other attributes stop being the
// coarser part of the picture.
constexpr double share_that_defaults_suit = 0.001;

// Each error grows by a power of the positions': UVs slide as positions do, shading shows sooner than a shifted
// outline, and colours and weights have the fewest bits to give. All reach their coarsest where nothing is left of the
// shape.
constexpr double normal_power = 0.7, uv_power = 1, color_power = 0.7, weight_power = 0.7;

// Beside clips, the bound on posed vertices adds the bits that skin weights need.
constexpr int fewest_skin_bits_beside_clips = 5;

// Joints that were found and their coding seldom err most at one place and in one direction. Tuned on baked characters.
constexpr double share_of_bones_error = 0.6;

// Coding far more finely than the joints fit would not show.
constexpr double least_share_beside_bones = 0.2;

void loosen_attributes(Target& target, double looseness) {
    MeshOptions& mesh = target.mesh;
    if (!mesh.fixed.normals) mesh.normal_error = std::min(180.0, mesh.normal_error * std::pow(looseness, normal_power));
    if (!mesh.fixed.uvs) mesh.uv_coarseness = std::pow(looseness, uv_power);
    if (!mesh.fixed.colors) mesh.color_coarseness = std::pow(looseness, color_power);
    if (!mesh.fixed.skin) mesh.skin_bits = std::max(1, mesh.skin_bits - int(weight_power * std::log2(looseness)));
    if (!target.anim.weight_error_is_fixed) target.anim.weight_error *= std::pow(looseness, weight_power);
}

}  // namespace

bool follows_budget(const Asset& asset) {
    return !asset.options.mesh.error && !(asset.options.has_own_precision() && asset.has_stored_meshes());
}

Target target_of(const Asset& asset, std::optional<double> budget_error) {
    const Scene& scene = asset.scene;
    Target target{.mesh = asset.options.mesh, .anim = asset.options.anim};
    const auto resolved = [&](const Length& length) { return length.resolve(clip_scene_size(scene), scene.unit); };
    const bool weighted = std::ranges::any_of(asset.mesh_weights, [](double weight) { return weight != 1; });
    if (target.mesh.error) {
        target.error = resolved(*std::exchange(target.mesh.error, {}));
        target.origin = Target::Origin::user;
    } else if (follows_budget(asset) && budget_error) {
        target.error = *budget_error / scene.unit.value_or(1);
        target.origin = Target::Origin::budget;
    } else if (follows_budget(asset) && (weighted || !scene.clips.empty())) {
        target.error = resolved(AnimOptions::default_error);
    }

    if (const std::optional<double> fit = asset.caches.bones_error) {
        target.taken_by_bones = *fit * (target.origin == Target::Origin::user ? share_of_bones_error : 1);
        if (target.origin == Target::Origin::user) *target.error -= target.taken_by_bones;
        if (target.origin == Target::Origin::by_default && target.error)
            target.error = std::max(*target.error, least_share_beside_bones * *fit);
    }

    if (target.error && !scene.clips.empty() && !target.mesh.fixed.skin)
        target.mesh.skin_bits = fewest_skin_bits_beside_clips;
    if (target.origin != Target::Origin::by_default) target.anim.error = {*target.error};
    if (target.origin == Target::Origin::budget)
        loosen_attributes(target, std::max(1.0, *target.error / (share_that_defaults_suit * clip_scene_size(scene))));
    return target;
}

}  // namespace packer
