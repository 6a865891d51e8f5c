// The encoder's side of the traversal: it answers the questions of formats/codec/surface/traversal.h from the source.
#pragma once

#include <vector>

#include "formats/codec/surface/traversal.h"
#include "lib/mesh/traversal/route.h"

namespace packer {

class Guide {
public:
    explicit Guide(const Route& route);

    pk::surface::Header header() const { return header_; }

    // Moves to the face beyond a gate, or to the next seed if there is no gate. Returns its degree, or 0.
    uint32_t enter(const pk::surface::Front& front, uint32_t gate);

    pk::surface::Link link(const pk::surface::Front& front, const pk::surface::NewFace& face);
    uint32_t far_edge() const { return far_edge_; }
    pk::GridPoint point(uint32_t corner) const { return mesh_.point(origins_[corner]); }
    uint32_t diagonal() const { return diagonal_; }

    // For each corner so far, that of the mesh.
    std::vector<uint32_t> take_origins() { return std::move(origins_); }

private:
    uint32_t next_seed();
    uint32_t decoded_twin(uint32_t corner) const;
    uint32_t find_gap(const pk::surface::Front& front, const pk::surface::NewFace& face) const;

    const HalfEdges& mesh_;
    pk::surface::Header header_;
    std::vector<uint32_t> origins_;
    std::vector<uint32_t> decoded_;    // the inverse of origins_; `none` in the faces that are left
    std::vector<bool> reached_;        // for each vertex of the mesh, whether a face before the newest has it
    uint32_t newest_ = 0;              // the first corner of the newest face
    std::span<const uint32_t> seeds_;  // those that are left
    uint32_t first_left_ = 0;          // no corner before it is left
    uint32_t far_edge_ = 0;
    uint32_t diagonal_ = 0;
};

}  // namespace packer
