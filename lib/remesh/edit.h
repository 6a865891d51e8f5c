// A collapse, a flip or a move. Each replaces some faces of an overlay by a fan around one point, its centre.
#pragma once

#include "lib/remesh/overlay.h"

namespace packer {

struct Edit {
    struct Face {
        uint32_t slot;                   // the old face that it replaces
        std::array<uint32_t, 3> wedges;  // the first is the centre's
        std::array<PathUse, 3> paths;    // the old ones; pk::none for an edge that is new
        std::array<bool, 2> borders;     // whether its first edge and its last have no new face beyond them
        std::array<uint32_t, 2> spokes;  // those edges
        uint32_t centre_wedge;           // the place of its first wedge in `centre_wedges`
    };

    // An edge at the centre. It runs along side 0 or 2 of its left face.
    struct Spoke {
        uint32_t left, side;
        uint32_t right = pk::none;
        PathUse old_path;
        bool is_border = false;
    };

    uint32_t centre = pk::none, gone = pk::none;
    bool moves = false;  // whether all the centre's faces take part, so that it can be placed anew
    std::vector<uint32_t> old_faces;
    std::vector<Face> faces;
    std::vector<Spoke> spokes;
    std::vector<uint32_t> centre_wedges;

    // Each returns false if the edit would change the mesh's topology, or the course of a cut.
    bool plan_move(const Overlay& overlay, uint32_t point);
    bool plan_collapse(const Overlay& overlay, uint32_t from, uint32_t into, bool may_move);
    bool plan_flip(const Overlay& overlay, uint32_t face, uint32_t side);

private:
    void start(uint32_t point, bool may_move);
    void add_turned(const Overlay& overlay, uint32_t face, uint32_t corner);
    bool keeps_topology(const Overlay& overlay);
    bool redirect(const Overlay& overlay, Face& face) const;
    bool may_go(const Overlay& overlay, uint32_t from, uint32_t into) const;
    void link_spokes(const Overlay& overlay);

    std::vector<uint32_t> removed_, neighbours_;
};

}  // namespace packer
