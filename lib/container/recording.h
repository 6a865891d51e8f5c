// The symbols of a part of a batch, as pk::fast::SymbolReader will read them. rANS is written backwards, so they are
// kept until the batch is whole.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/codec/fast/symbols.h"
#include "lib/base/bytes.h"

namespace packer::fast {

using namespace pk::fast;

// An outcome in a context, and the raw bits that go with it.
struct Event {
    enum Kind : uint8_t { of_symbol, of_bit, of_quick_bit, of_table, of_same_table, only_raw };

    uint16_t context;
    Kind kind;
    uint8_t outcome;
    uint16_t raw;
    uint8_t raw_bits;
};

inline uint32_t bin_of(uint32_t size, const Bins& bins) {
    uint32_t bin = octave(size) + (size != 0);  // no bins are coarser than octaves
    while (bin < Bins::last && bins.bases[bin + 1] <= size) bin++;
    return at_most(bin, Bins::last);
}

// It learns as if it stood first in its batch, so that it can tell what a choice would cost.
class Recording {
public:
    Recording();

    void symbol(uint32_t context, uint32_t outcome) {
        add({uint16_t(context), Event::of_symbol, uint8_t(outcome), 0, 0});
    }
    bool bit(uint32_t context, bool set);  // returns `set`
    void quick_bit(uint32_t context, bool set) { add({uint16_t(context), Event::of_quick_bit, set, 0, 0}); }
    void raw(uint32_t bits, uint32_t value) {
        add({0, Event::only_raw, 0, uint16_t(value & ((1u << bits) - 1)), uint8_t(bits)});
    }
    void many_raw(uint32_t bits, uint32_t value);
    void number(uint32_t context, uint32_t value);
    void signed_number(uint32_t context, int32_t value, const Bins& bins = octave_bins);

    // Returns its entry's size. `kind` is `of_same_table` for the second of a pair.
    uint32_t looked_up(uint32_t context, int32_t value, Event::Kind kind = Event::of_table);

    float symbol_bits(uint32_t context, uint32_t outcome) const;
    float signed_bits(uint32_t context, int32_t value, const Bins& bins = octave_bins) const;
    double bits() const { return bits_; }

    std::vector<Event> take_events() { return std::move(events_); }

private:
    void add(const Event& event);
    void add_long_magnitude(uint32_t size);

    std::unique_ptr<Models> models_;
    std::vector<Event> events_;
    double bits_ = 0;
};

// The rANS bytes of these events.
Bytes encode_events(std::span<const Event> events);

}  // namespace packer::fast
