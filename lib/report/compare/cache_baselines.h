// Other ways to store the frames of a geometry cache, each really decoded. They get its faces and times for free.
#pragma once

#include <vector>

#include "lib/scene/math.h"

namespace packer {

// The places of some points in one frame after another.
struct PointFrames {
    size_t point_count = 0;
    std::vector<Vec3> places;
};

struct CodedFrames {
    size_t bytes = 0;
    double decode_seconds = 0;  // of all frames, to floats or integers
    std::vector<Vec3> decoded;
};

// `cell` is that of the grid, for those that round.
CodedFrames raw_frames(const PointFrames& frames, double cell);   // floats
CodedFrames zstd_frames(const PointFrames& frames, double cell);  // those through zstd

// Integers on one grid, as first or second differences in time, with or without differences along the points, a byte
// plane at a time through zstd. The least of the four counts.
CodedFrames delta_frames(const PointFrames& frames, double cell);

// The same differences in time through meshoptimizer's vertex codec, which takes those along the points, then zstd.
CodedFrames meshopt_frames(const PointFrames& frames, double cell);

}  // namespace packer
