// Chooses how each row of one attribute follows from those before it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "formats/codec/tiny/values.h"

namespace packer::tiny {

using Row = std::vector<uint32_t>;

// What a vertex's row may be.
struct RowTarget {
    std::vector<Row> choices;                      // at least one
    std::function<bool(const uint32_t*)> accepts;  // if set, any row that it accepts will do too
    uint32_t equal = pk::none;                     // if set, the row must be that of this earlier vertex instead
};

struct CodedRows {
    std::vector<uint8_t> modes;
    std::vector<int32_t> offsets;  // of the rows whose modes have them
    std::vector<uint32_t> values;  // as the decoder will have them, for pk::tiny::Rows
    double price = 0;              // in about bits
};

// Each has the guesses of those before it too.
enum class Guesses { relatives, parallelogram, fit };

CodedRows choose_rows(const pk::tiny::SplitSurface& split, uint32_t width, Guesses guesses,
                      const std::function<RowTarget(uint32_t vertex)>& target_of);

}  // namespace packer::tiny
