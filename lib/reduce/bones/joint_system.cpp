// Fitting joints and points in turns (Le and Deng, "Smooth skinning decomposition with rigid bones", 2012) crawls where
// both must move together, as they must to find the bind pose. So the points are eliminated, as in variable projection,
// and conjugate gradients solve what is left without ever forming it (Agarwal and others, "Bundle adjustment in the
// large", 2010). Frames and points meet only in a 4x4 sum for each pair of joints, so a round costs frames plus points.
#include "lib/reduce/bones/joint_system.h"

#include <algorithm>
#include <numeric>

#include "lib/base/parallel.h"

namespace packer::bones {
namespace {

double dot(const Twists& a, const Twists& b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); i++) sum += glm::dot(a[i].turn, b[i].turn) + glm::dot(a[i].shift, b[i].shift);
    return sum;
}

void add_scaled(Twist& sum, double factor, const Twist& part) {
    sum.turn += factor * part.turn;
    sum.shift += factor * part.shift;
}

void add_product(Placement& sum, const Mat4& left, const Placement& right) {
    for (int row = 0; row < 3; row++)
        sum[row] += left[0] * right[row].x + left[1] * right[row].y + left[2] * right[row].z + left[3] * right[row].w;
}

// To first order.
Placement change_by(const Placement& placement, const Twist& twist, const Vec3& centre) {
    Placement change;
    for (int row = 0; row < 3; row++) {
        const Vec3 axis(placement[row]), turned = glm::cross(axis, twist.turn);
        change[row] = Vec4(turned, glm::dot(axis, twist.shift) - glm::dot(turned, centre));
    }
    return change;
}

}  // namespace

JointInertia::JointInertia(const Mat4& moments, double stiffness) {
    // Gives a joint with next to no weight, or with its points in a line, some inertia. Paths are about 1 across.
    constexpr double least_mass = 1e-6, least_radius_squared = 1e-8;
    mass = moments[3][3] + least_mass;
    centre = Vec3(moments[3]) / mass;
    const Mat3 spread = Mat3(moments) - mass * glm::outerProduct(centre, centre);
    turning = Mat3(spread[0][0] + spread[1][1] + spread[2][2] + mass * least_radius_squared + stiffness) - spread;
    inverse_turning = glm::inverse(turning);
}

Twist JointInertia::force(const Placement& placement, const Placement& moments) const {
    Twist sum;
    for (int row = 0; row < 3; row++) {
        sum.turn += glm::cross(Vec3(moments[row]) - centre * moments[row].w, Vec3(placement[row]));
        sum.shift += moments[row].w * Vec3(placement[row]);
    }
    return sum;
}

JointSystem::JointSystem(const Target& target, const Skinning& skinning, const SkinRules& rules, const TurnPrior& prior)
    : target_(target),
      skinning_(skinning),
      prior_(prior),
      points_follow_(!rules.empty()),
      frames_(target.paths.frames),
      felt_weights_(target.frame_weights) {
    const double total_weight = std::accumulate(felt_weights_.begin(), felt_weights_.end(), 0.0);
    if (points_follow_) felt_weights_[0] = std::min(felt_weights_[0], total_weight - felt_weights_[0] + 1);
    list_pairs(rules);
    if (points_follow_) invert_point_systems();
    sum_forces();
}

void JointSystem::list_pairs(const SkinRules& rules) {
    const size_t joints = skinning_.joints();
    std::vector<int> numbers(joints * joints, -1);
    pairs_of_joint_.resize(joints);
    const auto pair_of = [&](uint32_t first, uint32_t second) {
        int& number = numbers[first * joints + second];
        if (number < 0) {
            number = int(pairs_.size());
            pairs_of_joint_[first].push_back(number);
            pairs_.push_back({first, second});
        }
        return uint32_t(number);
    };
    for (uint32_t joint = 0; joint < joints; joint++) pair_of(joint, joint);
    for (size_t point = 0; point < skinning_.bindings.size(); point++) {
        const Binding& binding = skinning_.bindings[point];
        const Vec4 position(binding.position, 1);
        pair_starts_.push_back(point_pairs_.size());
        const double tension = points_follow_ ? rules[point].tension : 0;
        mean_tension_ += tension / double(skinning_.bindings.size());
        const Mat4 square = glm::outerProduct(target_.point_weights[point] * position, position);
        for (const Link& a : binding.links()) {
            pairs_[a.joint].moments += tension * a.weight * square;
            for (const Link& b : binding.links()) {
                point_pairs_.push_back(pair_of(a.joint, b.joint));
                pairs_[point_pairs_.back()].moments += (1 - tension) * a.weight * b.weight * square;
            }
        }
    }
    for (size_t joint = 0; joint < joints; joint++)
        inertias_.emplace_back(pairs_[joint].moments, prior_.stiffness(joint));
}

void JointSystem::invert_point_systems() {
    const TrackProducts products(skinning_.tracks, target_.frame_weights);
    for (const Binding& binding : skinning_.bindings) {
        const PointSystem system(products, binding);
        inverse_starts_.push_back(point_inverses_.size());
        for (size_t row = 0; row < system.size(); row++) {
            PointStep unit{};
            unit[row] = 1;
            const PointStep solved = system.solve(unit);
            point_inverses_.insert(point_inverses_.end(), solved.begin(), solved.begin() + system.size());
        }
    }
}

void JointSystem::sum_forces() {
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning_);
    forces_.resize(skinning_.joints() * frames_);
    parallel_for(skinning_.joints(), [&](size_t joint) {
        Track sums(frames_, Placement(0));
        for (const uint32_t point : points[joint]) {
            const Binding& binding = skinning_.bindings[point];
            const Vec4 lever = target_.point_weights[point] * binding.weight_of(joint) * Vec4(binding.position, 1);
            const std::span<const Vec3> path = target_.paths.of(point);
            for (size_t frame = 0; frame < frames_; frame++) {
                for (int row = 0; row < 3; row++) sums[frame][row] += lever * path[frame][row];
            }
        }
        for (const uint32_t pair : pairs_of_joint_[joint]) {
            const Mat4 less = -pairs_[pair].moments;
            for (size_t frame = 0; frame < frames_; frame++)
                add_product(sums[frame], less, skinning_.tracks[pairs_[pair].second][frame]);
        }
        const std::vector<Vec3> turns = prior_.wanted_turns(joint, skinning_.tracks[joint], target_.frame_weights);
        for (size_t frame = 0; frame < frames_; frame++) {
            forces_[joint * frames_ + frame] =
                inertias_[joint].force(skinning_.tracks[joint][frame], target_.frame_weights[frame] * sums[frame]);
            forces_[joint * frames_ + frame].turn +=
                prior_.stiffness(joint) * target_.frame_weights[frame] * turns[frame];
        }
    });
}

// A point undoes what it can of the tracks' changes, which changes the moments of its pairs. `products` has for each
// pair the first's track times the second's change.
void JointSystem::add_answer(size_t point, std::span<const Mat4> products, std::span<Mat4> answers) const {
    const uint32_t* pairs = &point_pairs_[pair_starts_[point]];
    const double* inverse = &point_inverses_[inverse_starts_[point]];
    const std::span<const Link> links = skinning_.bindings[point].links();
    const Vec4 position(skinning_.bindings[point].position, 1);
    const size_t count = links.size(), size = 2 + count;
    PointStep slopes, step;
    Vec4 position_slope(0);
    double first_slope = 0;
    for (size_t a = 0; a < count; a++) {
        Vec4 pull(0);
        for (size_t b = 0; b < count; b++) pull += links[b].weight * (products[pairs[a * count + b]] * position);
        position_slope += links[a].weight * pull;
        if (a == 0) first_slope = glm::dot(pull, position);
        if (a > 0) slopes[2 + a] = glm::dot(pull, position) - first_slope;
    }
    for (int axis = 0; axis < 3; axis++) slopes[axis] = position_slope[axis];
    for (size_t row = 0; row < size; row++, inverse += size)
        step[row] = -target_.point_weights[point] * std::inner_product(inverse, inverse + size, slopes.data(), 0.0);

    const double taken = std::accumulate(step.begin() + 3, step.begin() + size, 0.0);
    for (size_t b = 0; b < count; b++) {
        const Vec4 change =
            links[b].weight * Vec4(step[0], step[1], step[2], 0) + (b == 0 ? -taken : step[2 + b]) * position;
        for (size_t a = 0; a < count; a++) {
            const Vec4 lever = links[a].weight * position;
            Mat4& sum = answers[pairs[a * count + b]];
            sum[0] += lever * change.x, sum[1] += lever * change.y;
            sum[2] += lever * change.z, sum[3] += lever * change.w;
        }
    }
}

// The slices do not depend on the threads, so neither do the sums.
std::vector<Mat4> JointSystem::answer_of_points(const std::vector<Track>& changes) const {
    constexpr size_t slices = 4;
    std::vector<Mat4> products(pairs_.size());
    parallel_batches(pairs_.size(), [&](size_t pair) {
        products[pair] =
            track_product(skinning_.tracks[pairs_[pair].first], changes[pairs_[pair].second], target_.frame_weights);
    });
    std::array<std::vector<Mat4>, slices> answers;
    parallel_for(slices, [&](size_t slice) {
        const size_t points = skinning_.bindings.size();
        answers[slice].assign(pairs_.size(), Mat4(0));
        for (size_t point = slice * points / slices; point < (slice + 1) * points / slices; point++)
            add_answer(point, products, answers[slice]);
    });
    for (size_t slice = 1; slice < slices; slice++) {
        for (size_t pair = 0; pair < pairs_.size(); pair++) answers[0][pair] += answers[slice][pair];
    }
    return std::move(answers[0]);
}

void JointSystem::add_prior_response(size_t joint, const Twists& step, Twists& forces) const {
    const std::vector<double>& weights = target_.frame_weights;
    Vec3 common(0);
    for (size_t frame = 0; frame < frames_; frame++) common += weights[frame] * step[joint * frames_ + frame].turn;
    common *= prior_.free_share() / std::accumulate(weights.begin(), weights.end(), 0.0);
    for (size_t frame = 0; frame < frames_; frame++) {
        const size_t index = joint * frames_ + frame;
        forces[index].turn += prior_.stiffness(joint) * weights[frame] * (step[index].turn - common);
    }
}

Twists JointSystem::times(const Twists& step, double damping) const {
    const std::vector<Track>& tracks = skinning_.tracks;
    std::vector<Track> changes = tracks;
    for (size_t joint = 0; joint < tracks.size(); joint++) {
        for (size_t frame = 0; frame < frames_; frame++)
            changes[joint][frame] =
                change_by(tracks[joint][frame], step[joint * frames_ + frame], inertias_[joint].centre);
    }
    const std::vector<Mat4> answers = points_follow_ ? answer_of_points(changes) : std::vector<Mat4>();

    Twists forces(step.size());
    parallel_for(tracks.size(), [&](size_t joint) {
        const JointInertia& inertia = inertias_[joint];
        for (size_t frame = 0; frame < frames_; frame++) {
            Placement sum(0);
            for (const uint32_t pair : pairs_of_joint_[joint]) {
                add_product(sum, pairs_[pair].moments, changes[pairs_[pair].second][frame]);
                if (!answers.empty()) add_product(sum, answers[pair], tracks[pairs_[pair].second][frame]);
            }
            const size_t index = joint * frames_ + frame;
            const double weight = target_.frame_weights[frame];
            forces[index] = inertia.force(tracks[joint][frame], weight * sum);
            add_scaled(forces[index], damping * felt_weights_[frame],
                       {inertia.turning * step[index].turn, inertia.mass * step[index].shift});
        }
        add_prior_response(joint, step, forces);
    });
    return forces;
}

// A twist that is the same in all frames only changes the bind pose, and the points undo nearly all of it.
Twists JointSystem::preconditioned(const Twists& forces, double damping) const {
    constexpr double bind_stiffness = 0.003;  // as a share of the inertia; ten times more or less does as well
    const double total_weight = std::accumulate(felt_weights_.begin(), felt_weights_.end(), 0.0);
    const double boost = points_follow_ ? 1 / ((bind_stiffness + mean_tension_ / 4 + damping) * total_weight) : 0;
    Twists steps(forces.size());
    for (size_t joint = 0; joint < inertias_.size(); joint++) {
        Twist common;
        for (size_t frame = 0; frame < frames_; frame++) add_scaled(common, boost, forces[joint * frames_ + frame]);
        for (size_t frame = 0; frame < frames_; frame++) {
            Twist force = common;
            add_scaled(force, 1 / felt_weights_[frame], forces[joint * frames_ + frame]);
            steps[joint * frames_ + frame] = inertias_[joint].yield_to(force);
        }
    }
    return steps;
}

// It stops once a round adds little to the gain so far (Nash and Sofer, "Assessing a search direction within a
// truncated-Newton method", 1990).
Twists JointSystem::solve(double damping, int most_rounds) const {
    constexpr double least_share = 0.1;
    Twists step(forces_.size()), left = forces_, direction = preconditioned(left, damping);
    double energy = dot(left, direction), gain = 0;
    for (int round = 1; round <= most_rounds; round++) {
        const Twists response = times(direction, damping);
        const double curvature = dot(direction, response);
        if (!(curvature > 0)) break;
        const double length = energy / curvature;
        for (size_t i = 0; i < step.size(); i++) {
            add_scaled(step[i], length, direction[i]);
            add_scaled(left[i], -length, response[i]);
        }
        gain += length * energy;
        if (round * length * energy < least_share * gain) break;
        Twists next = preconditioned(left, damping);
        const double next_energy = dot(left, next);
        for (size_t i = 0; i < step.size(); i++) add_scaled(next[i], next_energy / energy, direction[i]);
        direction = std::move(next);
        energy = next_energy;
    }
    return step;
}

// By Cayley's map, along a screw. So the joints of a limb that turns as a whole stay together however far it turns.
std::vector<Track> JointSystem::moved(const Twists& step, double share) const {
    std::vector<Track> tracks = skinning_.tracks;
    for (size_t joint = 0; joint < tracks.size(); joint++) {
        const Vec3& centre = inertias_[joint].centre;
        for (size_t frame = 0; frame < frames_; frame++) {
            const Twist& twist = step[joint * frames_ + frame];
            const Mat3 turn = glm::mat3_cast(glm::normalize(Quat(1, share / 2 * twist.turn)));
            Placement& placement = tracks[joint][frame];
            const Vec3 shift = share / 2 * (twist.shift + turn * twist.shift);
            placement = placement_of(rotation_of(placement) * turn, centre, place(placement, centre + shift));
        }
    }
    return tracks;
}

}  // namespace packer::bones
