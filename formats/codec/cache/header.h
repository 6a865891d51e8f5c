// What a geometry cache says of itself in plain bytes. formats/spec/cache.md gives the whole format.
//
//     counts  [settings]  nodes  takes  [tables  opening  segment...]
//
// A header's coder has varint(value), real(value) and bytes(data, count).
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/cache/symbols.h"

namespace pk::cache {

constexpr uint32_t most_modes = 255, most_segment_frames = 1024, most_neighbours = 8;

// A float is stored as a varint of this, as its low bits are often zeros.
constexpr uint32_t reversed_bytes(uint32_t bits) {
    return bits << 24 | (bits & 0xff00) << 8 | (bits >> 8 & 0xff00) | bits >> 24;
}

// What predicts a point's step; see field.h.
struct Filter {
    static constexpr uint32_t tap_bits = 12, tap_count = 8, most_shift = 16;
    static constexpr int16_t one = 1 << tap_bits;

    int16_t taps[tap_count];
    uint32_t shift;  // steps lose so many low bits, so that they fit in 16
};

struct Counts {
    uint32_t nodes, takes, frames;
};

// Only of a cache with frames.
struct Settings {
    uint32_t point_count, table_count, mode_count;
    uint32_t segment_frames;   // from one key frame to the next
    uint32_t neighbour_pairs;  // how many neighbours predict a point, in twos
    uint32_t diagonal_share;   // in 64ths: how far their usual weights go from their mean towards a parallelogram
    uint32_t weight_step;      // in 64ths, of the changes to those weights; 0 if there are none
    uint32_t level_shift;      // contexts tell sizes apart by 2^level_shift half octaves
    uint32_t is_quick;         // 1 if frames other than key frames have the quicker code of misses.h
    uint32_t has_fields;       // 0 if the modes say it all
    float unit;                // the length of 1 in a frame's field
    Filter key_filter, filter;
};

// The times of a take's frames.
struct Timeline {
    float start, rate;     // evenly spaced, at `rate` a second
    const uint8_t* times;  // if `rate` is 0: a little-endian float for each frame

    float time_of(uint32_t frame) const {
        if (rate != 0) return start + float(frame) / rate;
        uint32_t bits = 0;
        for (uint32_t i = 4; i--;) bits = bits << 8 | times[4 * size_t(frame) + i];
        return PK_BIT_CAST(float, bits);
    }
};

template <class Coder>
void code_counts(Coder& coder, Counts& counts) {
    counts.nodes = coder.varint(counts.nodes);
    counts.takes = coder.varint(counts.takes);
    counts.frames = coder.varint(counts.frames);
}

template <class Coder>
void code_filter(Coder& coder, Filter& filter) {
    for (int16_t& tap : filter.taps) tap = int16_t(unzigzag(coder.varint(zigzag(tap))));
    filter.shift = coder.varint(filter.shift);
    coder.require(filter.shift <= Filter::most_shift);
}

template <class Coder>
void code_settings(Coder& coder, Settings& settings) {
    const auto code = [&](uint32_t& value, uint32_t least, uint32_t most) {
        value = coder.varint(value);
        coder.require(value >= least && value <= most);
    };
    code(settings.point_count, 1, ~0u);
    code(settings.table_count, 0, table::count);
    code(settings.mode_count, 0, most_modes);
    code(settings.segment_frames, 1, most_segment_frames);
    code(settings.neighbour_pairs, 1, most_neighbours / 2);
    code(settings.diagonal_share, 0, 64);
    code(settings.weight_step, 0, 64);
    code(settings.level_shift, 0, 5);
    code(settings.is_quick, 0, 1);
    code(settings.has_fields, 0, 1);
    if (!settings.has_fields) return;
    settings.unit = coder.real(settings.unit);
    code_filter(coder, settings.key_filter);
    code_filter(coder, settings.filter);
}

template <class Coder, class Take>
void code_take(Coder& coder, Take& take, Timeline& timeline) {
    take.clip = coder.varint(take.clip);
    take.frame_count = coder.varint(take.frame_count);
    if (take.frame_count == 0) return;
    take.interpolation = coder.varint(take.interpolation) ? PK_LINEAR : PK_STEP;
    timeline.rate = coder.real(timeline.rate);
    if (timeline.rate != 0) {
        timeline.start = coder.real(timeline.start);
    } else if (coder.require(take.frame_count < 1u << 30)) {
        timeline.times = coder.bytes(timeline.times, 4 * take.frame_count);
    }
}

}  // namespace pk::cache
