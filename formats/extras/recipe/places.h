// A formula's inputs at the vertices and faces of a shape.
#pragma once

#include "formats/extras/recipe/shape.h"

namespace pk::recipe {

// What a vertex has from the faces around it.
struct VertexPlace {
    float normal[3];  // the sum of their area normals
    Uv uv;
    bool cap;
};

// In scratch memory.
inline const VertexPlace* gather_places(Memory& memory, const Shape& shape) {
    VertexPlace* places = memory.scratch<VertexPlace>(shape.vertex_count);
    Float3 normal = {};
    for (uint32_t corner = 0; corner < shape.corner_count && !memory.failed(); corner++) {
        const Face& face = shape.faces[shape.corners[corner].face];
        if (corner == face.first) normal = shape.area_normal(face);
        VertexPlace& place = places[shape.from(corner)];
        add_to(place.normal, normal);
        if (may_meet<Case::uvs>) place.uv = shape.uv(corner);
        if (has_caps) place.cap |= face.cap;
    }
    return places;
}

// Holds the normals and UVs that the vertices had when it was made, in scratch memory that lasts as long as it does.
class VertexPlaces {
public:
    VertexPlaces(Memory& memory, const Shape& shape)
        : memory_(memory),
          temporary_(memory),
          shape_(shape),
          places_(are_read ? gather_places(memory, shape) : nullptr) {}

    // For an operator's own use.
    Float3 normal(uint32_t vertex) const {
        meets<Case::vertex_normals>(memory_, true);
        return unit_normal(vertex);
    }

    Inputs inputs(uint32_t vertex) const {
        Inputs inputs = {shape_.position(vertex)};
        if (may_meet<Case::vertex_normals>) inputs.normal = unit_normal(vertex);
        if (may_meet<Case::uvs>) inputs.uv = places_[vertex].uv;
        if (may_meet<Case::vertex_indices>) inputs.index = real(vertex);
        if (may_meet<Case::vertex_colors> && shape_.layout.colored()) inputs.color = float3_at(shape_.color(vertex));
        if (has_caps) inputs.cap = real(places_[vertex].cap);
        if (has_numbered_copies) inputs.copy = shape_.copy(vertex);
        return inputs;
    }

private:
    static constexpr bool are_read = may_meet<Case::vertex_normals> || may_meet<Case::uvs> || has_caps;

    Float3 unit_normal(uint32_t vertex) const { return unit(float3_at(places_[vertex].normal)); }

    Memory& memory_;
    Temporary temporary_;
    const Shape& shape_;
    const VertexPlace* places_;
};

// At the face's centre.
inline Inputs face_inputs(const Shape& shape, uint32_t index) {
    const Face& face = shape.faces[index];
    Inputs inputs = {.normal = unit(shape.area_normal(face)), .index = real(index), .cap = real(face.cap)};
    if (may_meet<Case::uvs>) inputs.uv = mean_uv(shape, face);
    if (has_numbered_copies) inputs.copy = shape.copy(shape.from(face.first));
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++)
        inputs.position = inputs.position + shape.position(shape.from(corner));
    inputs.position = inputs.position * (1 / real(face.size));
    return inputs;
}

// A command's selection. The empty formula, which costs least, selects everything.
inline float selection_at(const Formula& selection, const Inputs& inputs) {
    return selection.length ? saturate(number_at(selection, inputs)) : 1;
}

inline bool selects_face(const Formula& selection, const Shape& shape, uint32_t face) {
    return selection_at(selection, face_inputs(shape, face)) > 0.5f;
}

}  // namespace pk::recipe
