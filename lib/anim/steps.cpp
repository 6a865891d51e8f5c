#include "lib/anim/steps.h"

#include <algorithm>

#include "lib/anim/motion.h"
#include "lib/measure/clip_error.h"
#include "lib/scene/sampling.h"

namespace packer::anim {
namespace {

// A step moves the average probe below it by this share of its limit, over the count of nodes there to this power.
// Tuned on motion capture and game characters.
constexpr double step_share = 0.88, subtree_exponent = 0.15, translation_factor = 1.15;

// A morph weight has its error to itself.
constexpr double weight_step_share = 1.2;

// Poses are sampled evenly from each clip: about this many in all, and at least three a clip.
constexpr size_t sampled_poses = 96;

// Beyond these, the change of a point with its curve is far from linear.
constexpr double coarsest_rotation_step = 1.0 / 16, coarsest_scale_step = 1.0 / 8;

// At its most sensitive, a careful step moves the probes at most this many times as far as a usual one does on average.
constexpr double most_peak_ratio = 1.5;

// Sums over the probes of a subtree, each weighted by 1 / limit^2, and each node's probes sharing a weight of 1.
struct Moments {
    double weight = 0;
    Vec3 first{0};
    Mat3 second{0};

    void add(const Vec3& point, double point_weight) {
        weight += point_weight;
        first += point * point_weight;
        second += glm::outerProduct(point, point) * point_weight;
    }
    void add(const Moments& other) { weight += other.weight, first += other.first, second += other.second; }

    double squared_speeds(const Affine& velocity) const {
        const Mat3 spread = velocity.linear * second * glm::transpose(velocity.linear);
        return spread[0][0] + spread[1][1] + spread[2][2] + 2 * glm::dot(velocity.offset, velocity.linear * first) +
               weight * glm::dot(velocity.offset, velocity.offset);
    }
};

std::vector<NodeSteps> zeros(size_t node_count) { return {node_count, {Vec3(0), Vec3(0), Vec3(0)}}; }

// For each node, a sum over the probes below it for each of its curves: (speed / limit)^2, weighted as in `Moments`.
using SquaredSpeeds = std::vector<std::array<Vec3, 3>>;

class Sensitivities {
public:
    Sensitivities(const Scene& source, const std::vector<Node>& stored_nodes, const ClipLimits& limits)
        : source_(source), stored_nodes_(stored_nodes), limits_(limits), own_probes_(source.nodes.size()) {
        for (const Probe& probe : limits.probes) own_probes_[probe.node]++;
    }

    // Calls `combine(total, squared_speed)` for each curve at each of the times.
    template <class Combine>
    void gather(const Clip& clip, std::span<const double> times, SquaredSpeeds& totals, Combine combine) const {
        const std::vector<double> stretches = largest_stretches(source_.nodes, clip);
        for (const double time : times) {
            const SquaredSpeeds speeds = speeds_in(sample_pose(source_.nodes, clip, time), stretches);
            for (size_t node = 0; node < speeds.size(); node++) {
                for (int property = 0; property < 3; property++)
                    combine(totals[node][property], speeds[node][property]);
            }
        }
    }

    std::vector<NodeSteps> steps(const SquaredSpeeds& sums, size_t pose_count) const {
        std::vector<double> probed_nodes(sums.size());
        std::vector<NodeSteps> result = zeros(sums.size());
        const double finest_limit = std::ranges::min(limits_.probes, {}, &Probe::limit).limit;
        for (size_t node = sums.size(); node-- > 0;) {
            const double count = probed_nodes[node] += own_probes_[node] > 0;
            if (const int parent = source_.nodes[node].parent; parent >= 0) probed_nodes[parent] += count;
            if (count == 0) continue;
            const double share = step_share / std::pow(count, subtree_exponent);
            const double coarsest[] = {finest_limit * 1e6, coarsest_rotation_step, coarsest_scale_step};
            for (int property = 0; property < 3; property++) {
                const Vec3 speed = glm::sqrt(glm::max(sums[node][property], 0.0) / (count * double(pose_count)));
                result[node][property] =
                    glm::min(share * (property == 0 ? translation_factor : 1) / speed, coarsest[property]);
                // A node that has collapsed in all the sampled poses may not have in the others.
                if (glm::length(speed) == 0) result[node][property] = Vec3(property == 0 ? finest_limit : 1e-3);
            }
        }
        return result;
    }

private:
    SquaredSpeeds speeds_in(const std::vector<Transform>& pose, std::span<const double> stretches) const {
        std::vector<Mat4> world = world_matrices(source_.nodes, pose);
        // Far from the origin, second moments would lose the skeleton's own size.
        const Vec4 centre(Vec3(world.back()[3]), 0);
        for (Mat4& matrix : world) matrix[3] -= centre;
        const std::vector<Moments> moments = subtree_moments(world, stretches);
        SquaredSpeeds speeds(pose.size());
        for (size_t node = 0; node < pose.size(); node++) {
            const int parent = source_.nodes[node].parent;
            const Quat rest = stored_nodes_[node].rest.rotation, turn = glm::conjugate(rest) * pose[node].rotation;
            const Posture posture = {parent < 0 ? Affine(Mat3(1), -Vec3(centre)) : Affine(world[parent]), pose[node],
                                     rest, project(turn.w < 0 ? -turn : turn)};
            for (int property = 0; property < 3; property++) {
                const std::array<Affine, 3> moves = velocities(posture, Property(property));
                for (int axis = 0; axis < 3; axis++)
                    speeds[node][property][axis] = moments[node].squared_speeds(moves[axis]);
            }
        }
        return speeds;
    }

    std::vector<Moments> subtree_moments(const std::vector<Mat4>& world, std::span<const double> stretches) const {
        std::vector<Moments> moments(world.size());
        for (const Probe& probe : limits_.probes) {
            Vec3 arm = Mat3(world[probe.node]) * probe.position;
            if (probe.unscaled)
                arm *= unscaling(probe, glm::length(arm) / glm::length(probe.position), stretches[probe.node]);
            const double weight = 1 / (probe.limit * probe.limit * own_probes_[probe.node]);
            moments[probe.node].add(Vec3(world[probe.node][3]) + arm, weight);
        }
        for (size_t node = world.size(); node-- > 0;) {
            if (const int parent = source_.nodes[node].parent; parent >= 0) moments[parent].add(moments[node]);
        }
        return moments;
    }

    const Scene& source_;
    const std::vector<Node>& stored_nodes_;
    const ClipLimits& limits_;
    std::vector<int> own_probes_;
};

}  // namespace

std::vector<NodeSteps> choose_steps(const Scene& source, const std::vector<Node>& stored_nodes,
                                    const ClipLimits& limits) {
    if (limits.probes.empty()) return zeros(source.nodes.size());
    const Sensitivities sensitivities(source, stored_nodes, limits);
    SquaredSpeeds sums = zeros(source.nodes.size());
    std::vector<double> times(std::max<size_t>(3, sampled_poses / source.clips.size()));
    for (const Clip& clip : source.clips) {
        const double start = clip.start(), duration = clip.end() - start;
        for (size_t i = 0; i < times.size(); i++)
            times[i] = start + duration * (double(i) + 0.5) / double(times.size());
        sensitivities.gather(clip, times, sums, [](Vec3& sum, const Vec3& speeds) { sum += speeds; });
    }
    return sensitivities.steps(sums, times.size() * source.clips.size());
}

std::vector<NodeSteps> careful_steps(const Scene& source, const std::vector<Node>& stored_nodes,
                                     const ClipLimits& limits, const Clip& clip, std::vector<NodeSteps> steps) {
    if (limits.probes.empty()) return steps;
    const Sensitivities sensitivities(source, stored_nodes, limits);
    SquaredSpeeds peaks = zeros(source.nodes.size());
    // A scale that passes zero at a measured time is only near it at the float that the sampler is given.
    std::vector<double> times;
    for (const double time : measured_times(clip)) {
        times.push_back(time);
        if (float_time(time) != time) times.push_back(float_time(time));
    }
    sensitivities.gather(clip, times, peaks, [](Vec3& peak, const Vec3& speeds) { peak = glm::max(peak, speeds); });
    const std::vector<NodeSteps> at_peaks = sensitivities.steps(peaks, 1);
    for (size_t node = 0; node < steps.size(); node++) {
        for (int property = 0; property < 3; property++)
            steps[node][property] = glm::min(steps[node][property], most_peak_ratio * at_peaks[node][property]);
    }
    return steps;
}

double weight_step(double error) { return error * weight_step_share; }

}  // namespace packer::anim
