// How a clip's numbers are coded: as varints in streams, or in `min` by mixing what their contexts have seen.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/clip/clip.h"
#include "formats/codec/mixer.h"

namespace pk::clips {

// A kind of number. Each has a stream, and weights in the mixer, of its own.
enum class Field : uint32_t {
    header,
    model,
    step,
    level,
    link,
    gain,
    frame,  // gaps between keys and other listed frames, and runs of zeros
    extra,  // the values of corrections and holds
    key,
    coefficient,
    sample,
    count
};

constexpr Stream stream_of(Field field) { return first_clip_stream + uint32_t(field); }

// log2(value + 1) in 16ths, straight between powers of two. These are the top bits of a float that holds it exactly.
using Log4 = int32_t;
inline Log4 log_of(uint32_t value) {
    const float exact = float(int32_t(value < 1 << 20 ? value : 1 << 20) + 1);
    return (PK_BIT_CAST(int32_t, exact) >> 19) - 127 * 16;
}

inline uint32_t octaves_of(uint32_t value) { return uint32_t(log_of(value)) >> 4; }
constexpr uint32_t sign_of(int32_t value) { return value < 0 ? 2 : value > 0; }

// Small facts as one context. A curve's id has room for them too, as its low byte is nearly empty.
constexpr uint32_t facts(uint32_t first, uint32_t second, uint32_t third = 0) {
    return first + (second << 3) + (third << 22);
}

// What is known of a number before it is coded. Only `min` looks at it. More contexts than these saved under 1%.
struct Forecast {
    uint32_t first, second;  // contexts of the magnitude
    uint32_t sign;           // a context of the sign
    Log4 size;               // log_of(16 times a guess at the magnitude), or 0
};

}  // namespace pk::clips

namespace pk {

// What the clips of one block share.
struct ClipHistory {
    Mixer mixer;
    uint32_t clip_count;
    clips::Curves past[clips::farthest_clip_back + 1];  // a ring, by clip

    const clips::Curves& clip_back(uint32_t distance) const {
        return past[(clip_count - distance) & clips::farthest_clip_back];
    }
};

}  // namespace pk

namespace pk::clips {

// The mixer's table grows by `work`, in counters. Without meshes, it starts with the room that they would take.
template <class Coder>
void make_room(Coder& coder, uint32_t work) {
    constexpr uint32_t most = 1 << 17;
    const uint32_t fewest = !coder.template uses<ClipStage::lean_clips>() ? most
                            : coder.template uses<MeshStage::meshes>()    ? 1 << 12
                                                                          : 1 << 15;
    if (coder.failed() || !coder.clip_table.grows_with(work, {fewest, 1, most})) return;
    coder.clip_history->mixer.grow(coder, coder.clip_table.entries());
}

// The forecast size at which a number is as likely 0 as not, and how fast the odds change. Tuned on motion capture.
constexpr Log4 even_size = 56;
constexpr Logit8 hint_slope = 14;

// A field's sets of weights: three for the bit length, then the sign and the other bits.
constexpr uint32_t sign_set = 3, low_bits_set = 4, sets_per_field = 5;

// One decision. `node` tells apart those of one number, and `hint` is a guess at its logit, or 0.
template <class Coder>
bool code_decision(Coder& coder, bool bit, Field field, const Forecast& forecast, uint32_t node, uint32_t set,
                   Logit8 hint) {
    const uint32_t contexts[] = {forecast.first * 0x9e3779b1u, forecast.second * 0x2f0b4c47u};
    return coder.clip_history->mixer.code(coder, bit, {contexts, 2, &hint, hint != 0}, node << 4 | uint32_t(field),
                                          uint32_t(field) * sets_per_field + set);
}

// The bit length in unary, then the bits below the first. In a curve's body, those after the second are noise.
template <class Coder>
uint32_t code_count(Coder& coder, Field field, uint32_t value, const Forecast& forecast) {
    if constexpr (Coder::modelled) {
        uint32_t length = 0;
        for (; length < 32; length++) {
            const Logit8 odds =
                clamp((forecast.size - 16 * Log4(length) - even_size) * hint_slope, -logit_limit, logit_limit);
            const Logit8 hint = forecast.size ? odds | 1 : 0;
            if (!code_decision(coder, value >> length != 0, field, forecast, length, length < 2 ? length : 2, hint))
                break;
        }
        uint32_t result = length != 0;
        for (uint32_t left = length; left > 1; left--) {
            const bool bit = value >> (left - 2) & 1, is_noise = field >= Field::key && result > 1;
            result = result << 1 |
                     (is_noise ? coder.bit(bit, 1 << 15)
                               : code_decision(coder, bit, field, forecast, result << 6 | length, low_bits_set, 0));
        }
        return result;
    } else {
        return coder.number(stream_of(field), value);
    }
}

template <class Coder>
int32_t code_amount(Coder& coder, Field field, int32_t value, const Forecast& forecast) {
    if constexpr (Coder::modelled) {
        constexpr uint32_t sign_node = 33;
        const uint32_t size = code_count(coder, field, magnitude(value), forecast);
        const bool negative = size && code_decision(coder, value < 0, field, {forecast.sign}, sign_node, sign_set, 0);
        return int32_t(negative ? 0 - size : size);
    } else {
        return code_signed(coder, stream_of(field), value);
    }
}

// Numbers too few to need a model of their own. `min` tells them apart by these names.
enum class Setting : uint32_t {
    start,
    rate,
    ticks,
    end,
    dropped_bits,
    base,
    batch_count,
    curve_count,
    property,
    timing,
    interpolation,
    key_count,
    mark,
    track_count,
    node,
    tap,
    finest_stride,
    link_count,
    list_length,
};

template <class Coder>
uint32_t code_setting(Coder& coder, Setting setting, uint32_t value, uint32_t hint = 0) {
    return coder.number(stream_of(Field::header), value, uint32_t(setting), hint);
}

}  // namespace pk::clips
