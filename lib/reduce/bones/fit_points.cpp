// An active set method with Gauss-Newton steps. Links come by the most that they gain, and go by the least that they
// lose, as in Hassibi and Stork, "Second order derivatives for network pruning: optimal brain surgeon", 1993.
#include "lib/reduce/bones/fit_points.h"

#include <algorithm>
#include <numeric>

namespace packer::bones {
namespace {

void add_once(uint32_t joint, std::vector<uint32_t>& joints) {
    if (std::ranges::find(joints, joint) == joints.end()) joints.push_back(joint);
}

class PointFitter {
public:
    PointFitter(const std::vector<Track>& tracks, const TrackProducts& products, std::span<const double> frame_weights,
                std::span<const Vec3> path, std::span<const uint32_t> candidates, const LinkRules& rules)
        : products_(products), candidates_(candidates), rules_(rules), moments_(candidates.size()) {
        for (size_t frame = 0; frame < path.size(); frame++)
            path_square_ += frame_weights[frame] * glm::dot(path[frame], path[frame]);
        for (size_t i = 0; i < candidates.size(); i++) {
            const Track& track = tracks[candidates[i]];
            Vec4 sum(0);
            for (size_t frame = 0; frame < path.size(); frame++) {
                const Vec3 at = frame_weights[frame] * path[frame];
                sum += track[frame][0] * at.x + track[frame][1] * at.y + track[frame][2] * at.z;
            }
            moments_[i] = sum;
        }
    }

    double improve(Binding& binding) const {
        constexpr int most_changes = 4;
        // The position first: where the bind pose has moved far, a step of the weights from the old place is wild.
        const State start = state_of(binding);
        const PointStep move = start.system.solve(start.downhill, 3);
        binding.position += Vec3(move[0], move[1], move[2]);
        State best = settled(binding);
        for (int change = 0; change < most_changes; change++) {
            if (!try_fewer_links(best) && !try_another_link(best)) break;
        }
        binding = best.binding;
        binding.sort_heaviest_first();
        return best.cost;
    }

private:
    struct State {
        Binding binding;
        PointSystem system;
        PointStep downhill{};  // half the cost's slope, negated
        double cost = 0;
        Vec4 own_pull{0};  // the weighted mean of what each link would pull if it were the only one
        double first_slope = 0;
    };

    struct Removal {
        double loss = std::numeric_limits<double>::infinity();
        size_t link = 0;
        PointStep step{};
    };

    const Vec4& moment_of(uint32_t joint) const {
        return moments_[std::ranges::find(candidates_, joint) - candidates_.begin()];
    }

    Vec4 tensed(const State& state, uint32_t joint, const Vec4& pull) const {
        const Vec4 alone = products_.of(joint, joint) * Vec4(state.binding.position, 1);
        return pull + rules_.tension * (0.5 * (alone + state.own_pull) - pull);
    }

    State state_of(const Binding& binding) const {
        State state{binding, PointSystem(products_, binding)};
        const Vec4 position(binding.position, 1);
        for (const Link& link : binding.links())
            state.own_pull += link.weight * (products_.of(link.joint, link.joint) * position);
        double squares = path_square_;
        for (size_t i = 0; i < binding.count; i++) {
            const Link& link = binding.slots[i];
            const Vec4 &moment = moment_of(link.joint),
                       slope = tensed(state, link.joint, state.system.pull(i)) - moment;
            squares += link.weight * glm::dot(position, slope - moment);
            for (int axis = 0; axis < 3; axis++) state.downhill[axis] -= link.weight * slope[axis];
            if (i == 0) state.first_slope = glm::dot(position, slope);
            if (i > 0) state.downhill[2 + i] = state.first_slope - glm::dot(position, slope);
        }
        state.cost = std::max(squares, 0.0) + rules_.price * double(binding.count - 1);
        return state;
    }

    // Stops where a weight reaches zero, and drops that link.
    static Binding stepped(Binding binding, const PointStep& step) {
        std::array<double, most_links + 1> changes{};
        for (size_t i = 1; i < binding.count; i++) changes[i] = step[2 + i], changes[0] -= step[2 + i];
        double share = 1;
        size_t emptied = binding.count;
        for (size_t i = 0; i < binding.count; i++) {
            if (binding.slots[i].weight + share * changes[i] > 0) continue;
            share = changes[i] < 0 ? binding.slots[i].weight / -changes[i] : 0;
            emptied = i;
        }
        binding.position += share * Vec3(step[0], step[1], step[2]);
        for (size_t i = 0; i < binding.count; i++) binding.slots[i].weight += share * changes[i];
        if (emptied < binding.count) binding.unlink(binding.slots[emptied].joint);
        return binding;
    }

    // The least cost with these links, or with some of them.
    State settled(const Binding& start) const {
        constexpr int most_steps = 8;
        constexpr double least_gain = 1e-4;  // as a share of the cost
        State state = state_of(start);
        for (int round = 0; round < most_steps; round++) {
            const PointStep step = state.system.solve(state.downhill);
            const double gain = std::inner_product(step.begin(), step.end(), state.downhill.begin(), 0.0);
            if (gain <= least_gain * state.cost && state.binding.links().back().weight > 0) break;
            const State next = state_of(stepped(state.binding, step));
            if (next.cost >= state.cost && next.binding.count == state.binding.count) break;
            state = next;
        }
        return state;
    }

    static Removal cheapest_removal(const State& state) {
        Removal best;
        for (size_t link = 0; link < state.binding.count; link++) {
            PointStep along{};  // how the link's weight follows from a step
            for (size_t i = 1; i < state.binding.count; i++) along[2 + i] = link == 0 ? -1 : double(i == link);
            PointStep step = state.system.solve(along);
            const double give = std::inner_product(step.begin(), step.end(), along.begin(), 0.0);
            const double weight = state.binding.slots[link].weight;
            if (!(weight * weight / give < best.loss)) continue;
            for (double& part : step) part *= -weight / give;
            best = {weight * weight / give, link, step};
        }
        return best;
    }

    State without(const State& state, const Removal& removal) const {
        Binding binding = stepped(state.binding, removal.step);
        if (binding.count == state.binding.count) binding.unlink(state.binding.slots[removal.link].joint);
        return settled(binding);
    }

    bool try_fewer_links(State& best) const {
        if (best.binding.count == 1) return false;
        const Removal removal = cheapest_removal(best);
        return removal.loss < rules_.price && keep_if_better(without(best, removal), best);
    }

    // A link that is not worth its price may still be worth more than one that it replaces.
    bool try_another_link(State& best) const {
        constexpr double least_share_of_price = 0.25;
        const Binding& binding = best.binding;
        const Vec4 position(binding.position, 1);
        Binding wider = binding;
        double best_gain = least_share_of_price * rules_.price;
        for (size_t i = 0; i < candidates_.size(); i++) {
            const uint32_t joint = candidates_[i];
            if (binding.weight_of(joint) > 0) continue;
            Vec4 pull(0);
            for (const Link& link : binding.links()) pull += link.weight * (products_.of(joint, link.joint) * position);
            const double slope = glm::dot(position, tensed(best, joint, pull) - moments_[i]) - best.first_slope;
            if (slope >= 0) continue;
            const double gain = slope * slope / best.system.stiffness_of_new_link(products_, binding, joint);
            if (gain <= best_gain) continue;
            best_gain = gain;
            wider.slots[binding.count] = {joint, 0};
            wider.count = binding.count + 1;
        }
        if (wider.count == binding.count) return false;
        State state = settled(wider);
        if (state.binding.count > rules_.most) return keep_if_better(without(state, cheapest_removal(state)), best);
        try_fewer_links(state);
        return keep_if_better(state, best);
    }

    static bool keep_if_better(const State& state, State& best) {
        constexpr double same = 1 - 1e-4;
        if (!(state.cost < same * best.cost)) return false;
        best = state;
        return true;
    }

    const TrackProducts& products_;
    std::span<const uint32_t> candidates_;
    LinkRules rules_;
    std::vector<Vec4> moments_;  // for each candidate, the sum of weight * transpose(its matrix) * (place on the path)
    double path_square_ = 0;
};

}  // namespace

void add_joints_of(const Binding& binding, std::vector<uint32_t>& joints) {
    for (const Link& link : binding.links()) add_once(link.joint, joints);
}

Candidates::Candidates(const Skinning& skinning) : bindings_(skinning.bindings), partners_(skinning.joints()) {
    for (const Binding& binding : bindings_) {
        if (binding.count > 1) add_joints_of(binding, partners_[binding.slots[0].joint]);
        for (const Link& link : binding.links()) add_once(binding.slots[0].joint, partners_[link.joint]);
    }
}

std::vector<uint32_t> Candidates::of(const Binding& binding, std::span<const uint32_t> neighbours) const {
    std::vector<uint32_t> joints;
    joints.reserve(partners_.size());
    add_joints_of(binding, joints);
    for (const uint32_t other : neighbours) add_joints_of(bindings_[other], joints);
    for (const uint32_t joint : partners_[binding.slots[0].joint]) add_once(joint, joints);
    return joints;
}

Binding best_rigid_binding(const std::vector<Track>& tracks, std::span<const Vec3> path,
                           std::optional<uint32_t> banned) {
    Binding best;
    double least = std::numeric_limits<double>::infinity();
    for (uint32_t joint = 0; joint < tracks.size(); joint++) {
        if (joint == banned) continue;
        Vec3 sum(0);
        double squares = 0;
        for (size_t frame = 0; frame < path.size(); frame++) {
            const Placement& placement = tracks[joint][frame];
            const Vec3 bound = Mat3(placement) * (path[frame] - place(placement, Vec3(0)));
            sum += bound;
            squares += glm::dot(bound, bound);
        }
        const double spread = squares - glm::dot(sum, sum) / double(path.size());
        if (spread < least) least = spread, best = rigid_binding(sum / double(path.size()), joint);
    }
    return best;
}

double fit_point(const std::vector<Track>& tracks, const TrackProducts& products, std::span<const double> frame_weights,
                 std::span<const Vec3> path, std::span<const uint32_t> candidates, const LinkRules& rules,
                 Binding& binding) {
    return PointFitter(tracks, products, frame_weights, path, candidates, rules).improve(binding);
}

double fit_points(const Target& target, const SkinRules& rules, Skinning& skinning) {
    const TrackProducts products(skinning.tracks, target.frame_weights);
    const Candidates candidates(skinning);
    std::vector<Binding> fitted = skinning.bindings;
    std::vector<double> costs(fitted.size());
    parallel_batches(fitted.size(), [&](size_t point) {
        const double weight = target.point_weights[point];
        costs[point] =
            weight * fit_point(skinning.tracks, products, target.frame_weights, target.paths.of(point),
                               candidates.of(fitted[point], target.neighbours[point]), rules[point], fitted[point]);
    });
    skinning.bindings = std::move(fitted);
    return std::accumulate(costs.begin(), costs.end(), 0.0);
}

}  // namespace packer::bones
