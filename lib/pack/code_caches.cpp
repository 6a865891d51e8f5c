#include "lib/pack/code_caches.h"

#include <fmt/core.h>

#include "lib/base/parallel.h"
#include "lib/base/wording.h"
#include "lib/cache/encode_cache.h"
#include "lib/measure/cache_error.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// What must be added to a decoded vertex. A node that has collapsed shows nothing, so it keeps the source's shape.
Vec3 offset_for(const CachedVertices::Aim& aim) {
    constexpr double least_volume = 1e-9;
    const Mat3 linear(aim.matrix);
    if (linear == Mat3(1)) return aim.wanted - Vec3(aim.matrix[3]) - aim.rest;
    const double size = glm::length(linear[0]) + glm::length(linear[1]) + glm::length(linear[2]);
    if (std::abs(glm::determinant(linear)) <= least_volume * size * size * size) return aim.source - aim.rest;
    return glm::inverse(linear) * (aim.wanted - Vec3(aim.matrix[3])) - aim.rest;
}

struct FrameExtent {
    double stretch = 0, farthest = 0;  // the latter in world space, or in the mesh's and stretched
};

// Fills the motion's takes and offsets.
FrameExtent find_offsets(const CachedVertices& vertices, const Cache& cache, size_t first_clip_item,
                         CacheMotion& motion) {
    struct Frame {
        const Cache::Take* take;
        double time;
        float stored_time;
    };
    std::vector<Frame> frames;
    for (const Cache::Take& take : cache.takes) {
        const std::vector<float> stored = stored_times(take);
        motion.takes.push_back({uint32_t(first_clip_item + take.clip), stored, take.interpolation()});
        for (size_t key = 0; key < stored.size(); key++) frames.push_back({&take, take.times()[key], stored[key]});
    }
    motion.offsets = Fields(frames.size(), vertices.count());
    std::vector<FrameExtent> extents(frames.size());
    parallel_for(frames.size(), [&](size_t frame) {
        double in_world = 0, in_mesh = 0;
        const auto note = [&](size_t vertex, const CachedVertices::Aim& aim) {
            const Vec3 offset = offset_for(aim);
            motion.offsets[frame][vertex] = offset;
            in_world = std::max(in_world, glm::length(aim.wanted));
            in_mesh = std::max(in_mesh, glm::length(aim.rest) + glm::length(offset));
        };
        const double stretch = vertices.aim(*frames[frame].take, frames[frame].time, frames[frame].stored_time, note);
        extents[frame] = {stretch, std::max(in_world, in_mesh * stretch)};
    });
    return {std::ranges::max(extents, {}, &FrameExtent::stretch).stretch,
            std::ranges::max(extents, {}, &FrameExtent::farthest).farthest};
}

// Vertices that start at one place and have the same offsets follow the first of them.
std::vector<uint32_t> find_paths(const CacheMotion& motion) {
    std::vector<uint64_t> hashes;
    for (const pk_cache_part& part : motion.parts) {
        const auto* positions = static_cast<const glm::vec3*>(part.primitive->attributes[0].values);
        for (const glm::vec3& position : std::span(positions, part.primitive->vertex_count))
            hashes.push_back(hash_into(1, Vec3(position)));
    }
    for (size_t frame = 0; frame < motion.offsets.count(); frame++) {
        for (size_t vertex = 0; vertex < hashes.size(); vertex++)
            hashes[vertex] = hash_into(hashes[vertex], Vec3(motion.offsets[frame][vertex]));
    }
    Numbering paths = number_distinct(hashes.size(), [&](uint32_t vertex) { return hashes[vertex]; });
    for (uint32_t& path : paths.numbers) path = paths.firsts[path];
    return paths.numbers;
}

double error_of(const Asset& asset, const Cache& cache, const Division& division) {
    double error = division.posed_errors.empty() ? division.shell_error : INFINITY, heaviest = 0;
    for (const int node : cache.nodes) {
        if (!division.posed_errors.empty())
            error = std::min(error, division.posed_errors[asset.scene.nodes[node].mesh]);
    }
    for (const Cache::Take& take : cache.takes) heaviest = std::max(heaviest, asset.clip_weights[take.clip]);
    return error / heaviest;
}

CodedCache code_cache(const Asset& asset, const Target& target, double error, double aim, const Cache& cache,
                      const CachedVertices& vertices, size_t first_clip_item, const Encoding& encoding) {
    // What a player's floats lose, as a share of the distance from the origin; and how many times that an error must
    // be.
    constexpr double float_noise = 2 * std::numeric_limits<float>::epsilon(), least_times_noise = 2;
    constexpr double spare_share = 0.002;  // for long sums of floats; it costs less than coding again would
    CacheMotion motion{vertices.parts()};
    const FrameExtent extent = find_offsets(vertices, cache, first_clip_item, motion);
    motion.path_of_vertex = find_paths(motion);
    const double noise = float_noise * extent.farthest, least = least_times_noise * noise;
    if (!asset.options.mesh.parts.empty()) error = std::min(error, vertices.finest_error());
    if (error < least && target.origin == Target::Origin::user) {
        throw TooFine(fmt::format("32-bit floats cannot hold its cache to {}; the least error is {}",
                                  format_length(error, asset.scene.unit), format_length(least, asset.scene.unit)),
                      least / error);
    }
    error = std::max(error, least);
    motion.reach = extent.stretch > 0 ? aim * (1 - spare_share) * (error - noise) / extent.stretch : error;
    return {encode_cache(motion, encoding), error};
}

}  // namespace

std::string describe_bones(const Asset& asset, double reached) {
    const size_t count = asset.caches.found_joints;
    return fmt::format("{} reach{} {}", counted(count, "joint"), count == 1 ? "es" : "",
                       format_length(reached, asset.scene.unit));
}

Error too_few_bones(const Asset& asset, double reached, double asked) {
    const bool used_all = asset.caches.found_joints >= size_t(*asset.options.bones);
    return {asset.path,
            fmt::format("--bones {}: {}, which is over the error of {}; allow a larger error or {}",
                        *asset.options.bones, describe_bones(asset, reached), format_length(asked, asset.scene.unit),
                        used_all ? "more joints" : "a higher --effort")};
}

std::vector<CodedCache> code_caches(const Asset& asset, const Target& target, const Division& division,
                                    const Corrections& corrections, const Verification& subject,
                                    const DecodedFile& file, const Encoding& encoding) {
    std::vector<CodedCache> coded(asset.caches.list.size());
    parallel_for(coded.size(), [&](size_t index) {
        const Cache& cache = asset.caches.list[index];
        const double error = error_of(asset, cache, division);
        if (asset.caches.bones_error) {
            coded[index].error_asked = error + target.taken_by_bones;
            return;
        }
        const CachedVertices vertices(subject, file, cache, asset.caches.first_found_skin);
        coded[index] = code_cache(asset, target, error, corrections.of_caches, cache, vertices,
                                  subject.offsets.first_clip_item, encoding);
    });
    return coded;
}

void judge_caches(const Asset& asset, const Target& target, std::span<const CodedCache> coded, uint32_t first_cache,
                  const Verification& subject, const LoadedFile& loaded, const DecodedFile& file, AssetResult& result,
                  Corrections& corrections) {
    const AssetCaches& caches = asset.caches;
    const double fit = caches.bones_error.value_or(0);
    double excess = 1;  // of what coding may add to the fit
    for (size_t index = 0; index < coded.size(); index++) {
        const CachedVertices vertices(subject, file, caches.list[index], caches.first_found_skin);
        std::optional<CachePlayer> player;
        if (!caches.bones_error) player.emplace(loaded, first_cache + uint32_t(index));
        const double reached = vertices.measure(player ? &*player : nullptr, caches.hold_between_frames);
        const bool is_promised = !caches.bones_error || target.origin == Target::Origin::user;
        const double asked = is_promised ? coded[index].error_asked : std::max(coded[index].error_asked, reached);
        if (reached > asked) excess = std::max(excess, asked > fit ? (reached - fit) / (asked - fit) : INFINITY);
        if (reached > result.error_reached || reached > asked) result.error_reached = reached;
        result.error_asked = std::max(result.error_asked, asked);
        if (player) result.caches.push_back(list_cache(loaded, first_cache + uint32_t(index)));
    }
    if (excess == 1) return;
    // Joints are fitted at keys. If far finer coding has not helped, they swing too wide between those.
    constexpr double least_helpful_aim = 0.05;
    if (caches.bones_error && corrections.of_caches < least_helpful_aim)
        throw too_few_bones(asset, result.error_reached, result.error_asked);
    result.holds = false;
    const double factor = tightening_for(excess);
    corrections.of_caches *= factor;
    for (double& own : corrections.of_clips) own *= factor;
    for (double& own : corrections.of_meshes) own *= factor;
}

}  // namespace packer
