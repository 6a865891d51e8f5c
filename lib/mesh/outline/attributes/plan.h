// The encoder of a primitive's attributes. pk::read_attributes reads what it writes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "formats/codec/attributes/attributes.h"
#include "lib/container/item.h"
#include "lib/mesh/prepare/quantise.h"

namespace packer {

struct PlannedLayer {
    pk::attributes::Layer header = {};  // without pointers
    std::string name;
    std::vector<uint8_t> seams;
    std::vector<int32_t> rows;
};

struct PlannedLayers {
    std::vector<PlannedLayer> list;
    uint32_t vertex_source = pk::attributes::no_seams;
    float cell = 1;
};

// Attributes with every choice made. Copies are cheap.
struct AttributePlan {
    pk::Stages stages;                    // those that it uses
    std::shared_ptr<const void> choices;  // what its codec will write; here, PlannedLayers
};

// Those that any codec needs for them.
pk::Stages stages_of_attributes(const QuantisedAttributes& attributes);

// `surface` is what the decoder will have, and `cell` the length of a unit of its points. `corner_sources` gives the
// source's vertex at each of its corners.
//
// For points, lines and faces in the source's order, the surface has the source's own vertices, and null `twins`,
// `diagonals` and `matches`. Its faces may have one or two corners, and its vertices are never split or reordered.
// A vertex that is in no face gets the values of another.
AttributePlan plan_attributes(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                              std::span<const uint32_t> corner_sources, const Encoding& encoding);

// `surface` is equal to the one that was planned for. Nothing is written unless the file has MeshStage::attributes.
template <class Coder, class Bulk>
void write_attributes(Coder& writer, Bulk& bulk, const AttributePlan& plan, const pk::Surface& surface) {
    using namespace pk::attributes;
    if (!writer.template uses<pk::MeshStage::attributes>()) return;
    const PlannedLayers& planned = *static_cast<const PlannedLayers*>(plan.choices.get());
    const uint32_t count = writer.number(header_stream, uint32_t(planned.list.size()));
    if (count == 0) return;
    std::vector<PlannedLayer> copies = planned.list;  // a bitstream stores what it codes
    std::vector<Layer> layers(1);
    for (PlannedLayer& copy : copies) {
        Layer& layer = layers.emplace_back(copy.header);
        layer.attribute.name = copy.name.c_str();
        layer.seams = copy.seams.data();
        layer.rows = copy.rows.data();
    }
    layers.emplace_back().wedge_source = planned.vertex_source;
    const auto mark = writer.mark();
    LayerCoder(writer, bulk, surface, planned.cell).code(layers.data(), count + 1, INT32_MAX);
    writer.release(mark);
}

}  // namespace packer
