// The walk's answers as bytes, which are left for an executable packer to compress.
#pragma once

#include "formats/codec/tiny/walk.h"

namespace pk::tiny {

constexpr Stream size_stream = outline_stream + 1;
constexpr Stream step_stream = outline_stream + 2;
constexpr Stream offset_stream = outline_stream + 3;
constexpr Stream diagonal_stream = outline_stream + 4;

// A step has a bit for each lane that has an offset, and above those the guess that the offsets are from. The corner
// that closes a face completes another parallelogram than those before it.
//
//        ahead        back          * . . . . back             *              last . . . . *
//          |            |           :           |            .   .              |          :
//        last <------ first       last <----- first      last <--- first     behind <--- first
//                                                            `. .'
//                                                           behind
enum Guess : uint32_t { at_last, at_ahead, at_back, at_parallelogram, guess_count };

inline Place guess_corner(const Front& front, uint32_t known, uint32_t guess) {
    const Point *const first = front.face->from, *const last = front.last;
    Place place = guess == at_ahead ? last->before : guess == at_back ? first->after : last->place;
    if (guess == at_parallelogram) {
        const bool closes = known + 1 == front.face->size;
        const Place &to = closes ? first->place : first->after, &from = closes ? front.behind->place : first->place;
        for (uint32_t lane = 0; lane < lane_count; lane++) place.lanes[lane] += to.lanes[lane] - from.lanes[lane];
    }
    return place;
}

template <class Coder>
struct ByteSource {
    Coder& coder;

    uint32_t outline() const { return coder.number(outline_stream, 0); }
    uint32_t size(const Front& /*front*/) const { return coder.number(size_stream, 0); }
    uint32_t diagonal(const Front& /*front*/) const { return coder.number(diagonal_stream, 0); }

    Place corner(const Front& front, uint32_t known) const {
        const uint32_t step = coder.number(step_stream, 0);
        Place place = guess_corner(front, known, step >> lane_count);
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            if (step >> lane & 1) place.lanes[lane] += uint32_t(code_signed(coder, offset_stream, 0));
        }
        return place;
    }
};

}  // namespace pk::tiny
