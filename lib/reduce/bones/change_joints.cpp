// Too many joints are made and the least useful pruned, as in Le and Deng, "Robust and accurate skeletal rigging from
// mesh sequences", 2014.
#include "lib/reduce/bones/change_joints.h"

#include <algorithm>
#include <numeric>

#include "lib/base/parallel.h"
#include "lib/reduce/bones/joint_system.h"

namespace packer::bones {
namespace {

// One of a joint's points.
struct Member {
    uint32_t point = 0;
    Vec4 lever{0};             // (position, 1) times its weight
    std::vector<Vec3> misses;  // in each frame; this and the lever are scaled by the root of the point's weight
    double strain = 0;         // the joint's part in its cost
};

// Sums over some of a joint's points.
struct Side {
    Mat4 levers{0};
    Track misses;

    explicit Side(size_t frames) : misses(frames, Placement(0)) {}

    void add(const Member& member, double sign) {
        const Vec4 lever = sign * member.lever;
        levers += glm::outerProduct(lever, member.lever);
        for (size_t frame = 0; frame < misses.size(); frame++) {
            for (int row = 0; row < 3; row++) misses[frame][row] += lever * member.misses[frame][row];
        }
    }

    // What the cost would fall by if these points had the joint to themselves.
    double gain(const Track& track, std::span<const double> frame_weights) const {
        const JointInertia inertia(levers);
        double sum = 0;
        for (size_t frame = 0; frame < misses.size(); frame++) {
            const Twist force = inertia.force(track[frame], misses[frame]), move = inertia.yield_to(force);
            sum += frame_weights[frame] * (glm::dot(force.turn, move.turn) + glm::dot(force.shift, move.shift));
        }
        return sum;
    }
};

struct Cut {
    uint32_t joint = 0;
    double gain = 0;
    std::vector<uint32_t> points;  // those that go to the new joint
};

std::vector<Member> members_of(const Target& target, const Skinning& skinning, uint32_t joint,
                               std::span<const uint32_t> points) {
    std::vector<Member> members;
    for (const uint32_t point : points) {
        const Binding& binding = skinning.bindings[point];
        const double scale = std::sqrt(target.point_weights[point]), weight = binding.weight_of(joint);
        Member member{point, scale * weight * Vec4(binding.position, 1)};
        member.misses.reserve(target.paths.frames);
        for (size_t frame = 0; frame < target.paths.frames; frame++) {
            const Vec3 miss = scale * (target.paths.of(point)[frame] - place(skinning.tracks, binding, frame));
            member.misses.push_back(miss);
            member.strain += weight * target.frame_weights[frame] * glm::dot(miss, miss);
        }
        members.push_back(std::move(member));
    }
    return members;
}

// Tries balls of growing size around a few points that miss much and lie far from each other. Around the end of a
// limb, a ball cuts straight across it.
Cut best_cut(const Target& target, const Skinning& skinning, uint32_t joint, std::span<const uint32_t> points,
             size_t attempt) {
    constexpr size_t seeds = 4, sizes = 12;
    const size_t least_points = points.size() < sizes ? 1 : 3;  // three fix a rotation
    const std::vector<Member> members = members_of(target, skinning, joint, points);
    const size_t frames = target.paths.frames, skipped = attempt % (2 * seeds);
    Side whole(frames);
    for (const Member& member : members) whole.add(member, 1);
    const double uncut_gain = whole.gain(skinning.tracks[joint], target.frame_weights);

    Cut best{joint};
    std::vector<double> from_seeds(members.size(), std::numeric_limits<double>::max()), appeal;
    for (const Member& member : members) appeal.push_back(member.strain);
    for (size_t round = 0; round < skipped + seeds && members.size() >= 2 * least_points; round++) {
        const auto seed = target.paths.of(members[std::ranges::max_element(appeal) - appeal.begin()].point);
        std::vector<std::pair<double, uint32_t>> order;
        for (uint32_t i = 0; i < members.size(); i++) {
            double distance = 0;
            for (size_t frame = 0; frame < frames; frame++)
                distance = std::max(distance, glm::distance(seed[frame], target.paths.of(members[i].point)[frame]));
            order.emplace_back(distance, i);
            from_seeds[i] = std::min(from_seeds[i], distance);
            appeal[i] = members[i].strain * from_seeds[i] * from_seeds[i];
        }
        if (round < skipped) continue;
        std::ranges::sort(order);
        Side inside(frames), outside = whole;
        size_t next_size = least_points;
        for (size_t size = 1; size + least_points <= order.size(); size++) {
            inside.add(members[order[size - 1].second], 1);
            outside.add(members[order[size - 1].second], -1);
            if (size < next_size) continue;
            next_size += std::min(size / 2, members.size() / sizes) + 1;
            const double gain = inside.gain(skinning.tracks[joint], target.frame_weights) +
                                outside.gain(skinning.tracks[joint], target.frame_weights) - uncut_gain;
            if (gain <= best.gain) continue;
            best = {joint, gain};
            for (size_t i = 0; i < size; i++) best.points.push_back(members[order[i].second].point);
        }
    }
    return best;
}

// A joint's points as they would be bound without it.
struct Absence {
    uint32_t joint = 0;
    double loss = 0;
    std::vector<Binding> bindings;
};

Absence absence_of(const Target& target, const SkinRules& rules, const Skinning& skinning,
                   const TrackProducts& products, const Candidates& near, uint32_t joint,
                   std::span<const uint32_t> points) {
    Absence absence{joint};
    for (const uint32_t point : points) {
        const double weight = target.point_weights[point];
        const std::span<const Vec3> path = target.paths.of(point);
        std::vector<uint32_t> candidates = near.of(skinning.bindings[point], target.neighbours[point]);
        Binding binding = skinning.bindings[point];
        const auto fit = [&] {
            return weight *
                   fit_point(skinning.tracks, products, target.frame_weights, path, candidates, rules[point], binding);
        };
        absence.loss -= fit();
        binding.unlink(joint);
        if (binding.count == 0) binding = best_rigid_binding(skinning.tracks, path, joint);
        std::erase(candidates, joint);
        add_joints_of(binding, candidates);
        absence.loss += fit();
        absence.bindings.push_back(binding);
    }
    return absence;
}

}  // namespace

void split_joints(const Target& target, size_t count, size_t attempt, Skinning& skinning) {
    constexpr double least_share_of_best = 0.1;  // lesser cuts would only split joints that are right
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning);
    std::vector<Cut> cuts(skinning.joints());
    parallel_for(cuts.size(),
                 [&](size_t joint) { cuts[joint] = best_cut(target, skinning, joint, points[joint], attempt); });
    std::erase_if(cuts, [](const Cut& cut) { return cut.points.empty(); });
    std::ranges::stable_sort(cuts, std::greater(), &Cut::gain);
    cuts.resize(std::min(count, cuts.size()));
    for (const Cut& cut : cuts) {
        if (cut.gain < least_share_of_best * cuts.front().gain) break;
        for (const uint32_t point : cut.points)
            std::ranges::find(skinning.bindings[point].links(), cut.joint, &Link::joint)->joint = skinning.joints();
        skinning.tracks.push_back(skinning.tracks[cut.joint]);
    }
}

size_t remove_joints(const Target& target, const SkinRules& rules, size_t count, double most_loss, Skinning& skinning) {
    const size_t before = skinning.joints();
    if (before < 2) return 0;
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning);
    const TrackProducts products(skinning.tracks, target.frame_weights);
    const Candidates near(skinning);
    std::vector<Absence> absences(before);
    parallel_for(before, [&](size_t joint) {
        absences[joint] = absence_of(target, rules, skinning, products, near, joint, points[joint]);
    });
    std::ranges::stable_sort(absences, {}, &Absence::loss);

    std::vector<uint32_t> needed, removed;
    for (const Absence& absence : std::span(absences).first(std::min(count, before))) {
        if (!(absence.loss < most_loss)) break;
        std::vector<uint32_t> heirs;
        for (const Binding& binding : absence.bindings) add_joints_of(binding, heirs);
        if (std::ranges::count(needed, absence.joint) || std::ranges::find_first_of(heirs, removed) != heirs.end())
            continue;
        for (size_t i = 0; i < absence.bindings.size(); i++)
            skinning.bindings[points[absence.joint][i]] = absence.bindings[i];
        needed.insert(needed.end(), heirs.begin(), heirs.end());
        removed.push_back(absence.joint);
    }
    drop_idle_joints(skinning);
    return before - skinning.joints();
}

}  // namespace packer::bones
