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

// Reads a batch's curves in turn.
class RowReader {
public:
    RowReader(const PackedBatch& batch, const Moment& moment)
        : curve_(batch.curves),
          rows_{batch.rows + moment.key * batch.row_size, batch.rows + moment.next_key * batch.row_size} {}

    // The next curve's values at the moment's two keys.
    void next(float& from, float& to) {
        const PackedCurve curve = *curve_;
        const uint32_t byte = bit_ / 8, shift = bit_ % 8, mask = (1u << curve.width()) - 1;
        skip();
        float* const values[] = {&from, &to};
        PK_UNROLLED for (uint32_t end = 0; end < 2; end++) {
            const uint8_t* bytes = rows_[end] + byte;
            const uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t(bytes[3]) << 24;
            *values[end] = float(wrapping_sum(curve.low(), int32_t(word >> shift & mask))) * curve.unit();
        }
    }

    // Its value at a share of the way from one to the other.
    float next_at(float share) {
        float from, to;
        next(from, to);
        return from + (to - from) * share;
    }

    void skip() { bit_ += curve_++->width(); }
    void advance(uint32_t row_bytes) { rows_[0] += row_bytes, rows_[1] += row_bytes; }

private:
    const PackedCurve* curve_;
    const uint8_t* rows_[2];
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
