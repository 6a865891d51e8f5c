// What the `min` profile has learned about attributes from the meshes of a block so far.
#pragma once

#include "formats/codec/attributes/forecast.h"
#include "formats/codec/attributes/memos.h"
#include "formats/codec/priors.h"

namespace pk {
namespace attributes {

// How often a memo's latest value came again. Starts as zeros.
struct Record {
    int16_t excess;  // of the chance over a half, in 65536ths

    Probability16 chance() const { return Probability16(excess + unit / 2); }
    void learn(bool came) {
        excess = int16_t(excess + (((came ? INT16_MAX : INT16_MIN) - excess) * tuning::record_rate >> 8));
    }
};

enum Question : uint32_t { is_seam, is_unusual, is_favourite, question_count };

constexpr uint32_t state_count = 16;
constexpr uint32_t flag_features = 32, value_features = 48, depth_count = 4;

// The weights of one semantic. They start from trained values, of which directions have their own.
struct Rows {
    static constexpr int32_t prior_step = surface::weight_unit / 256;
    static constexpr uint32_t prior_count = question_count * flag_features + depth_count * value_features;
    static_assert(sizeof attribute_priors == 2 * prior_count);

    surface::Weights<flag_features> flags[question_count];
    surface::Weights<value_features> values[depth_count];

    static uint32_t first_prior(uint32_t semantic) {
        return semantic == PK_NORMAL || semantic == PK_TANGENT ? prior_count : 0;
    }

    void initialise(uint32_t semantic) {
        const int8_t* priors = attribute_priors + first_prior(semantic);
        for (auto& row : flags) row.start_from(priors, prior_step);
        for (auto& row : values) row.start_from(priors, prior_step);
    }
};

}  // namespace attributes

// Starts as zeroed memory.
struct AttributeHistory {
    static constexpr bool is_first_model = false;
    static constexpr uint32_t hashed_count = 1 << 12, step_count = 1 << 10, split_count = 1 << 12,
                              kind_count = 4 * (PK_CUSTOM + 1);

    attributes::Rows rows[PK_CUSTOM + 1];
    surface::Weight hashed[hashed_count];  // of contexts, and the own ones of values
    attributes::Length4 steps[step_count];
    attributes::Tally splits[split_count];  // by the kind of value and the split
    attributes::Record records[kind_count][attributes::Forecast::context_count][attributes::state_count];
    uint32_t favourite_hits;  // a bit for each of the last

    attributes::Memos memos;

    template <class Coder>
    static AttributeHistory* prepare(Coder& coder, uint32_t corner_count) {
        if (!coder.attribute_history) {
            coder.attribute_history = coder.template history<AttributeHistory>(1);
            for (uint32_t semantic = 0; semantic <= PK_CUSTOM && !coder.failed(); semantic++)
                coder.attribute_history->rows[semantic].initialise(semantic);
        }
        if (coder.failed()) return nullptr;
        coder.attribute_history->memos.make_room(coder, corner_count);
        return coder.attribute_history;
    }

    static uint32_t fold_at(const attributes::Corners& corners, uint32_t corner) {
        return attributes::fold_at(corners, corner);
    }

    // The size of the last step along an edge, by a hash of its length.
    attributes::Length4& last_step(uint32_t key) { return steps[(key >> 16) % step_count]; }
};

}  // namespace pk
