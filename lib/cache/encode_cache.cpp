#include "lib/cache/encode_cache.h"

#include <utility>

#include "formats/codec/mesh/surface.h"
#include "lib/base/progress.h"
#include "lib/cache/plan_frames.h"
#include "lib/cache/plan_modes.h"
#include "lib/cache/write_cache.h"

namespace packer {
namespace {

// What a profile pays for quick playing and seeking.
struct CacheLimits {
    uint32_t segment_frames, neighbour_pairs, is_quick, most_modes;
};

CacheLimits limits_of(Profile profile) {
    return profile == Profile::fast ? CacheLimits{64, 2, 1, 32} : CacheLimits{256, 4, 0, 96};
}

// Also gives the path of each point.
CachePoints find_points(const CacheMotion& motion, std::vector<uint32_t>& paths) {
    const uint32_t vertex_count = uint32_t(motion.path_of_vertex.size());
    std::vector<uint32_t> distances, latest(motion.offsets.point_count(), pk::none);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint32_t twin = std::exchange(latest[motion.path_of_vertex[vertex]], vertex);
        distances.push_back(twin == pk::none ? 0 : vertex - twin);
    }
    const pk_player mesh = {.parts = motion.parts.data(), .part_count = uint32_t(motion.parts.size())};
    std::vector<pk::cache::PlaceTable::Entry> places(pk::cache::PlaceTable::size_for(vertex_count));
    std::vector<uint32_t> point_of_vertex(vertex_count);
    CachePoints points;
    SymbolLog twins{.symbols = &points.twins};
    paths.resize(pk::cache::number_points(mesh, {places.data(), vertex_count}, point_of_vertex.data(),
                                          [&](uint32_t vertex, uint32_t usual) {
                                              return pk::cache::code_twin_distance(twins, distances[vertex], usual);
                                          }));
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        paths[point_of_vertex[vertex]] = motion.path_of_vertex[vertex];
    points.rings.resize(paths.size());
    find_rings(mesh, point_of_vertex.data(), points.rings.data());
    return points;
}

Fields offsets_of_points(const Fields& of_paths, const std::vector<uint32_t>& paths) {
    Fields offsets(of_paths.count(), paths.size());
    for (size_t frame = 0; frame < offsets.count(); frame++)
        std::ranges::transform(paths, offsets[frame].begin(), [&](uint32_t path) { return of_paths[frame][path]; });
    return offsets;
}

CachePlan blank_plan(const CachePoints& points, size_t frame_count, const CacheLimits& limits) {
    constexpr uint32_t usual_diagonal_share = 48;
    const size_t segments = (frame_count + limits.segment_frames - 1) / limits.segment_frames;
    CachePlan plan{.frame_count = frame_count};
    plan.settings = {.point_count = uint32_t(points.rings.size()),
                     .segment_frames = uint32_t((frame_count + segments - 1) / segments),
                     .neighbour_pairs = limits.neighbour_pairs,
                     .diagonal_share = usual_diagonal_share,
                     .is_quick = limits.is_quick};
    plan.neighbours = usual_neighbours(points, plan.settings);
    return plan;
}

// Of the reach, what rounding the modes may take. More leaves more to be corrected; the best lies among these.
std::vector<double> mode_shares(int effort) {
    if (effort < 3) return {0.65};
    if (effort < 7) return {0.7, 0.55};
    return {0.7, 0.55, 0.62, 0.48, 0.78};
}

}  // namespace

Bytes encode_cache(const CacheMotion& motion, const Encoding& encoding) {
    constexpr double hopeless_excess = 1.15;  // no other share would make up for more
    if (longest(motion.offsets.all()) <= motion.reach) return write_cache_without_frames(motion);
    const CacheLimits limits = limits_of(encoding.profile);
    const std::vector<double> shares = mode_shares(encoding.effort);
    Progress progress("caches", 2 + shares.size());
    std::vector<uint32_t> paths;
    const CachePoints points = find_points(motion, paths);
    const Fields offsets = offsets_of_points(motion.offsets, paths);
    const CachePlan blank = blank_plan(points, offsets.count(), limits);

    const auto finish = [&](CachePlan plan, Fields left) {
        plan_frames(points, std::move(left), motion.reach, encoding.effort, plan);
        progress.advance();
        return write_cache(motion, points, std::move(plan));
    };
    Bytes best = finish(blank, offsets);
    const ExactModes modes = find_modes(offsets, motion.reach, limits.most_modes);
    progress.advance();
    if (modes.fields.count() == 0) return best;
    for (const double share : shares) {
        CachePlan plan = blank;
        Fields left = plan_modes(points, modes, offsets, motion.reach, share, encoding.effort, plan);
        Bytes bytes = finish(std::move(plan), std::move(left));
        if (double(bytes.size()) > hopeless_excess * double(best.size())) break;
        if (bytes.size() < best.size()) best = std::move(bytes);
    }
    return best;
}

}  // namespace packer
