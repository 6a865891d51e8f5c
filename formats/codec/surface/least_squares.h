// Recursive least squares as a Gram-Schmidt ladder: each regressor is stripped of what those before it explain. This
// form corrects its own rounding errors, so it works in fixed point. After Ling, Manolakis and Proakis, "A recursive
// modified Gram-Schmidt algorithm for least-squares estimation".
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

// Starts as zeroed memory. Samples are scaled so that a typical error is `typical_error`.
template <uint32_t count>
class LeastSquares {
public:
    static constexpr int32_t typical_error = 1024;

    // Overwrites the regressors. `learn` follows each call.
    int32_t predict(int32_t* regressors) {
        int32_t novelty = unit, prediction = 0;
        for (uint32_t j = 0; j < count; j++) {
            Rung& rung = rungs_[j];
            const int32_t error = clamp(regressors[j], -error_limit, error_limit);
            const int64_t weighted = int64_t(error) * novelty;
            rung.energy += (weighted * error >> 16) - (rung.energy >> tuning::memory_bits);
            const int32_t gain = rung.gain = divide(weighted * unit, rung.energy + tuning::ridge);
            novelty -= int32_t(int64_t(novelty) * (gain * int64_t(error) >> 16) >> 16);
            for (uint32_t k = j + 1; k < count; k++) {
                regressors[k] = wrapping_difference(regressors[k], part(rung.shares[k], error));
                adjust(rung.shares[k], gain, regressors[k]);
            }
            rung.explained = prediction = wrapping_sum(prediction, part(rung.shares[0], error));
        }
        return last_prediction_ = prediction;
    }

    // An outlier counts as no more than a large error.
    void learn(int32_t error) {
        const int32_t actual = wrapping_sum(last_prediction_, clamp(error, -tuning::outlier, tuning::outlier));
        for (Rung& rung : rungs_) adjust(rung.shares[0], rung.gain, wrapping_difference(actual, rung.explained));
    }

private:
    static constexpr int32_t error_limit = 1 << 20;

    struct Rung {
        int64_t energy;
        int32_t gain;           // in 2^-32
        int32_t explained;      // of the target, by the rungs up to this one
        int32_t shares[count];  // of this rung's error in the target, then in each later regressor; in 2^-20
    };

    static int32_t part(int32_t share, int32_t error) { return int32_t(int64_t(share) * error >> 20); }
    static void adjust(int32_t& share, int32_t gain, int32_t error) {
        share = wrapping_sum(share, int32_t((int64_t(gain) * error + 2048) >> 12));
    }

    Rung rungs_[count];
    int32_t last_prediction_;
};

}  // namespace pk::surface
