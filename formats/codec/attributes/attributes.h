// The bitstream of all of a primitive's attributes but its positions: for each, a header, its seams and its rows.
#pragma once

#include "formats/codec/attributes/flag_model.h"
#include "formats/codec/attributes/header.h"
#include "formats/codec/attributes/restore.h"
#include "formats/codec/attributes/row_model.h"
#include "formats/codec/attributes/seam_model.h"
#include "formats/codec/attributes/value_model.h"
#include "formats/codec/mesh/vertices.h"

namespace pk {
namespace attributes {

inline Topic topic_of(const Layer& layer) {
    constexpr Topic topics[PK_CUSTOM + 1] = {Topic::morphs, Topic::normals,      Topic::tangents,     Topic::uvs,
                                             Topic::colors, Topic::skin_weights, Topic::skin_weights, Topic::custom};
    return layer.is_morph() ? Topic::morphs : topics[layer.attribute.semantic];
}

// Tells the tool's meter how finely a layer was rounded. Exact floats have a step of 0.
template <class Reader>
void note_layer_step(Reader& reader, const Layer& layer) {
    const pk_attribute& attribute = layer.attribute;
    if (layer.is_joints() || (layer.is_morph() && attribute.semantic != PK_POSITION)) return;
    reader.note_step(topic_of(layer), attribute.semantic == PK_COLOR ? layer.is_srgb != 0 : attribute.set,
                     layer.divisor ? double(layer.step) / layer.divisor : 0);
}

// How `min` codes the bulk of a layer. `History` is its model.
template <class Coder, class History = AttributeHistory>
struct ModelledBulk {
    Coder& coder;
    History* history = nullptr;

    void start_layers(uint32_t corner_count) { history = History::prepare(coder, corner_count); }

    // `earlier` has the seams of the layers before.
    void seams(const Corners& corners, const Layer& layer, const uint8_t* earlier) {
        model_seams(coder, *history, corners, layer, earlier);
    }

    void rows(const Corners& corners, Layer& layer) {
        RowModel<Coder, History>(coder, *history, corners, layer).code();
    }
};

// The layers of one surface. `Bulk` codes their seams and rows.
template <class Coder, class Bulk>
class LayerCoder {
public:
    // `cell` is the length of a unit of the surface's points.
    LayerCoder(Coder& coder, Bulk& bulk, const Surface& surface, float cell)
        : coder_(coder), bulk_(bulk), corners_{surface}, cell_(cell) {}

    // The first of the layers is a blank one, in the place of the positions. The last has only wedges: the vertices.
    void code(Layer* layers, uint32_t count, uint32_t target_count) {
        corners_.links = Coder::modelled ? coder_.template scratch<Corner>(corners_.corner_count)
                                         : coder_.template uncleared<Corner>(corners_.corner_count);
        seams_so_far_ = coder_.template scratch<uint8_t>(corners_.corner_count);
        bulk_.start_layers(corners_.corner_count);
        if (!coder_.require(corners_.corner_count > 0)) return;
        link_corners<Coder::modelled>(corners_);
        layers->attribute.target = -1;
        EarlierLayers earlier;
        for (uint32_t i = 1; i < count; i++) {
            Layer& layer = layers[i];
            coder_.account(Topic::header);
            code_header(coder_, layer, cell_, target_count);
            if constexpr (metered && Coder::reads) note_layer_step(coder_, layer);
            coder_.account(topic_of(layer));
            code_wedges(layer, i);
            if (!coder_.require(uint64_t{layer.wedges.end} * (layer.width() + 1) < none)) return;
            code_rows(layer);
            if constexpr (Coder::reads) restore_layer(coder_, corners_, layer, earlier, cell_);
        }
        coder_.account(Topic::header);
        code_wedges(layers[count], count);
    }

    // Gives each vertex the values of its wedges.
    void fill(const Layer* layers, Vertices& vertices) {
        const Layer& last = layers[vertices.attribute_count];
        const Wedges& split = last.wedges;
        vertices.count = split.end - 1;
        uint32_t* const firsts = split.firsts + 1;
        for (uint32_t i = 1; i < vertices.attribute_count; i++) {
            fill_attribute(layers[i], firsts, vertices.count, vertices.attributes[i]);
        }
        if (last.wedge_source == no_seams) return;
        for (uint32_t *wedge = split.of_corners, *end = wedge + corners_.corner_count; wedge != end; wedge++) --*wedge;
        for (uint32_t vertex = 0, count = vertices.count; vertex < count; vertex++)
            firsts[vertex] = corners_.vertices[firsts[vertex]];
        vertices.of_corners = split.of_corners;
        vertices.points = firsts;
    }

private:
    void code_wedges(Layer& layer, uint32_t index) {
        layer.wedge_source = layer.is_weights()
                                 ? layer_before
                                 : coder_.number(header_stream, layer.wedge_source, 0, layer.attribute.semantic + 16);
        if (!coder_.require(layer.wedge_source < index + all_seams && layer.is_weights() == layer.before().is_joints()))
            return;
        if (layer.wedge_source >= layer_before) {
            layer.wedges = (&layer - (layer.wedge_source - all_seams))->wedges;
            return;
        }
        const uint8_t* seams = layer.wedge_source == all_seams ? seams_so_far_ : nullptr;
        if (layer.wedge_source == own_seams) {
            if constexpr (Coder::reads) layer.seams = coder_.template scratch<uint8_t>(corners_.corner_count);
            if (coder_.failed()) return;
            bulk_.seams(corners_, layer, seams_so_far_);
            seams = layer.seams;
            uint8_t* const so_far = seams_so_far_;
            for (uint32_t corner = 0, count = corners_.corner_count; corner < count; corner++)
                so_far[corner] |= seams[corner];
        }
        find_wedges(coder_, corners_, seams, layer.floods_islands(Coder::modelled), layer.wedges);
    }

    void code_rows(Layer& layer) {
        if constexpr (Coder::reads)
            layer.rows = coder_.template scratch<int32_t>(layer.wedges.end * (layer.width() + 1));
        bulk_.rows(corners_, layer);
    }

    // A value is copied as four bytes, whatever its type.
    PK_FLATTENED void fill_attribute(const Layer& layer, const uint32_t* firsts, uint32_t count,
                                     pk_attribute& attribute) {
        struct Value {
            uint8_t bytes[4];
        };
        const uint32_t width = layer.width();
        Value* values = coder_.template keep<Value>(count < none / width ? count * width : none);
        attribute = layer.attribute;
        attribute.values = values;
        if (coder_.failed()) return;
        const Value* const rows = static_cast<const Value*>(layer.attribute.values);
        const uint32_t* const wedges = layer.wedges.of_corners;
        const auto copy_rows = [&](size_t size) {
            for (uint32_t vertex = 0; vertex < count; vertex++) {
                const Value* const row = rows + wedges[firsts[vertex]] * size;
                PK_UNROLLED for (size_t i = 0; i < size; i++)* values++ = row[i];
            }
        };
        if (PK_SIMD && width == 2) return copy_rows(2);
        if (PK_SIMD && width == 3) return copy_rows(3);
        copy_rows(width);
    }

    Coder& coder_;
    Bulk& bulk_;
    Corners corners_;
    float cell_;
    uint8_t* seams_so_far_ = nullptr;
};

}  // namespace attributes

// Reads what write_attributes wrote. `cell` is the length of a unit of the surface's points. Each attribute's `target`
// is below `target_count`; joints are not checked.
template <class Coder, class Bulk>
Vertices read_attributes(Coder& coder, Bulk&& bulk, const Surface& surface, float cell, uint32_t target_count) {
    const uint32_t stored =
        coder.template uses<MeshStage::attributes>() ? coder.number(attributes::header_stream, 0) : 0;
    const uint32_t count = (stored & 0xffffff) + 1;
    uint32_t* const points = coder.template uncleared<uint32_t>(surface.vertex_count);
    for (uint32_t i = 0, end = coder.failed() ? 0 : surface.vertex_count; i < end; i++) points[i] = i;
    Vertices vertices = {surface.vertex_count, surface.vertices, points, coder.template keep<pk_attribute>(count),
                         count};
    if (count > 1) {
        attributes::Layer* const layers = coder.template scratch<attributes::Layer>(count + 1);
        attributes::LayerCoder layer_coder(coder, bulk, surface, cell);
        layer_coder.code(layers, count, target_count);
        if (!coder.failed()) layer_coder.fill(layers, vertices);
    }
    return vertices;
}

}  // namespace pk
