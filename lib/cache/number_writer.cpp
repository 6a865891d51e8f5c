#include "lib/cache/number_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace packer {
namespace {

namespace bin = pk::cache::bin;
namespace table = pk::cache::table;
using pk::cache::slot_bits;
using pk::cache::slot_count;
using pk::cache::width_of;

uint32_t slots_of(const Bytes& codes) {
    return std::accumulate(codes.begin(), codes.end(), 0u,
                           [](uint32_t sum, uint8_t code) { return sum + 2 * width_of(code); });
}

// The nearest widths, and then narrower ones until bin 0 has about its share of what they leave.
Bytes width_codes(const NumberCounts::Bins& bins) {
    const double scale = slot_count / double(std::accumulate(bins.begin(), bins.end(), uint64_t{1}));
    Bytes codes;
    for (uint32_t index = 1; index < bin::count; index++) {
        const double width = double(bins[index]) * scale / 2;
        uint8_t code = bins[index] > 0;
        while (code && code < pk::cache::most_width_code && width_of(code) + width_of(code + 1) < 2 * width) code++;
        codes.push_back(code);
    }
    while (!codes.empty() && codes.back() == 0) codes.pop_back();
    constexpr double least_share = 0.8;
    while (slots_of(codes) + std::max(2.0, least_share * double(bins[0]) * scale) > slot_count)
        --*std::ranges::max_element(codes);
    return codes;
}

// Without a table, all numbers are 0.
bool needs_table(const NumberCounts::Bins& bins, uint32_t index) {
    return std::any_of(bins.begin() + (table::is_odd(index) ? 0 : 1), bins.end(), [](uint64_t count) { return count; });
}

// Puts the bytes that it sheds at the end of `bytes`, which are read backwards.
void push_share(uint32_t& state, uint32_t start, uint32_t width, uint32_t bits, Bytes& bytes) {
    for (; state >= (pk::cache::least_state >> bits << 8) * width; state >>= 8) bytes.push_back(uint8_t(state));
    state = (state / width << bits) + state % width + start;
}

}  // namespace

void NumberCounts::add(const NumberCounts& others) {
    for (uint32_t index = 0; index < table::count; index++)
        std::ranges::transform(tables_[index], others.tables_[index], tables_[index].begin(), std::plus());
}

NumberCounts NumberCounts::with_coarser_levels() const {
    const auto coarser = [](uint32_t index) {
        if (index < table::curves) return index;
        if (index < table::key_fields) return table::curves + (index - table::curves) / 2;
        const uint32_t first = index < table::fields ? table::key_fields : table::fields;
        return first + (index - first) / 6 * 3 + (index - first) % 3;
    };
    NumberCounts merged;
    for (uint32_t index = 0; index < table::count; index++) {
        Bins& bins = merged.tables_[coarser(index)];
        std::ranges::transform(bins, tables_[index], bins.begin(), std::plus());
    }
    return merged;
}

double NumberCounts::bits() const {
    double sum = 0;
    for (uint32_t index = 0; index < table::count; index++) {
        const Bins& bins = tables_[index];
        if (!needs_table(bins, index)) continue;
        const Bytes codes = width_codes(bins);
        sum += 8 * double(2 + codes.size()) +
               double(bins[0]) * (slot_bits + table::is_odd(index) - std::log2(slot_count - slots_of(codes)));
        for (uint32_t own = 1; own <= codes.size(); own++) {
            if (bins[own])
                sum += double(bins[own]) * (slot_bits + bin::raw_bits(own) - std::log2(width_of(codes[own - 1])));
        }
    }
    return sum;
}

NumberTables::NumberTables(const NumberCounts& counts) : tables_(table::count) {
    for (uint32_t index = 0, next = 0; index < table::count; index++) {
        const Bytes codes = width_codes(counts.of(index));
        tables_[index].share_out(codes.data(), uint32_t(codes.size()), table::is_odd(index));
        if (!needs_table(counts.of(index), index)) continue;
        append_varint(stored_, index - next);
        append_varint(stored_, uint32_t(codes.size()));
        append(stored_, codes);
        stored_count_++;
        next = index + 1;
    }
}

Bytes NumberTables::encode(std::span<const TableNumber> numbers) const {
    Bytes bytes;
    std::array<uint32_t, pk::cache::lane_count> states = {};
    states.fill(pk::cache::least_state);
    for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
        uint32_t& state = states[number->lane];
        const uint32_t own = bin::of(number->magnitude), bits = bin::raw_bits(own);
        for (uint32_t piece = (bits + slot_bits - 1) / slot_bits; piece--;) {
            const uint32_t done = piece * slot_bits, more = std::min(bits - done, slot_bits);
            push_share(state, (number->magnitude >> done) % (1u << more), 1, more, bytes);
        }
        const pk::cache::Share share = tables_[number->table].shares[2 * own + number->is_negative];
        push_share(state, share.start, share.width, slot_bits, bytes);
    }
    for (auto state = states.rbegin(); state != states.rend(); ++state) {
        for (; *state; *state >>= 8) bytes.push_back(uint8_t(*state));
    }
    std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace packer
