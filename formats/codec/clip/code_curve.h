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

// Codes the curves of one clip in turn.
template <class Coder>
class CurveCoder {
public:
    CurveCoder(Coder& coder, Curve* curves, uint32_t base) : coder_(coder), curves_(curves), base_(base) {}

    const Curve* next_curve() const { return curves_ + count_; }
    uint32_t count() const { return count_; }

    void start_timeline(uint32_t frame_count) { place_ = {0, frame_count, nullptr, nullptr}; }

    // Fills in the next curve. A reader passes no `given`.
    void code(uint32_t id, const CurveCode* given) {
        CurveCode code = {};
        if constexpr (Coder::reads) given = &code;
        place_.id = id;
        const Curve* latest = find_latest();
        const uint32_t kind = code_kind(Kind::of(*given), latest);
        code.model = Model(kind & Kind::model_mask);
        code.closed = kind & Kind::closed;
        code.step = code_step(given->step, latest);
        code.level = code_level(given->level, code.model != Model::still);
        Curve& curve = curves_[count_] = {nullptr, place_.frame_count, id, code.step, code.level, code.model};
        if (code.model != Model::still) place_.peer = curve.shape = code_shape(*given, code, kind);
        if (remembers()) latest_slot() = &curve;
        count_++;
    }

private:
    bool remembers() const { return coder_.template uses<ClipStage::clip_links>(); }
    const Curve*& latest_slot() {
        return coder_.clip_history->latest[hash(0, place_.id) >> (32 - ClipHistory::latest_bits)];
    }

    // The last curve with this id in an earlier clip, if it is still known.
    const Curve* find_latest() {
        const Curve* latest = remembers() ? latest_slot() : nullptr;
        return latest && latest->id == place_.id ? latest : nullptr;
    }
    const Curve* find_earlier(uint32_t clips_back) const {
        return remembers() && clips_back ? coder_.clip_history->clip_back(clips_back).find(place_.id) : nullptr;
    }

    uint32_t code_kind(uint32_t kind, const Curve* latest) {
        if constexpr (Coder::modelled) {
            // Each part on its own, as each follows the same part of the curves before.
            const uint32_t masks[] = {Kind::model_mask, Kind::closed, Kind::linked, Kind::corrected, Kind::held};
            const Curve* based = find_earlier(base_);
            const uint32_t earlier = (latest ? uint32_t(latest->model) + 1 : 0) * 2 + (based && based->shape);
            uint32_t known = 0;
            for (const uint32_t mask : masks) {
                const uint32_t low_bit = mask & (0 - mask), part = mask << 8 | (known & Kind::model_mask);
                const uint32_t recent = (mask == Kind::model_mask ? kinds_ : moving_kinds_) & mask * 0x010101;
                const Forecast forecast = {3,
                                           {hash(recent, mask << 8 | (place_.id & 3)), hash(part, place_.id),
                                            hash(part, earlier << 8 | (recent & mask))}};
                known |= code_count(coder_, Field::model, (kind & mask) / low_bit, forecast) * low_bit & mask;
                if (!known) break;
            }
            kinds_ = kinds_ << 8 | known;
            if (known) moving_kinds_ = moving_kinds_ << 8 | known;
            return known;
        } else {
            return coder_.number(stream_of(Field::model), kind);
        }
    }

    StepCode code_step(StepCode step, const Curve* latest) {
        const StepCode guess = latest ? latest->step + step_drift_ : last_step_;
        const Forecast forecast = {1, {latest ? 4 : place_.id & 3}, {place_.id & 3}};
        last_step_ = guess + uint32_t(code_amount(coder_, Field::step, int32_t(step - guess), forecast));
        if (latest) step_drift_ = last_step_ - latest->step;
        coder_.require(last_step_ >= least_step_code && last_step_ <= greatest_step_code);
        return last_step_;
    }

    int32_t code_level(int32_t level, bool moves) {
        const Curve* based = find_earlier(base_);
        const int32_t guess = based ? based->level : 0;
        const uint32_t size = log_of(level_mean_), guess_size = log_of(magnitude(guess)) / 16;
        const Forecast forecast = {4,
                                   {size / 16 * 2 + moves, hash(place_.id, uint32_t(guess)),
                                    ((level_hits_ & 7) * 2 + moves) * 2 + !guess, guess_size * 2 + moves},
                                   {sign_of(guess), hash(place_.id, uint32_t(guess))},
                                   Log4(size) + 1};
        const int32_t residual = code_amount(coder_, Field::level, wrapping_difference(level, guess), forecast);
        level_hits_ = level_hits_ << 1 | !residual;
        level_mean_ = update_mean(level_mean_, residual, 1);
        return wrapping_sum(guess, residual);
    }

    // Returns the curve that the link names.
    const Curve* code_link(const Link& given, Link& link, uint32_t index) {
        if (remembers()) {
            const Forecast forecast = {
                2, {16 + index, hash(coder_.clip_history->clip_count, last_clips_back_ << 2 | index)}};
            last_clips_back_ = link.clips_back = code_count(coder_, Field::link, given.clips_back, forecast);
        }
        const Curve* leader = find_earlier(link.clips_back);
        if (!link.clips_back) {
            const Forecast forecast = {3, {8 + (place_.id & 3), hash(place_.id, index + 1), last_curves_back_}};
            last_curves_back_ = link.curves_back = 1 + code_count(coder_, Field::link, given.curves_back - 1, forecast);
            if (link.curves_back - 1 < count_) leader = &curves_[count_ - link.curves_back];
        }
        const int32_t guess = link.clips_back ? Link::unit_gain : 0;
        const uint32_t partner = hash(place_.id, link.curves_back);
        const Forecast forecast = {2, {!guess, partner}, {!guess, partner}};
        link.gain =
            wrapping_sum(guess, code_amount(coder_, Field::gain, wrapping_difference(given.gain, guess), forecast));
        coder_.require(leader && leader->shape);
        return leader;
    }

    void code_body(const CurveCode& given, CurveCode& code) {
        if (coder_.template uses<ClipStage::curve_keys>() && has_keys(code.model)) {
            code_keys(coder_, given, code, place_);
            return;
        }
        code.numbers = coder_.template scratch<int32_t>(place_.frame_count);
        if (coder_.failed()) return;
        if (coder_.template uses<ClipStage::wavelet>() && code.model == Model::wavelet) {
            code_wavelet(coder_, given, code, place_);
        } else if (code.model == Model::samples) {
            code_samples(coder_, given, code, place_);
        }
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
            code.link_count = 1 + code_count(coder_, Field::link, given.link_count - 1, {1, {32}});
            coder_.require(code.link_count <= Link::most_per_curve);
            for (uint32_t i = 0; i < code.link_count && !coder_.failed(); i++) {
                leaders[i] = code_link(given.links[i], code.links[i], i);
            }
        }
        if (coder_.template uses<ClipStage::holds>() && kind & Kind::held) {
            code_frame_values(coder_, given.holds, code.holds, frame_count, true);
        }
        if (coder_.template uses<ClipStage::corrections>() && kind & Kind::corrected) {
            code_frame_values(coder_, given.corrections, code.corrections, frame_count, false);
        }
        code_body(given, code);
        if (coder_.failed()) return nullptr;
        synthesise_model(coder_, code, frame_count, shape);
        finish_shape(coder_, code, leaders, frame_count, shape);
        coder_.release(mark);
        return shape;
    }

    Coder& coder_;
    Curve* curves_;
    uint32_t base_;
    uint32_t count_ = 0;
    Place place_ = {};

    // What the last curves had, the latest in the low bits where there are several.
    uint32_t kinds_ = 0, moving_kinds_ = 0;
    StepCode last_step_ = unit_step_code - 12 * codes_per_octave;
    uint32_t step_drift_ = 0;  // from the steps of earlier clips
    uint32_t level_hits_ = 0, level_mean_ = 0;
    uint32_t last_clips_back_ = 0, last_curves_back_ = 0;
};

}  // namespace pk::clips
