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
        const ValuePair pair = {value_in(from_), value_in(to_)};
        skip();
        return pair;
    }
    void skip() { bit_ += curve_++->width(); }
    void advance(uint32_t row_bytes) { from_ += row_bytes, to_ += row_bytes; }

private:
    float value_in(const uint8_t* row) const {
        const uint8_t* bytes = row + bit_ / 8;
        const uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t(bytes[3]) << 24;
        const uint32_t bits = word >> bit_ % 8 & ((1u << curve_->width()) - 1);
        return float(wrapping_sum(curve_->low(), int32_t(bits))) * curve_->unit();
    }

    const PackedCurve* curve_;
    const uint8_t *from_, *to_;
    uint32_t bit_ = 0;
};

// Turns a stereographic projection, in the first three components, into its unit quaternion.
template <class Number>
inline void unproject(Number (&q)[4]) {
    const Number factor = 2.0f / (1.0f + q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
    q[0] = q[0] * factor, q[1] = q[1] * factor, q[2] = q[2] * factor, q[3] = factor - 1.0f;
}

template <class Number>
inline void multiply(const Number (&a)[4], const Number (&b)[4], Number (&product)[4]) {
    product[0] = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1];
    product[1] = a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2];
    product[2] = a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0];
    product[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
}

}  // namespace pk::clips
