// An accessor's elements as they are stored: before the codec, and so before any filter has been undone.
#pragma once

#include "lib/compress/glb.h"

namespace packer::compress {

enum class Filter { none, octahedral, quaternion, exponential };

struct Column {
    Component component = Component::float32;
    bool normalized = false;
    Filter filter = Filter::none;
    size_t width = 1, count = 0;
    size_t stride = 4;  // for the codec: a multiple of 4. Outside of meshes, it may cover several elements
    Bytes bytes;
    std::vector<double> low, high;  // for positions and times
};

// The values as they are, with each element padded to four bytes. Normalised ones are given as their integers.
Column plain_column(const Rows& rows, Component component, bool normalized = false);

// Floats, rounded to multiples of the largest power of two up to `step`. They stay exact if `step` is 0, or so fine
// that the filter cannot hold them.
Column rounded_column(const Rows& rows, double step);

// What rounded_column makes of the values.
Rows rounded_rows(Rows rows, double step);

// Floats that are multiples of `step`, a power of two. Runs of rows that are multiples of more count in that instead.
Column multiples_column(const Rows& rows, double step);

// Whole numbers, in the smallest type that holds them.
Column whole_column(const Rows& rows, bool must_be_signed);

// Sets `low` and `high`.
Column with_bounds(Column column, const Rows& rows);

// The bytes that it takes after the codec and gzip.
size_t cost_of(const Column& column);

// The first, unless the second saves enough to pay for a view of its own.
Column cheaper(Column usual, Column other);

}  // namespace packer::compress
