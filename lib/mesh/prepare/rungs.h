// A coarse grid can cost more than a fine one: it tilts the faces that normals are rebuilt from, and rounds copies of a
// patch unlike each other. So the encoder also tries *rungs*: the grids of `--bits`, which depend only on the scene.
#pragma once

#include "lib/mesh/prepare/snapped_scene.h"

namespace packer {

// The rungs that are worth trying for some families.
struct Rungs {
    // In the world, each about twice the one before. Finer grids than the first, which depends on the geometry alone,
    // only cost more. The last is the coarsest that the points' errors allow.
    std::vector<double> errors;

    bool ends_as_asked = false;  // whether the last is as good as the grid that was asked for

    // That of the rung above the last. None if some points need a finer step than the last has: then a looser error
    // changes the rungs themselves.
    std::optional<double> next_error;

    // When a rung costs this many times the cheapest before it, no coarser one will be cheaper.
    double hopeless_ratio = 1;
};

// Of all the families in the file.
struct FileExtent {
    double longest_side = 0;
    size_t corners = 0;
};

// False if its lattice is binding, or so fine that the grid's integers could not count a finer one.
bool can_take_rungs(const SnappedFamily& snapped);

// For families that will all take the same rung.
Rungs rungs_worth_trying(std::span<SnappedFamily* const> families, const FileExtent& file);

// The lattice of the rung with this error. It is coded alike whatever was asked, except that a point which may not move
// so far gets a finer step.
Lattice take_rung(const SnappedFamily& snapped, double error, bool may_anchor);

// The same with no exception, only to see what a looser error would cost.
Lattice preview_rung(const SnappedFamily& snapped, double error, bool may_anchor);

}  // namespace packer
