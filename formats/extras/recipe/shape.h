// What the operators work on: polygons over welded vertices, and the means to build them.
#pragma once

#include "formats/codec/recipe/program.h"
#include "formats/extras/recipe/evaluate.h"
#include "formats/runtime/reader.h"

namespace pk::recipe {

constexpr uint32_t absent = ~0u;

// A corner also stands for the edge from it to the next corner of its face.
struct Corner {
    uint32_t vertex, face;
    uint32_t twin;  // runs the other way along the same edge; `absent` on a border
};

struct Face {
    uint32_t first, size;  // corners; a strand's segment has two
    int32_t material;
    bool cap;      // the last extrusion moved it
    bool removed;  // `tidy` is to drop it
};

// A vertex is a row of floats: its position, then its colour if the program has colours, then a weight for each joint.
// Blending whole rows carries everything along.
struct Layout {
    static constexpr uint32_t first_color = 3;

    uint32_t first_weight, width;
    bool textured;

    bool colored() const { return first_weight > first_color; }
    uint32_t joint_count() const { return width - first_weight; }
};

struct Shape {
    Layout layout;
    uint32_t vertex_count, face_count, corner_count;
    float* rows;
    Face* faces;
    Corner* corners;
    Uv* uvs;  // for each corner, if the layout is textured

    float* row(uint32_t vertex) const { return rows + vertex * layout.width; }
    Vector position(uint32_t vertex) const { return vector_at(row(vertex)); }
    void place(uint32_t vertex, const Vector& position) const { store(tame(position), row(vertex)); }
    Uv uv(uint32_t corner) const { return layout.textured ? uvs[corner] : Uv{}; }

    uint32_t next(uint32_t corner) const {
        const Face& face = faces[corners[corner].face];
        return corner + 1 == face.first + face.size ? face.first : corner + 1;
    }
    uint32_t previous(uint32_t corner) const {
        const Face& face = faces[corners[corner].face];
        return corner == face.first ? corner + face.size - 1 : corner - 1;
    }
    uint32_t from(uint32_t corner) const { return corners[corner].vertex; }
    uint32_t to(uint32_t corner) const { return corners[next(corner)].vertex; }
    uint32_t& twin(uint32_t corner) const { return corners[corner].twin; }
    bool on_border(uint32_t corner) const { return corners[corner].twin == absent; }

    // These three add within what was reserved.
    uint32_t add_vertex(const float* source) {
        for (uint32_t i = 0; i < layout.width; i++) row(vertex_count)[i] = source[i];
        return vertex_count++;
    }
    void add_face(int32_t material, bool cap = false) { faces[face_count++] = {corner_count, 0, material, cap, false}; }
    void add_corner(uint32_t vertex, Uv corner_uv, uint32_t twin = absent) {
        if (layout.textured) uvs[corner_count] = corner_uv;
        corners[corner_count++] = {vertex, face_count - 1, twin};
        faces[face_count - 1].size++;
    }

    // A white one that no joint moves.
    uint32_t add_vertex(const Vector& position) {
        place(vertex_count, position);
        if (layout.colored()) store(Vector{1, 1, 1}, row(vertex_count) + Layout::first_color);
        return vertex_count++;
    }
};

// Operators take their memory from the load, and report to it that a program is damaged. After a failure all memory is
// null, so they test `failed()` between taking it and using it.
using Memory = Reader;

// Gives back, at the end of a scope, the scratch memory that was taken within it.
class Temporary {
public:
    explicit Temporary(Memory& memory) : memory_(memory), mark_(memory.mark()) {}
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary() { memory_.release(mark_); }

private:
    Memory& memory_;
    Memory::Mark mark_;
};

// An empty shape with room for so many of each.
inline Shape reserve(Memory& memory, const Layout& layout, uint32_t vertices, uint32_t faces, uint32_t corners) {
    Shape shape = {layout};
    shape.rows = memory.scratch<float>(vertices * layout.width);
    shape.faces = memory.scratch<Face>(faces);
    shape.corners = memory.scratch<Corner>(corners);
    shape.uvs = memory.scratch<Uv>(layout.textured ? corners : 0);
    return shape;
}

inline Shape reserve_copies(Memory& memory, const Shape& shape, uint32_t copies) {
    return reserve(memory, shape.layout, shape.vertex_count * copies, shape.face_count * copies,
                   shape.corner_count * copies);
}

inline void add_scaled(float* sum, const float* values, float factor, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sum[i] += values[i] * factor;
}

inline float least(float a, float b) { return a < b ? a : b; }
inline float most(float a, float b) { return a > b ? a : b; }
inline float real(uint32_t count) { return float(int32_t(count)); }

// At right angles to a face, and as long as twice its area.
inline Vector area_normal(const Shape& shape, uint32_t face) {
    const uint32_t first = shape.faces[face].first;
    const Vector origin = shape.position(shape.from(first));
    Vector sum = {};
    for (uint32_t corner = first + 2; corner < first + shape.faces[face].size; corner++) {
        sum = sum + cross(shape.position(shape.from(corner - 1)) - origin, shape.position(shape.from(corner)) - origin);
    }
    return sum;
}

inline Uv mean_uv(const Shape& shape, const Face& face) {
    Uv sum = {};
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++)
        sum = {sum.u + shape.uv(corner).u, sum.v + shape.uv(corner).v};
    return {sum.u / real(face.size), sum.v / real(face.size)};
}

struct Bounds {
    float low[3] = {largest_number, largest_number, largest_number};
    float high[3] = {-largest_number, -largest_number, -largest_number};

    void add(const float* point) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            low[axis] = least(point[axis], low[axis]);
            high[axis] = most(point[axis], high[axis]);
        }
    }
    float diagonal() const { return length(vector_at(high) - vector_at(low)); }
};

inline float diagonal_of(const Shape& shape) {
    Bounds bounds;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) bounds.add(shape.row(vertex));
    return bounds.diagonal();
}

}  // namespace pk::recipe
