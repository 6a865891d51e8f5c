#include "lib/reduce/skeleton_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace packer {
namespace {

constexpr double same_angle = glm::radians(0.1);   // well above what rounding in a file does
constexpr double clear_angle = glm::radians(5.0);  // above what other proportions make of a comparison

double angle_between_axes(const Mat3& a, const Mat3& b) {
    const Mat3 turn = glm::transpose(a) * b;
    if (glm::determinant(turn) < 0) return std::numbers::pi;
    return std::acos(std::clamp((turn[0][0] + turn[1][1] + turn[2][2] - 1) / 2, -1.0, 1.0));
}

struct Space {
    Mat4 world{1};
    bool moves = false;  // so it may rest in any pose
};

// The world, then each node above this one, from the nearest.
std::vector<Space> spaces_above(int node, const std::vector<Node>& nodes, const RestPose& pose,
                                const std::set<int>& moving) {
    std::vector<Space> spaces(1);
    for (int above = nodes[node].parent; above >= 0; above = nodes[above].parent)
        spaces.push_back({pose.world[above], moving.contains(above)});
    return spaces;
}

class SkeletonFitter {
public:
    SkeletonFitter(const Scene& source, const Scene& target, const std::vector<int>& matches)
        : source_(source),
          target_(target),
          matches_(matches),
          uses_(uses_of_nodes(source)),
          tops_(matches.size(), -1) {}

    SkeletonFit run() {
        pair_nodes();
        if (fit_.pairs.empty()) return {};
        settle_rest_poses();
        choose_root();
        find_bones();
        const Mat3 turn = choose_turn();
        same_pose_ = is_same_pose(turn);
        other_axes_ = has_other_axes(turn);
        fit_.placement = with_shift(turn * choose_scale());
        for (NodePair& pair : fit_.pairs) complete(pair);
        return std::move(fit_);
    }

private:
    // From a joint to one below it, in each world at rest.
    struct Bone {
        int joint;
        Vec3 source, target;
    };

    const Mat4& source_world(int node) const { return fit_.source.world[node]; }
    const Mat4& target_world(int node) const { return fit_.target.world[matches_[node]]; }
    bool is_joint(int node) const { return node >= 0 && tops_[node] >= 0; }

    // Joints are the nodes that skins use, those that move, and all below them. An armature above a skin's joints is
    // no joint, and is paired only if it has keys.
    void pair_nodes() {
        const std::vector<Node>& nodes = target_.nodes;
        std::vector<int> sources(nodes.size(), -1), nearest(nodes.size(), -1);
        for (size_t node = 0; node < matches_.size(); node++) {
            if (matches_[node] >= 0 && !nodes[matches_[node]].matrix) sources[matches_[node]] = int(node);
        }
        std::vector<bool> skinned(nodes.size()), holds_skin(nodes.size());
        for (const Skin& skin : target_.skins) {
            for (const int joint : skin.joints) skinned[joint] = holds_skin[joint] = true;
        }
        for (size_t node = nodes.size(); node-- > 0;) {
            if (holds_skin[node] && nodes[node].parent >= 0) holds_skin[nodes[node].parent] = true;
        }
        for (size_t node = 0; node < nodes.size(); node++) {
            const int source = sources[node], above = nodes[node].parent < 0 ? -1 : nearest[nodes[node].parent];
            nearest[node] = above;
            if (source < 0) continue;
            if (is_joint(above)) {
                tops_[source] = tops_[above];
            } else if (skinned[node] || (uses_[source].moves && !holds_skin[node])) {
                tops_[source] = source;
            }
            if (!is_joint(source) && !uses_[source].keyed) continue;
            nearest[node] = source;
            fit_.pairs.push_back({source, int(node), above});
        }
    }

    // A joint that grows, and rests at another scale than 1, may rest at that of any frame. It takes the target's.
    void settle_rest_poses() {
        constexpr double scale_noise = 1e-4;
        fit_.target = rest_pose_of(target_.nodes);
        std::vector<Node> nodes = source_.nodes;
        for (const NodePair& pair : fit_.pairs) {
            if (!uses_[pair.source].grows || !is_joint(pair.above)) continue;
            Vec3& scale = nodes[pair.source].rest.scale;
            if (glm::distance(glm::abs(scale), Vec3(1)) < scale_noise) continue;
            scale = glm::sign(without_zeros(scale)) * glm::abs(fit_.target.local[pair.target].scale);
        }
        fit_.source = rest_pose_of(nodes);
    }

    void choose_root() {
        std::vector<size_t> joints_below(tops_.size());
        root_ = fit_.pairs.front().source;
        for (const int top : tops_) {
            if (top >= 0 && ++joints_below[top] > joints_below[root_]) root_ = top;
        }
        std::set<int> moving, moved;
        for (size_t node = 0; node < uses_.size(); node++) {
            if (!uses_[node].moves) continue;
            moving.insert(int(node));
            moved.insert(matches_[node]);
        }
        source_spaces_ = spaces_above(root_, source_.nodes, fit_.source, moving);
        target_spaces_ = spaces_above(matches_[root_], target_.nodes, fit_.target, moved);
    }

    // Where a joint that slides comes to rest tells little, so it counts only if no other does.
    void find_bones() {
        std::vector<Bone> sliding;
        Vec2 longest(0);
        for (const NodePair& pair : fit_.pairs) {
            if (!is_joint(pair.above) || tops_[pair.source] != root_) continue;
            const Bone bone = {pair.above, Vec3(source_world(pair.source)[3] - source_world(pair.above)[3]),
                               Vec3(target_world(pair.source)[3] - target_world(pair.above)[3])};
            (uses_[pair.source].slides ? sliding : bones_).push_back(bone);
            longest = glm::max(longest, Vec2(glm::length(bone.source), glm::length(bone.target)));
        }
        const auto has_no_direction = [least = longest * 1e-3](const Bone& bone) {
            return !(glm::length(bone.source) > least[0] && glm::length(bone.target) > least[1]);
        };
        std::erase_if(bones_, has_no_direction);
        std::erase_if(sliding, has_no_direction);
        if (bones_.empty()) bones_ = std::move(sliding);
    }

    // The root mean square of the angles between the target's bones and the source's, each turned by `turn_of` it.
    template <class TurnOf>
    double disagreement(TurnOf turn_of) const {
        double sum = 0;
        for (const Bone& bone : bones_) sum += std::pow(angle_between(turn_of(bone) * bone.source, bone.target), 2);
        return bones_.empty() ? 0 : std::sqrt(sum / double(bones_.size()));
    }
    double disagreement_in_world(const Mat3& turn) const {
        return disagreement([&](const Bone&) { return turn; });
    }
    double disagreement_in_joints() const {
        return disagreement([&](const Bone& bone) { return turn_at(bone.joint); });
    }

    // What takes a joint's axes in the source's world to those in the target's.
    Mat3 turn_at(int joint) const {
        return axes_of(target_world(joint)) * glm::transpose(axes_of(source_world(joint)));
    }

    bool is_same_pose(const Mat3& turn) const {
        return !bones_.empty() && std::ranges::all_of(bones_, [&](const Bone& bone) {
            return angle_between(turn * bone.source, bone.target) < same_angle;
        });
    }

    // A turned armature may only undo its joints' axes, or really turn the rig. So each space above the source's root
    // is tried for each above the target's, and the bones decide. A source may rest in any pose of its clips.
    Mat3 choose_turn() const {
        constexpr double weight_of_axes = 0.1;  // they decide what the bones leave open, such as a spine's roll
        Mat3 best(1);
        std::pair least(true, std::numeric_limits<double>::infinity());
        for (const Space& theirs : target_spaces_) {
            for (const Space& ours : source_spaces_) {
                const Mat3 turn = axes_of(theirs.world) * glm::transpose(axes_of(ours.world));
                if ((ours.moves || theirs.moves) && !is_same_pose(turn)) continue;
                const double off =
                    disagreement_in_world(turn) + weight_of_axes * angle_between_axes(turn, turn_at(root_));
                const std::pair cost(!is_same_pose(turn), off);
                if (cost >= least) continue;
                least = cost;
                best = turn;
            }
        }
        return is_same_pose(best) ? best : fitted_turn().value_or(best);
    }

    // A turn that no armature has, but that makes the poses one. Where the joints' axes agree, the source's root may
    // only rest turned; so the turn must then be a heading, and the armatures must differ.
    std::optional<Mat3> fitted_turn() const {
        constexpr double tie_breaker = 1e-9;  // for the least turn, if all bones lie on one line
        const Vec3 up(0, 1, 0);
        Mat3 covariance = (Mat3(1) + glm::outerProduct(up, up)) * tie_breaker;
        for (const Bone& bone : bones_)
            covariance += glm::outerProduct(glm::normalize(bone.target), glm::normalize(bone.source));
        const auto [left, right] = singular_vectors(covariance);  // Kabsch's algorithm
        const Mat3 turn = left * glm::transpose(right);
        if (!is_same_pose(turn)) return std::nullopt;
        if (disagreement_in_joints() > clear_angle) return turn;
        const Mat3 ours = axes_of(fit_.source.world_of(source_.nodes[root_].parent));
        const Mat3 theirs = axes_of(fit_.target.world_of(target_.nodes[matches_[root_]].parent));
        const bool is_heading = angle_between(turn * up, up) < same_angle;
        return is_heading && angle_between_axes(ours, theirs) >= same_angle ? std::optional(turn) : std::nullopt;
    }

    // Joints that rest turned otherwise have either other axes or another pose. Their bones tell which.
    bool has_other_axes(const Mat3& turn) const {
        if (!same_pose_) return disagreement_in_joints() > disagreement_in_world(turn) + clear_angle;
        return std::ranges::any_of(
            bones_, [&](const Bone& bone) { return angle_between_axes(turn, turn_at(bone.joint)) > 2 * same_angle; });
    }

    // The median ratio of the bones' lengths; between two, as near as may be to that of the files' units.
    double choose_scale() const {
        const double of_units = source_.unit && target_.unit ? *source_.unit / *target_.unit : 1;
        if (bones_.empty()) return of_units;
        std::vector<double> ratios;
        ratios.reserve(bones_.size());
        for (const Bone& bone : bones_) ratios.push_back(glm::length(bone.target) / glm::length(bone.source));
        std::ranges::sort(ratios);
        return std::clamp(of_units, ratios[(ratios.size() - 1) / 2], ratios[ratios.size() / 2]);
    }

    // Puts an origin above the source's root on one above the target's, so that the roots rest nearest each other.
    Mat4 with_shift(const Mat3& linear) const {
        const auto shift_between = [&](const Mat4& ours, const Mat4& theirs) {
            return Vec3(theirs[3]) - linear * Vec3(ours[3]);
        };
        const Vec3 of_roots = shift_between(source_world(root_), target_world(root_));
        Vec3 best(0);
        for (const Space& theirs : target_spaces_) {
            for (const Space& ours : source_spaces_) {
                if (ours.moves || theirs.moves) continue;
                const Vec3 shift = shift_between(ours.world, theirs.world);
                if (glm::distance(shift, of_roots) < glm::distance(best, of_roots)) best = shift;
            }
        }
        Mat4 placement(linear);
        placement[3] = Vec4(best, 1);
        return placement;
    }

    bool rests_alike() const { return same_pose_ || other_axes_; }

    // A node that moves above a skin, such as a biped's centre, may be posed with it. An armature's other axes show in
    // that it is turned otherwise than the root.
    bool acts_as_joint(int node) const {
        constexpr double least_change_of_axes = glm::radians(45.0);
        if (is_joint(node)) return true;
        return uses_[node].moves && !rests_alike() &&
               angle_between_axes(turn_at(node), turn_at(root_)) < least_change_of_axes;
    }

    // From the space of a node of the source, or its world, to that of its match.
    Mat4 to_match(int node) const {
        if (node < 0) return fit_.placement;
        const Mat4 at_rest = glm::inverse(target_world(node)) * fit_.placement * source_world(node);
        if (!acts_as_joint(node)) return at_rest;
        const bool same_axes = !other_axes_ && glm::determinant(at_rest) > 0;
        return Mat4(same_axes ? Mat3(glm::length(at_rest[0])) : Mat3(at_rest));
    }

    void complete(NodePair& pair) const {
        const Mat4 above = fit_.target.world_of(pair.above < 0 ? -1 : matches_[pair.above]);
        const Mat4 parent = fit_.target.world_of(target_.nodes[pair.target].parent);
        pair.to_parent = glm::inverse(parent) * above * to_match(pair.above);
        pair.axes = glm::transpose(axes_of(to_match(pair.source)));
        const NodeUse& use = uses_[pair.source];
        if (is_joint(pair.above)) {
            pair.anchored = rests_alike() || !use.slides;
        } else if (acts_as_joint(pair.source)) {
            pair.anchored = rests_alike() && !use.has_no_place;
        }
    }

    // Nodes are those of the source.
    const Scene &source_, &target_;
    const std::vector<int>& matches_;
    std::vector<NodeUse> uses_;
    std::vector<int> tops_;  // for each joint, the topmost joint at or above it
    int root_ = 0;           // the top of the most joints
    std::vector<Space> source_spaces_, target_spaces_;
    std::vector<Bone> bones_;
    bool same_pose_ = false, other_axes_ = false;
    SkeletonFit fit_;
};

}  // namespace

SkeletonFit fit_skeletons(const Scene& source, const Scene& target, const std::vector<int>& matches) {
    return SkeletonFitter(source, target, matches).run();
}

}  // namespace packer
