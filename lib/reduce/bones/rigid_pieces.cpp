#include "lib/reduce/bones/rigid_pieces.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/reduce/bones/target.h"

namespace packer::bones {
namespace {

bool follows_in(const Paths& paths, std::span<const uint32_t> points, const Placement& placement, size_t frame,
                double tolerance) {
    return std::ranges::all_of(points, [&](uint32_t point) {
        return glm::distance(place(placement, paths.of(point)[0]), paths.of(point)[frame]) <= tolerance;
    });
}

// From the last frame back, since pieces that part seldom meet again.
bool follows(const Paths& paths, std::span<const uint32_t> points, const Track& track, double tolerance) {
    for (size_t frame = paths.frames; frame-- > 0;) {
        if (!follows_in(paths, points, track[frame], frame, tolerance)) return false;
    }
    return true;
}

// Empty if the points are not rigid. While they lie still, the track does so exactly. It has a scale only in
// frames that need one, as where debris shrinks away.
Track rigid_track(const Paths& paths, std::span<const uint32_t> points, double tolerance) {
    Track track = {Placement(1)};
    for (size_t frame = 1; frame < paths.frames; frame++) {
        const auto stays = [&](uint32_t point) { return paths.of(point)[frame] == paths.of(point)[frame - 1]; };
        track.push_back(track.back());
        if (std::ranges::all_of(points, stays)) continue;
        RigidFit fit;
        for (const uint32_t point : points) fit.add(paths.of(point)[0], paths.of(point)[frame]);
        const Mat3 last_turn = rotation_of(track.back()) / scale_of(track.back());
        track.back() = fit.solve(last_turn);
        if (follows_in(paths, points, track.back(), frame, tolerance)) continue;
        track.back() = fit.solve_with_scale(last_turn);
        if (!follows_in(paths, points, track.back(), frame, tolerance)) return {};
    }
    return track;
}

// For each part, those whose first points stay nearest to its own.
Neighbours neighbouring_parts(const Paths& paths, const std::vector<std::vector<uint32_t>>& parts) {
    std::vector<uint32_t> firsts;
    firsts.reserve(parts.size());
    for (const std::vector<uint32_t>& part : parts) firsts.push_back(part.front());
    const Paths whole = paths_of(paths, firsts), sketch = paths_in(whole, distinct_frames(whole, 4));
    return nearest_paths(sketch, sketch);
}

}  // namespace

Skinning find_rigid_pieces(const Paths& paths, std::vector<std::vector<uint32_t>> parts, double tolerance) {
    // A piece tries the joints of its neighbours and this many that were made or joined last, so time stays linear.
    constexpr size_t most_recent = 256;
    std::ranges::stable_sort(parts, std::greater(), &std::vector<uint32_t>::size);
    std::vector<Track> tracks(parts.size());
    parallel_for(parts.size(), [&](size_t part) { tracks[part] = rigid_track(paths, parts[part], tolerance); });

    const Neighbours neighbours = neighbouring_parts(paths, parts);
    Skinning skinning{{}, std::vector<Binding>(paths.points())};
    std::vector<uint32_t> recent;
    for (size_t part = 0; part < parts.size(); part++) {
        if (tracks[part].empty()) continue;
        std::vector<uint32_t> candidates = recent;
        for (const uint32_t other : neighbours[part]) {
            for (const Link& link : skinning.bindings[parts[other].front()].links()) candidates.push_back(link.joint);
        }
        const auto shared = std::ranges::find_if(
            candidates, [&](uint32_t joint) { return follows(paths, parts[part], skinning.tracks[joint], tolerance); });
        const uint32_t joint = shared == candidates.end() ? uint32_t(skinning.joints()) : *shared;
        if (joint == skinning.joints()) skinning.tracks.push_back(std::move(tracks[part]));
        for (const uint32_t point : parts[part]) skinning.bindings[point] = rigid_binding(paths.of(point)[0], joint);
        std::erase(recent, joint);
        recent.insert(recent.begin(), joint);
        recent.resize(std::min(recent.size(), most_recent));
    }
    return skinning;
}

}  // namespace packer::bones
