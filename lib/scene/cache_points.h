// The points that a mesh's geometry caches move.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// 0 for all vertices of a mesh without a cache.
inline uint32_t cache_point_of(const Primitive& primitive, size_t vertex) {
    return primitive.cache_points.empty() ? 0 : primitive.cache_points[vertex];
}

// 0 for a mesh without a cache.
size_t cache_point_count(const Mesh& mesh);

// Joins the points that are at one place at rest and in every key of `caches`, which are all the channels that move the
// mesh. Points that no vertex uses go, and the others are numbered in the order of their first vertices.
void join_cache_points(Mesh& mesh, std::span<Channel* const> caches);

}  // namespace packer
