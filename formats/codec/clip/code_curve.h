// The bitstream of a curve: its kind, step and level, its links, then the body of its model.
#pragma once

#include "formats/codec/clip/code_keys.h"
#include "formats/codec/clip/code_wavelet.h"

namespace pk::clips {

// The model and what goes with it, as one number that fits a byte.
struct Kind {
    static constexpr uint32_t model_mask = 7, closed = 8, linked = 16, corrected = 32, held = 64;

    static uint32_t of(const CurveCode& code) {
        return uint32_t(code.model) | (code.closed ? closed : 0) | (code.link_count ? linked : 0) |
               (code.corrections.count ? corrected : 0) | (code.holds.count ? held : 0);
    }
};

// The numbers of `code.model`, in scratch memory.
template <class Coder>
void code_body(Coder& coder, const CurveCode& given, CurveCode& code, const Place& place) {
    if (coder.template uses<ClipStage::curve_keys>() && has_keys(code.model)) {
        code_keys(coder, given, code, place);
        return;
    }
    code.numbers = coder.template scratch<int32_t>(place.frame_count);
    if (coder.template uses<ClipStage::wavelet>() && code.model == Model::wavelet) {
        code_wavelet(coder, given, code, place);
    } else if (code.model == Model::samples) {
        code_samples(coder, given, code, place);
    }
}

// Codes the curves of one clip in turn.
template <class Coder>
class CurveCoder {
public:
    CurveCoder(Coder& coder, Curve* curves, uint32_t base, float rate)
        : coder_(coder),
          curves_(curves),
          base_(base),
          rate_(rate > 1000 ? 1000
                : rate > 1  ? uint32_t(int32_t(rate))
                            : 1) {}

    const Curve* next_curve() const { return curves_ + count_; }
    uint32_t count() const { return count_; }

    void start_timeline(uint32_t frame_count) { place_ = {0, frame_count, nullptr}; }

    // Fills in the next curve. A reader passes no `given`.
    void code(uint32_t id, const CurveCode* given) {
        CurveCode code = {};
        if constexpr (Coder::reads) given = &code;
        place_.id = id;
        const Curve* based = find_earlier(base_);
        const uint32_t kind = code_kind(Kind::of(*given), based && based->shape);
        if constexpr (Coder::modelled)
            make_room(coder_, counters_per_curve + (kind ? place_.frame_count * counters_per_second / rate_ : 0));
        code.model = Model(kind & Kind::model_mask);
        code.closed = kind & Kind::closed;
        Curve& curve = curves_[count_];
        curve = {nullptr, place_.frame_count, id};
        curve.step = code_step(given->step, based);
        curve.level = code_level(given->level, based ? based->level : 0, kind != 0);
        if (kind) curve.shape = code_shape(*given, code, kind);
        count_++;
    }

private:
    static constexpr uint32_t counters_per_curve = 16, counters_per_second = 24;  // of a curve that moves

    bool remembers() const { return coder_.template uses<ClipStage::clip_links>(); }

    // The curve with the next one's id in an earlier clip, if it has one.
    const Curve* find_earlier(uint32_t clips_back) const {
        return remembers() && clips_back ? coder_.clip_history->clip_back(clips_back).find(place_.id) : nullptr;
    }

    uint32_t code_kind(uint32_t kind, bool base_moves) {
        const Forecast forecast = {place_.id + facts(0, base_moves),
                                   facts(place_.id & 3, last_moving_kind_, (moved_ & 3) * 2 + base_moves)};
        kind = code_count(coder_, Field::model, kind, forecast);
        moved_ = moved_ << 1 | (kind != 0);
        if (kind) last_moving_kind_ = kind;
        return kind;
    }

    StepCode code_step(StepCode step, const Curve* based) {
        const StepCode guess = based ? based->step : last_step_;
        const uint32_t known = based ? 0 : place_.id + facts(0, 1, last_step_);
        const Forecast forecast = {known, based ? facts(4, uint32_t(last_step_change_)) : place_.id & 3, known};
        last_step_change_ = code_amount(coder_, Field::step, int32_t(step - guess), forecast);
        last_step_ = guess + uint32_t(last_step_change_);
        coder_.require(last_step_ >= least_step_code && last_step_ <= greatest_step_code);
        return last_step_;
    }

    int32_t code_level(int32_t level, int32_t guess, bool moves) {
        const Forecast forecast = {place_.id + facts(0, moves, uint32_t(guess)),
                                   facts(level_hits_ & 7, moves, guess != 0), place_.id + facts(0, sign_of(guess)),
                                   log_of(level_mean_)};
        const int32_t residual = code_amount(coder_, Field::level, wrapping_difference(level, guess), forecast);
        level_hits_ = level_hits_ << 1 | !residual;
        level_mean_ = update_mean(level_mean_, residual);
        return wrapping_sum(guess, residual);
    }

    // Returns the curve that the link names.
    const Curve* code_link(const Link& given, Link& link) {
        if (remembers()) {
            link.clips_back =
                code_count(coder_, Field::link, given.clips_back, {4, facts(4, coder_.clip_history->clip_count)});
        }
        const Curve* leader = find_earlier(link.clips_back);
        int32_t guess = Link::unit_gain;
        if (!link.clips_back) {
            link.curves_back = 1 + code_count(coder_, Field::link, given.curves_back - 1, {place_.id & 3, place_.id});
            if (link.curves_back - 1 < count_) leader = &curves_[count_ - link.curves_back];
            guess = 0;
        }
        const uint32_t pair = place_.id + facts(0, 0, link.curves_back);
        link.gain = wrapping_sum(
            guess, code_amount(coder_, Field::gain, wrapping_difference(given.gain, guess), {!guess, pair, pair}));
        coder_.require(leader && leader->shape);
        return leader;
    }

    const Steps6* code_shape(const CurveCode& given, CurveCode& code, uint32_t kind) {
        const uint32_t frame_count = place_.frame_count;
        if (Coder::modelled && !place_.notes) place_.notes = coder_.template scratch<FrameNote>(frame_count);
        Steps6* shape =
            remembers() ? coder_.template history<Steps6>(frame_count) : coder_.template scratch<Steps6>(frame_count);
        if (!coder_.require(frame_count > 1)) return nullptr;

        const auto mark = coder_.mark();
        const Curve* leaders[Link::most_per_curve];
        if (uses_links(coder_) && kind & Kind::linked) {
            code.link_count = 1 + code_setting(coder_, Setting::link_count, given.link_count - 1);
            coder_.require(code.link_count - 1 < Link::most_per_curve);
            for (uint32_t i = 0; i < code.link_count && !coder_.failed(); i++) {
                leaders[i] = code_link(given.links[i], code.links[i]);
            }
        }
        if (coder_.template uses<ClipStage::holds>() && kind & Kind::held) {
            code_frame_values(coder_, given.holds, code.holds, frame_count, true);
        }
        if (coder_.template uses<ClipStage::corrections>() && kind & Kind::corrected) {
            code_frame_values(coder_, given.corrections, code.corrections, frame_count, false);
        }
        code_body(coder_, given, code, place_);
        if (coder_.failed()) return nullptr;
        synthesise_model(coder_, code, frame_count, shape);
        finish_shape(coder_, code, leaders, frame_count, shape);
        coder_.release(mark);
        return shape;
    }

    Coder& coder_;
    Curve* curves_;
    uint32_t base_;
    uint32_t rate_;  // whole frames a second
    uint32_t count_ = 0;
    Place place_ = {};

    // What the last curves had, with a bit for each where there are several.
    uint32_t moved_ = 0, last_moving_kind_ = 0;
    StepCode last_step_ = unit_step_code - 12 * codes_per_octave;
    int32_t last_step_change_ = 0;
    uint32_t level_hits_ = 0, level_mean_ = 0;
};

}  // namespace pk::clips
