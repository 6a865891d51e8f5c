// The facts by which the model weighs each kind of question. They were found by a local search, one fact at a time, for
// the least bytes on low-polygon props and cages at 8 bits. They are part of the format.
#pragma once

#include "formats/codec/tiny/facts.h"

namespace pk::tiny {

// Three facts make a context, and each question's list ends with `nothing`.
// clang-format off
constexpr uint8_t contexts[] = {
    // size
    exact_share, all_votes, rank,
    behind_first + in_lane + roughly, rank, nothing,
    onward + in_earlier_lanes + roughly, near_share, surface_number,
    ahead + in_lane + in_earlier_lanes + roughly, first + in_lane + in_earlier_lanes + roughly, rank,
    other_trapezoid + in_lane + in_earlier_lanes + roughly, best_match + in_lane, surface_number,
    behind_last + in_earlier_lanes + from_last, near_share, rank,
    behind_last + in_earlier_lanes + from_last, trapezoid + in_lane + in_earlier_lanes, rank,
    nothing,
    // link
    exact_share, rank, nothing,
    near_share, least_miss, least_miss,
    near_share, all_votes, rank,
    trapezoid + in_lane + in_earlier_lanes, rank, situation,
    behind_first + roughly, rank, nothing,
    back + in_lane + roughly, rank, situation,
    other_trapezoid + in_lane + roughly, exact_votes, rank,
    parallelogram + in_lane + in_earlier_lanes + roughly, rank, situation,
    angle + behind_last, rank, nothing,
    angle + first, angle + first, rank,
    angle + second, angle + first, situation,
    angle + above, rank, situation,
    nothing,
    // coordinate
    near_share, least_miss, nothing,
    near_share, exact_votes, nothing,
    first + in_lane, asked_lanes, asked_lanes,
    origin + in_lane, surface_number, asked_lanes,
    last + in_lane + in_earlier_lanes, surface_number, asked_lanes,
    origin + in_lane + in_earlier_lanes, origin + in_earlier_lanes, asked_lanes,
    first + in_lane + roughly, origin + in_lane, last + in_lane,
    last + in_lane + roughly, last + in_earlier_lanes, situation,
    parallelogram + in_lane + roughly, situation, nothing,
    parallelogram + in_lane + roughly, surface_number, asked_lanes,
    onward + in_lane + roughly, last + in_lane + roughly, situation,
    trapezoid + in_earlier_lanes + roughly, trapezoid + in_lane + roughly, situation,
    other_trapezoid + in_earlier_lanes + roughly, other_trapezoid + in_lane + roughly, situation,
    best_match + in_lane + in_earlier_lanes + roughly, asked_lanes, nothing,
    best_match + in_lane + in_earlier_lanes + roughly, last + in_lane + roughly, situation,
    angle + behind_last, situation, nothing,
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
