// The rigid motion, perhaps with a reflection, that takes one set of points onto another.
#pragma once

#include "formats/codec/surface/fixed.h"

namespace pk::surface {

// Points that correspond, each as seen from the first of its side.
struct Pairs {
    static constexpr uint32_t capacity = 14;

    uint32_t count;
    Vector ours[capacity], theirs[capacity];

    // About how much the distances from the pair after the last to the first three differ; 0 only if they are equal.
    // Past `limit`, it stops looking for more.
    Length4 distortion_of_next(Length4 limit) const {
        Length4 worst = 0;
        for (uint32_t i = 0; i < count && i < 3 && worst <= limit; i++) {
            int64_t excess = 0;
            Length4 size = cell;
            PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
                const Length4 a = ours[count][axis] - ours[i][axis], b = theirs[count][axis] - theirs[i][axis];
                excess += int64_t(a - b) * (a + b);
                size += absolute(a);
            }
            if (excess) worst = larger(worst, absolute(divide(excess, size + size / 3)) + 1);
        }
        return worst;
    }
};

class PatchFit {
public:
    Vector errors;  // the mean on each axis

    // Lines up the widest triangle of the pairs.
    void fit_rigid(const Pairs& pairs, bool mirrored) {
        const uint32_t first = farthest(pairs, 0), second = farthest(pairs, first);
        const Frame ours(pairs.ours[first], pairs.ours[second]), theirs(pairs.theirs[first], pairs.theirs[second]);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int32_t rise = ours.axes[2][axis];
            const Vector row = theirs.to_world({ours.axes[0][axis], ours.axes[1][axis], mirrored ? -rise : rise});
            errors[axis] = greatest;
            try_row(pairs, axis, row, 0);

            // Most copies keep to the axes, and such a row has no rounding noise.
            const uint32_t longest = longest_axis(row);
            if (absolute(row[longest]) > unit - unit / 32)
                try_axis(pairs, axis, longest, row[longest] < 0 ? -1 : 1, errors[axis] / 2 + 3);
        }
    }

    // Keeps or flips each axis.
    void fit_flips(const Pairs& pairs) {
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
            errors[axis] = greatest;
            PK_UNROLLED for (int32_t sign = -1; sign < 2; sign += 2) try_axis(pairs, axis, axis, sign, 0);
        }
    }

    Vector apply(const Vector& theirs) const { return rows_.to_local(theirs) + shift_; }

private:
    // The pair that is farthest from the line through the first and `other`.
    static uint32_t farthest(const Pairs& pairs, uint32_t other) {
        const Vector line = direction(pairs.ours[other]);
        uint32_t result = 0;
        Length4 widest = 0;
        for (uint32_t pair = 1; pair < pairs.count; pair++) {
            const Length4 away = rough_length(other ? cross(line, pairs.ours[pair]) : pairs.ours[pair]);
            if (away <= widest) continue;
            widest = away;
            result = pair;
        }
        return result;
    }

    // Adopts a row unless it fits worse than the one before, by more than `slack`.
    void try_row(const Pairs& pairs, uint32_t axis, const Vector& row, Length4 slack) {
        try_row(pairs, axis, row, slack, [&](const Vector& theirs) { return along(theirs, row); });
    }

    // The same for a row that only takes the axis `source`, with a sign.
    PK_INLINE void try_axis(const Pairs& pairs, uint32_t axis, uint32_t source, int32_t sign, Length4 slack) {
        Vector row = {};
        row[source] = sign * unit;
        try_row(pairs, axis, row, slack, [&](const Vector& theirs) { return sign * theirs[source]; });
    }

    template <class Apply>
    PK_INLINE void try_row(const Pairs& pairs, uint32_t axis, const Vector& row, Length4 slack, Apply apply_row) {
        Length4 misses[Pairs::capacity];
        int64_t sum = 0, spread = pairs.count - 1;
        for (uint32_t pair = 0; pair < pairs.count; pair++)
            sum += misses[pair] = pairs.ours[pair][axis] - apply_row(pairs.theirs[pair]);
        const Length4 shift = divide(sum, pairs.count);
        for (uint32_t pair = 0; pair < pairs.count; pair++) spread += absolute(misses[pair] - shift);
        const Length4 error = divide(spread, pairs.count);
        if (error > errors[axis] + slack) return;
        rows_.axes[axis] = row;
        shift_[axis] = shift;
        errors[axis] = error;
    }

    Frame rows_;
    Vector shift_;
};

}  // namespace pk::surface
