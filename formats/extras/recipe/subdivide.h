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

// The old vertices come first in the result, scaled by the share that they keep.
inline void start_old_vertices(const Shape& shape, bool flat, VertexRule* rules, Shape& result) {
    if (!flat) {
        for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
            rules[shape.from(corner)].valence++;
            rules[shape.from(corner)].borders += shape.on_border(corner);
        }
    }
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        VertexRule& rule = rules[vertex];
        float kept = 1;
        if (rule.valence > 1 && rule.borders == 0) {
            rule.inner = 1 / (real(rule.valence) * real(rule.valence));
            kept = 1 - 2 / real(rule.valence);
        } else if (rule.valence > 1 && rule.borders == 1) {
            rule.border = 0.125f;
            kept = 0.75f;
        }
        add_scaled(result.row(result.vertex_count++), shape.row(vertex), kept, shape.layout.width);
    }
}

// Adds what one corner gives to its edge's new vertex and to the old vertices at the ends.
inline void share_corner(const Shape& shape, uint32_t corner, uint32_t next, bool flat, const VertexRule* rules,
                         const float* centre, float* edge, const Shape& result) {
    const uint32_t width = shape.layout.width, from = shape.from(corner), to = shape.from(next);
    const float *start = shape.row(from), *end = shape.row(to);
    float* moved = result.row(from);
    if (shape.on_border(corner)) {
        add_scaled(edge, start, 0.5f, width);
        add_scaled(edge, end, 0.5f, width);
        add_scaled(moved, end, rules[from].border, width);
        add_scaled(result.row(to), start, rules[to].border, width);
        return;
    }
    const float* inside = flat ? start : centre;
    const float inner = rules[from].inner;
    for (uint32_t i = 0; i < width; i++) {
        edge[i] += (start[i] + inside[i]) * 0.25f;
        moved[i] += (end[i] + centre[i]) * inner;
    }
}

inline Uv halfway(Uv a, Uv b) { return {(a.u + b.u) * 0.5f, (a.v + b.v) * 0.5f}; }

inline void subdivide_uvs(const Shape& shape, const Face& face, Uv* result) {
    const Uv centre = mean_uv(shape, face);
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++) {
        const uint32_t next = shape.next(corner);
        result[4 * corner] = shape.uvs[corner];
        result[4 * corner + 1] = result[4 * next + 3] = halfway(shape.uvs[corner], shape.uvs[next]);
        result[4 * corner + 2] = centre;
    }
}

inline void subdivide_face(const Shape& shape, const Face& face, bool flat, const VertexRule* rules, Shape& result) {
    const uint32_t end = face.first + face.size, centre = result.vertex_count++;
    const float share = 1 / real(face.size);
    for (uint32_t corner = face.first; corner < end; corner++) {
        add_scaled(result.row(centre), shape.row(shape.from(corner)), share, shape.layout.width);
    }
    for (uint32_t corner = face.first; corner < end; corner++) {
        const uint32_t next = corner + 1 == end ? face.first : corner + 1, twin = shape.corners[corner].twin;
        const uint32_t edge = twin < corner ? result.from(4 * twin + 1) : result.vertex_count++;
        const bool border = twin == absent;
        share_corner(shape, corner, next, flat, rules, result.row(centre), result.row(edge), result);
        result.faces[corner] = {4 * corner, 4, face.material, face.cap, false};
        result.corners[4 * corner] = {shape.from(corner), corner, border ? absent : 4 * shape.next(twin) + 3};
        result.corners[4 * corner + 1] = {edge, corner, 4 * next + 2};
        result.corners[4 * next + 2] = {centre, next, 4 * corner + 1};
        result.corners[4 * next + 3] = {edge, next, border ? absent : 4 * twin};
    }
    if (shape.layout.textured) subdivide_uvs(shape, face, result.uvs);
}

// One level. A `flat` one splits the faces alike, but leaves the surface where it is.
inline Shape subdivide(Memory& memory, const Shape& shape, bool flat) {
    uint32_t edge_count = 0;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) edge_count += shape.corners[corner].twin > corner;
    Shape result = reserve(memory, shape.layout, shape.vertex_count + shape.face_count + edge_count, shape.corner_count,
                           4 * shape.corner_count);
    const Temporary temporary(memory);
    VertexRule* rules = memory.scratch<VertexRule>(shape.vertex_count);
    if (memory.failed()) return {};
    start_old_vertices(shape, flat, rules, result);
    for (uint32_t face = 0; face < shape.face_count; face++)
        subdivide_face(shape, shape.faces[face], flat, rules, result);
    result.face_count = shape.corner_count;
    result.corner_count = 4 * shape.corner_count;
    return result;
}

}  // namespace pk::recipe
