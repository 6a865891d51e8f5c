// Faces as the walk will see them: corners share a point wherever they share a place.
#pragma once

#include <optional>

#include "formats/codec/tiny/walk.h"
#include "lib/mesh/polygons/quads.h"

namespace packer::tiny {

using pk::tiny::Copy;
using pk::tiny::Place;

struct PlacedFaces {
    HalfEdges mesh;
    std::vector<Place> places;     // each once
    std::vector<uint32_t> points;  // for each corner, its index in `places`

    const Place& place(uint32_t corner) const { return places[points[corner]]; }
    uint32_t first(uint32_t face) const { return mesh.face_starts[face]; }
    uint32_t size(uint32_t face) const { return mesh.face_starts[face + 1] - mesh.face_starts[face]; }

    // The corner of `image` that a copy makes of `corner`, if it makes that face of the corner's.
    std::optional<uint32_t> copied_corner(const Copy& copy, uint32_t corner, uint32_t image) const;
};

PlacedFaces place_faces(const GridPolygons& polygons, Pairing pairing);

}  // namespace packer::tiny
