// The bitstream of a curve of keys: for each after the first, its frame and its difference from the key before.
#pragma once

#include "formats/codec/clip/code_body.h"

namespace pk::clips {

// `min` asks of each frame in turn whether it has a key, as other curves tend to have theirs at the same frames.
template <class Coder>
uint32_t code_key_gap(Coder& coder, uint32_t wanted, uint32_t previous, const Place& place) {
    const uint32_t longest = place.frame_count - 1 - previous;
    if constexpr (Coder::modelled) {
        constexpr uint32_t key_node = 34;
        for (uint32_t gap = 1; gap < longest; gap++) {
            FrameNote& note = place.notes[previous + gap];
            const Forecast forecast = {facts(note.keyed & 7, log_of(gap) >> 3, octaves_of(longest - gap)),
                                       place.id + facts(0, note.keyed & 1, note.key_share >> 9)};
            const Logit8 hint = coder.logistic->stretch(note.key_share * 14 + 2048) | 1;
            const bool keyed = code_decision(coder, gap == wanted, Field::frame, forecast, key_node, sign_set, hint);
            note.keyed = uint8_t(note.keyed << 1 | keyed);
            note.key_share = uint16_t(note.key_share + ((keyed * 4096 - note.key_share) >> 4));
            if (keyed) return gap;
        }
        return longest;
    } else {
        const uint32_t gap = coder.number(stream_of(Field::frame), wanted == longest ? 0 : wanted);
        coder.require(gap <= longest);
        return gap ? gap : longest;
    }
}

template <class Coder>
void code_keys(Coder& coder, const CurveCode& given, CurveCode& code, const Place& place) {
    FrameValue* keys = code.keys.items = coder.template scratch<FrameValue>(place.frame_count);
    const uint32_t last_frame = place.frame_count - 1;
    uint32_t count = 1, mean = 0, signs = 0;
    for (; !coder.failed() && keys[count - 1].frame < last_frame; count++) {
        const FrameValue previous = keys[count - 1], wanted = given.keys.items[count];
        const uint32_t gap = code_key_gap(coder, wanted.frame - previous.frame, previous.frame, place);
        if (!coder.require(gap <= longest_key_gap)) return;
        const uint32_t frame = keys[count].frame = previous.frame + gap;
        if (frame == last_frame && code.closed) continue;

        const Forecast forecast = {place.id + facts(0, count == 1), facts(octaves_of(gap) & 7, octaves_of(mean)),
                                   facts(sign_of(previous.value), signs & 15, octaves_of(last_frame - frame)),
                                   log_of(mean)};
        const int32_t change =
            code_amount(coder, Field::key, wrapping_difference(wanted.value, previous.value), forecast);
        keys[count].value = wrapping_sum(previous.value, change);
        mean = update_mean(count == 1 ? magnitude(change) * 16 : mean, change);
        signs = signs << 2 | sign_of(change);
    }
    code.keys.count = count;
}

}  // namespace pk::clips
