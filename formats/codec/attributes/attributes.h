// The bitstream of all of a primitive's attributes but its positions: for each, a header, its seams and its rows.
#pragma once

#include "formats/codec/attributes/header.h"
#include "formats/codec/attributes/restore.h"
#include "formats/codec/attributes/row_model.h"
#include "formats/codec/attributes/seam_model.h"
#include "formats/codec/attributes/streams.h"

namespace pk {
namespace attributes {

inline Topic topic_of(const Layer& layer) {
    constexpr Topic topics[PK_CUSTOM + 1] = {Topic::morphs, Topic::normals,      Topic::tangents,     Topic::uvs,
                                             Topic::colors, Topic::skin_weights, Topic::skin_weights, Topic::custom};
    return layer.is_morph() ? Topic::morphs : topics[layer.attribute.semantic];
}

// The wedges of a surface's layers, one after another.
template <class Coder>
class WedgeFinder {
public:
    WedgeFinder(Coder& coder, const Corners& corners) : coder_(coder), corners_(corners) {}

    void code(Layer& layer) {
        if (layer.seams == Seams::own) {
            code_own_seams(layer);
        } else if (layer.seams == Seams::of_all_before && all_seams_) {
            layer.wedges = of_all_seams();
        } else {
            if (!seamless_.end) seamless_ = find_wedges(coder_, corners_, nullptr, Order::by_face);
            layer.wedges = seamless_;
        }
    }

    bool has_seams() const { return all_seams_; }

    const Wedges& of_all_seams() {
        if (!of_all_.end) of_all_ = find_wedges(coder_, corners_, all_seams_, Order::by_face);
        return of_all_;
    }

private:
    void code_own_seams(Layer& layer) {
        if (!all_seams_) all_seams_ = coder_.template scratch<uint8_t>(corners_.corner_count);
        uint8_t* const seams =
            Coder::reads ? coder_.template scratch<uint8_t>(corners_.corner_count) : layer.wedges.seams;
        if (!coder_.require(corners_.twins)) return;
        if constexpr (Coder::modelled) {
            model_seams(coder_, corners_, layer, all_seams_, seams);
        } else {
            stream_seams(coder_, corners_, layer, seams);
        }
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) all_seams_[corner] |= seams[corner];
        of_all_.end = 0;
        layer.wedges = find_wedges(coder_, corners_, seams, layer.order());
    }

    Coder& coder_;
    const Corners& corners_;
    uint8_t* all_seams_ = nullptr;
    Wedges seamless_ = {}, of_all_ = {};
};

template <class Coder>
void code_layers(Coder& coder, const Corners& corners, WedgeFinder<Coder>& finder, Layer* layers, uint32_t count,
                 float cell, uint32_t target_count) {
    if constexpr (Coder::modelled) prepare_history(coder, corners);
    for (uint32_t i = 0; i < count && !coder.failed(); i++) {
        Layer& layer = layers[i];
        coder.account(Topic::header);
        code_header(coder, layer, i ? layers[i - 1].attribute.target : -1, cell, target_count);
        if (coder.failed()) return;
        coder.account(topic_of(layer));
        finder.code(layer);
        if constexpr (Coder::reads) {
            if (!coder.require(layer.wedges.end <= none / layer.width)) return;
            layer.rows = coder.template scratch<int32_t>(layer.wedges.end * layer.width);
        }
        if (coder.failed()) return;
        if constexpr (Coder::modelled) {
            model_rows(coder, corners, layer);
        } else {
            stream_rows(coder, corners, layer);
        }
    }
}

template <class Coder>
void build_directions(Coder& coder, const Corners& corners, Layer& layer, float cell) {
    layer.directions = coder.template scratch<Real3>(layer.wedges.end);
    const auto mark = coder.mark();
    Real3* const guides = coder.template scratch<Real3>(layer.wedges.end);
    if (!coder.failed()) DirectionBuilder(corners, layer, cell, guides).build();
    coder.release(mark);
}

// Splits the surface's vertices along the seams, and returns a corner of each new one.
template <class Coder>
const uint32_t* split_vertices(Coder& coder, const Corners& corners, WedgeFinder<Coder>& finder, Vertices& vertices) {
    if (!finder.has_seams()) {
        uint32_t* const firsts = coder.template scratch<uint32_t>(corners.vertex_count);
        for (uint32_t i = 0; i < corners.corner_count && !coder.failed(); i++) firsts[corners.vertices[i]] = i;
        return firsts;
    }
    const Wedges& wedges = finder.of_all_seams();
    uint32_t* const of_corners = coder.template scratch<uint32_t>(corners.corner_count);
    uint32_t* const points = coder.template scratch<uint32_t>(wedges.end - 1);
    if (coder.failed()) return nullptr;
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
        of_corners[corner] = wedges.of_corners[corner] - 1;
        points[of_corners[corner]] = corners.vertices[corner];
    }
    vertices.count = wedges.end - 1;
    vertices.of_corners = of_corners;
    vertices.points = points;
    return wedges.firsts + 1;
}

template <class Coder>
void read_layers(Coder& coder, const Surface& surface, uint32_t count, float cell, uint32_t target_count,
                 Vertices& vertices) {
    Layer* const layers = coder.template scratch<Layer>(count);
    const Corners corners = link_corners(coder, surface);
    if (!coder.require(surface.corner_count > 0)) return;
    WedgeFinder<Coder> finder(coder, corners);
    code_layers(coder, corners, finder, layers, count, cell, target_count);
    if (coder.failed()) return;
    const uint32_t* const firsts = split_vertices(coder, corners, finder, vertices);
    Sources sources;
    for (uint32_t i = 0; i < count && !coder.failed(); i++) {
        sources.connect(layers[i]);
        if (layers[i].is_direction()) build_directions(coder, corners, layers[i], cell);
        if (layers[i].is_skin()) coder.require(vertices.attribute_count == i + 1);  // there is room for one
        restore_layer(coder, layers[i], firsts, vertices);
    }
}

}  // namespace attributes

// Reads what write_attributes wrote. `cell` is the length of a unit of the surface's points. Each attribute's `target`
// is below `target_count`, and each joint is below 65536.
template <class Coder>
Vertices read_attributes(Coder& coder, const Surface& surface, float cell, uint32_t target_count) {
    const uint32_t count =
        coder.template uses<MeshStage::attributes>() ? coder.number(attributes::header_stream, 0) : 0;
    uint32_t* const points = coder.template scratch<uint32_t>(surface.vertex_count);
    for (uint32_t i = 0; i < surface.vertex_count && !coder.failed(); i++) points[i] = i;
    Vertices vertices = {surface.vertex_count, surface.vertices, points, nullptr, 1};
    if (!coder.require(count < none - 1)) return vertices;
    vertices.attributes = coder.template keep<pk_attribute>(1 + count + coder.template uses<MeshStage::skins>());
    if (count && !coder.failed()) attributes::read_layers(coder, surface, count, cell, target_count, vertices);
    return vertices;
}

}  // namespace pk
