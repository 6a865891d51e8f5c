#include "lib/reduce/bones/cache_groups.h"

#include <algorithm>
#include <unordered_map>

#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer::bones {
namespace {

using Caches = std::vector<const Channel*>;  // of one node, for each clip; null where the clip leaves it at rest

std::vector<Caches> caches_by_node(const Scene& scene) {
    std::vector<Caches> caches(scene.nodes.size());
    for (size_t clip = 0; clip < scene.clips.size(); clip++) {
        for (const Channel& channel : scene.clips[clip].channels) {
            const Node& node = scene.nodes[channel.node];
            if (channel.property != Property::vertices || node.mesh < 0 || node.skin >= 0) continue;
            caches[channel.node].resize(scene.clips.size());
            caches[channel.node][clip] = &channel;
        }
    }
    return caches;
}

// For each node, the nearest at or above it that a clip moves, or -1.
std::vector<int> moving_ancestors(const Scene& scene) {
    std::vector<int> ancestors(scene.nodes.size(), -1);
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.moves_node()) ancestors[channel.node] = channel.node;
        }
    }
    for (size_t node = 0; node < ancestors.size(); node++) {
        const int parent = scene.nodes[node].parent;
        if (ancestors[node] < 0 && parent >= 0) ancestors[node] = ancestors[parent];
    }
    return ancestors;
}

// For each node, its transform below that ancestor.
std::vector<Mat4> fixed_transforms(const Scene& scene, std::span<const int> ancestors) {
    std::vector<Mat4> transforms;
    for (const Node& node : scene.nodes) {
        const bool moves = ancestors[transforms.size()] == int(transforms.size());
        const Mat4 above = node.parent < 0 ? Mat4(1) : transforms[node.parent];
        transforms.push_back(moves ? Mat4(1) : above * node.local_matrix());
    }
    return transforms;
}

bool has_same_keys(const CacheGroup& group, const Caches& caches) {
    return std::ranges::all_of(group.takes, [&](const Take& take) {
        const Channel* cache = caches[take.clip];
        return !cache || (cache->interpolation == take.interpolation && cache->times == take.times);
    });
}

void add_node(int node, const Caches& caches, CacheGroup& group) {
    group.nodes.push_back(node);
    for (size_t clip = 0; clip < caches.size(); clip++) {
        if (caches[clip] && std::ranges::count(group.takes, clip, &Take::clip) == 0)
            group.takes.push_back({clip, caches[clip]->interpolation, caches[clip]->times});
    }
}

void append_path(const Primitive& primitive, size_t vertex, const Caches& caches, CacheGroup& group) {
    std::vector<Vec3>& places = group.paths.places;
    places.push_back(primitive.positions[vertex]);
    for (const Take& take : group.takes) {
        const Channel* cache = caches[take.clip];
        if (!cache || primitive.cache_points.empty()) {
            places.insert(places.end(), take.times.size(), primitive.positions[vertex]);
            continue;
        }
        const size_t width = cache->width();
        for (size_t at = 3 * size_t(primitive.cache_points[vertex]); at < cache->values.size(); at += width)
            places.emplace_back(cache->values[at], cache->values[at + 1], cache->values[at + 2]);
    }
}

// Vertices with equal paths become one point, so no crack can open between them.
void gather_paths(const Scene& scene, const std::vector<Caches>& caches, CacheGroup& group) {
    Paths& paths = group.paths;
    for (const Take& take : group.takes) paths.frames += take.times.size();
    std::unordered_multimap<uint64_t, uint32_t> by_hash;
    const auto number_last_path = [&] {
        const uint32_t last = uint32_t(paths.points() - 1);
        uint64_t hash = 1;
        for (const Vec3& at : paths.of(last)) hash = hash_into(hash, at);
        for (auto [same, end] = by_hash.equal_range(hash); same != end; ++same) {
            if (!std::ranges::equal(paths.of(same->second), paths.of(last))) continue;
            paths.places.resize(last * paths.frames);
            return same->second;
        }
        return by_hash.emplace(hash, last)->second;
    };
    for (const int node : group.nodes) {
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
                append_path(primitive, vertex, caches[node], group);
                group.points.push_back(number_last_path());
            }
        }
    }
}

void find_parts(const Scene& scene, CacheGroup& group) {
    DisjointSets sets(group.paths.points());
    const uint32_t* points = group.points.data();
    for (const int node : group.nodes) {
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            for_each_face(primitive, [&](std::span<const uint32_t> corners) {
                for (const uint32_t vertex : corners) sets.join(points[corners.front()], points[vertex]);
            });
            points += primitive.positions.size();
        }
    }
    const Numbering parts = sets.number();
    group.parts.resize(parts.count());
    for (uint32_t point = 0; point < parts.numbers.size(); point++) group.parts[parts.numbers[point]].push_back(point);
}

}  // namespace

std::vector<CacheGroup> cache_groups(const Scene& scene) {
    const std::vector<Caches> caches = caches_by_node(scene);
    const std::vector<int> ancestors = moving_ancestors(scene);
    const std::vector<Mat4> transforms = fixed_transforms(scene, ancestors);
    std::vector<CacheGroup> groups;
    for (size_t node = 0; node < caches.size(); node++) {
        if (caches[node].empty()) continue;
        const auto group = std::ranges::find_if(groups, [&](const CacheGroup& other) {
            const int first = other.nodes.front();
            return ancestors[first] == ancestors[node] && transforms[first] == transforms[node] &&
                   has_same_keys(other, caches[node]);
        });
        add_node(int(node), caches[node], group == groups.end() ? groups.emplace_back() : *group);
    }
    for (CacheGroup& group : groups) {
        gather_paths(scene, caches, group);
        find_parts(scene, group);
    }
    std::erase_if(groups, [](const CacheGroup& group) { return group.points.empty(); });
    return groups;
}

}  // namespace packer::bones
