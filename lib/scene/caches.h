// Geometry caches, apart from the clips that they are of.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Nodes whose channels of vertices have their keys at the same times of the same clips.
struct Cache {
    struct Take {
        size_t clip = 0;
        std::vector<Channel> channels;  // for each node

        const std::vector<double>& times() const { return channels.front().times; }
        Interpolation interpolation() const { return channels.front().interpolation; }
    };

    std::vector<int> nodes;  // rising
    std::vector<Take> takes;
};

bool has_caches(const Scene& scene);

// Gives each node with a cache a mesh that no other node shows, so that it can get a skin of its own.
void part_cached_meshes(Scene& scene);

// Each clip keeps its length.
std::vector<Cache> take_out_caches(Scene& scene);

// Two keys of the node at rest, for a clip that would otherwise have no channel, or a shorter span.
Channel resting_channel(const std::vector<Node>& nodes, int node, double start, double end);

}  // namespace packer
