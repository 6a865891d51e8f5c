#include "lib/view/cache_frames.h"

#include <algorithm>
#include <map>

#include "lib/scene/cache_points.h"
#include "lib/scene/caches.h"
#include "lib/scene/triangle.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

Vec3 row_as_vector(std::span<const double> values, size_t row) {
    return {values[3 * row], values[3 * row + 1], values[3 * row + 2]};
}

// For each vertex, the first with its point and its normal: those stay smooth across a seam.
std::vector<size_t> smooth_leaders(const Primitive& primitive, const Attribute& normals) {
    std::map<std::tuple<uint32_t, double, double, double>, size_t> firsts;
    std::vector<size_t> leaders;
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        const Vec3 normal = row_as_vector(normals.values, vertex);
        const std::tuple key(cache_point_of(primitive, vertex), normal.x, normal.y, normal.z);
        leaders.push_back(firsts.try_emplace(key, vertex).first->second);
    }
    return leaders;
}

Attribute normal_offsets(const Primitive& primitive, std::span<const uint32_t> triangles,
                         const std::vector<size_t>& leaders, std::span<const double> points, int target) {
    const auto place = [&](uint32_t vertex) { return row_as_vector(points, cache_point_of(primitive, vertex)); };
    std::vector<Vec3> sums(leaders.size(), Vec3(0));
    for (size_t first = 0; first < triangles.size(); first += 3) {
        const std::span<const uint32_t> corners = triangles.subspan(first, 3);
        const Vec3 normal = area_normal({place(corners[0]), place(corners[1]), place(corners[2])});
        for (const uint32_t corner : corners) sums[leaders[corner]] += normal;
    }
    const Attribute& rest = *primitive.find(Semantic::normal);
    Attribute offsets{.semantic = Semantic::normal, .width = 3, .target = target};
    for (size_t vertex = 0; vertex < leaders.size(); vertex++) {
        const Vec3& sum = sums[leaders[vertex]];
        const Vec3 offset =
            squared_length(sum) > 0 ? glm::normalize(sum) - row_as_vector(rest.values, vertex) : Vec3(0);
        offsets.values.insert(offsets.values.end(), {offset.x, offset.y, offset.z});
    }
    return offsets;
}

void add_frames(Primitive& primitive, const Channel& cache, size_t first_target) {
    const Attribute* normals = primitive.has_polygons() ? primitive.find(Semantic::normal) : nullptr;
    const std::vector<size_t> leaders = normals ? smooth_leaders(primitive, *normals) : std::vector<size_t>();
    const std::vector<uint32_t> triangles = triangulate(primitive);
    for (size_t frame = 0; frame < cache.times.size(); frame++) {
        const auto points = std::span(cache.values).subspan(frame * cache.width(), cache.width());
        const int target = int(first_target + frame);
        Attribute offsets{.semantic = Semantic::position, .width = 3, .target = target};
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            const Vec3 offset = row_as_vector(points, cache_point_of(primitive, vertex)) - primitive.positions[vertex];
            offsets.values.insert(offsets.values.end(), {offset.x, offset.y, offset.z});
        }
        primitive.attributes.push_back(std::move(offsets));
        if (!leaders.empty())
            primitive.attributes.push_back(normal_offsets(primitive, triangles, leaders, points, target));
    }
}

// Each key gets zeros for the targets that have been added since.
void widen_weights(Channel& channel, size_t width) {
    const size_t before = channel.width();
    std::vector<double> values(channel.times.size() * channel.rows_per_key() * width);
    for (size_t index = 0; index < channel.values.size(); index++)
        values[index / before * width + index % before] = channel.values[index];
    channel.values = std::move(values);
}

void replace_cache(Scene& scene, Channel& channel) {
    Node& node = scene.nodes[channel.node];
    Mesh& mesh = scene.meshes[node.mesh];
    const size_t first = mesh.targets.size(), frames = channel.times.size(), width = first + frames;
    for (Primitive& primitive : mesh.primitives) add_frames(primitive, channel, first);
    mesh.targets.resize(width);
    if (!node.weights.empty()) node.weights.resize(width);
    channel.property = Property::weights;
    channel.values.assign(frames * width, 0);
    for (size_t frame = 0; frame < frames; frame++) channel.values[frame * width + first + frame] = 1;
}

}  // namespace

void caches_to_morph_targets(Scene& scene) {
    if (!has_caches(scene)) return;
    part_cached_meshes(scene);
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) {
            if (channel.property == Property::vertices) replace_cache(scene, channel);
        }
    }
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) {
            const int mesh = scene.nodes[channel.node].mesh;
            if (channel.property == Property::weights && mesh >= 0)
                widen_weights(channel, scene.meshes[mesh].targets.size());
        }
    }
}

}  // namespace packer
