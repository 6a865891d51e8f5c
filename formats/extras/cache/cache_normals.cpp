// The normals of a cache's moving vertices, from its faces.
#include "formats/extras/cache/player.h"
#include "formats/extras/geometry.h"

namespace pk::cache {
namespace {

using namespace geometry;

// Normals that were equal are this close after rounding, as a cosine: 4 degrees.
constexpr float least_smooth_cosine = 0.9975f;
constexpr uint32_t most_compared = 32;

// The normal of a face whose corners are all at one place.
constexpr Vector upward = {0, 1, 0};

struct PartNormals {
    const float* positions;
    const uint32_t* normal_of_vertex;
    float* sums;
    float side;

    Vector corner(uint32_t vertex) const { return vector_at(positions + 3 * size_t(vertex)); }

    // Twice the area of the triangle or quadrilateral whose diagonals these are.
    Vector between(uint32_t a, uint32_t b, uint32_t c, uint32_t d) const {
        return cross(corner(c) - corner(a), corner(d) - corner(b));
    }

    PK_INLINE void add_face(const uint32_t* corners, uint32_t size) const {
        if (size < 3) return;
        Vector area = between(corners[0], corners[1], corners[2], corners[size > 3 ? 3 : 2]);
        for (uint32_t i = 4; i < size; i++) area = area + between(corners[0], corners[i - 1], corners[i], corners[i]);
        const float wide[4] = {side * area.x, side * area.y, side * area.z, 0};
        PK_UNROLLED for (uint32_t i = 0; i < size; i++) {
            float* sum = sums + 4 * size_t(normal_of_vertex[corners[i]]);
            PK_UNROLLED for (uint32_t lane = 0; lane < 4; lane++) sum[lane] += wide[lane];
        }
    }

    PK_FLATTENED void add_faces(const pk_primitive& primitive) const {
        const PartNormals own = *this;
        const uint32_t* corners = primitive.indices;
        for (uint32_t face = 0, count = primitive.face_count; face < count; face++) {
            const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
            if (size == 3) {
                own.add_face(corners, 3);
            } else if (size == 4) {
                own.add_face(corners, 4);
            } else {
                own.add_face(corners, size);
            }
            corners += size;
        }
    }
};

// A loop without branches, which compilers make vectors of.
void normalise_all(float* sums, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float* sum = sums + 4 * i;
        const float square = sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2] + sum[3] * sum[3];
        const float factor = inverse_sqrt(square + least_square);
        sum[0] *= factor, sum[1] *= factor, sum[2] *= factor, sum[3] = square;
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
    float* const sums = player.normal_sums;
    const size_t count = player.vertex_count;
    for (size_t i = 0; i < 4 * count; i++) sums[i] = 0;
    for (const pk_cache_part* part = player.parts; part != player.parts + player.part_count; part++) {
        const bool is_mirrored = world && determinant(affine_at(world + 16 * size_t(part->node))) < 0;
        const PartNormals own = {positions + 3 * size_t(part->first_vertex),
                                 player.normal_of_vertex + part->first_vertex, sums, is_mirrored ? -1.0f : 1.0f};
        own.add_faces(*part->primitive);
    }
    normalise_all(sums, count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        const float* sum = sums + 4 * size_t(player.normal_of_vertex[vertex]);
        store(sum[3] > 1e4f * least_square ? vector_at(sum) : upward, normals + 3 * vertex);
    }
}

}  // namespace pk::cache
