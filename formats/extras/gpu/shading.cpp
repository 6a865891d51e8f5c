// Each face counts by its angle at the vertex, so the result does not depend on how a surface is cut into faces. After
// Thürmer and Wüthrich, "Computing vertex normals from polygonal facets", and Mikkelsen, "Simulation of wrinkled
// surfaces revisited".
#include "formats/extras/gpu/shading.h"

#include "formats/codec/builtins.h"

namespace pk::gpu {
namespace {

// A corner of a face with the edges that leave it.
struct Wedge {
    const uint32_t *corner, *next, *previous;
    Vector to_next, to_previous;

    // To within 0.0001 radians: Abramowitz and Stegun, 4.4.45.
    float angle() const {
        const float cosine = dot(unit(to_next), unit(to_previous));
        const float x = cosine < 0 ? -cosine : cosine;
        const float acute = square_root(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - x * 0.0187293f)));
        return cosine < 0 ? pi - acute : acute;
    }
};

Wedge wedge_at(const pk_primitive& primitive, Face face, uint32_t index) {
    const uint32_t* corner = face.corners + index;
    const uint32_t* next = index + 1 < face.size ? corner + 1 : face.corners;
    const uint32_t* previous = index > 0 ? corner - 1 : face.corners + face.size - 1;
    const Vector position = position_of(primitive, *corner);
    return {corner, next, previous, position_of(primitive, *next) - position,
            position_of(primitive, *previous) - position};
}

void add_to(float* sum, Vector more) { store(vector_at(sum) + more, sum); }

// For each vertex, the first one at the same place. `table` has two slots for each vertex.
void find_twins(const pk_primitive& primitive, uint32_t* twins, uint32_t* table) {
    constexpr uint32_t empty = ~0u;
    constexpr uint32_t most_probes = 64;  // positions that were made to collide cost a seam, and no time
    const uint32_t slots = 2 * primitive.vertex_count;
    for (uint32_t slot = 0; slot < slots; slot++) table[slot] = empty;
    for (uint32_t vertex = 0; vertex < primitive.vertex_count; vertex++) {
        const float* position = floats_of(primitive.attributes[0], vertex);
        uint32_t key = 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            key ^= PK_BIT_CAST(uint32_t, position[axis] + 0.0f);  // the sum turns -0 into 0
            key = (key ^ key >> 16) * 0x9e3779b1u;
        }
        twins[vertex] = vertex;
        for (uint32_t probe = 0; probe < most_probes; probe++) {
            uint32_t& other = table[((key ^ key >> 16) + probe) % slots];
            if (other == empty) other = vertex;
            if (has_direction(position_of(primitive, other) - vector_at(position))) continue;
            twins[vertex] = other;
            break;
        }
    }
}

}  // namespace

void rebuild_normals(const Vertices& vertices, float* normals, uint32_t* scratch) {
    const pk_primitive& primitive = vertices.primitive;
    uint32_t* twins = scratch;
    if (!vertices.per_corner) find_twins(primitive, twins, scratch + vertices.count());
    const auto sum_of = [&](uint32_t vertex) {
        return normals + 3 * size_t(vertices.per_corner ? vertex : twins[vertex]);
    };

    for (size_t i = 0; i < 3 * size_t(vertices.count()); i++) normals[i] = 0;
    for_each_face(primitive, [&](Face face) {
        const Vector normal = unit(area_normal(primitive, face));
        for (uint32_t corner = 0; corner < face.size; corner++) {
            const Wedge wedge = wedge_at(primitive, face, corner);
            const bool reflex = dot(cross(wedge.to_next, wedge.to_previous), normal) < 0;
            add_to(sum_of(vertices.at(wedge.corner)), normal * (reflex ? 2 * pi - wedge.angle() : wedge.angle()));
        }
    });
    for (uint32_t vertex = 0; vertex < vertices.count(); vertex++) {
        store(unit_or(vector_at(sum_of(vertex)), {0, 1, 0}), normals + 3 * size_t(vertex));
    }
}

void rebuild_tangents(const Vertices& vertices, const float* normals, const pk_attribute* uvs, float* tangents) {
    const auto add_wedge = [&](const Wedge& wedge) {
        const float *uv = floats_of(*uvs, *wedge.corner), *next = floats_of(*uvs, *wedge.next);
        const float* previous = floats_of(*uvs, *wedge.previous);
        const size_t vertex = vertices.at(wedge.corner);
        const Vector normal = vector_at(normals + 3 * vertex);
        const float area = (next[0] - uv[0]) * (previous[1] - uv[1]) - (previous[0] - uv[0]) * (next[1] - uv[1]);
        if (area == 0) return;
        const Vector along_u = wedge.to_next * (previous[1] - uv[1]) - wedge.to_previous * (next[1] - uv[1]);
        const float angle = area < 0 ? -wedge.angle() : wedge.angle();
        add_to(tangents + 4 * vertex, unit(reject(along_u, normal)) * angle);
        // The bitangent points up the image, which is against v.
        tangents[4 * vertex + 3] += dot(cross(wedge.to_next, wedge.to_previous), normal) < 0 ? angle : -angle;
    };

    for (size_t i = 0; i < 4 * size_t(vertices.count()); i++) tangents[i] = 0;
    for_each_face(vertices.primitive, [&](Face face) {
        if (!uvs) return;
        for (uint32_t corner = 0; corner < face.size; corner++) {
            add_wedge(wedge_at(vertices.primitive, face, corner));
        }
    });
    for (size_t vertex = 0; vertex < vertices.count(); vertex++) {
        float* tangent = tangents + 4 * vertex;
        store(unit_or(vector_at(tangent), perpendicular(vector_at(normals + 3 * vertex))), tangent);
        tangent[3] = tangent[3] < 0 ? -1.0f : 1.0f;
    }
}

}  // namespace pk::gpu
