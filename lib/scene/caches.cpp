#include "lib/scene/caches.h"

#include <algorithm>
#include <map>

#include "lib/scene/extend_channel.h"

namespace packer {
namespace {

bool is_of_vertices(const Channel& channel) { return channel.property == Property::vertices; }

bool have_same_keys(const Cache& a, const Cache& b) {
    return std::ranges::equal(a.takes, b.takes, [](const Cache::Take& ours, const Cache::Take& theirs) {
        return ours.clip == theirs.clip && ours.interpolation() == theirs.interpolation() &&
               ours.times() == theirs.times();
    });
}

}  // namespace

bool has_caches(const Scene& scene) {
    return std::ranges::any_of(scene.clips,
                               [](const Clip& clip) { return std::ranges::any_of(clip.channels, is_of_vertices); });
}

void part_cached_meshes(Scene& scene) {
    std::vector<size_t> users(scene.meshes.size());
    for (const Instance& instance : instances_of(scene)) users[instance.mesh]++;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            int& mesh = scene.nodes[channel.node].mesh;
            if (!is_of_vertices(channel) || users[mesh] == 1) continue;
            users[mesh]--;
            users.push_back(1);
            scene.meshes.push_back(scene.meshes[mesh]);
            mesh = int(scene.meshes.size()) - 1;
        }
    }
}

Channel resting_channel(const std::vector<Node>& nodes, int node, double start, double end) {
    const Vec3 rest = nodes[node].rest.translation;
    return {node,
            Property::translation,
            Interpolation::linear,
            {start, end},
            {rest.x, rest.y, rest.z, rest.x, rest.y, rest.z}};
}

std::vector<Cache> take_out_caches(Scene& scene) {
    std::map<int, Cache> of_nodes;
    for (size_t index = 0; index < scene.clips.size(); index++) {
        Clip& clip = scene.clips[index];
        if (std::ranges::none_of(clip.channels, is_of_vertices)) continue;
        const double start = clip.start(), end = clip.end();
        for (Channel& channel : clip.channels) {
            if (!is_of_vertices(channel)) continue;
            Cache& cache = of_nodes[channel.node];
            cache.nodes = {channel.node};
            cache.takes.push_back({index});
            cache.takes.back().channels.push_back(std::move(channel));
        }
        std::erase_if(clip.channels, is_of_vertices);
        if (!clip.channels.empty()) {
            if (clip.start() > start || clip.end() < end) extend_channel(clip.channels.front(), start, end);
            continue;
        }
        auto free = std::ranges::find_if(scene.nodes, [](const Node& node) { return !node.matrix; });
        if (free == scene.nodes.end()) free = scene.nodes.emplace(free);
        clip.channels.push_back(resting_channel(scene.nodes, int(free - scene.nodes.begin()), start, end));
    }
    std::vector<Cache> caches;
    for (auto& entry : of_nodes) {
        Cache& own = entry.second;
        const auto alike = std::ranges::find_if(caches, [&](const Cache& cache) { return have_same_keys(cache, own); });
        if (alike == caches.end()) {
            caches.push_back(std::move(own));
            continue;
        }
        alike->nodes.push_back(entry.first);
        for (size_t take = 0; take < own.takes.size(); take++)
            alike->takes[take].channels.push_back(std::move(own.takes[take].channels.front()));
    }
    return caches;
}

}  // namespace packer
