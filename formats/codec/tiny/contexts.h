// The facts by which the model weighs each kind of question. They were found by a local search for the least bytes on
// low-polygon props, characters and cages at 8 bits. They are part of the format.
#pragma once

#include "formats/codec/tiny/facts.h"

namespace pk::tiny {

// Three facts make a context, and each question's list ends with `nothing`.
// clang-format off
constexpr uint8_t contexts[] = {
    // size
    exact_share, all_votes, rank,
    behind_first + in_lane + roughly, rank, nothing,
    onward + in_earlier_lanes + roughly, near_share, least_miss,
    ahead + in_lane + in_earlier_lanes + roughly, first + in_lane + in_earlier_lanes + roughly, rank,
    onward + in_lane + in_earlier_lanes + roughly, third + roughly, behind_first + in_lane,
    onward + in_lane + in_earlier_lanes + from_last, behind_last + in_lane + in_earlier_lanes, above + in_earlier_lanes,
    origin + in_lane + in_earlier_lanes + from_last, onward + in_lane + in_earlier_lanes + from_last, rank,
    nothing,
    // link
    exact_share, rank, nothing,
    near_share, least_miss, nothing,
    near_share, all_votes, rank,
    trapezoid + in_lane + in_earlier_lanes, rank, situation,
    behind_first + roughly, rank, nothing,
    back + in_lane + roughly, rank, situation,
    other_trapezoid + in_lane + roughly, exact_votes, rank,
    parallelogram + in_lane + in_earlier_lanes + roughly, rank, situation,
    angle + behind_last, rank, nothing,
    angle + first, rank, nothing,
    angle + second, angle + first, situation,
    angle + above, rank, situation,
    nothing,
    // coordinate
    near_share, least_miss, nothing,
    origin + in_lane, surface_number, asked_lanes,
    last + in_lane + in_earlier_lanes, surface_number, asked_lanes,
    origin + in_lane + in_earlier_lanes, origin + in_earlier_lanes, asked_lanes,
    first + in_lane + roughly, parallelogram + in_lane, situation,
    parallelogram + in_lane + roughly, situation, nothing,
    onward + in_lane + roughly, asked_lanes, nothing,
    onward + in_lane + roughly, behind_first + in_lane + in_earlier_lanes, situation,
    trapezoid + in_lane + roughly, rank_bits, situation,
    other_trapezoid + in_earlier_lanes + roughly, other_trapezoid + in_lane + roughly, situation,
    third + in_lane + in_earlier_lanes + roughly, fourth + in_lane, asked_lanes,
    best_match + in_lane + in_earlier_lanes + roughly, asked_lanes, nothing,
    origin + from_last, last + roughly, origin + in_lane,
    origin + from_last, origin + in_lane + in_earlier_lanes, nothing,
    angle + behind_last, situation, nothing,
    angle + first, situation, nothing,
    angle + above, asked_lanes, situation,
    nothing,
    // diagonal
    exact_votes, all_votes, rank,
    exact_share, rank_bits, rank,
    behind_last + in_lane, rank, surface_number,
    behind_first + roughly, onward + in_lane, rank,
    second + from_last, first + from_last, rank,
    parallelogram + in_earlier_lanes + roughly + from_last, rank, surface_number,
    nothing,
    // sheet
    rank, situation, nothing,
    nothing,
};
// clang-format on

// Where its list starts.
enum class Question : uint32_t { size = 0, link = 22, coordinate = 59, diagonal = 111, sheet = 130 };

}  // namespace pk::tiny
