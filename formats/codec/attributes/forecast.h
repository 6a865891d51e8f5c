// What is known about a value, or about a seam, before it is coded.
#pragma once

#include "formats/codec/attributes/experts.h"

namespace pk::attributes {

// An expert's opinion of one value: a bell with heavy tails.
struct Opinion {
    Length4 middle, scale;
    uint32_t record;  // whether the expert was exact of late; below 8
    bool is_silent;
};

struct Forecast {
    static constexpr uint32_t context_count = 10;

    int32_t column;
    uint32_t kind;  // the semantic and the column
    uint32_t gate_known;
    int32_t origin;  // what the opinions are relative to
    Opinion opinions[expert_count];
    uint32_t contexts[context_count];  // hashes
};

struct SeamForecast {
    static constexpr uint32_t context_count = 6;

    uint32_t kind;  // of layer, and whether an earlier one has this seam
    uint32_t fold;
    uint32_t contexts[context_count];
};

}  // namespace pk::attributes
