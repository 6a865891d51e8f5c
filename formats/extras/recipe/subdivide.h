// Catmull and Clark, "Recursively generated B-spline surfaces on arbitrary topological meshes". Borders become cubic
// B-splines, a vertex with a single face stays where it is, and UVs are interpolated linearly.
//
// Each corner c becomes the quad with the corners 4c to 4c + 3, so the twins of the result follow without a search.
// After Dupuy and Vanhoey, "A halfedge refinement rule for parallel Catmull-Clark subdivision".
//
//        edge before o<-------o centre
//                    | 3    2 ^
//                    v 0    1 |
//                  c o------->o edge after
#pragma once

#include "formats/extras/recipe/shape.h"

namespace pk::recipe {

// How an old vertex moves: it keeps a share of itself, and takes `inner` of each neighbour and face centre, or `border`
// of each neighbour along its border.
struct VertexRule {
    uint32_t valence, borders;
    float inner, border;
};

// From the counts, sets the shares that the vertex takes, and returns the one that it keeps.
inline float complete_rule(VertexRule& rule) {
    if (rule.valence <= 1 || rule.borders > 1) return 1;
    if (rule.borders == 1) {
        rule.border = 0.125f;
        return 0.75f;
    }
    rule.inner = 1 / (real(rule.valence) * real(rule.valence));
    return 1 - 2 / real(rule.valence);
}

// Makes the quads and the faces' centres. The new vertex of an edge gets its place too, if that is halfway along it.
inline void split_faces(const Shape& shape, bool flat, const Shape& result) {
    const uint32_t width = shape.layout.width();
    uint32_t centre = 0, vertex_count = shape.vertex_count;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        const auto [vertex, face_index, twin] = shape.corners[corner];
        const Face face = shape.faces[face_index];
        if (corner == face.first) centre = vertex_count++;
        const uint32_t next = shape.next(corner), edge = twin < corner ? result.from(4 * twin + 1) : vertex_count++;
        Corner *quad = result.corners + 4 * corner, *next_quad = result.corners + 4 * next;
        result.faces[corner] = {4 * corner, 4, face.material, has_caps && face.cap};
        quad[0] = {vertex, corner, absent};
        quad[1] = {edge, corner, 4 * next + 2};
        next_quad[2] = {centre, next, 4 * corner + 1};
        next_quad[3] = {edge, next, absent};
        add_scaled(result.row(centre), shape.row(vertex), 1 / real(face.size), width);
        if (flat || twin == absent) add_scaled(result.row(edge), shape.row(vertex), 0.5f, width);
        if (twin == absent) {
            add_scaled(result.row(edge), shape.row(shape.from(next)), 0.5f, width);
        } else {
            quad[0].twin = 4 * shape.next(twin) + 3;
            next_quad[3].twin = 4 * twin;
        }
    }
}

// Places the old vertices, and the new ones of the inner edges.
inline void round_off(Memory& memory, const Shape& shape, const Shape& result) {
    const uint32_t width = shape.layout.width();
    const Temporary temporary(memory);
    VertexRule* rules = memory.scratch<VertexRule>(shape.vertex_count);
    if (memory.failed()) return;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        rules[shape.from(corner)].valence++;
        rules[shape.from(corner)].borders += shape.on_border(corner);
    }
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        add_scaled(result.row(vertex), shape.row(vertex), complete_rule(rules[vertex]), width);
    }
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        const uint32_t from = shape.from(corner), to = shape.to(corner);
        const float *start = shape.row(from), *end = shape.row(to);
        float* moved = result.row(from);
        if (shape.on_border(corner)) {
            add_scaled(moved, end, rules[from].border, width);
            add_scaled(result.row(to), start, rules[to].border, width);
            continue;
        }
        float* edge = result.row(result.from(4 * corner + 1));
        const float *centre = result.row(result.from(4 * corner + 2)), inner = rules[from].inner;
        for (uint32_t i = 0; i < width; i++) {
            edge[i] += (start[i] + centre[i]) * 0.25f;
            moved[i] += (end[i] + centre[i]) * inner;
        }
    }
}

inline Uv halfway(Uv a, Uv b) { return {(a.u + b.u) * 0.5f, (a.v + b.v) * 0.5f}; }

inline void subdivide_uvs(const Shape& shape, Uv* result) {
    for (const Face* face = shape.faces; face != shape.faces + shape.face_count; face++) {
        const Uv centre = mean_uv(shape, *face);
        for (uint32_t corner = face->first; corner < face->first + face->size; corner++) {
            const uint32_t next = shape.next(corner);
            result[4 * corner] = shape.uvs[corner];
            result[4 * corner + 1] = result[4 * next + 3] = halfway(shape.uvs[corner], shape.uvs[next]);
            result[4 * corner + 2] = centre;
        }
    }
}

// One level. A `flat` one splits the faces alike, but leaves the surface where it is. The old vertices come first.
inline void subdivide(Memory& memory, Shape& shape, bool flat) {
    const Shape coarse = shape;
    shape.vertex_count += coarse.face_count;
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++)
        shape.vertex_count += coarse.twin(corner) > corner;
    shape.face_count = coarse.corner_count;
    shape.corner_count *= 4;
    make_room(memory, shape, shape.vertex_count, shape.face_count, shape.corner_count);
    if (memory.failed()) return;
    split_faces(coarse, flat, shape);
    if (flat) {
        const Temporary temporary(memory);
        leave_room_for_old_decoders(memory, sizeof(VertexRule) * coarse.vertex_count);
        add_scaled(shape.rows, coarse.rows, 1, coarse.vertex_count * coarse.layout.width());
    } else {
        round_off(memory, coarse, shape);
    }
    if (shape.layout.textured()) subdivide_uvs(coarse, shape.uvs);
}

}  // namespace pk::recipe
