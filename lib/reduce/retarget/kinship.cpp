#include "lib/reduce/retarget/kinship.h"

#include "lib/reduce/skeleton_fit.h"

namespace packer::retargeting {
namespace {

// A pair of bones in the space of the source's joint, as the keys would lay them.
struct LaidBones {
    Vec3 source, target;

    double angle() const { return angle_between(source, target); }
};

LaidBones laid_bones(const SkeletonFit& fit, const NodePair& pair, int source_tip, int target_tip) {
    const auto own_bone = [](const RestPose& pose, int joint, int tip) {
        return glm::transpose(axes_of(pose.world[joint])) * Vec3(pose.world[tip][3] - pose.world[joint][3]);
    };
    return {own_bone(fit.source, pair.source, source_tip), pair.axes * own_bone(fit.target, pair.target, target_tip)};
}

// Where a joint has several below it, their directions are a matter of build. So may one be, such as a head's to a jaw.
bool has_bent_chains(const SkeletonFit& fit, const Cast& source, const Cast& target) {
    constexpr double bent_angle = glm::radians(10.0);
    constexpr size_t one_in = 4;
    std::map<int, std::vector<const NodePair*>> below;
    for (const NodePair& pair : fit.pairs) below[pair.above].push_back(&pair);
    size_t bones = 0, bent = 0;
    for (const NodePair& pair : fit.pairs) {
        const std::vector<const NodePair*>& tips = below[pair.source];
        if (tips.size() != 1 || !target.skeleton.weighted[pair.target] || !source.skeleton.uses[pair.source].moves ||
            source.skeleton.uses[tips[0]->source].slides)
            continue;
        bones++;
        bent += laid_bones(fit, pair, tips[0]->source, tips[0]->target).angle() > bent_angle;
    }
    return bent > 0 && one_in * bent >= bones;
}

// Bones that point alike may still be rolled otherwise, which only two known neutral poses show.
bool is_rolled(const SkeletonFit& fit, const NodePair& pair, const Figure& from, const Figure& to, const Vec3& bone) {
    constexpr double rolled_angle = glm::radians(60.0);  // what lies between an A and a T pose stays well below
    if (!from.neutral_is_known || !to.neutral_is_known) return false;
    const auto neutral_axes = [](const Figure& figure, const RestPose& rest, int node) {
        return glm::mat3_cast(figure.neutral[node].rotation) * (glm::determinant(rest.world[node]) < 0 ? -1.0 : 1.0);
    };
    const Mat3 ours = neutral_axes(from, fit.source, pair.source);
    const Mat3 theirs = neutral_axes(to, fit.target, pair.target) * glm::transpose(pair.axes);
    if (glm::determinant(ours) * glm::determinant(theirs) < 0) return false;
    const Vec3 across = glm::transpose(ours) * glm::cross(ours * bone, forward);
    return angle_between(swing_between(theirs * bone, ours * bone) * (theirs * across), ours * across) > rolled_angle;
}

// The bones are the target's, as its skin shows best which joints are limbs. `ours` is the source's limb on that side.
Kinship kinship_of_limb(const SkeletonFit& fit, const Cast& source, const Figure& to, const Limb& ours,
                        const Limb& theirs) {
    constexpr double limb_angle = glm::radians(5.0), same_length = 0.01;
    const auto pair_of = [&](int target) { return std::ranges::find(fit.pairs, target, &NodePair::target); };
    Kinship kinship = Kinship::same_rig;
    for (const auto& [joint, tip] : {std::pair(&Limb::upper, &Limb::lower), {&Limb::lower, &Limb::end}}) {
        const auto pair = pair_of(theirs.*joint), tip_pair = pair_of(theirs.*tip);
        if (pair == fit.pairs.end()) {
            if (source.skeleton.uses[ours.*joint].moves) return Kinship::other_pose;
            continue;
        }
        const int source_tip = tip_pair == fit.pairs.end() ? ours.*tip : tip_pair->source;
        if (source_tip < 0 || theirs.*tip < 0 || !source.skeleton.uses[pair->source].keyed) continue;
        const LaidBones bones = laid_bones(fit, *pair, source_tip, theirs.*tip);
        if (bones.angle() > limb_angle) return Kinship::other_pose;

        // A forearm may rest at any roll.
        if (joint == &Limb::upper && is_rolled(fit, *pair, source.figures.front(), to, bones.source))
            return Kinship::other_pose;
        const double length = glm::length(bones.source) * glm::length(fit.placement[0]);
        if (std::abs(length - glm::length(bones.target)) > same_length * length) kinship = Kinship::other_proportions;
    }
    return kinship;
}

Kinship kinship_of_humanoids(const SkeletonFit& fit, const Cast& source, const Figure& to) {
    constexpr double tilt_angle = glm::radians(30.0);
    const Figure& from = source.figures.front();

    // A zero pose that lies flat looks like a rig with another axis up.
    const double tilt = angle_between(Mat3(fit.placement) * (from.stage * upward), to.stage * upward);
    if (from.neutral_is_known && !from.home && to.neutral_is_known && tilt > tilt_angle) return Kinship::other_pose;
    Kinship kinship = Kinship::same_rig;
    for (const int side : {left_side, right_side}) {
        for (const auto limb : {&Humanoid::Side::arm, &Humanoid::Side::leg}) {
            kinship = std::max(
                kinship, kinship_of_limb(fit, source, to, from.joints.sides[side].*limb, to.joints.sides[side].*limb));
        }
    }
    return kinship;
}

}  // namespace

Kinship kinship_of(const Cast& source, const Cast& target, const Rig& rig) {
    const SkeletonFit fit = fit_skeletons(source.skeleton.scene, target.skeleton.scene, rig.namesakes);
    if (rig.figure) return kinship_of_humanoids(fit, source, *rig.figure);
    return has_bent_chains(fit, source, target) ? Kinship::other_pose : Kinship::same_rig;
}

}  // namespace packer::retargeting
