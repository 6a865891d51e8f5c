// The operators that change vertices and UVs, and leave the faces as they are.
#pragma once

#include "formats/extras/recipe/generate.h"
#include "formats/extras/recipe/places.h"

namespace pk::recipe {

// Counter-clockwise, seen from where the axis points to. Quarter turns about x, y and z are exact.
inline Float3 turned(Float3 point, Float3 axis, float turns) {
    axis = axis * quotient(1, length(axis));
    const Float3 across = reject(point, axis);
    return (point - across) + across * cosine_of_turns(turns) + cross(axis, across) * sine_of_turns(turns);
}

// translate, scale, move, displace, rotate and paint. Only `rotate` has an axis.
inline void deform(Memory& memory, const Shape& shape, Verb verb, Formula formula, Formula axis) {
    const VertexPlaces places(memory, shape);
    if (!memory.require(verb != Verb::paint || shape.layout.colored())) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const Inputs inputs = places.inputs(vertex);
        const Float3 value = evaluate(formula, inputs).vector;
        Float3 moved = inputs.position;
        if (is<Verb::translate>(verb)) moved = moved + value;
        if (is<Verb::scale>(verb)) moved = moved * value;
        if (is<Verb::move>(verb)) moved = value;
        if (meets<Case::vertex_normals>(memory, is<Verb::displace>(verb))) moved = moved + inputs.normal * value[0];
        if (is<Verb::rotate>(verb)) moved = turned(moved, evaluate(axis, inputs).vector, value[0] / 360);
        if (is<Verb::paint>(verb)) store(value, shape.color(vertex));
        shape.place(vertex, moved);
    }
}

// Moves `count` columns of each vertex towards the mean of its neighbours', by half of its share, again and again.
// Without `shares`, each is 1.
inline void blur(Memory& memory, const Shape& shape, uint32_t first, uint32_t count, const float* shares,
                 uint32_t passes) {
    for (uint32_t pass = 0; pass < passes; pass++) {
        const Temporary temporary(memory);
        const uint32_t width = count + 1;  // the sums, then how many they are of
        float* sums = memory.scratch<float>(shape.vertex_count * width);
        if (memory.failed()) return;
        const auto gather = [&](uint32_t vertex, uint32_t neighbour) {
            add_scaled(sums + vertex * width, shape.row(neighbour) + first, 1, count);
            sums[vertex * width + count]++;
        };
        for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
            gather(shape.from(corner), shape.to(corner));
            if (shape.on_border(corner)) gather(shape.to(corner), shape.from(corner));
        }
        for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++, sums += width) {
            const float share = shares ? shares[vertex] / 2 : 0.5f;
            float* values = shape.row(vertex) + first;
            add_scaled(values, values, -share, count);
            add_scaled(values, sums, quotient(share, sums[count]), count);
        }
    }
}

// Borders stay where they are.
inline void relax(Memory& memory, const Shape& shape, uint32_t passes, const Formula& selection) {
    const VertexPlaces places(memory, shape);
    float* shares = memory.scratch<float>(shape.vertex_count);
    if (memory.failed()) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        shares[vertex] = selection_at(selection, places.inputs(vertex));
    }
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        if (shape.on_border(corner)) shares[shape.from(corner)] = 0;
    }
    blur(memory, shape, 0, 3, shares, passes);
}

// If the map `wraps`, u repeats every whole unit, and the formula's third lane is the distance from the axis. A face
// that crosses the seam stays on the side of its centre, and a pole, which has no u, takes that of each face.
inline void map_uvs(Memory& memory, const Shape& shape, const Formula& map, bool wraps) {
    constexpr float pole_share = 1e-3f;  // of the face centre's distance from the axis
    const VertexPlaces places(memory, shape);
    if (!memory.require(shape.layout.textured())) return;
    Float3 centre = {};
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        const uint32_t face = shape.corners[corner].face;
        if (corner == shape.faces[face].first) centre = evaluate(map, face_inputs(shape, face)).vector;
        Inputs inputs = places.inputs(shape.from(corner));
        inputs.uv = shape.uvs[corner];
        const Float3 value = evaluate(map, inputs).vector;
        float u = value[0];
        if (wraps) u = value[2] <= centre[2] * pole_share ? centre[0] : u + round_down(centre[0] - u + 0.5f);
        shape.uvs[corner] = {u, value[1]};
    }
}

inline void assign_material(const Shape& shape, uint32_t material, const Formula& selection) {
    for (uint32_t face = 0; face < shape.face_count; face++) {
        if (selects_face(selection, shape, face)) shape.faces[face].material = int32_t(material);
    }
}

inline void add_offsets(Memory& memory, const Shape& shape, const Table& offsets) {
    if (!memory.require(offsets.rows == shape.vertex_count)) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        shape.place(vertex, shape.position(vertex) + vector_in(offsets, 3 * vertex));
    }
}

// Moves each vertex a share of the way to the same vertex of `other`.
inline void blend(Memory& memory, const Shape& shape, const Shape& other, const Formula& share) {
    const VertexPlaces places(memory, shape);
    if (!memory.require(other.vertex_count == shape.vertex_count)) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const Inputs inputs = places.inputs(vertex);
        shape.place(vertex, lerp(inputs.position, other.position(vertex), number_at(share, inputs)));
    }
}

}  // namespace pk::recipe
