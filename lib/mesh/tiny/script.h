// The answers that lead the decoder's walk over a surface. They are the same whichever way they are then coded.
#pragma once

#include "lib/container/writer.h"
#include "lib/mesh/tiny/runs.h"

namespace packer::tiny {

struct Script {
    std::vector<uint32_t> outline, sizes, diagonals;
    std::vector<Place> corners;
    size_t piece_count = 0;
    pk::Stages stages;  // those that it needs

    pk::Surface surface = {};              // what the walk makes of it
    std::vector<uint32_t> source_corners;  // as in SurfacePlan
    std::unique_ptr<Writer> memory;        // holds the surface's arrays
};

// A seed other than 0 moves the start of the piece that has its index.
Script write_script(const PlacedFaces& faces, std::span<const Run> runs, std::span<const uint32_t> seeds = {});

// In about bits, tuned on low-polygon props. It never adapts, so that like faces get like bytes.
double price_of_offsets(const Place& from, const Place& to);

// Gives a script's answers in turn. The walk of a file without `patches` asks only for the header of the outline, and
// that of one without `quads` for no diagonal.
class Prompter {
public:
    explicit Prompter(const Script& script) : script_(script) {}

    uint32_t outline() { return script_.outline[next_outline_++]; }
    uint32_t size() { return script_.sizes[next_size_++]; }
    uint32_t diagonal() { return script_.diagonals[next_diagonal_++]; }
    const Place& corner() { return script_.corners[next_corner_++]; }

private:
    const Script& script_;
    size_t next_outline_ = 0, next_size_ = 0, next_diagonal_ = 0, next_corner_ = 0;
};

}  // namespace packer::tiny
