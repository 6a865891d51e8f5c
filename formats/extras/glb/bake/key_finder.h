// When an animated mesh needs a key, if straight lines between the keys are to follow it.
#pragma once

#include "formats/extras/glb/bake/bake.h"
#include "formats/extras/recipe/loaded.h"

namespace pk::glb {

struct KeyTimes {
    float* times;     // from 0; they end early if there would be too many
    uint32_t count;   // 0 if the allowance or the memory ran out
    float tolerance;  // of a coordinate
    bool too_fast;    // somewhere no rate of keys can follow it, as with noise
};

inline double steps_per_frame(const pk_recipe& animated) {
    const auto& loaded = static_cast<const recipe::Loaded&>(animated);
    double steps = animated.vertex_count * double(recipe::steps_of(loaded.ending->formulas[0]));
    for (const pk_primitive& primitive : Span(loaded.mesh->primitives, loaded.mesh->primitive_count))
        steps += primitive.index_count;
    return steps;
}

// `frame_rate` keys a second, and more wherever the mesh would stray from the line between two.
class KeyFinder {
public:
    static constexpr double looks_per_key = 3;
    static constexpr uint32_t moment_count = most_halvings + 3;  // both ends, a middle for each halving, and a test

    // The times stay in `work`.
    KeyFinder(const pk_recipe& animated, Arena& work, Allowance& allowance)
        : recipe_(animated), allowance_(allowance), floats_(size_t(3) * animated.vertex_count) {
        keys_.times = work.take<float>(most_key_times(animated));
        moments_ = Arena(work).take<float>(uint64_t(moment_count) * floats_);
    }

    KeyTimes find() {
        const EvenTimes frames = frame_times(recipe_);
        if (!keys_.times || !moments_) return {};
        keys_.tolerance = choose_tolerance();
        if (!has_steps_for(frames)) return {};

        keys_.count = 0;
        keys_.times[keys_.count++] = 0;
        Moment last = at(0, 0);
        for (uint32_t frame = 1; frame < frames.count() && keys_.count < most_keys && allowance_.has(0); frame++) {
            const Moment next = at(float(frames.at(frame)), frame % 2);
            add_frame_keys(last, next);
            last = next;
        }
        return allowance_.has(0) ? keys_ : KeyTimes{};
    }

private:
    static constexpr uint32_t most_jumps = 16;  // in a frame; with more it is noise

    struct Moment {
        float time;
        const float* positions;
    };

    // From 0 to 1, spread evenly for any run of indices: the fractions of multiples of the golden ratio.
    static double scattered(uint32_t index) { return (index * 0x9e3779b9u >> 1) / 2147483648.0; }

    Moment at(float time, uint32_t slot) {
        float* positions = moments_ + slot * floats_;
        allowance_.spend(steps_per_look_);
        pk_animate_vertices(&recipe_, time, positions, nullptr);
        return {time, positions};
    }

    // A share of the widest swing; but less for a mesh that also travels far, and no less than floats can tell.
    float choose_tolerance() {
        constexpr uint32_t looks = 32;
        constexpr float share_of_swing = 0.01f, least_share_of_size = 1e-4f, most_share_of_size = 0.01f, noise = 2e-6f;
        float *lows = moments_ + floats_, *highs = lows + floats_;
        float size = 0, swing = 0, farthest = 0;
        for (uint32_t look = 0; look < looks && allowance_.has(0); look++) {
            const float* positions = at(float(scattered(look) * recipe_.duration), 0).positions;
            for (uint32_t axis = 0; axis < 3; axis++) {
                float low = positions[axis], high = low;
                for (size_t i = axis; i < floats_; i += 3) {
                    low = least(low, positions[i]), high = greatest(high, positions[i]);
                    lows[i] = look ? least(lows[i], positions[i]) : positions[i];
                    highs[i] = look ? greatest(highs[i], positions[i]) : positions[i];
                    swing = greatest(swing, highs[i] - lows[i]);
                }
                size = greatest(size, high - low);
                farthest = greatest(farthest, greatest(high, -low));
            }
        }
        const float wanted = clamped(share_of_swing * swing, least_share_of_size * size, most_share_of_size * size);
        return greatest(greatest(wanted, noise * farthest), 1e-30f);
    }

    // A few frames tell what all will cost, so that too much is refused at the start.
    bool has_steps_for(const EvenTimes& frames) {
        for (uint32_t trial = 1; trial <= trial_frames && allowance_.has(0); trial++) {
            const int32_t frame = int32_t(scattered(trial) * frames.steps);
            add_frame_keys(at(float(frames.at(frame)), 0), at(float(frames.at(frame + 1)), 1));
        }
        const double keys = least<double>(double(keys_.count) / trial_frames * frames.steps, most_keys);
        return allowance_.has((keys * looks_per_key + keys - frames.steps) * steps_per_look_);
    }

    void add_frame_keys(const Moment& from, const Moment& to) {
        const uint32_t before = keys_.count;
        jumps_ = 0;
        add_keys_between(from, to, most_halvings);
        if (jumps_ > most_jumps) {
            keys_.too_fast = true;
            keys_.count = before;
        }
        keys_.times[keys_.count++] = to.time;
    }

    void add_keys_between(const Moment& from, const Moment& to, uint32_t halvings_left) {
        if (jumps_ > most_jumps || !allowance_.has(0) || is_straight(from, to)) return;
        const float time = float((double(from.time) + to.time) / 2);
        if (halvings_left == 0 || time <= from.time || time >= to.time) {
            jumps_++;
            return;
        }
        const Moment middle = at(time, 2 + halvings_left);
        add_keys_between(from, middle, halvings_left - 1);
        keys_.times[keys_.count++] = time;
        add_keys_between(middle, to, halvings_left - 1);
    }

    bool is_straight(const Moment& from, const Moment& to) {
        // Where between two keys the mesh is looked at. They are irrational, so that no steady beat can hide from them.
        constexpr double test_shares[] = {0.381966011250105, 0.707106781186548};
        const double length = double(to.time) - from.time;
        for (const double wanted : test_shares) {
            const Moment test = at(float(from.time + length * wanted), 2);
            const double share = length > 0 ? (double(test.time) - from.time) / length : 0;
            for (size_t i = 0; i < floats_; i++) {
                const double on_line = from.positions[i] + (to.positions[i] - from.positions[i]) * share;
                if (absolute(test.positions[i] - on_line) > keys_.tolerance) return false;
            }
        }
        return true;
    }

    const pk_recipe& recipe_;
    Allowance& allowance_;
    const size_t floats_;  // of a moment
    const double steps_per_look_ = steps_per_frame(recipe_);
    float* moments_;
    KeyTimes keys_ = {};
    uint32_t jumps_ = 0;
};

}  // namespace pk::glb
