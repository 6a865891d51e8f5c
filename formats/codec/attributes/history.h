// What the `min` profile has learned about attributes from the meshes of a block so far.
#pragma once

#include "formats/codec/attributes/forecast.h"
#include "formats/codec/surface/learner.h"
#include "formats/codec/table_size.h"

namespace pk {
namespace attributes {

// The latest values in one context, and how often each came. For a flag, only the counts of 0 and 1.
struct Memo {
    int32_t values[2];
    uint8_t counts[2];
    uint16_t check;  // more bits of the hash, so that a collision starts afresh instead of misleading
};

// How often a memo's latest value came again. Starts as zeros.
struct Record {
    int16_t excess;  // of the chance over a half, in 65536ths

    Probability16 chance() const { return Probability16(excess + unit / 2); }
    void learn(bool came) { excess = int16_t(excess + (((came ? INT16_MAX : INT16_MIN) - excess) * tuning::record_rate >> 8)); }
};

enum Question : uint32_t { is_seam, is_unusual, is_favourite, question_count };

constexpr uint32_t state_count = 16;
constexpr uint32_t flag_features = 32, value_features = 48, depth_count = 4;

}  // namespace attributes

// Starts as zeroed memory.
struct AttributeHistory {
    static constexpr bool is_first_model = false;
    static constexpr uint32_t hashed_count = 1 << 12, step_count = 1 << 10, kind_count = 4 * (PK_CUSTOM + 1);

    // By semantic.
    surface::Weights<attributes::flag_features> flag_rows[PK_CUSTOM + 1][attributes::question_count];
    surface::Weights<attributes::value_features> value_rows[PK_CUSTOM + 1][attributes::depth_count];

    surface::Weight hashed[hashed_count];
    attributes::Length4 steps[step_count];
    attributes::Record records[kind_count][attributes::Forecast::context_count][attributes::state_count];
    uint32_t favourite_hits;  // a bit for each of the last

    attributes::Memo* memos;
    TableSize size;

    // When the meshes outgrow the table of memos, a larger one starts as copies of it, so each is still found.
    template <class Coder>
    static AttributeHistory* prepare(Coder& coder, uint32_t more_corners) {
        constexpr Allowance allowance = {1 << 11, 7, 1 << 20};
        if (!coder.attribute_history) coder.attribute_history = coder.template history<AttributeHistory>(1);
        if (coder.failed()) return nullptr;
        AttributeHistory& history = *coder.attribute_history;
        const attributes::Memo* const old = history.memos;
        const uint32_t old_count = history.size.entries();
        if (!history.size.grows_with(more_corners, allowance)) return &history;
        history.memos = coder.template history<attributes::Memo>(history.size.entries());
        for (uint32_t i = 0; i < history.size.entries() && old && !coder.failed(); i++)
            history.memos[i] = old[i & (old_count - 1)];
        return &history;
    }

    static uint32_t fold_at(const attributes::Corners& corners, uint32_t corner) { return attributes::fold_at(corners, corner); }

    // The size of the last step along an edge, by a hash of its length.
    attributes::Length4& last_step(uint32_t key) { return steps[(key >> 16) % step_count]; }

    // It has no branch, so that the cache misses of several overlap.
    PK_INLINE attributes::Memo& memo(uint32_t key) const {
        attributes::Memo& found = memos[key >> 12 & (size.entries() - 1)];
        const uint8_t is_ours = found.check == uint16_t(key) ? 255 : 0;
        found.counts[0] &= is_ours;
        found.counts[1] &= is_ours;
        found.check = uint16_t(key);
        return found;
    }
};

}  // namespace pk
