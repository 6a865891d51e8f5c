// A baseline's mesh as arrays of numbers, and as integers on grids.
#pragma once

#include "lib/report/compare/mesh_baselines.h"

namespace packer {

// The positions, and then the other attributes.
std::vector<Attribute> streams_of(const Primitive& mesh);

// The reverse. Without triangles, each vertex is a point.
Primitive mesh_of(std::vector<Attribute> streams, std::vector<uint32_t> triangles);

// The corners of the triangles; none for points.
std::vector<uint32_t> triangles_of(const Primitive& mesh);

struct StreamGrid {
    std::vector<double> origin;  // the least of each component
    double step = 1;
    int bits = 1;  // that the largest coordinate needs
};

// For positions, UVs and colours. Throws an Error if it takes more than 30 bits.
StreamGrid grid_of(const Attribute& stream, const BaselinePrecision& precision);

struct QuantisedStream {
    Semantic semantic = Semantic::position;
    StreamGrid grid;
    std::vector<uint32_t> values;  // a normal has two, which are octahedral

    size_t width() const { return grid.origin.size(); }
};

std::vector<QuantisedStream> quantise_streams(const Primitive& mesh, const BaselinePrecision& precision);
std::vector<Attribute> dequantise_streams(const std::vector<QuantisedStream>& streams);

}  // namespace packer
