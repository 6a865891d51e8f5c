// A distribution of the signed numbers that make up most of a large mesh. A slot's entry is looked up, which is several
// times quicker than a search, so it learns only now and then: from counts, each time that they have grown fourfold.
#pragma once

#include "formats/codec/fast/chances.h"

namespace pk::fast {

// The numbers that an entry of a table stands for. Entry 0 is for 0. Then each fine bin has one for its negative
// numbers, and one for its positive ones.
struct Entry {
    static constexpr uint32_t count = 2 * symbol_count - 1, first_long = count - 2;

    int16_t lowest;  // to which the raw bits are added
    uint16_t mask, bits;
    uint16_t size;  // about that of its numbers, up to 255
};

struct Entries {
    Entry list[Entry::count];
};

constexpr Entries entries = [] {
    Entries result = {};
    for (uint32_t index = 0; index < Entry::count; index++) {
        const uint32_t bin = (index + 1) / 2, bits = fine_bins.bits(bin), mask = (1u << bits) - 1,
                       base = fine_bins.bases[bin];
        result.list[index] = {int16_t(index & 1 ? 0 - base - mask : base), uint16_t(mask), uint16_t(bits),
                              uint16_t(at_most(base + mask / 2, 255))};
    }
    return result;
}();

class Table {
public:
    static constexpr uint32_t slot_bits = 10, slot_count = 1 << slot_bits;

    // The slots wait until they are needed.
    void start_from(const uint8_t* prior) {
        prior_ = prior;
        left_ = 0;
    }

    // Call this before each use, or each pair of uses.
    void prepare() {
        if (--left_ < 0) [[unlikely]]
            rebuild();
    }

    uint32_t entry_of(size_t slot) const { return entries_[slot]; }

    Share learn(size_t entry) {
        tallies_[entry].count += count_unit;
        return {uint32_t(entry), tallies_[entry].start, tallies_[entry].width};
    }

private:
    static constexpr uint32_t count_unit = 8, first_period = 128, longest_period = 1024;
    static constexpr uint32_t run = 32;  // slots that are filled at once

    struct Tally {
        uint16_t start, width;
        uint32_t count;
    };

    // Each entry has one slot, and each bin its share of the rest, half for each sign. Then a quarter is forgotten.
    PK_OUTLINED void rebuild() {
        const uint8_t* const prior = prior_;
        prior_ = nullptr;
        period_ = prior ? first_period : at_most(4 * period_, longest_period);
        left_ = int32_t(period_) - 1;
        uint32_t total = prior ? 255 : 0;
        for (uint32_t entry = 0; entry < Entry::count && !prior; entry++) total += tallies_[entry].count;
        const uint32_t scale = ((slot_count - Entry::count) << 20) / total;
        uint32_t start = 0, above = 255;
        for (uint32_t bin = Bins::last; bin > 0; bin--) {
            const uint32_t count = prior ? above - prior[bin] : tallies_[2 * bin - 1].count + tallies_[2 * bin].count;
            const uint32_t width = (count * scale >> 21) + 1;
            above -= count;
            start = give_slots(2 * bin - 1, give_slots(2 * bin, start, width, count), width, 0);
        }
        give_slots(0, start, slot_count - start, prior ? above : tallies_[0].count);
    }

    uint32_t give_slots(uint32_t entry, uint32_t start, uint32_t width, uint32_t count) {
        tallies_[entry] = {uint16_t(start), uint16_t(width), count - count / 4};
        uint8_t *next = entries_ + start, *const end = next + width;
        *next++ = uint8_t(entry);
        for (; next < end; next += run) {
            for (uint32_t i = 0; i < run; i++) next[i] = uint8_t(entry);
        }
        return start + width;
    }

    Tally tallies_[Entry::count];
    int32_t left_;
    uint32_t period_;
    const uint8_t* prior_;
    uint8_t entries_[slot_count + run];
};

}  // namespace pk::fast
