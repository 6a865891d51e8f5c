// A rotation, perhaps with a mirror, that takes the edges of earlier faces to those of their copies.
#pragma once

#include "formats/codec/fast/integers.h"
#include "formats/codec/fast/vectors.h"

namespace pk::fast {

// Any length but 0 will do, so those of -1, 0 and 1 give every swap of axes exactly.
struct Quaternion {
    // A component of precision 0 is -1, 0 or 1. With any other it has 3 more bits, besides its sign.
    static constexpr uint32_t precision_count = 8;
    static constexpr uint32_t bits_of(uint32_t precision) { return precision ? precision + 3 : 0; }

    int32_t components[4];  // w, x, y, z
    bool mirrors;           // whether the result is negated
};

class Motion {
public:
    static constexpr uint32_t bits = 14;

    Motion() = default;
    explicit Motion(const Quaternion& turn) : columns_{}, mirrors_(turn.mirrors) {
        const int32_t w = turn.components[0], *const v = turn.components + 1;
        const int32_t square = w * w + v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        const uint32_t shift = excess(octave(uint32_t(square)), 15);
        const int32_t one = mirrors_ ? -(1 << bits) : 1 << bits, divisor = (square >> shift) + (square == 0);
        for (uint32_t row = 0; row < 3; row++) {
            for (uint32_t column = 0; column < 3; column++) {
                const int32_t twist =
                    row == column ? 2 * w * w - square : (column == (row + 1) % 3 ? -2 : 2) * w * v[3 - row - column];
                columns_[column][2 * row] = int16_t(((2 * v[row] * v[column] + twist) >> shift) * one / divisor);
            }
        }
    }

    bool mirrors() const { return mirrors_; }

    // Unless `is_long`, only the low 16 bits of each coordinate count.
    Ints apply(Ints way, bool is_long) const {
        const Ints low = (times_low_bits(way) + all_ints(1 << (bits - 1))) >> bits;
        return is_long ? low + (times_low_bits((way + all_ints(1 << 15)) >> 16) << (16 - bits)) : low;
    }

private:
    Ints times_low_bits(Ints way) const {
        return multiply_lane<0>(load(columns_[0]), way) + multiply_lane<1>(load(columns_[1]), way) +
               multiply_lane<2>(load(columns_[2]), way);
    }

    int16_t columns_[3][8];
    bool mirrors_;
};

// The motions of a surface, each in a slot, and the slots from the latest that was named to the earliest.
struct Motions {
    static constexpr uint32_t capacity = 128;

    Motion slots[capacity];
    uint8_t by_rank[capacity];
    uint32_t count;

    // Moves a slot to the front, and returns it.
    uint32_t recall(uint32_t rank) {
        const uint8_t slot = by_rank[rank];
        for (; rank > 0; rank--) by_rank[rank] = by_rank[rank - 1];
        return by_rank[0] = slot;
    }

    // Where the next one goes: once all are taken, in place of the earliest.
    uint32_t next_slot() const { return count < capacity ? count : by_rank[capacity - 1]; }

    uint32_t add(const Motion& motion) {
        if (count < capacity) {
            by_rank[count] = uint8_t(count);
            count++;
        }
        const uint32_t slot = recall(count - 1);
        slots[slot] = motion;
        return slot;
    }
};

}  // namespace pk::fast
