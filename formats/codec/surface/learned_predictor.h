// Corrects the prediction of a vertex on a smooth surface, with weights that least squares learns from the vertices so
// far. It works in the neighbourhood's frame.
#pragma once

#include "formats/codec/surface/least_squares.h"
#include "formats/codec/surface/neighbourhood.h"

namespace pk::surface {

class LearnedPredictor {
    // The regressors that come before the neighbours.
    enum : uint32_t { constant, turn, guessed, first_neighbour, capacity = first_neighbour + Neighbourhood::capacity };

public:
    using Fit = LeastSquares<capacity>;

    // By role, by the faces around the gate's end, and by axis.
    struct Fits {
        Fit of[Neighbourhood::role_count][3][3];
    };

    // `fits` has one for each axis of the frame, `guess` is the prediction so far, `size` is that of the edges nearby,
    // and `fullness` says how much of the angle at the gate's end is taken, from -unit to unit.
    void start(Fit* fits, const Neighbourhood& around, const Vector& guess, Length4 size, int32_t fullness) {
        fits_ = fits;
        count_ = first_neighbour + around.count;
        locals_[constant] = {size, size, 0};
        locals_[turn] = {};
        move(locals_[turn], locals_[constant], fullness);
        locals_[guessed] = around.frame.to_local(guess);
        for (uint32_t i = 0; i < around.count; i++)
            locals_[first_neighbour + i] = around.frame.to_local(around.offsets[i]);
    }

    // Along an axis of the frame.
    Length4 correction(uint32_t axis) const {
        int64_t sum = 1 << 19;
        for (uint32_t i = 0; i < count_; i++) sum += int64_t(fits_[axis].weight(i)) * locals_[i][axis];
        return saturated(sum >> 20);
    }

    // Adds a regressor for the height: what `height_at` makes of the neighbours, now that the `place` is known.
    template <class HeightAt>
    void locate(const Vector& place, HeightAt height_at) {
        locals_[constant][2] = height_at(locals_ + first_neighbour, place, locals_[constant][0]);
    }

    // A sample counts the less, the greater the `misses` that were likely there and the more it was missed itself.
    PK_INLINE void learn(const Frame& frame, const Vector& place, const Vector& misses,
                         const Thoroughness& thoroughness) const {
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (!fits_[axis].wants_sample(thoroughness)) continue;
            const Length4 target = along(place, frame.axes[axis]) - locals_[guessed][axis];
            const Length4 miss = misses[axis] / 2 + absolute(target - correction(axis)) + locals_[constant][0] / 64 + 4;
            const int32_t zoom = ratio(Fit::typical_error, miss);
            int32_t sample[capacity + 1];
            for (uint32_t i = 0; i <= count_; i++) sample[i] = scaled(i < count_ ? locals_[i][axis] : target, zoom);
            fits_[axis].learn(sample, count_);
        }
    }

private:
    Fit* fits_;
    uint32_t count_;
    Vector locals_[capacity];
};

}  // namespace pk::surface
