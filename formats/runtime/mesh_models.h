// The one place that chooses between today's `min` model of meshes and the first one.
#pragma once

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/first_model/attributes.h"
#include "formats/codec/first_model/surfaces.h"
#include "formats/codec/surface/read_surface.h"

namespace pk {

template <class Coder>
Surface read_stored_surface(Coder& coder) {
    if constexpr (Coder::modelled && first_model_built) {
        if (!coder.template uses<MeshStage::lean_meshes>()) return read_surface<first_model::SurfaceHistory>(coder);
    }
    return read_surface(coder);
}

template <class Coder>
Vertices read_stored_attributes(Coder& coder, const Surface& surface, float cell, uint32_t target_count) {
    if constexpr (Coder::modelled && first_model_built) {
        if (!coder.template uses<MeshStage::lean_meshes>())
            return read_attributes<first_model::AttributeHistory>(coder, surface, cell, target_count);
    }
    return read_attributes(coder, surface, cell, target_count);
}

}  // namespace pk
