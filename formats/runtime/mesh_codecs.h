// The one place that chooses a batch's codec. Each has `surface()` for a part, and then `vertices(...)`.
#pragma once

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/fast/batch_reader.h"
#include "formats/codec/first_model/attributes.h"
#include "formats/codec/first_model/plain_model.h"
#include "formats/codec/first_model/streams.h"
#include "formats/codec/first_model/surfaces.h"
#include "formats/codec/surface/read_surface.h"
#include "formats/codec/tiny/byte_source.h"
#include "formats/codec/tiny/model_source.h"
#include "formats/codec/tiny/results.h"
#include "formats/codec/tiny/values.h"

namespace pk {

// Of `min`.
template <class Coder>
struct TraversalReader {
    Coder& coder;

    Surface surface() const {
        if constexpr (first_model_built) {
            if (!coder.template uses<MeshStage::lean_meshes>()) return read_surface<first_model::SurfaceHistory>(coder);
        }
        return read_surface(coder);
    }

    Vertices vertices(const Surface& whole, float cell, uint32_t target_count) const {
        using attributes::ModelledBulk;
        if constexpr (first_model_built) {
            if (!coder.template uses<MeshStage::lean_meshes>())
                return read_attributes(coder, ModelledBulk<Coder, first_model::AttributeHistory>{coder}, whole, cell,
                                       target_count);
        }
        return read_attributes(coder, ModelledBulk<Coder>{coder}, whole, cell, target_count);
    }
};

// Of `raw`.
template <class Coder>
struct TinyReader {
    Coder& coder;

    tiny::Front walk() const {
        if (coder.template uses<MeshStage::modelled_meshes>()) {
            tiny::BlankGuide guide;
            return tiny::Walk(coder, tiny::ModelSource(coder, guide)).run();
        }
        return tiny::Walk(coder, tiny::ByteSource<Coder>{coder}).run();
    }

    Surface surface() const { return tiny::list_surface(coder, walk()); }

    Vertices vertices(const Surface& whole, float /*cell*/, uint32_t target_count) const {
        return tiny::read_vertices(coder, whole, target_count);
    }
};

// Of `raw` without the stage `tiny-meshes`, and of `fast` without `fast-meshes`.
template <class Coder>
struct FirstStreamReader {
    Coder& coder;

    Surface surface() const { return surface::read_plain_surface(coder); }

    Vertices vertices(const Surface& whole, float cell, uint32_t target_count) const {
        return read_attributes(coder, attributes::StreamBulk<Coder>{coder}, whole, cell, target_count);
    }
};

// Calls `read(codec)`.
template <class Coder, class Read>
void with_mesh_codec(Coder& coder, Read read) {
    if constexpr (Coder::modelled) {
        read(TraversalReader<Coder>{coder});
    } else {
        if constexpr (profile_built<PK_FAST> && built<MeshStage::fast_meshes>) {
            if (coder.template uses<MeshStage::fast_meshes>()) return read(fast::BatchReader(coder));
        }
        if constexpr (first_model_built) {
            if (!coder.template uses<MeshStage::tiny_meshes>()) return read(FirstStreamReader<Coder>{coder});
        }
        if constexpr (profile_built<PK_RAW> && built<MeshStage::tiny_meshes>) return read(TinyReader<Coder>{coder});
        coder.require(false);
    }
}

}  // namespace pk
