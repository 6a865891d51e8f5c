// What a skinning is fitted to, and the samples of it that keep the search short.
#pragma once

#include "lib/reduce/bones/skinning.h"

namespace packer::bones {

using Neighbours = std::vector<std::vector<uint32_t>>;  // for each point, nearest first

// A miss costs its square, times the weights of its point and of its frame.
struct Target {
    Paths paths;
    std::vector<double> point_weights, frame_weights;
    Neighbours neighbours;
};

// With weights of 1.
Target target_of(Paths paths, Neighbours neighbours);

// Up to `count` frames whose shapes differ most from each other, starting with the rest pose.
std::vector<uint32_t> distinct_frames(const Paths& paths, size_t count);

// Up to `count` points whose paths are far from each other.
std::vector<uint32_t> spread_points(const Paths& paths, size_t count);

// For each path of `from`, the few of `among` that stay nearest to it in the first frames, which should be distinct
// ones. Faces play no part, so loose parts and clouds of points have neighbours too.
Neighbours nearest_paths(const Paths& from, const Paths& among);

}  // namespace packer::bones
