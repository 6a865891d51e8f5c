// The bitstream of a curve of keys: for each after the first, its frame and its difference from the key before.
#pragma once

#include "formats/codec/clip/code_body.h"

namespace pk::clips {

// `min` asks of each frame in turn whether it has a key, as other curves tend to have theirs at the same frames.
template <class Coder>
uint32_t model_key_frame(Coder& coder, uint32_t wanted, uint32_t previous, uint32_t last_gap, const Place& place) {
    constexpr uint32_t key_node = 34;
    uint32_t frame = previous + 1;
    for (; frame < place.frame_count - 1; frame++) {
        FrameNote& note = place.notes[frame];
        const uint32_t gap = log_of(frame - previous) / 6;
        const uint32_t contexts[] = {hash(gap, log_of(last_gap) / 8), hash(gap, note.keyed & 7),
                                     hash(place.id, gap / 2 * 2 + (note.keyed & 1)),
                                     hash(note.key_share >> 9, place.notes[frame + 1].key_share >> 10 << 8 | gap / 3)};
        const Logit8 hint = coder.logistic->stretch(note.key_share * 14 + 2048) | 1;
        const bool keyed = code_decision(coder, frame == wanted, Field::frame, contexts, 4, key_node, sign_set, hint);
        note.keyed = uint8_t(note.keyed << 1 | keyed);
        note.key_share = uint16_t(note.key_share + ((keyed * 4096 - note.key_share) >> 3));
        if (keyed) break;
    }
    return frame;
}

template <class Coder>
void code_keys(Coder& coder, const CurveCode& given, CurveCode& code, const Place& place) {
    FrameValue* keys = code.keys.items = coder.template scratch<FrameValue>(place.frame_count);
    const uint32_t last_frame = place.frame_count - 1;
    uint32_t count = 1, last_gap = 0, mean = 0, signs = 0, agreement = 0;
    int32_t last_change = 0;
    for (; !coder.failed() && keys[count - 1].frame < last_frame; count++) {
        const FrameValue previous = keys[count - 1], wanted = given.keys.items[count];
        uint32_t gap = wanted.frame - previous.frame;
        if constexpr (Coder::modelled) {
            gap = model_key_frame(coder, wanted.frame, previous.frame, last_gap, place) - previous.frame;
        } else {
            gap = coder.number(stream_of(Field::frame), wanted.frame == last_frame ? 0 : gap);
            if (gap == 0) gap = last_frame - previous.frame;
        }
        if (!coder.require(gap <= longest_key_gap && gap <= last_frame - previous.frame)) return;
        const uint32_t frame = keys[count].frame = previous.frame + gap;
        if (frame == last_frame && code.closed) continue;

        const int32_t peer = place.peer ? wrapping_difference(place.peer[frame], place.peer[previous.frame]) >> 5 : 0;
        const uint32_t own = log_of(mean), gap_size = log_of(gap) / 8, peer_size = log_of(magnitude(peer));
        const uint32_t height = log_of(magnitude(previous.value)), stage = count == 1 ? 0 : 1 + (frame == last_frame);
        const Forecast forecast = {
            5,
            {hash(own / 8, stage), hash(gap_size, log_of(magnitude(last_change)) / 16 << 8 | log_of(last_gap) / 16),
             hash(place.id, stage), hash(peer_size / 16, own / 24), hash(height / 12, log_of(last_frame - frame) / 24)},
            {hash(signs & 63, gap_size / 2),
             hash(sign_of(previous.value), log_of(last_frame - frame) / 16 * 2 + code.closed),
             hash(sign_of(peer), agreement & 15 ? agreement & 63 : place.id)},
            count == 1 ? 0 : Log4(own) + 1};
        last_change = code_amount(coder, Field::key, wrapping_difference(wanted.value, previous.value), forecast);
        keys[count].value = wrapping_sum(previous.value, last_change);
        mean = update_mean(mean, last_change, count > 1);
        signs = signs << 2 | sign_of(last_change);
        if (peer && last_change) agreement = agreement << 2 | (1 + ((peer < 0) == (last_change < 0)));
        last_gap = gap;
    }
    code.keys.count = count;
}

}  // namespace pk::clips
