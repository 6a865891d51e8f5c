// The answers that lead the decoder's walk over a surface. They are the same whichever way they are then coded.
#pragma once

#include "lib/container/writer.h"
#include "lib/mesh/tiny/runs.h"

namespace packer::tiny {

struct Script {
    std::vector<uint32_t> outline, sizes, diagonals;
    std::vector<Place> corners;
    pk::Stages stages;  // those that it needs

    pk::Surface surface = {};              // what the walk makes of it
    std::vector<uint32_t> source_corners;  // as in SurfacePlan
    std::unique_ptr<Writer> memory;        // holds the surface's arrays
};

Script write_script(const PlacedFaces& faces, std::span<const Run> runs);

// Gives a script's answers in turn, to the walk of a file that may have more stages than the script needs.
class Prompter {
public:
    Prompter(const Script& script, const pk::Stages& file_stages);

    uint32_t outline() { return outline_[next_outline_++]; }
    uint32_t size() { return script_.sizes[next_size_++]; }
    uint32_t diagonal() { return script_.diagonals[next_diagonal_++]; }
    const Place& corner() { return script_.corners[next_corner_++]; }

private:
    const Script& script_;
    std::vector<uint32_t> outline_;
    size_t next_outline_ = 0, next_size_ = 0, next_diagonal_ = 0, next_corner_ = 0;
};

}  // namespace packer::tiny
