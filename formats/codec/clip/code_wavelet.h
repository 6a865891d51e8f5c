// The bitstream of a wavelet curve: band after band from the coarsest, down to the finest that is not all zeros.
#pragma once

#include "formats/codec/clip/code_body.h"

namespace pk::clips {

// Predicts each coefficient from those around it, and from the earlier curves at the same frame.
//
//     coarser band:         uncle . . . . . . . parent . . . . . . . (the parent is on either side)
//     this band:      far . . . . . . near . . . . . . THIS
class CoefficientModel {
public:
    CoefficientModel(const int32_t* coefficients, const Place& place) : coefficients_(coefficients), place_(place) {}

    template <class Coder>
    int32_t code(Coder& coder, int32_t value, uint32_t frame, uint32_t stride, uint32_t band) {
        FrameNote& note = place_.notes[frame];
        const bool is_first_child = (frame + stride) & 2 * stride;
        const uint32_t outward = is_first_child ? stride : 0 - stride;
        const int32_t near = at(frame - 2 * stride), far = at(frame - 4 * stride);
        const int32_t parent = at(frame + outward), uncle = at(frame - 3 * outward);
        const uint32_t own = 8 * size(near) + 4 * size(far) + 2 * size(parent) + size(uncle);
        const Log4 own_size = log_of(own), others = note.activity >> 4;
        const Log4 likened = clamp(others + (excess_ >> 4), 0, 255);
        const Log4 expected = log_of((own + (5 << (likened >> 4))) / 2);
        int32_t vote = 0;
        for (uint32_t i = 0; i < FrameNote::remembered; i++) vote += agreement_[i] * clamp(note.coefficients[i], -1, 1);

        const uint32_t fine_band = band < 4 ? band : 4;
        const Forecast forecast = {
            4,
            {hash(expected / 6, fine_band), hash(own_size / 12, others / 8), hash(place_.id, band << 8 | own_size / 32),
             hash(log_of(size(note.coefficients[0])) / 16, log_of(size(near)) / 16 << 8 | log_of(size(parent)) / 16)},
            {(sign_of(near) * 3 + sign_of(far)) * 8 + fine_band, uint32_t((vote + 16) >> 5),
             ((sign_of(near) * 3 + sign_of(parent)) * 2 + is_first_child) * 8 + fine_band},
            expected + 1};
        value = code_amount(coder, Field::coefficient, value, forecast);
        learn(value, note);
        return value;
    }

private:
    int32_t at(uint32_t frame) const { return frame < place_.frame_count ? coefficients_[frame] : 0; }
    static uint32_t size(int32_t value) { return magnitude(value) < 4096 ? magnitude(value) : 4096; }

    void learn(int32_t value, FrameNote& note) {
        const int32_t activity = log_of(4 * size(value)) << 4;
        excess_ += (activity - note.activity - excess_) >> 3;
        note.activity = uint16_t(note.activity + ((activity - note.activity) >> 2));
        for (uint32_t i = FrameNote::remembered; i-- > 0;) {
            const int32_t both = clamp(value, -1, 1) * clamp(note.coefficients[i], -1, 1);
            if (both) agreement_[i] += (both * 256 - agreement_[i]) >> 3;
            note.coefficients[i] = i ? note.coefficients[i - 1] : int16_t(clamp(value, -4096, 4096));
        }
    }

    const int32_t* coefficients_;
    const Place& place_;
    int32_t excess_ = 0;                             // of this curve's activity over the notes'
    int32_t agreement_[FrameNote::remembered] = {};  // of its signs with each remembered curve's, in 256ths
};

// In streams, a band is runs of zeros, each but the last followed by a coefficient.
template <class Coder>
void code_band_as_runs(Coder& coder, const int32_t* given, int32_t* coefficients, uint32_t stride,
                       uint32_t frame_count) {
    for (uint32_t frame = stride; frame < frame_count; frame += 2 * stride) {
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
    uint32_t band = 0, finest_band = 0, used_frames = coarsest_stride(place.frame_count);
    while (used_frames >> band > 1) band++;
    if constexpr (!Coder::reads) {
        for (uint32_t frame = 1; frame < place.frame_count; frame++) used_frames |= given.numbers[frame] ? frame : 0;
        while (!(used_frames >> finest_band & 1)) finest_band++;
    }
    finest_band = code_setting(coder, Setting::finest_band, finest_band, band);

    CoefficientModel model(code.numbers, place);
    for (band++; band-- > finest_band;) {
        const uint32_t stride = 1u << band;
        if constexpr (Coder::modelled) {
            for (uint32_t frame = stride; frame < place.frame_count && !coder.failed(); frame += 2 * stride) {
                code.numbers[frame] = model.code(coder, given.numbers[frame], frame, stride, band);
            }
        } else {
            code_band_as_runs(coder, given.numbers, code.numbers, stride, place.frame_count);
        }
    }
}

}  // namespace pk::clips
