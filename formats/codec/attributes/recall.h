// The values that the contexts of a forecast recall. If one of them is likely enough, a single flag says whether it has
// come again, and no expert need be asked.
#pragma once

#include "formats/codec/attributes/flag_model.h"

namespace pk::attributes {

class Recall {
public:
    static constexpr uint32_t count = Forecast::context_count;

    Recall(AttributeHistory& history, const Layer& layer, const Forecast& forecast)
        : history_(history), layer_(layer), records_(history.records[forecast.kind % AttributeHistory::kind_count]) {
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i++) memos_[i] = &history.memos.find(forecast.contexts[i]);
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i++) {
            states_[i] = grade_of(memos_[i]->counts[0]) * 4 + grade_of(memos_[i]->counts[1]);
        }
    }

    const Memo& memo(uint32_t context) const { return *memos_[context]; }
    uint32_t state(uint32_t context) const { return states_[context]; }  // the grades of its two counts
    bool is_refuted(int32_t value) const { return was_asked_ & (value == favourite_); }

    // Returns whether `value` is settled.
    template <class Coder>
    bool code_favourite(Coder& coder, const Forecast& forecast, int32_t& value) {
        uint32_t best = 0;  // a chance, and below it the context
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i++) {
            const uint32_t ranked = states_[i] ? records_[i][states_[i]].chance() << 4 | i : 0;
            best = ranked > best ? ranked : best;
        }
        if (best >> 4 < tuning::likely_enough) return false;
        was_asked_ = true;
        favourite_ = memos_[best & 15]->values[0];

        FlagModel model(history_, layer_, is_favourite);
        uint32_t supporters = 0;
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i++) {
            const bool agrees = memos_[i]->values[0] == favourite_;
            const Logit8 trust = coder.logistic->stretch(records_[i][states_[i]].chance());
            const int32_t strength = states_[i] ? surface::larger(trust + tuning::trust_base, 0) : 0;
            model.add_evidence(2 * i + agrees, agrees ? strength : -strength);
            supporters = supporters * 2 + (agrees & (states_[i] != 0));
        }
        model.add_context(hash(forecast.kind << 12, supporters), tuning::supporters_context);
        model.add_context(hash(forecast.kind << 12, 2048 + (history_.favourite_hits & 15)), tuning::hits_context);
        const bool is_hit = model.code(coder, value == favourite_);
        history_.favourite_hits = history_.favourite_hits * 2 + is_hit;
        if (is_hit) value = favourite_;
        return is_hit;
    }

    void remember(int32_t value) const {
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i++) {
            Memo& memo = *memos_[i];
            const uint32_t first = memo.counts[0], second = memo.counts[1];
            const bool is_first = memo.values[0] == value;
            records_[i][states_[i]].learn(is_first);
            const uint32_t own = is_first ? first : memo.values[1] == value ? second : 0;
            const uint32_t other = is_first ? second : first;
            memo.values[1] = memo.values[is_first];
            memo.values[0] = value;
            memo.counts[0] = uint8_t(own + (own < tuning::count_limit));
            memo.counts[1] = uint8_t(other - other / 4);
        }
    }

private:
    // 0 to 3, for 0, 1, up to 3, and more.
    static uint32_t grade_of(uint32_t times) { return uint32_t(0xffffffffffffffa4ull >> 2 * times) & 3; }

    AttributeHistory& history_;
    const Layer& layer_;
    Record (&records_)[count][state_count];
    Memo* memos_[count];
    uint32_t states_[count];
    bool was_asked_ = false;
    int32_t favourite_ = 0;
};

}  // namespace pk::attributes
