// The bitstreams of the curve models. Each reads `given`, which a reader points at `code`, and fills in `code`.
#pragma once

#include "formats/codec/clip/fields.h"
#include "formats/codec/clip/synthesis.h"

namespace pk::clips {

// What the earlier curves of a timeline did at one frame. Joints move together, so it says much about the next curve.
struct FrameNote {
    uint8_t keyed;       // a bit for each of the last curves with keys
    uint16_t key_share;  // of curves with a key here, in 4096ths, the later ones counting more
    uint16_t activity;   // a running mean of log_of(4 times the coefficient's magnitude), in 256ths
};

// A curve in its place. `notes` is only there in `min`.
struct Place {
    uint32_t id;
    uint32_t frame_count;
    FrameNote* notes;
};

// A running mean of magnitudes, in 16ths, to which the newest gives a half.
inline uint32_t update_mean(uint32_t mean, int32_t value) { return mean / 2 + magnitude(value) * 8; }

// The last sample, and a share of each of the last two differences.
inline int32_t predict_sample(const int32_t* samples, uint32_t frame, const int32_t* taps) {
    int32_t sum = 1 << tap_bits >> 1;
    for (uint32_t tap = 0; tap < tap_count && tap + 1 < frame; tap++) {
        const int32_t slope = wrapping_difference(samples[frame - tap - 1], samples[frame - tap - 2]);
        sum = wrapping_sum(sum, wrapping_product(slope, taps[tap]));
    }
    return wrapping_sum(samples[frame - 1], sum >> tap_bits);
}

template <class Coder>
void code_samples(Coder& coder, const CurveCode& given, CurveCode& code, const Place& place) {
    const bool fitted = coder.template uses<ClipStage::linear_prediction>();
    if (fitted) {
        for (uint32_t tap = 0; tap < tap_count; tap++) {
            code.taps[tap] = unzigzag(code_setting(coder, Setting::tap, zigzag(given.taps[tap]), tap));
        }
    }
    uint32_t mean = 0;
    int32_t residual = 0;
    for (uint32_t frame = 1; frame < place.frame_count && !coder.failed(); frame++) {
        const int32_t guess = fitted ? predict_sample(code.numbers, frame, code.taps) : code.numbers[frame - 1];
        const Forecast forecast = {place.id, octaves_of(mean), sign_of(residual), log_of(mean)};
        residual = code_amount(coder, Field::sample, wrapping_difference(given.numbers[frame], guess), forecast);
        code.numbers[frame] = wrapping_sum(guess, residual);
        mean = update_mean(mean, residual);
    }
}

// Frames with a value each: corrections, or holds, which cover that many more frames.
template <class Coder>
void code_frame_values(Coder& coder, const FrameValues& given, FrameValues& list, uint32_t frame_count,
                       bool are_holds) {
    list.count = code_setting(coder, Setting::list_length, given.count, are_holds);
    list.items = coder.template scratch<FrameValue>(list.count);
    uint32_t next = 0;  // the first frame that the next item may have
    for (uint32_t i = 0; i < list.count && !coder.failed(); i++) {
        FrameValue& item = list.items[i];
        Forecast forecast = {are_holds, facts(are_holds, next, frame_count), are_holds};
        const uint32_t gap = code_count(coder, Field::frame, given.items[i].frame - next, forecast);
        coder.require(gap < frame_count - next);
        item.frame = next += gap;
        forecast.second += gap << 3;
        item.value = code_amount(coder, Field::extra, given.items[i].value, forecast);
        const uint32_t length = are_holds ? uint32_t(item.value) : 0;
        coder.require(length < frame_count - next);
        next += length + 1;
    }
}

}  // namespace pk::clips
