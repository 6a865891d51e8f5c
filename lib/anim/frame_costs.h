// What it costs, in bits, to move one curve at each frame while all the others stay.
//
// A probe's error is linear in that move, so its penalty, weight * (error / limit)^8, is a polynomial of degree 8, and
// so is the sum over any number of probes. Once the terms are summed, a search never looks at a probe again.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "lib/anim/float4.h"

namespace packer::anim {

// Moves of consecutive frames, in steps. Three zeros follow them in memory.
struct Move {
    size_t first = 0, count = 0;
    const float* shifts = nullptr;
    float factor = 1;
};

// A cost is convex, and a move seldom gains more than its slope and this share of its curvature promise.
constexpr float curvature_share = 0.15f;

class FrameCosts {
public:
    static constexpr size_t degree = 8, padding = 4;

    explicit FrameCosts(size_t frame_count);

    size_t frame_count() const { return frame_count_; }

    // Set these, then call `start`. `terms[i]` multiplies shift^(i + 1).
    std::array<std::vector<float>, degree> terms;
    std::vector<float> worst;  // the largest (error / limit)^2 among the probes

    // A shift outside these takes some probe over its limit, or further over, and costs a fine.
    std::vector<float> lowest, highest;
    float fine = 0;

    // A loaded clip has each frame on a grid of this many steps, and the frame is `residues` off it; 0 ignores that.
    float grid = 0;
    std::vector<float> residues;

    // Each frame's costs go to the frame that it repeats. With `only_broken`, only frames over the limit are of
    // interest.
    void start(std::span<const uint32_t> repeated_frames, bool only_broken);

    // Instead: `weight` times the square of each frame's miss, which starts as given.
    void start_squares(std::span<const uint32_t> repeated_frames, std::span<const float> misses, float weight);

    bool is_of_interest(size_t first, size_t count) const { return interest_[first + count] > interest_[first]; }
    float slope(size_t frame) const { return slopes_[frame]; }
    float curvature(size_t frame) const { return curvatures_[frame]; }
    float total() const;

    // The first and second derivatives of the cost along a move.
    std::array<float, 2> derivatives(const Move& move) const;

    // Makes the move if the cost falls by more than the `bits` that it adds.
    bool try_move(const Move& move, float bits);

private:
    Float4 on_grid(size_t frame, Float4 shift) const;
    Float4 fine_at(size_t frame, Float4 shift) const;
    Float4 cost_at(size_t frame, Float4 shift) const;
    void settle(size_t frame, Float4 shift);
    void fold(std::span<const uint32_t> repeated_frames);

    size_t frame_count_;
    float least_bits_ = 0;
    std::vector<float> shifts_, costs_, slopes_, curvatures_;
    std::vector<uint32_t> interest_;  // how many frames of interest come before each
};

}  // namespace packer::anim
