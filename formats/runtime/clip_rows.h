// From a loaded clip's rows to values, for the sampler and for pk_read_keys.
#pragma once

#include "formats/runtime/lanes.h"
#include "formats/runtime/loaded_clip.h"

namespace pk::clips {

// A time, as two keys and the share of the way from one to the other.
struct Moment {
    uint32_t key, next_key;
    float share;
};

// A curve's values at a moment's two keys.
struct ValuePair {
    float from, to;

    float at(float share) const { return from + (to - from) * share; }
};

// Reads a batch's curves in turn.
class RowReader {
public:
    RowReader(const PackedBatch& batch, const Moment& moment)
        : curve_(batch.curves),
          from_(batch.rows + moment.key * batch.row_size),
          to_(batch.rows + moment.next_key * batch.row_size) {}

    ValuePair next() {
        const PackedCurve& curve = *curve_;
        const uint32_t byte = bit_ / 8, shift = bit_ % 8, mask = (1u << curve.width()) - 1;
        const auto value_in = [&](const uint8_t* bytes) {
            const uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t(bytes[3]) << 24;
            return float(wrapping_sum(curve.low(), int32_t(word >> shift & mask))) * curve.unit();
        };
        skip();
        return {value_in(from_ + byte), value_in(to_ + byte)};
    }
    void skip() { bit_ += curve_++->width(); }
    void advance(uint32_t row_bytes) { from_ += row_bytes, to_ += row_bytes; }

private:
    const PackedCurve* curve_;
    const uint8_t *from_, *to_;
    uint32_t bit_ = 0;
};

// Turns a stereographic projection, in the first three components, into its unit quaternion.
template <class Number>
inline void unproject(Number (&q)[4]) {
    Number square = 1.0f;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) square = square + q[i] * q[i];
    const Number factor = 2.0f / square;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) q[i] = q[i] * factor;
    q[3] = factor - 1.0f;
}

// Component i of a product of quaternions is the sum over j of a[3 - j] * b[i ^ j], with some terms negated.
template <class Number>
inline void multiply(const Number (&a)[4], const Number (&b)[4], Number (&product)[4]) {
    constexpr uint32_t negated = 0xe482;  // bit 4 i + j
    PK_UNROLLED for (uint32_t i = 0; i < 4; i++) {
        Number sum = a[3] * b[i];
        PK_UNROLLED for (uint32_t j = 1; j < 4; j++) {
            const Number term = a[3 - j] * b[i ^ j];
            sum = negated >> (4 * i + j) & 1 ? sum - term : sum + term;
        }
        product[i] = sum;
    }
}

}  // namespace pk::clips
