// A geometry cache with every choice made, and the passes that turn it into symbols.
#pragma once

#include "formats/codec/cache/frames.h"
#include "lib/cache/fields.h"
#include "lib/cache/symbol_writer.h"

namespace packer {

// How far a field's value may be from its target: the covering radius of the lattice of misses.
constexpr double field_reach = (1 << pk::cache::miss_bits) * 1.118033988749895;

// The points of a cache's mesh.
struct CachePoints {
    std::vector<LoggedSymbol> twins;  // what tells a decoder which vertices they are of
    std::vector<pk::cache::Ring> rings;
};

struct CachePlan {
    pk::cache::Settings settings = {};
    std::vector<pk::cache::Neighbours> neighbours;
    std::vector<pk::cache::Mode> modes;
    std::vector<int32_t> curves;  // for each frame, each mode's value
    Fields mode_targets, frame_targets;
    size_t frame_count = 0;

    size_t segment_count() const { return (frame_count + settings.segment_frames - 1) / settings.segment_frames; }
};

// Where a pass puts what it finds. Any may be null.
struct PassOutput {
    SymbolCounts* counts = nullptr;
    std::vector<LoggedSymbol>* symbols = nullptr;
    Fields* values = nullptr;  // of the targets' size: what a decoder gets for them
};

// The neighbours that the settings give, with their usual weights.
std::vector<pk::cache::Neighbours> usual_neighbours(const CachePoints& points, const pk::cache::Settings& settings);

// The points, their neighbours and the modes.
void pass_opening(const CachePoints& points, const CachePlan& plan, const PassOutput& output);

// The curves and fields of the frames from a key frame to before the next.
void pass_segment(const CachePlan& plan, size_t segment, const PassOutput& output);

// All segments, in parallel.
SymbolCounts count_segments(const CachePlan& plan, Fields* values = nullptr);

// The least Filter::shift with which nearly all of `sizes` fit in its 16 bits. A few that do not only cost bits.
uint32_t shift_for(std::vector<float> sizes);

}  // namespace packer
