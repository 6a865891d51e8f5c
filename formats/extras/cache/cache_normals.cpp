// The normals of a cache's moving vertices, from its faces.
#include "formats/extras/cache/player.h"
#include "formats/extras/geometry.h"
#include "formats/runtime/lanes.h"

namespace pk::cache {
namespace {

using namespace geometry;
using namespace clips;

// Normals that were equal are this close after rounding, as a cosine: 4 degrees.
constexpr float least_smooth_cosine = 0.9975f;
constexpr uint32_t most_compared = 32;

// The fourth lanes get what follows in the array, so the last vertex goes by itself.
void fill_corners(const float* positions, size_t count, Corner* corners) {
    if (count == 0) return;
    for (Corner* const last = corners + count - 1; corners != last; corners++, positions += 3) {
        const float x = positions[0];
        for (size_t axis = 0; axis < 3; axis += lane_count) {
            store_lanes(load_lanes(positions + axis), corners->xyz + axis);
            store_lanes(0.0f, corners->normal_zxy + axis);
        }
        corners->yzx[0] = positions[1], corners->yzx[1] = positions[2], corners->yzx[2] = x;
    }
    *corners = {{positions[0], positions[1], positions[2]}, {positions[1], positions[2], positions[0]}, {}};
}

// Adds twice the area of a triangle, or of a quadrilateral, to its corners' normals: the cross product of its
// diagonals.
template <uint32_t size>
PK_INLINE void add_area(Corner* corners, const uint32_t* normal_of_vertex, const uint32_t* vertices) {
    Corner* own[size];
    PK_UNROLLED for (uint32_t i = 0; i < size; i++) own[i] = corners + normal_of_vertex[vertices[i]];
    for (uint32_t axis = 0; axis < 3; axis += lane_count) {
        const auto way = [&](float(Corner::*order)[4], uint32_t from, uint32_t to) {
            return load_lanes(own[to]->*order + axis) - load_lanes(own[from]->*order + axis);
        };
        const Lanes area = way(&Corner::xyz, 0, 2) * way(&Corner::yzx, 1, size - 1) -
                           way(&Corner::yzx, 0, 2) * way(&Corner::xyz, 1, size - 1);
        PK_UNROLLED for (Corner* corner : own)
            store_lanes(load_lanes(corner->normal_zxy + axis) + area, corner->normal_zxy + axis);
    }
}

// Each corner of a larger polygon gets the whole area, which the sum of a fan is, concave or not.
void add_polygon_area(Corner* corners, const uint32_t* normal_of_vertex, const uint32_t* vertices, uint32_t size) {
    const auto corner = [&](uint32_t i) -> Corner& { return corners[normal_of_vertex[vertices[i]]]; };
    const auto way_to = [&](uint32_t i) { return vector_at(corner(i).xyz) - vector_at(corner(0).xyz); };
    Vector area = {0, 0, 0};
    for (uint32_t i = 2; i < size; i++) area = area + cross(way_to(i - 1), way_to(i));
    for (uint32_t i = 0; i < size; i++)
        store(vector_at(corner(i).normal_zxy) + Vector{area.z, area.x, area.y}, corner(i).normal_zxy);
}

PK_FLATTENED void add_areas(const pk_primitive primitive, const uint32_t* normal_of_vertex, Corner* corners) {
    const uint32_t* vertices = primitive.indices;
    for (uint32_t face = 0; face < primitive.face_count; face++) {
        const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
        if (size == 3) {
            add_area<3>(corners, normal_of_vertex, vertices);
        } else if (size == 4) {
            add_area<4>(corners, normal_of_vertex, vertices);
        } else {
            add_polygon_area(corners, normal_of_vertex, vertices, size);
        }
        vertices += size;
    }
}

// It has no branches, so that compilers make vectors of it. A vertex whose faces have no area points up.
void normalise_all(float* normals, size_t count, float side) {
    constexpr float nudge = 1e-18f;
    for (size_t i = 0; i < count; i++) {
        const Vector sum = vector_at(normals + 3 * i) * side + Vector{0, nudge, 0};
        store(sum * inverse_sqrt(dot(sum, sum)), normals + 3 * i);
    }
}

}  // namespace

// The vertices of one node and point share a normal, unless their own normals differ.
void find_shared_normals(Player& player, const NormalScratch& scratch) {
    uint32_t first_of_node = 0;
    for (const pk_cache_part* part = player.parts; part != player.parts + player.part_count; part++) {
        if (part != player.parts && part[-1].node != part->node) first_of_node = part->first_vertex;
        const pk_attribute* given = pk_find_attribute(part->primitive, PK_NORMAL, 0, -1);
        for (uint32_t own = 0; own < part->primitive->vertex_count; own++) {
            const uint32_t vertex = part->first_vertex + own;
            const float* normal = given ? static_cast<const float*>(given->values) + 3 * size_t(own) : nullptr;
            const auto is_alike = [&](const float* other) {
                return normal && other ? dot(vector_at(normal), vector_at(other)) >= least_smooth_cosine
                                       : normal == other;
            };
            // The chain has those with a normal of their own, latest first. Its links are one more than a vertex.
            uint32_t& latest = scratch.latest_of_point[player.point_of_vertex[vertex]];
            uint32_t link = latest;
            for (uint32_t tries = 0; link > first_of_node && !is_alike(scratch.normals[link - 1]); tries++)
                link = tries < most_compared ? scratch.earlier[link - 1] : 0;
            player.normal_of_vertex[vertex] = link > first_of_node ? link - 1 : vertex;
            if (link > first_of_node) continue;
            scratch.normals[vertex] = normal;
            scratch.earlier[vertex] = latest;
            latest = vertex + 1;
        }
    }
}

void make_normals(const Player& player, const float* positions, const float* world, float* normals) {
    Corner* const corners = player.corners;
    const pk_cache_part* const end = player.parts + player.part_count;
    fill_corners(positions, player.vertex_count, corners);
    for (const pk_cache_part* part = player.parts; part != end; part++)
        add_areas(*part->primitive, player.normal_of_vertex + part->first_vertex, corners);
    for (size_t vertex = 0, count = player.vertex_count; vertex < count; vertex++) {
        const Vector zxy = vector_at(corners[player.normal_of_vertex[vertex]].normal_zxy);
        store(Vector{zxy.y, zxy.z, zxy.x}, normals + 3 * vertex);
    }
    for (const pk_cache_part* part = player.parts; part != end; part++) {
        const bool is_mirrored = world && determinant(affine_at(world + 16 * size_t(part->node))) < 0;
        normalise_all(normals + 3 * size_t(part->first_vertex), part->primitive->vertex_count,
                      is_mirrored ? -1.0f : 1.0f);
    }
}

}  // namespace pk::cache
