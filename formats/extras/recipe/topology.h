// Finding and mending how a shape's faces meet.
#pragma once

#include "formats/codec/mesh/twins.h"
#include "formats/extras/recipe/shape.h"

namespace pk::recipe {

// Disjoint sets, each led by its lowest member.
class Sets {
public:
    Sets() = default;
    Sets(Memory& memory, uint32_t count) : steps_down_(memory.scratch<uint32_t>(count)) {}

    uint32_t leader(uint32_t member) const {
        while (steps_down_[member]) {
            steps_down_[member] += steps_down_[member - steps_down_[member]];  // halves the path
            member -= steps_down_[member];
        }
        return member;
    }
    void unite(uint32_t a, uint32_t b) const {
        a = leader(a), b = leader(b);
        if (a < b) {
            steps_down_[b] = b - a;
        } else {
            steps_down_[a] = a - b;
        }
    }

private:
    uint32_t* steps_down_ = nullptr;  // to the parent, so that zeroed memory is a set for each member
};

// How many corners a face has once edges from a vertex to itself are gone.
inline uint32_t proper_size(const Shape& shape, const Face& face) {
    uint32_t size = 0;
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++) {
        size += shape.from(corner) != shape.to(corner);
    }
    return size;
}

inline bool has_collapsed_edges(const Shape& shape) {
    uint32_t corner = 0;
    while (corner < shape.corner_count && shape.from(corner) != shape.to(corner)) corner++;
    return corner < shape.corner_count;
}

// Drops removed and collapsed faces, collapsed edges and unused vertices, and connects what is left.
inline Shape tidy(Memory& memory, const Shape& shape) {
    Shape result = reserve_copies(memory, shape, 1);
    const Temporary temporary(memory);
    uint32_t* numbers = memory.scratch<uint32_t>(shape.vertex_count);  // 1 + the vertex in the result
    if (memory.failed()) return {};
    for (uint32_t index = 0; index < shape.face_count; index++) {
        const Face& face = shape.faces[index];
        if (face.removed || proper_size(shape, face) < (face.size == 2 ? 2 : 3)) continue;
        result.add_face(face.material, face.cap);
        for (uint32_t corner = face.first; corner < face.first + face.size; corner++) {
            const uint32_t vertex = shape.from(corner);
            if (vertex == shape.to(corner)) continue;
            if (!numbers[vertex]) numbers[vertex] = 1 + result.add_vertex(shape.row(vertex));
            result.add_corner(numbers[vertex] - 1, shape.uv(corner));
        }
    }
    connect(memory, result);
    return result;
}

// Adds a copy of `more`, for which `shape` has room. A flipped copy is left for `connect`.
inline void append(Shape& shape, const Shape& more, bool flipped = false) {
    const uint32_t first_vertex = shape.vertex_count, first_corner = shape.corner_count;
    for (uint32_t vertex = 0; vertex < more.vertex_count; vertex++) shape.add_vertex(more.row(vertex));
    for (uint32_t index = 0; index < more.face_count; index++) {
        const Face& face = more.faces[index];
        shape.add_face(face.material, face.cap);
        for (uint32_t i = 0; i < face.size; i++) {
            const uint32_t corner = face.first + (flipped && i ? face.size - i : i);
            const uint32_t twin = more.on_border(corner) ? absent : first_corner + more.corners[corner].twin;
            shape.add_corner(first_vertex + more.from(corner), more.uv(corner), twin);
        }
    }
}

}  // namespace pk::recipe
