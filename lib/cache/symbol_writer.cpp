#include "lib/cache/symbol_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace packer {
namespace {

namespace table = pk::cache::table;
using pk::cache::Alphabet;
using pk::cache::slot_bits;
using pk::cache::slot_count;
using pk::cache::width_of;

uint32_t slots_of(const Bytes& codes, Alphabet alphabet) {
    uint32_t sum = 0;
    for (uint32_t bin = 1; bin <= codes.size(); bin++) sum += alphabet.symbols_in(bin) * width_of(codes[bin - 1]);
    return sum;
}

// The nearest widths, and then narrower ones until bin 0 has about its share of what they leave.
Bytes width_codes(const SymbolCounts::Bins& bins, Alphabet alphabet) {
    constexpr double least_share = 0.8;
    const double scale = slot_count / double(std::accumulate(bins.begin(), bins.end(), uint64_t{1}));
    Bytes codes;
    for (uint32_t bin = 1; bin < alphabet.bin_count(); bin++) {
        const double width = double(bins[bin]) * scale / alphabet.symbols_in(bin);
        uint8_t code = bins[bin] > 0;
        while (code && code < pk::cache::most_width_code && width_of(code) + width_of(code + 1) < 2 * width) code++;
        codes.push_back(code);
    }
    while (!codes.empty() && codes.back() == 0) codes.pop_back();
    while (slots_of(codes, alphabet) + std::max(2.0, least_share * double(bins[0]) * scale) > slot_count)
        --*std::ranges::max_element(codes);
    return codes;
}

// Without a table, all symbols are 0.
bool needs_table(const SymbolCounts::Bins& bins, Alphabet alphabet) {
    return std::any_of(bins.begin() + (alphabet.signs(0) ? 0 : 1), bins.end(), [](uint64_t count) { return count; });
}

// Puts the bytes that it sheds at the end of `bytes`, which are read backwards.
void push_share(uint64_t& state, uint32_t start, uint32_t width, uint32_t bits, Bytes& bytes) {
    if (state >> 32 >= (pk::cache::least_state >> bits) * width) {
        for (int byte = 0; byte < 4; byte++, state >>= 8) bytes.push_back(uint8_t(state));
    }
    state = (state / width << bits) + state % width + start;
}

}  // namespace

void SymbolCounts::add(const SymbolCounts& others) {
    for (uint32_t index = 0; index < table::count; index++)
        std::ranges::transform(tables_[index], others.tables_[index], tables_[index].begin(), std::plus());
    raw_bits_ += others.raw_bits_;
}

SymbolCounts SymbolCounts::with_coarser_levels() const {
    const auto coarser = [](uint32_t index) {
        for (const auto& [first, each] :
             {std::pair(table::short_misses, 1u), {table::misses, 3}, {table::key_misses, 3}, {table::curves, 1}}) {
            if (index >= first) return first + (index - first) / each / 2 * each + (index - first) % each;
        }
        return index;
    };
    SymbolCounts merged;
    merged.raw_bits_ = raw_bits_;
    for (uint32_t index = 0; index < table::count; index++) {
        Bins& bins = merged.tables_[coarser(index)];
        std::ranges::transform(bins, tables_[index], bins.begin(), std::plus());
    }
    return merged;
}

double SymbolCounts::bits() const {
    double sum = double(raw_bits_);
    for (uint32_t index = 0; index < table::count; index++) {
        const Bins& bins = tables_[index];
        const Alphabet alphabet = {index};
        if (!needs_table(bins, alphabet)) continue;
        const Bytes codes = width_codes(bins, alphabet);
        sum += 8 * double(2 + codes.size());
        for (uint32_t bin = 0; bin <= codes.size(); bin++) {
            const uint32_t width =
                bin ? width_of(codes[bin - 1]) : (slot_count - slots_of(codes, alphabet)) / alphabet.symbols_in(0);
            if (bins[bin]) sum += double(bins[bin]) * (slot_bits - std::log2(width));
        }
    }
    return sum;
}

SymbolTables::SymbolTables(const SymbolCounts& counts) : tables_(table::count) {
    for (uint32_t index = 0, next = 0; index < table::count; index++) {
        const Bytes codes = width_codes(counts.of(index), {index});
        tables_[index].share_out(codes.data(), uint32_t(codes.size()), {index});
        if (!needs_table(counts.of(index), {index})) continue;
        append_varint(stored_, index - next);
        append_varint(stored_, uint32_t(codes.size()));
        append(stored_, codes);
        stored_count_++;
        next = index + 1;
    }
}

Bytes SymbolTables::encode(std::span<const LoggedSymbol> symbols) const {
    Bytes bytes;
    uint64_t state = 0;
    for (auto symbol = symbols.rbegin(); symbol != symbols.rend(); ++symbol) {
        if (symbol->table >= table::count) {
            push_share(state, symbol->value, 1, symbol->table - table::count, bytes);
        } else {
            const pk::cache::Share share = tables_[symbol->table].shares[symbol->value];
            push_share(state, share.start, share.width, slot_bits, bytes);
        }
    }
    for (; state; state >>= 8) bytes.push_back(uint8_t(state));
    std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace packer
