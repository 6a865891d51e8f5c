// A formula's inputs at the vertices and faces of a shape.
#pragma once

#include "formats/extras/recipe/shape.h"

namespace pk::recipe {

// Holds the normals and UVs that the vertices had when it was made, in scratch memory that lasts as long as it does.
class VertexPlaces {
public:
    VertexPlaces(Memory& memory, const Shape& shape)
        : temporary_(memory), shape_(shape), places_(memory.scratch<Place>(shape.vertex_count)) {
        if (memory.failed()) return;
        Vector normal = {};
        for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
            const uint32_t face = shape.corners[corner].face;
            if (corner == shape.faces[face].first) normal = area_normal(shape, face);
            Place& place = places_[shape.from(corner)];
            place = {place.normal + normal, shape.uv(corner), place.cap || shape.faces[face].cap};
        }
    }

    Vector normal(uint32_t vertex) const { return unit(places_[vertex].normal); }

    Inputs inputs(uint32_t vertex) const {
        Inputs inputs = {shape_.position(vertex),  normal(vertex), places_[vertex].uv, 0, real(vertex), {},
                         real(places_[vertex].cap)};
        if (shape_.layout.colored()) inputs.color = vector_at(shape_.row(vertex) + Layout::first_color);
        return inputs;
    }

    Value evaluate_at(uint32_t vertex, const Formula& formula) const { return evaluate(formula, inputs(vertex)); }

private:
    struct Place {
        Vector normal;
        Uv uv;
        bool cap;
    };

    Temporary temporary_;
    const Shape& shape_;
    Place* places_;
};

// At the face's centre.
inline Inputs face_inputs(const Shape& shape, uint32_t index) {
    const Face& face = shape.faces[index];
    Inputs inputs = {.normal = unit(area_normal(shape, index)),
                     .uv = mean_uv(shape, face),
                     .index = real(index),
                     .cap = real(face.cap)};
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++)
        inputs.position = inputs.position + shape.position(shape.from(corner));
    inputs.position = inputs.position * (1 / real(face.size));
    return inputs;
}

// A command's selection. The empty formula, which costs least, selects everything.
inline float selection_at(const Formula& selection, const Inputs& inputs) {
    return selection.length ? saturate(evaluate(selection, inputs).lanes[0]) : 1;
}

inline bool selects_face(const Formula& selection, const Shape& shape, uint32_t face) {
    return selection_at(selection, face_inputs(shape, face)) > 0.5f;
}

}  // namespace pk::recipe
