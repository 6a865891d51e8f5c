#include "lib/reduce/bones/extend.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/reduce/bones/descend.h"

namespace packer::bones {
namespace {

// A first guess: the joint moves from its rest as the points do that follow it most.
Track guess_track(const Paths& paths, const Skinning& skinning, uint32_t joint, std::span<const uint32_t> points) {
    Track track(paths.frames);
    Mat3 turn(1);
    for (size_t frame = 0; frame < paths.frames; frame++) {
        RigidFit fit;
        for (const uint32_t point : points) {
            const double weight = skinning.bindings[point].weight_of(joint);
            fit.add(paths.of(point)[0], paths.of(point)[frame], weight * weight * weight * weight);
        }
        const Placement move = fit.solve(turn);
        turn = rotation_of(move);
        track[frame] = placement_of(matrix_of(move) * matrix_of(skinning.tracks[joint][0]));
    }
    return track;
}

void extend_to_frames(const Target& target, const SkinRules& rules, std::span<const uint32_t> sampled,
                      Skinning& skinning) {
    constexpr Patience patience{12, 0.01};
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning);
    std::vector<Track> tracks(skinning.joints());
    parallel_for(tracks.size(), [&](size_t joint) {
        tracks[joint] = guess_track(target.paths, skinning, joint, points[joint]);
        for (size_t i = 0; i < sampled.size(); i++) tracks[joint][sampled[i]] = skinning.tracks[joint][i];
    });
    skinning.tracks = std::move(tracks);
    TurnPrior prior(target, rules, skinning);
    prior.anchor_at_rest(skinning.tracks);
    fit_tracks(target, prior, patience, skinning);
}

// Each point starts from the nearest sampled one. That may be of another part, so one that then misses by much starts
// again from the joint that it follows best.
void extend_to_points(const Paths& paths, const Neighbours& sampled, const SkinRules& sampled_rules,
                      Skinning& skinning) {
    constexpr double suspect_cost = 100;  // in prices of a link
    const std::vector<double> frame_weights(paths.frames, 1);
    const TrackProducts products(skinning.tracks, frame_weights);
    const Candidates candidates(skinning);
    std::vector<Binding> bindings(sampled.size());
    parallel_batches(bindings.size(), [&](size_t point) {
        const LinkRules& rules = sampled_rules[sampled[point].front()];
        const auto fit = [&](Binding& binding) {
            return fit_point(skinning.tracks, products, frame_weights, paths.of(point),
                             candidates.of(binding, sampled[point]), rules, binding);
        };
        bindings[point] = skinning.bindings[sampled[point].front()];
        const double cost = fit(bindings[point]);
        if (cost < suspect_cost * rules.price) return;
        Binding other = best_rigid_binding(skinning.tracks, paths.of(point));
        if (fit(other) < cost) bindings[point] = other;
    });
    skinning.bindings = std::move(bindings);
}

// Up to `count` of those whose misses are over a limit, the largest first.
bool add_over(std::span<const double> misses, double limit, size_t count, std::vector<uint32_t>& list) {
    std::vector<bool> listed(misses.size());
    for (const uint32_t index : list) listed[index] = true;
    std::vector<uint32_t> over;
    for (uint32_t index = 0; index < misses.size(); index++) {
        if (!listed[index] && misses[index] > limit) over.push_back(index);
    }
    std::ranges::stable_sort(over, std::greater(), [&](uint32_t index) { return misses[index]; });
    list.insert(list.end(), over.begin(), over.begin() + std::min(count, over.size()));
    return !over.empty();
}

}  // namespace

Target target_of(const Paths& paths, const Sample& sample) {
    Paths sampled = paths_in(paths_of(paths, sample.points), sample.frames);
    Neighbours neighbours = nearest_paths(sampled, sampled);
    return target_of(std::move(sampled), std::move(neighbours));
}

Skinning skinning_of(const Skinning& whole, const Sample& sample) {
    Skinning part{std::vector<Track>(whole.joints())};
    for (size_t joint = 0; joint < whole.joints(); joint++) {
        for (const uint32_t frame : sample.frames) part.tracks[joint].push_back(whole.tracks[joint][frame]);
    }
    for (const uint32_t point : sample.points) part.bindings.push_back(whole.bindings[point]);
    return part;
}

Skinning extend(const Paths& paths, const Sample& sample, const Goal& goal, Skinning skinning) {
    const Target sampled = target_of(paths, sample);
    const Target longer = target_of(paths_of(paths, sample.points), sampled.neighbours);
    extend_to_frames(longer, link_rules(sampled, goal, skinning), sample.frames, skinning);
    const Paths sketches = paths_in(paths, sample.frames);
    extend_to_points(paths, nearest_paths(sketches, sampled.paths), link_rules(longer, goal, skinning), skinning);
    return skinning;
}

bool add_worst(const Paths& paths, const Goal& goal, const Skinning& whole, Sample& sample) {
    constexpr double much_more = 1.5;
    const double sampled =
        worst_miss(paths_in(paths_of(paths, sample.points), sample.frames), skinning_of(whole, sample));
    const Misses misses = misses_of(paths, whole);
    const double limit = much_more * std::max(sampled, goal.aim());
    if (std::ranges::max(misses.of_points) <= limit) return false;
    const bool points = add_over(misses.of_points, limit / much_more, sample.points.size() / 4, sample.points);
    return add_over(misses.of_frames, limit / much_more, 1 + sample.frames.size() / 4, sample.frames) || points;
}

}  // namespace packer::bones
