// Any polygons as an oriented manifold with borders: edges are paired, and what cannot be paired is a border.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/mesh/polygons/grid_polygons.h"

namespace packer {

// As in pk::Surface, a corner also stands for the edge from it to the next corner.
struct HalfEdges {
    std::vector<pk::GridPoint> points;
    std::vector<uint32_t> face_starts = {0};
    std::vector<uint8_t> diagonals;  // for each face, as in pk::Surface

    // For each corner:
    std::vector<uint32_t> vertices;
    std::vector<uint32_t> faces;
    std::vector<uint32_t> twins;
    std::vector<uint32_t> sources;  // its corner in the GridPolygons; empty if that has the same number

    uint32_t face_count() const { return uint32_t(face_starts.size() - 1); }
    uint32_t corner_count() const { return uint32_t(vertices.size()); }
    uint32_t degree(uint32_t corner) const { return face_starts[faces[corner] + 1] - face_starts[faces[corner]]; }
    uint32_t next(uint32_t corner) const {
        return corner + 1 == face_starts[faces[corner] + 1] ? face_starts[faces[corner]] : corner + 1;
    }
    uint32_t previous(uint32_t corner) const {
        return (corner == face_starts[faces[corner]] ? face_starts[faces[corner] + 1] : corner) - 1;
    }
    uint32_t source(uint32_t corner) const { return sources.empty() ? corner : sources[corner]; }
    const pk::GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }
};

// Each fan of faces around a point becomes a vertex.
HalfEdges connect_faces(const GridPolygons& polygons);

// The same, but a face that would have one vertex twice is cut loose.
HalfEdges connect_simple_faces(const GridPolygons& polygons);

}  // namespace packer
