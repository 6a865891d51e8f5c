// What a codec of surfaces is given, and what it gives back.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "formats/codec/mesh/surface.h"
#include "formats/codec/stages.h"

namespace packer {

// Faces of three or more corners, in any arrangement: open, non-manifold, degenerate or repeated.
struct GridPolygons {
    std::vector<pk::GridPoint> points;        // each coordinate is within +-2^29
    std::vector<uint32_t> face_starts = {0};  // for each face its first corner, then the number of corners
    std::vector<uint32_t> vertices;           // for each corner, its point. Faces are neighbours if they share these

    // Empty, or a key for each corner. Two triangles become a quad only if their keys agree at both ends of the edge
    // between them, so either's corner can speak for the quad's.
    std::vector<uint32_t> corner_keys;

    bool keeps_components = false;  // whether the faces of each must follow each other, so that it can be placed
    bool keeps_points = false;      // whether points at one place must stay apart
};

// A surface with every choice made. Copies are cheap.
struct SurfacePlan {
    // What the decoder will have, whatever was written before it. Unused points are gone, and a point at which several
    // fans of faces touch has a vertex for each.
    pk::Surface surface = {};

    // For each corner of `surface`, the corner of the source. Where two triangles meet in a quad, that of either.
    const uint32_t* source_corners = nullptr;

    pk::Stages stages;  // those that it uses

    std::shared_ptr<const void> choices;  // what its codec will write; it owns the arrays
};

}  // namespace packer
