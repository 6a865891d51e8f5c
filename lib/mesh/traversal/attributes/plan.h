// The encoder of a primitive's attributes. pk::read_attributes reads what it writes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "formats/codec/mesh/surface.h"
#include "lib/container/item.h"
#include "lib/mesh/prepare/quantise.h"

namespace packer {

struct PlannedLayers;

// Attributes with every choice made. Copies are cheap.
struct AttributePlan {
    pk::Stages stages;  // those that it uses
    std::shared_ptr<const PlannedLayers> layers;
};

// `surface` is what the decoder will have, and `cell` the length of a unit of its points. `corner_sources` gives the
// source's vertex at each of its corners.
//
// For points, lines and faces in the source's order, the surface has the source's own vertices, and null `twins`,
// `diagonals` and `matches`. Its faces may have one or two corners, and its vertices are never split or reordered.
// A vertex that is in no face gets the values of another.
AttributePlan plan_attributes(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                              std::span<const uint32_t> corner_sources, const Encoding& encoding);

// `surface` is equal to the one that was planned for. Nothing is written unless the file has MeshStage::attributes.
void write_attributes(RangeWriter& writer, const AttributePlan& plan, const pk::Surface& surface);
void write_attributes(StreamWriter& writer, const AttributePlan& plan, const pk::Surface& surface);

}  // namespace packer
