// The operators that grow out of a surface: extrusion, and strands of hair.
#pragma once

#include "formats/extras/recipe/places.h"
#include "formats/extras/recipe/topology.h"

namespace pk::recipe {

// Makes the selected faces the caps.
inline void select_caps(const Shape& shape, const Formula& selection) {
    for (uint32_t face = 0; face < shape.face_count; face++)
        shape.faces[face].cap = selects_face(selection, shape, face);
}

inline bool in_cap(const Shape& shape, uint32_t corner) { return shape.faces[shape.corners[corner].face].cap; }

// Whether an edge of a cap gets a wall. Unless `each` face is extruded alone, there is none between two caps.
inline bool on_rim(const Shape& shape, uint32_t corner, bool each) {
    return in_cap(shape, corner) && (each || shape.on_border(corner) || !in_cap(shape, shape.corners[corner].twin));
}

inline uint32_t rim_count_of(const Shape& shape, bool each) {
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) count += on_rim(shape, corner, each);
    return count;
}

// Caps that share edges form a region, and the corners of a region around one vertex form a fan. Each fan gets a new
// vertex.
class Regions {
public:
    Regions(Memory& memory, const Shape& shape, bool each)
        : shape_(shape),
          regions_(memory, shape.face_count),
          fans_(memory, shape.corner_count),
          centres_(memory.scratch<Centre>(shape.face_count)),
          normals_(memory.scratch<float>(3 * shape.corner_count)) {
        if (memory.failed()) return;
        for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
            if (!in_cap(shape, corner) || on_rim(shape, corner, each)) continue;
            const uint32_t twin = shape.corners[corner].twin;
            regions_.unite(shape.corners[corner].face, shape.corners[twin].face);
            fans_.unite(corner, shape.next(twin));
        }
        for (uint32_t index = 0; index < shape.face_count; index++) {
            const Face& face = shape.faces[index];
            const Float3 normal = shape.area_normal(face);
            Centre& centre = centres_[regions_.leader(index)];
            for (uint32_t corner = face.first; corner < face.first + face.size; corner++) {
                add_to(centre.sum, shape.position(shape.from(corner)));
                centre.count++;
                add_to(normals_ + 3 * fan(corner), normal);
            }
        }
    }

    uint32_t fan(uint32_t corner) const { return fans_.leader(corner); }
    Float3 normal(uint32_t corner) const { return unit(float3_at(normals_ + 3 * fan(corner))); }
    Float3 centre(uint32_t corner) const {
        const Centre& centre = centres_[regions_.leader(shape_.corners[corner].face)];
        return float3_at(centre.sum) * (1 / centre.count);
    }

private:
    struct Centre {
        float sum[3];
        float count;
    };

    const Shape& shape_;
    Sets regions_, fans_;
    Centre* centres_;
    float* normals_;
};

// Lifts the caps by `offset`, draws each region together by `shrink`, and builds walls along at most `limit` edges.
inline Shape extrude(Memory& memory, const Shape& shape, uint32_t limit, bool each, const Formula& offset,
                     const Formula& shrink) {
    Shape result = reserve(memory, shape.layout, shape.vertex_count + shape.corner_count, shape.face_count + limit,
                           shape.corner_count + 4 * limit);
    const Regions regions(memory, shape, each);
    if (!memory.require(rim_count_of(shape, each) <= limit)) return {};
    append(result, shape);
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        if (!in_cap(shape, corner)) continue;
        if (regions.fan(corner) != corner) {
            result.corners[corner].vertex = result.from(regions.fan(corner));
            continue;
        }
        Inputs inputs = {shape.position(shape.from(corner)), regions.normal(corner), shape.uv(corner)};
        inputs.copy = shape.copy(shape.from(corner));
        const Float3 drawn_in = lerp(inputs.position, regions.centre(corner), number_at(shrink, inputs));
        result.corners[corner].vertex = result.add_vertex(shape.row(shape.from(corner)));
        result.place(result.from(corner), drawn_in + offset_at(offset, inputs));
    }
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        if (!on_rim(shape, corner, each)) continue;
        const uint32_t next = shape.next(corner);
        result.add_face(shape.faces[shape.corners[corner].face].material);
        result.add_corner(shape.from(corner), shape.uv(corner));
        result.add_corner(shape.from(next), shape.uv(next));
        result.add_corner(result.from(next), shape.uv(next));
        result.add_corner(result.from(corner), shape.uv(corner));
    }
    return tidy(memory, result);
}

// Replaces the shape by a strand from each selected vertex. Along it, t and v run from 0 to 1.
inline Shape grow_hair(Memory& memory, const Shape& shape, uint32_t segments, const Formula& selection,
                       const Formula& offset) {
    const uint32_t faces = shape.vertex_count * segments;
    meets<Case::unused_points>(memory, segments == 0);
    Shape result = reserve(memory, shape.layout, faces + shape.vertex_count, faces, 2 * faces);
    const VertexPlaces places(memory, shape);
    if (memory.failed()) return {};
    for (uint32_t root = 0; root < shape.vertex_count; root++) {
        Inputs inputs = places.inputs(root);
        inputs.normal = places.normal(root);
        if (selection_at(selection, inputs) <= 0.5f) continue;
        result.add_vertex(shape.row(root));
        for (uint32_t segment = 0; segment < segments; segment++) {
            const float u = inputs.uv.u, along = real(segment + 1) / real(segments);
            inputs.time = along;
            const uint32_t tip = result.add_vertex(shape.row(root));
            result.place(tip, inputs.position + offset_at(offset, inputs) * along);
            result.add_face(-1);
            result.add_corner(tip - 1, {u, real(segment) / real(segments)});
            result.add_corner(tip, {u, along});
        }
    }
    return result;
}

}  // namespace pk::recipe
