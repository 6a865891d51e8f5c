// One particle from its birth to its death, as few keys with straight lines between them.
#pragma once

#include "formats/extras/glb/bake/worlds.h"

namespace pk::glb {

struct ParticleKey {
    static constexpr uint32_t size_lane = 3, color_lane = 4, lane_count = 8;

    float time;
    float lanes[lane_count];  // the position, the size, and a colour within 0 to 1

    float size() const { return lanes[size_lane]; }
    const float* color() const { return lanes + color_lane; }
};

class ParticleLife {
public:
    static constexpr float color_tolerance = 1.0f / 128;

    // `keys` has room for one more than `life_steps`. Their times are ages.
    ParticleLife(const pk_recipe& emitter, uint32_t index, uint32_t repeats, ParticleKey* keys)
        : command_(*static_cast<const recipe::Loaded&>(emitter).ending), index_(recipe::real(index)), keys_(keys) {
        const recipe::Result timing = recipe::evaluate(command_.formulas[0], recipe::Inputs{.index = index_});
        const float cycles = timing.vector[0] / emitter.duration;
        phase_ = clamped(cycles - round_down(cycles), 0.0f, 1.0f);
        const float life = least(timing.vector[1], emitter.duration);
        if (!(life > 0)) return;
        const int32_t steps = int32_t(life_steps(life, repeats));
        count_ = uint32_t(steps) + 1;
        for (int32_t step = 0; step < steps; step++) keys_[step] = at(life * (float(step) / float(steps)));
        keys_[steps] = at(life * (1 - 1 / (16 * float(steps))));  // it never lives to the very end
        keys_[steps].time = life;
        survey();
        is_too_fast_ = strays_between_steps();
        drop_straight_keys();
    }

    bool is_seen() const { return largest_ > 0; }
    bool is_dimmed() const { return is_dimmed_; }
    bool is_too_fast() const { return is_too_fast_; }
    float phase() const { return phase_; }  // of its birth, as a share of the cycle
    const float* mean_color() const { return mean_color_; }
    Span<const ParticleKey> keys() const { return {keys_, count_}; }

    // On the lines between the keys.
    ParticleKey between_keys(float age) const {
        uint32_t next = 1;
        while (next + 1 < count_ && keys_[next].time < age) next++;
        const ParticleKey &from = keys_[next - 1], &to = keys_[next];
        const float share = clamped(recipe::quotient(age - from.time, to.time - from.time), 0.0f, 1.0f);
        ParticleKey key = {age};
        for (uint32_t lane = 0; lane < ParticleKey::lane_count; lane++)
            key.lanes[lane] = from.lanes[lane] + (to.lanes[lane] - from.lanes[lane]) * share;
        return key;
    }

private:
    ParticleKey at(float age) {
        const recipe::Inputs inputs = {.time = age, .index = index_};
        const recipe::Result body = recipe::evaluate(command_.formulas[1], inputs);
        const recipe::Result color = recipe::evaluate(command_.formulas[2], inputs);
        ParticleKey key = {age};
        for (uint32_t i = 0; i < 3; i++) {
            key.lanes[i] = body.vector[i];
            key.lanes[ParticleKey::color_lane + i] = recipe::saturate(color.vector[i]);
            is_dimmed_ |= color.vector[i] > 1 + color_tolerance;
        }
        key.lanes[ParticleKey::size_lane] = greatest(recipe::tame(body.fourth), 0.0f);
        key.lanes[ParticleKey::color_lane + 3] = recipe::saturate(recipe::tame(color.fourth));
        return key;
    }

    // Its colour counts by its size.
    void survey() {
        float sum = 0;
        for (const ParticleKey& key : keys()) {
            largest_ = greatest(largest_, key.size());
            sum += key.size();
            for (uint32_t i = 0; i < 4; i++) mean_color_[i] += key.size() * key.color()[i];
        }
        for (float& lane : mean_color_) lane = recipe::saturate(recipe::quotient(lane, sum));
    }

    // A few jumps are no harm.
    bool strays_between_steps() {
        constexpr float share = 0.381966f;  // irrational, so that no steady beat can hide from it
        uint32_t strays = 0;
        for (uint32_t next = 1; next < count_; next++) {
            const ParticleKey &from = keys_[next - 1], &to = keys_[next];
            const ParticleKey test = at(from.time + (to.time - from.time) * share);
            float miss = 0;
            for (uint32_t i = 0; i <= ParticleKey::size_lane; i++)
                miss = greatest(miss, absolute(from.lanes[i] + (to.lanes[i] - from.lanes[i]) * share - test.lanes[i]));
            strays += miss > largest_ / 2;
        }
        return strays > count_ / 8;
    }

    float tolerance(uint32_t lane) const {
        constexpr float share_for_position = 0.1f, share_for_size = 0.02f;
        if (lane >= ParticleKey::color_lane) return color_tolerance;
        return largest_ * (lane == ParticleKey::size_lane ? share_for_size : share_for_position);
    }

    // The keys that a line skips leave it a narrower and narrower fan of slopes, as in swinging-door compression.
    uint32_t farthest_in_line(uint32_t first) const {
        float lows[ParticleKey::lane_count], highs[ParticleKey::lane_count];
        for (uint32_t next = first + 1; next < count_; next++) {
            const bool is_nearest = next == first + 1;
            const float steps = recipe::real(next - first);
            for (uint32_t lane = 0; lane < ParticleKey::lane_count; lane++) {
                const float slope = (keys_[next].lanes[lane] - keys_[first].lanes[lane]) / steps;
                if (!is_nearest && (slope < lows[lane] || slope > highs[lane])) return next - 1;
                const float play = tolerance(lane) / steps;
                lows[lane] = is_nearest ? slope - play : greatest(lows[lane], slope - play);
                highs[lane] = is_nearest ? slope + play : least(highs[lane], slope + play);
            }
        }
        return count_ - 1;
    }

    void drop_straight_keys() {
        uint32_t kept = 1;
        for (uint32_t key = 0; key + 1 < count_;) {
            key = farthest_in_line(key);
            keys_[kept++] = keys_[key];
        }
        count_ = kept;
    }

    const recipe::Command& command_;
    const float index_;
    ParticleKey* keys_;
    uint32_t count_ = 0;
    float phase_ = 0, largest_ = 0, mean_color_[4] = {};
    bool is_dimmed_ = false, is_too_fast_ = false;
};

}  // namespace pk::glb
