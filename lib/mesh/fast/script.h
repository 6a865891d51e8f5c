// The spiral over a mesh: what happens at each gate, and the surface that the decoder will have.
#pragma once

#include <span>
#include <vector>

#include "formats/codec/fast/faces.h"
#include "formats/codec/fast/header.h"
#include "lib/container/recording.h"
#include "lib/container/writer.h"
#include "lib/mesh/polygons/half_edges.h"

namespace packer::fast {

struct Move {
    Step step;
    bool may_run = false, is_notch = false;  // see triangle_run.h
    bool closes = false;
    uint8_t fresh = 0;        // a bit for each of the first four corners that is a new vertex, but for corner 0
    uint32_t first_link = 0;  // in Script::links
};

struct FaceLink {
    Link link;
    int32_t walk = 0;  // of a far link: along the front, or 0
    uint32_t node = 0;
};

struct Script {
    SurfaceSize size = {};
    std::vector<Move> moves;
    std::vector<FaceLink> links;

    Writer memory{pk::all_stages};
    pk::Surface surface = {};       // in that memory
    std::vector<uint32_t> corners;  // for each of its corners, the mesh's

    bool has_diagonals() const;
    uint32_t degree_of(uint32_t face) const { return surface.face_starts[face + 1] - surface.face_starts[face]; }
};

// Covers the component of each seed, which is a corner, in turn. `twins` stands for the mesh's own, and may lack some.
// No face has a vertex twice.
Script trace_spiral(const HalfEdges& mesh, std::span<const uint32_t> twins, std::span<const uint32_t> seeds,
                    bool fills_notches);

// The diagonal of a corner's face, as if the face started there.
uint32_t diagonal_at(const HalfEdges& mesh, uint32_t corner);

// Writes what pk::fast::read_degree reads.
inline void write_degree(Recording& out, Step step, uint32_t degree) {
    if (step == other_face) out.number(symbol::degree[0], degree - 3);
}

// Writes what pk::fast::read_links reads, and builds the face as it does.
template <class OnFresh>
void write_links(Recording& out, const Script& script, const Move& move, Front& front, NewFace& face,
                 OnFresh on_fresh) {
    for (const FaceLink* next = &script.links[move.first_link]; !face.is_filled(); next++) {
        if (move.step == other_face) out.symbol(link_context(face), uint32_t(next->link));
        if (next->link == Link::ahead) {
            front.link_ahead(face);
        } else if (next->link == Link::back) {
            front.link_back(face);
        } else if (next->link == Link::fresh) {
            on_fresh();
            front.link_fresh(face);
        } else {
            out.signed_number(symbol::far_link[0], next->walk);
            if (next->walk == 0) out.many_raw(octave(front.node_count) + 1, next->node);
            front.link_far(face, next->node);
        }
    }
    front.end_face(face, front.may_close(face) && out.bit(bit::closes[0], move.closes));
}

}  // namespace packer::fast
