// A pivot is the point that two joints carry most alike, and the tree is the one in which pivots drift least: Kirk,
// O'Brien and Forsyth, "Skeletal parameter estimation from optical motion capture data", 2005.
#include "lib/reduce/bones/skeleton.h"

#include <algorithm>
#include <map>

#include "lib/reduce/bones/point_system.h"
#include "lib/scene/numbering.h"

namespace packer::bones {
namespace {

struct Hinge {
    uint32_t first = 0, second = 0;
    Vec3 pivot{0};     // in the bind pose of the second
    double drift = 0;  // of the pivot as the first sees it: a root mean square
};

Mat4 mean_square(const Track& track) {
    return track_product(track, track, std::vector(track.size(), 1.0 / double(track.size())));
}

double root_at(const Mat4& square, const Vec3& point) {
    return std::sqrt(std::max(glm::dot(Vec4(point, 1), square * Vec4(point, 1)), 0.0));
}

// The point at which a quadratic form is least. Along a hinge's axis, or with too much noise, it stays near `usual`.
Vec3 least_point(const Mat4& square, const Vec3& usual, double radius) {
    constexpr double least_pull = 1e-6, least_turn_squared = 1e-12;
    const Mat3 curvature(square);
    double pull = least_pull * (curvature[0][0] + curvature[1][1] + curvature[2][2]) + least_turn_squared;
    const auto solve = [&] { return usual - glm::inverse(curvature + Mat3(pull)) * Vec3(square * Vec4(usual, 1)); };
    for (int round = 0; round < 4; round++) {
        const double left = root_at(square, solve()) / radius;
        pull = std::max(pull, left * left);
    }
    return solve();
}

// The mean square of how far each point is from its own mean place.
Mat4 variance_of(Track track) {
    Placement mean(0);
    for (const Placement& placement : track) mean += placement / double(track.size());
    for (Placement& placement : track) placement -= mean;
    return mean_square(track);
}

Hinge hinge_between(const Skinning& skinning, uint32_t first, uint32_t second, const Vec3& usual, double radius) {
    Track seen;
    for (size_t frame = 0; frame < skinning.tracks[first].size(); frame++) {
        const Placement &outer = skinning.tracks[first][frame], &inner = skinning.tracks[second][frame];
        seen.push_back(placement_of(glm::inverse(matrix_of(outer)) * matrix_of(inner)));
    }
    const Mat4 variance = variance_of(std::move(seen));
    const Vec3 pivot = least_point(variance, usual, radius);
    return {first, second, pivot, root_at(variance, pivot)};
}

// A body in flight turns about its centre of mass, which is the point whose acceleration changes least.
Vec3 calmest_point(Track track, const Vec3& usual, double radius) {
    constexpr size_t order = 3;
    if (track.size() <= order + 1) return usual;
    track.erase(track.begin());  // the rest pose
    for (size_t round = 0; round < order; round++) {
        for (size_t frame = 0; frame + 1 < track.size(); frame++) track[frame] -= track[frame + 1];
        track.pop_back();
    }
    return least_point(mean_square(track), usual, radius / 8);
}

class SkeletonFinder {
public:
    SkeletonFinder(const Skinning& skinning, double error)
        : skinning_(skinning), error_(error), centres_(joint_centres(skinning)), radii_(skinning.joints(), error) {
        for (const Binding& binding : skinning.bindings) {
            for (const Link& a : binding.links()) {
                const double reach = a.weight * glm::distance(binding.position, centres_[a.joint]);
                radii_[a.joint] = std::max(radii_[a.joint], reach);
                for (const Link& b : binding.links()) {
                    if (a.joint >= b.joint) continue;
                    seams_.try_emplace({a.joint, b.joint}, 0).first->second +=
                        a.weight * b.weight * Vec4(binding.position, 1);
                }
            }
        }
    }

    std::vector<Bone> bones() const {
        const std::vector<std::vector<uint32_t>> attached = spanning_forest();
        std::vector<Bone> bones;
        std::vector<bool> placed(skinning_.joints());
        for (const uint32_t root : innermost_first(attached)) {
            if (placed[root]) continue;
            placed[root] = true;
            bones.push_back({root, -1, calmest_point(skinning_.tracks[root], centres_[root], radii_[root])});
            for (size_t parent = bones.size() - 1; parent < bones.size(); parent++) {
                for (const uint32_t child : attached[bones[parent].joint]) {
                    if (placed[child]) continue;
                    placed[child] = true;
                    bones.push_back({child, int(parent), hinge(bones[parent].joint, child).pivot});
                }
            }
        }
        return bones;
    }

private:
    Hinge hinge(uint32_t first, uint32_t second) const {
        const auto seam = seams_.find(std::minmax(first, second));
        const Vec3 usual = seam == seams_.end() ? centres_[second] : Vec3(seam->second) / seam->second.w;
        return hinge_between(skinning_, first, second, usual, radii_[second]);
    }

    // Kruskal's. Among few joints any two may be attached, as a machine's parts are; among many, those that share
    // points.
    std::vector<std::vector<uint32_t>> spanning_forest() const {
        constexpr size_t few_joints = 100;
        constexpr double most_drift = 0.4;  // as a share of the pivot's own motion; above it, a parent saves nothing
        const size_t joints = skinning_.joints();
        std::vector<Hinge> hinges;
        for (const auto& seam : seams_) hinges.push_back(hinge(seam.first.first, seam.first.second));
        for (uint32_t second = 0; second < joints && joints <= few_joints; second++) {
            for (uint32_t first = 0; first < second; first++) {
                if (seams_.contains({first, second}) || has_scale(skinning_.tracks[first]) ||
                    has_scale(skinning_.tracks[second]))
                    continue;
                const Hinge loose = hinge(first, second);
                if (loose.drift < error_) hinges.push_back(loose);
            }
        }
        std::ranges::stable_sort(hinges, {}, &Hinge::drift);

        DisjointSets trees(joints);
        std::vector<std::vector<uint32_t>> attached(joints);
        for (const Hinge& next : hinges) {
            if (trees.find(next.first) == trees.find(next.second)) continue;
            const double motion = root_at(variance_of(skinning_.tracks[next.second]), next.pivot);
            if (next.drift > std::max(error_, most_drift * motion)) continue;
            trees.join(next.first, next.second);
            attached[next.first].push_back(next.second);
            attached[next.second].push_back(next.first);
        }
        return attached;
    }

    // Peels the leaves off until each tree is gone. What goes last is its middle, which makes the shallowest root.
    static std::vector<uint32_t> innermost_first(const std::vector<std::vector<uint32_t>>& attached) {
        std::vector<uint32_t> order, loose;
        std::vector<size_t> degrees;
        for (uint32_t joint = 0; joint < attached.size(); joint++) {
            degrees.push_back(attached[joint].size());
            if (degrees.back() <= 1) (degrees.back() == 0 ? loose : order).push_back(joint);
        }
        for (size_t next = 0; next < order.size(); next++) {
            for (const uint32_t other : attached[order[next]]) {
                if (--degrees[other] == 1) order.push_back(other);
            }
        }
        std::ranges::reverse(order);
        order.insert(order.end(), loose.begin(), loose.end());
        return order;
    }

    const Skinning& skinning_;
    double error_;
    std::vector<Vec3> centres_;
    std::vector<double> radii_;
    std::map<std::pair<uint32_t, uint32_t>, Vec4> seams_;  // for joints that share points, the sum of those
};

}  // namespace

Transform local_transform(const Skinning& skinning, std::span<const Bone> bones, const Bone& bone, size_t frame) {
    const Placement& own = skinning.tracks[bone.joint][frame];
    if (bone.parent < 0)
        return {place(own, bone.pivot), glm::normalize(glm::quat_cast(rotation_of(own) / scale_of(own)))};
    const Placement& above = skinning.tracks[bones[bone.parent].joint][frame];
    const Mat3 back = glm::transpose(rotation_of(above));
    return {back * (place(own, bone.pivot) - place(above, bones[bone.parent].pivot)),
            glm::normalize(glm::quat_cast(back * rotation_of(own)))};
}

std::vector<Bone> find_skeleton(const Skinning& skinning, double error) {
    return SkeletonFinder(skinning, error).bones();
}

}  // namespace packer::bones
