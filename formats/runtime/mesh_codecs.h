// The one place that chooses a batch's codec. Each has `surface()` for a part, and then `vertices(...)`.
#pragma once

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/fast/batch_reader.h"
#include "formats/codec/first_model/attributes.h"
#include "formats/codec/first_model/surfaces.h"
#include "formats/codec/surface/read_surface.h"

namespace pk {

// Of `min` and `raw`, and of `fast` files without the stage `fast-meshes`.
template <class Coder>
struct TraversalReader {
    static constexpr bool has_first_model = Coder::modelled && first_model_built;

    Coder& coder;

    Surface surface() const {
        if constexpr (has_first_model) {
            if (!coder.template uses<MeshStage::lean_meshes>()) return read_surface<first_model::SurfaceHistory>(coder);
        }
        return read_surface(coder);
    }

    Vertices vertices(const Surface& whole, float cell, uint32_t target_count) const {
        using attributes::ProfileBulk;
        if constexpr (has_first_model) {
            if (!coder.template uses<MeshStage::lean_meshes>())
                return read_attributes(coder, ProfileBulk<Coder, first_model::AttributeHistory>{coder}, whole, cell,
                                       target_count);
        }
        return read_attributes(coder, ProfileBulk<Coder>{coder}, whole, cell, target_count);
    }
};

// Calls `read(codec)`.
template <class Coder, class Read>
void with_mesh_codec(Coder& coder, Read read) {
    if constexpr (!Coder::modelled && profile_built<PK_FAST> && built<MeshStage::fast_meshes>) {
        if (coder.template uses<MeshStage::fast_meshes>()) return read(fast::BatchReader(coder));
    }
    if constexpr (Coder::modelled || profile_built<PK_RAW> || first_model_built) read(TraversalReader<Coder>{coder});
}

}  // namespace pk
