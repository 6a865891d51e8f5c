// A primitive's attributes, each in the least storage that adds little to its error.
#pragma once

#include "lib/compress/lattices.h"
#include "lib/compress/vertex_order.h"
#include "lib/compress/whole_uvs.h"

namespace packer::compress {

struct PrimitiveJob {
    const Glb& source;
    const Json& json;
    const Primitive& primitive;
    const MeshSteps& steps;
    const Lattice& lattice;
    const UvScales& uv_scales;
    double share;  // of each attribute's error, what may be added
};

struct QuantisedPrimitive {
    struct Attribute {
        std::string name;
        int target = -1;
        Column column;
    };

    VertexOrder order;
    bool is_reordered = false;
    std::vector<Attribute> attributes;
};

QuantisedPrimitive quantise_primitive(const PrimitiveJob& job);

// Points the primitive's JSON to the new accessors. Returns whether they need KHR_mesh_quantization.
bool write_primitive(const QuantisedPrimitive& primitive, Json& json, BufferWriter& writer);

// "TEXCOORD" of "TEXCOORD_1". All custom attributes are of the kind "".
std::string kind_of(const std::string& attribute);
uint32_t set_of(const std::string& attribute);

}  // namespace packer::compress
