// Recursive least squares as a Gram-Schmidt ladder: each regressor is stripped of what those before it explain. This
// form corrects its own rounding errors, so it works in fixed point. After Ling, Manolakis and Proakis, "A recursive
// modified Gram-Schmidt algorithm for least-squares estimation".
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/thoroughness.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

// Starts as zeroed memory. Every call on one object has the same `count`.
template <uint32_t capacity>
class LeastSquares {
public:
    static constexpr int32_t typical_error = 1024;  // in a sample to learn from

    int32_t weight(uint32_t regressor) const { return weights_[regressor]; }  // in 2^-20

    // Learning takes most of the time, so the more samples it has seen, the fewer it takes.
    bool wants_sample(const Thoroughness& thoroughness) {
        offered_++;
        return offered_ % uint32_t(clamp(int32_t(offered_ >> thoroughness.eager_bits) + 1, 1, thoroughness.sparsest)) ==
               0;
    }

    // The sample is `count` regressors and then the value to predict. It is overwritten.
    void learn(int32_t* sample, uint32_t count) {
        int32_t novelty = unit;
        for (uint32_t j = 0; j < count; j++) {
            int64_t& energy = energies_[j];
            int32_t* const shares = shares_of(j);
            const int32_t error = clamp(sample[j], -error_limit, error_limit);
            const int64_t weighted = int64_t(error) * novelty;
            energy += (weighted * error >> 16) - (energy >> tuning::memory_bits);
            const int32_t gain = divide(weighted * unit, energy + tuning::ridge);  // in 2^-32
            novelty -= int32_t(novelty * (int64_t(gain) * error >> 16) >> 16);
            for (uint32_t k = j + 1; k <= count; k++) {
                sample[k] = wrapping_difference(sample[k], int32_t(int64_t(shares[k]) * error >> 20));
                shares[k] = wrapping_sum(shares[k], int32_t((int64_t(gain) * sample[k] + 2048) >> 12));
            }
        }
        weights_[count] = -(1 << 20);
        for (uint32_t j = count; j--;) {
            int64_t sum = 0;
            for (uint32_t k = j + 1; k <= count; k++) sum -= int64_t(shares_of(j)[k]) * weights_[k];
            weights_[j] = saturated(sum >> 20);
        }
    }

private:
    static constexpr int32_t error_limit = 1 << 20;

    // Of a rung's error in each later one, in 2^-20. The rows of this triangle have no gaps between them.
    int32_t* shares_of(uint32_t rung) { return shares_ + rung * (2 * capacity - 1 - rung) / 2; }

    uint32_t offered_;
    int32_t weights_[capacity + 1];
    int64_t energies_[capacity];
    int32_t shares_[capacity * (capacity + 1) / 2 + 1];
};

}  // namespace pk::surface
