// The bitstream of a wavelet curve: band after band from the coarsest, down to the finest that is not all zeros.
#pragma once

#include "formats/codec/clip/code_body.h"

namespace pk::clips {

// Predicts each coefficient from those around it, and from the earlier curves at the same frame.
//
//     coarser band:    uncle . . . . . . . . . . . parent      (or the other way round, for a second child)
//     this band:     far . . . . . . near . . . . THIS
//
// `excess` is a running mean of how much more active this curve is than the notes say.
template <class Coder>
void model_band(Coder& coder, const int32_t* given, int32_t* coefficients, uint32_t stride, const Place& place,
                int32_t& excess) {
    const auto at = [&](uint32_t frame) { return frame < place.frame_count ? coefficients[frame] : 0; };
    int32_t near = 0, far = 0;
    for (uint32_t frame = stride, outward = stride; frame < place.frame_count && !coder.failed();
         frame += 2 * stride, outward = 0 - outward) {
        FrameNote& note = place.notes[frame];
        const int32_t parent = at(frame + outward), uncle = at(frame - 3 * outward);
        const Log4 own = log_of(4 * magnitude(near) + magnitude(far) + 4 * magnitude(parent) + magnitude(uncle));
        const Log4 likened = clamp((note.activity + excess) >> 4, 0, 255);
        const Forecast forecast = {place.id + facts(0, octaves_of(stride)),
                                   facts(parent != 0, octaves_of(magnitude(near)), note.activity >> 7),
                                   facts(sign_of(near), sign_of(parent) * 2 + (outward == stride), stride > 2),
                                   own / 2 + likened * 3 / 4 + 15};
        far = near;
        near = coefficients[frame] = code_amount(coder, Field::coefficient, given[frame], forecast);
        const int32_t surprise = (log_of(4 * magnitude(near)) << 4) - note.activity;
        excess += (surprise - excess) >> 3;
        note.activity = uint16_t(note.activity + (surprise >> 2));
    }
}

// In streams, a band is runs of zeros, each but the last followed by a coefficient.
template <class Coder>
void code_band_as_runs(Coder& coder, const int32_t* given, int32_t* coefficients, uint32_t stride,
                       uint32_t frame_count) {
    for (uint32_t frame = stride; frame < frame_count && !coder.failed(); frame += 2 * stride) {
        uint32_t run = 0;
        if constexpr (!Coder::reads) {
            while (frame + 2 * stride * run < frame_count && !given[frame + 2 * stride * run]) run++;
        }
        run = coder.number(stream_of(Field::frame), run);
        if (coder.failed() || run > (frame_count - 1 - frame) / (2 * stride)) return;
        frame += 2 * stride * run;
        coefficients[frame] = code_signed(coder, stream_of(Field::coefficient), given[frame]);
    }
}

template <class Coder>
void code_wavelet(Coder& coder, const CurveCode& given, CurveCode& code, const Place& place) {
    const uint32_t coarsest = coarsest_stride(place.frame_count);
    uint32_t used_frames = coarsest;
    if constexpr (!Coder::reads) {
        for (uint32_t frame = 1; frame < place.frame_count; frame++) used_frames |= given.numbers[frame] ? frame : 0;
    }
    const uint32_t finest =
        code_setting(coder, Setting::finest_stride, (used_frames & (0 - used_frames)) - 1, coarsest);

    int32_t excess = 0;
    for (uint32_t stride = coarsest; stride > finest; stride /= 2) {
        if constexpr (Coder::modelled) {
            model_band(coder, given.numbers, code.numbers, stride, place, excess);
        } else {
            code_band_as_runs(coder, given.numbers, code.numbers, stride, place.frame_count);
        }
    }
}

}  // namespace pk::clips
