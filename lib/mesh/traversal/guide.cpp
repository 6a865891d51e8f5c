#include "lib/mesh/traversal/guide.h"

#include <utility>

namespace packer {

using pk::surface::Front, pk::surface::Link, pk::surface::NewFace;

Guide::Guide(const Route& route)
    : mesh_(*route.mesh),
      header_{mesh_.corner_count(), route.options},
      decoded_(mesh_.corner_count(), pk::none),
      reached_(mesh_.points.size()),
      seeds_(route.seeds) {
    origins_.reserve(mesh_.corner_count());
}

uint32_t Guide::enter(const Front& /*front*/, uint32_t gate) {
    const uint32_t entry = gate == pk::none ? next_seed() : mesh_.twins[origins_[gate]];
    if (entry == pk::none || decoded_[entry] != pk::none) return 0;

    for (; newest_ < origins_.size(); newest_++) reached_[mesh_.vertices[origins_[newest_]]] = true;
    for (uint32_t corner = entry; decoded_[corner] == pk::none; corner = mesh_.next(corner)) {
        decoded_[corner] = uint32_t(origins_.size());
        origins_.push_back(corner);
    }
    const uint32_t face = mesh_.faces[entry];
    diagonal_ = mesh_.diagonals[face];
    if (diagonal_ && (entry - mesh_.face_starts[face]) % 2) diagonal_ = 3 - diagonal_;
    return mesh_.degree(entry);
}

Link Guide::link(const Front& front, const NewFace& face) {
    // The last old edge of a loop is kept for the face's own last edge.
    const auto is_twin = [&](uint32_t edge, uint32_t other) {
        return face.ahead != face.back && other < face.first && decoded_twin(edge) == other;
    };
    // A polygon that passes a vertex twice could otherwise run into its own edges.
    if (is_twin(face.high, face.ahead) && front.after(face.ahead) < face.first) return Link::ahead;
    if (is_twin(face.low - 1, face.back)) return Link::back;
    far_edge_ = reached_[mesh_.vertices[origins_[face.low]]] ? find_gap(front, face) : pk::none;
    return far_edge_ < face.first && front.is_open(far_edge_) && far_edge_ != face.ahead ? Link::far : Link::fresh;
}

// The seeds can run out, as a gap of two edges closes even if there are faces in it.
uint32_t Guide::next_seed() {
    if (!seeds_.empty()) return std::exchange(seeds_, seeds_.subspan(1)).front();
    while (decoded_[first_left_] != pk::none) first_left_++;
    return first_left_;
}

uint32_t Guide::decoded_twin(uint32_t corner) const {
    const uint32_t twin = mesh_.twins[origins_[corner]];
    return twin == pk::none ? pk::none : decoded_[twin];
}

// Swings around the vertex of the face's `low` corner, each way in turn, to the nearest face that is already there.
uint32_t Guide::find_gap(const Front& front, const NewFace& face) const {
    const uint32_t start = origins_[face.low];
    for (uint32_t leaving = mesh_.twins[mesh_.previous(start)]; leaving != pk::none;) {
        if (leaving == start) break;
        if (decoded_[leaving] < face.first) return decoded_[leaving];
        leaving = mesh_.twins[mesh_.previous(leaving)];
    }
    for (uint32_t arriving = mesh_.twins[start]; arriving != pk::none;) {
        if (mesh_.next(arriving) == start) break;
        if (decoded_[arriving] < face.first)
            return front.is_open(decoded_[arriving]) && decoded_[arriving] != face.back
                       ? front.after(decoded_[arriving])
                       : pk::none;
        arriving = mesh_.twins[mesh_.next(arriving)];
    }
    return pk::none;
}

}  // namespace packer
