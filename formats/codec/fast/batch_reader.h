// The way into the `fast` mesh codec. A batch's surfaces, seams and rows share one rANS state and one set of models.
#pragma once

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/fast/direction_rows.h"
#include "formats/codec/fast/mirror_image.h"
#include "formats/codec/fast/read_crafted.h"
#include "formats/codec/fast/read_smooth.h"
#include "formats/codec/fast/seams.h"
#include "formats/codec/fast/value_rows.h"

namespace pk::fast {

template <class Reader>
class BatchReader {
public:
    explicit BatchReader(Reader& reader) : reader_(reader), symbols_(start_symbols(reader)) { note_progress(); }

    // In scratch memory. Unless the reader has failed, each face has three or more corners and each index is in range.
    Surface surface() {
        if (reader_.failed()) return {};
        const SurfaceHeader header = read_header();
        const SurfaceSize& size = header.size;
        if (!reader_.require(size.corners - 3 < 1u << 28 && size.vertices <= size.corners &&
                             size.far_links <= size.corners))
            return {};
        const uint32_t halves = 1 + header.has_mirror_image;
        Surface surface = start_surface(reader_, header, {halves * size.corners, halves * size.vertices, 0});
        const auto mark = reader_.mark();
        reader_.account(Topic::faces);
        if (!header.is_crafted) {
            read_smooth(reader_, symbols_, header, surface);
        } else if (reader_.require(reader_.template uses<MeshStage::patches>())) {
            read_crafted(reader_, symbols_, header, surface);
        }
        reader_.release(mark);
        if (header.has_mirror_image && reader_.require(reader_.template uses<MeshStage::mirrors>()))
            read_mirror_image(reader_, symbols_, surface);
        reader_.release(mark);
        if (!header.has_diagonals) surface.diagonals = nullptr;
        note_progress();
        return reader_.failed() ? Surface{} : surface;
    }

    // This ends the batch's symbols.
    Vertices vertices(const Surface& whole, float cell, uint32_t target_count) {
        const Vertices result = read_attributes(reader_, *this, whole, cell, target_count);
        reader_.require(symbols_.is_spent());
        reader_.note_unread(0);
        return result;
    }

    // These three are for LayerCoder.
    void start_layers(uint32_t /*corner_count*/) {
        if (!reader_.failed()) symbols_.models().start(of_layers);
    }

    void seams(const attributes::Corners& corners, const attributes::Layer& layer, const uint8_t* earlier) {
        const auto mark = reader_.mark();
        uint8_t* const counts = reader_.template scratch<uint8_t>(corners.vertex_count);
        if (!reader_.require(corners.twins != nullptr)) return;
        read_seams(symbols_, {corners, layer, earlier, counts}, corners.face_count);
        reader_.release(mark);
    }

    void rows(const attributes::Corners& corners, const attributes::Layer& layer) {
        const auto mark = reader_.mark();
        Recent* const recents =
            reader_.template scratch<Recent>(layer.is_direction() ? 0 : at_most(layer.width(), Recent::most));
        if (reader_.failed()) return;
        if (layer.is_direction()) {
            read_direction_rows(symbols_, {corners, layer}, layer.wedges.end);
        } else if (kind_of(layer) == ValueKind::skins) {
            read_skin_rows(symbols_, corners, layer);
        } else if (PK_SIMD && kind_of(layer) == ValueKind::uvs) {
            read_value_rows<true>(symbols_, corners, layer, recents);
        } else {
            read_value_rows<false>(symbols_, corners, layer, recents);
        }
        reader_.release(mark);
        note_progress();
    }

private:
    static SymbolReader start_symbols(Reader& reader) {
        const uint32_t size = reader.number(symbol_stream, 0);
        const uint8_t* const bytes = reader.bytes(symbol_stream, nullptr, size);
        Models* const models = make_models(reader);
        return reader.failed() ? SymbolReader(nullptr, nullptr, 0) : SymbolReader(models, bytes, size);
    }

    SurfaceHeader read_header() {
        const uint32_t flags = symbols_.raw(4);
        const auto count = [&] { return symbols_.number(symbol::count[0]); };
        return {(flags & 1) != 0,
                (flags & 2) != 0,
                (flags & 4) != 0,
                (flags & 8) != 0,
                at_most(symbols_.number(symbol::correction[1]), 31),
                {count(), count(), count()}};
    }

    void note_progress() { reader_.note_unread(symbols_.bytes_left()); }

    Reader& reader_;
    SymbolReader symbols_;
};

}  // namespace pk::fast
