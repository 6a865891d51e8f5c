// The writing side of formats/codec/cache/symbols.h. Symbols are counted once, for their tables, and then written.
#pragma once

#include <array>
#include <vector>

#include "formats/codec/cache/symbols.h"
#include "lib/base/bytes.h"

namespace packer {

struct LoggedSymbol {
    uint16_t table;  // for raw bits, table::count plus their number
    uint16_t value;
};

class SymbolCounts {
public:
    using Bins = std::array<uint64_t, pk::cache::bin::count>;

    void add(LoggedSymbol symbol) {
        if (symbol.table >= pk::cache::table::count) {
            raw_bits_ += symbol.table - pk::cache::table::count;
        } else {
            tables_[symbol.table][symbol.value >> pk::cache::Alphabet{symbol.table}.sign_bits()]++;
        }
    }
    void add(const SymbolCounts& others);

    // As they would have been with one more of Settings::level_shift.
    SymbolCounts with_coarser_levels() const;

    // Of the symbols, and of their tables.
    double bits() const;

    const Bins& of(uint32_t table) const { return tables_[table]; }

private:
    std::vector<Bins> tables_ = std::vector<Bins>(pk::cache::table::count);
    uint64_t raw_bits_ = 0;
};

// The coder that formats/codec/cache/ asks for. Either place for its symbols may be null.
struct SymbolLog {
    static constexpr bool reads = false;

    SymbolCounts* counts = nullptr;
    std::vector<LoggedSymbol>* symbols = nullptr;

    uint32_t symbol(uint32_t table, uint32_t value) const {
        if (counts) counts->add({uint16_t(table), uint16_t(value)});
        if (symbols) symbols->push_back({uint16_t(table), uint16_t(value)});
        return value;
    }
    uint32_t raw(uint32_t bits, uint32_t value) const {
        return bits ? symbol(pk::cache::table::count + bits, value) : 0;
    }
};

class SymbolTables {
public:
    explicit SymbolTables(const SymbolCounts& counts);

    // As a cache stores them.
    uint32_t stored_count() const { return stored_count_; }
    const Bytes& stored() const { return stored_; }

    // The symbols must be among those that were counted.
    Bytes encode(std::span<const LoggedSymbol> symbols) const;

private:
    std::vector<pk::cache::Table> tables_;
    uint32_t stored_count_ = 0;
    Bytes stored_;
};

}  // namespace packer
