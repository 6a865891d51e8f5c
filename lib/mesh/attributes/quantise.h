// Rounds a primitive's attributes, vertex by vertex, to the precision that the options ask for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lib/mesh/options.h"
#include "lib/scene/scene.h"

namespace packer {

struct QuantisedAttribute {
    Semantic semantic = Semantic::custom;  // `weights` stands for a whole skin: each row is joint, weight, joint, ...
    uint32_t set = 0;
    int target = -1;
    std::string name;
    uint32_t width = 0;
    float step = 0;               // what a value of 1 stands for; 0 for integers
    std::vector<int32_t> values;  // `width` for each vertex. Directions are far finer than their error, as yet

    std::span<const int32_t> row(size_t vertex) const { return {values.data() + vertex * width, width}; }
};

struct QuantisedAttributes {
    std::vector<QuantisedAttribute> list;  // in the order of coding
    double normal_error = 1;               // degrees

    // For each vertex, the first one with the same snapped position and the same values.
    std::vector<uint32_t> first_equal;
};

// Takes every attribute of `primitive`, whatever `options.keep` says. `snapped` has each vertex's position as it will
// be decoded. Under a morph target a vertex is a whole number of `morph_step` from there, so it is within half a step
// of its place along each axis; primitives that share vertices must have the same step.
QuantisedAttributes quantise_attributes(const Primitive& primitive, std::span<const Vec3> snapped, double morph_step,
                                        const MeshOptions& options);

// The attributes as they will be decoded, in the source's order of vertices. Normals and tangents are not yet rounded.
std::vector<Attribute> snapped_attributes(const QuantisedAttributes& attributes);

}  // namespace packer
