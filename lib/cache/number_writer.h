// The writing side of formats/codec/cache/numbers.h. Numbers are counted once, for their tables, and then written.
#pragma once

#include <array>
#include <vector>

#include "formats/codec/cache/numbers.h"
#include "lib/base/bytes.h"

namespace packer {

struct TableNumber {
    uint32_t magnitude;
    uint8_t table, lane, is_negative;
};

class NumberCounts {
public:
    using Bins = std::array<uint64_t, pk::cache::bin::count>;

    void add(uint32_t table, uint32_t magnitude) { tables_[table][pk::cache::bin::of(magnitude)]++; }
    void add(const NumberCounts& others);

    // As they would have been with one more of Settings::level_shift.
    NumberCounts with_coarser_levels() const;

    // Of the numbers, and of their tables.
    double bits() const;

    const Bins& of(uint32_t table) const { return tables_[table]; }

private:
    std::vector<Bins> tables_ = std::vector<Bins>(pk::cache::table::count);
};

class NumberTables {
public:
    explicit NumberTables(const NumberCounts& counts);

    // As a cache stores them.
    uint32_t stored_count() const { return stored_count_; }
    const Bytes& stored() const { return stored_; }

    // The numbers must be among those that were counted.
    Bytes encode(std::span<const TableNumber> numbers) const;

private:
    std::vector<pk::cache::Table> tables_;
    uint32_t stored_count_ = 0;
    Bytes stored_;
};

}  // namespace packer
