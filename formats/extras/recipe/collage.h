// The operators that copy, join and cut shapes.
#pragma once

#include "formats/extras/recipe/deform.h"

namespace pk::recipe {

inline Shape join(Memory& memory, const Shape& first, const Shape& second) {
    Shape result = reserve(memory, first.layout, first.vertex_count + second.vertex_count,
                           first.face_count + second.face_count, first.corner_count + second.corner_count);
    if (memory.failed()) return {};
    append(result, first);
    append(result, second);
    return result;
}

inline Shape flip(Memory& memory, const Shape& shape) {
    Shape result = reserve_copies(memory, shape, 1);
    if (memory.failed()) return {};
    append(result, shape, true);
    connect(memory, result);
    return result;
}

// A row steps by `by`; a ring turns about it.
inline Shape clone(Memory& memory, const Shape& shape, uint32_t copies, bool ring, Float3 by) {
    Shape result = reserve_copies(memory, shape, copies);
    if (memory.failed()) return {};
    for (uint32_t copy = 0; copy < copies; copy++) {
        append(result, shape);
        for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
            const Float3 old = shape.position(vertex);
            const uint32_t twin = copy * shape.vertex_count + vertex;
            result.place(twin, ring ? turned(old, by, real(copy) / real(copies)) : old + by * real(copy));
            if (shape.layout.numbered()) result.row(twin)[shape.layout.copy_column()] = real(copy);
        }
    }
    return result;
}

// Vertices within `seam` of the plane move onto it and serve both halves. Faces that lie in it would be inside, and go.
inline Shape mirror(Memory& memory, const Shape& shape, uint32_t axis, float seam) {
    constexpr float usual_seam = 1.0f / 4096;  // of the shape's diagonal: more than a seed's default error
    Shape result = reserve_copies(memory, shape, 2);
    if (!memory.require(axis < 3)) return {};
    if (seam == 0) seam = diagonal_of(shape) * usual_seam;
    append(result, shape);
    append(result, shape, true);
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        float& distance = result.row(vertex)[axis];
        if (distance <= seam && distance >= -seam) distance = 0;
        result.row(shape.vertex_count + vertex)[axis] = -distance;
    }
    for (uint32_t index = 0; index < shape.face_count; index++) {
        Face& image = result.faces[shape.face_count + index];
        image.removed = true;
        for (uint32_t corner = image.first; corner < image.first + image.size; corner++) {
            const bool on_seam = result.row(result.from(corner))[axis] == 0;
            if (on_seam) result.corners[corner].vertex -= shape.vertex_count;
            image.removed &= on_seam;
        }
        result.faces[index].removed = image.removed;
    }
    return tidy(memory, result);
}

inline Shape remove_faces(Memory& memory, const Shape& shape, const Formula& selection) {
    for (uint32_t face = 0; face < shape.face_count; face++) {
        shape.faces[face].removed = selects_face(selection, shape, face);
    }
    return tidy(memory, shape);
}

inline uint32_t border_count_of(const Shape& shape) {
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) count += shape.on_border(corner);
    return count;
}

inline float square_distance(const Shape& shape, uint32_t a, uint32_t b) {
    const Float3 between = shape.position(a) - shape.position(b);
    return dot(between, between);
}

// The nearest other border vertex within `distance`, or the corner's own vertex. So that a hole does not collapse, one
// on the same border counts only if it is nearer than a quarter of the corner's edge, as at a slit.
inline uint32_t weld_partner(const Shape& shape, uint32_t corner, const uint32_t* borders, uint32_t count,
                             const Sets& loops, float distance) {
    const uint32_t vertex = shape.from(corner);
    const float slit = square_distance(shape, vertex, shape.to(corner)) / 16;
    uint32_t partner = vertex;
    float nearest = distance * distance;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = shape.from(borders[i]);
        const float square = square_distance(shape, vertex, other);
        if (square > nearest || other == vertex) continue;
        if (square >= slit && loops.leader(other) == loops.leader(vertex)) continue;
        nearest = square;
        partner = other;
    }
    return partner;
}

// Partners, and their partners, become one vertex at their mean. The shape has at most `limit` border edges.
inline Shape weld(Memory& memory, const Shape& shape, uint32_t limit, float distance) {
    const Sets loops(memory, shape.vertex_count), welded(memory, shape.vertex_count);
    uint32_t* borders = memory.scratch<uint32_t>(limit);
    float* joined = memory.scratch<float>(shape.vertex_count);  // how many have joined each leader
    if (!memory.require(border_count_of(shape) <= limit)) return {};
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        if (!shape.on_border(corner)) continue;
        borders[count++] = corner;
        loops.unite(shape.from(corner), shape.to(corner));
    }
    for (uint32_t i = 0; i < count; i++) {
        welded.unite(shape.from(borders[i]), weld_partner(shape, borders[i], borders, count, loops, distance));
    }
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const uint32_t leader = welded.leader(vertex);
        if (leader == vertex) continue;
        const float share = 1 / (++joined[leader] + 1);
        add_scaled(shape.row(leader), shape.row(leader), -share, shape.layout.width());
        add_scaled(shape.row(leader), shape.row(vertex), share, shape.layout.width());
    }
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        shape.corners[corner].vertex = welded.leader(shape.from(corner));
    }
    return tidy(memory, shape);
}

}  // namespace pk::recipe
