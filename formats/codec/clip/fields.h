// How a clip's numbers are coded: as varints in streams, or in `min` by mixing what their contexts have seen.
#pragma once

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

// log2(value + 1) in 16ths, straight between powers of two.
using Log4 = int32_t;
constexpr Log4 log_of(uint32_t value) {
    Log4 log = 0;
    for (value = ((value < 1 << 20 ? value : 1 << 20) + 1) << 4; value >= 32; value >>= 1) log += 16;
    return log + Log4(value) - 16;
}

constexpr uint32_t sign_of(int32_t value) { return value < 0 ? 2 : value > 0; }

// What is known of a number before it is coded. Only `min` looks at it.
struct Forecast {
    static constexpr uint32_t most_contexts = 5, sign_context_count = 3;

    uint32_t context_count;
    uint32_t contexts[most_contexts];
    uint32_t sign_contexts[sign_context_count];
    Log4 size;  // log_of(16 times the expected magnitude), or 0
};

}  // namespace pk::clips

namespace pk {

// What the clips of one block share.
struct ClipHistory {
    static constexpr uint32_t latest_bits = 12;

    Mixer mixer;
    uint32_t clip_count;
    clips::Curves past[clips::farthest_clip_back + 1];  // a ring, by clip
    const clips::Curve* latest[1 << latest_bits];       // by a hash of the id

    const clips::Curves& clip_back(uint32_t distance) const {
        return past[(clip_count - distance) & clips::farthest_clip_back];
    }
};

}  // namespace pk

namespace pk::clips {

constexpr uint32_t mixer_counter_bits = 18;

// A field's sets of weights: three for the bit length, then the sign and the other bits.
constexpr uint32_t sign_set = 3, low_bits_set = 4, sets_per_field = 5;

// One decision of a number. `hint` is a guess at its logit.
template <class Coder>
bool code_decision(Coder& coder, bool bit, Field field, const uint32_t* contexts, uint32_t count, uint32_t node,
                   uint32_t set, Logit8 hint) {
    const Logit8 hints[] = {clamp(hint, -logit_limit, logit_limit)};
    return coder.clip_history->mixer.code(coder, bit, {contexts, count, hints, hint != 0}, node << 4 | uint32_t(field),
                                          uint32_t(field) * sets_per_field + set);
}

// The bit length in unary, then the bits below the first. Those of a curve's body are noise after the second.
template <class Coder>
uint32_t model_magnitude(Coder& coder, Field field, uint32_t value, const Forecast& forecast) {
    const auto decide = [&](bool bit, uint32_t node, uint32_t set, Logit8 hint) {
        return code_decision(coder, bit, field, forecast.contexts, forecast.context_count, node, set, hint);
    };
    uint32_t length = 0;
    for (; length < 32; length++) {
        const Logit8 hint = forecast.size ? (forecast.size - 16 * Log4(length + 4)) * 12 + 1 : 0;
        if (!decide(value >> length != 0, length, length < 2 ? length : 2, hint)) break;
    }
    uint32_t result = length != 0;
    for (uint32_t left = length; left > 1; left--) {
        const bool bit = value >> (left - 2) & 1;
        const bool is_noise = field >= Field::key && left < length;
        result =
            result << 1 | (is_noise ? coder.bit(bit, 1 << 15) : decide(bit, result << 6 | length, low_bits_set, 0));
    }
    return result;
}

template <class Coder>
uint32_t code_count(Coder& coder, Field field, uint32_t value, const Forecast& forecast) {
    if constexpr (Coder::modelled) {
        return model_magnitude(coder, field, value, forecast);
    } else {
        return coder.number(stream_of(field), value);
    }
}

template <class Coder>
int32_t code_amount(Coder& coder, Field field, int32_t value, const Forecast& forecast) {
    if constexpr (Coder::modelled) {
        constexpr uint32_t sign_node = 33;
        const uint32_t size = model_magnitude(coder, field, magnitude(value), forecast);
        const bool negative = size && code_decision(coder, value < 0, field, forecast.sign_contexts,
                                                    Forecast::sign_context_count, sign_node, sign_set, 0);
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
    finest_band,
};

template <class Coder>
uint32_t code_setting(Coder& coder, Setting setting, uint32_t value, uint32_t hint = 0) {
    return coder.number(stream_of(Field::header), value, uint32_t(setting), hint);
}

}  // namespace pk::clips
