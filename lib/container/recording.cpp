#include "lib/container/recording.h"

#include <algorithm>

namespace packer::fast {
namespace {

uint32_t slot_bits_of(Event::Kind kind) {
    return kind == Event::of_table || kind == Event::of_same_table ? Table::slot_bits : slot_bits;
}

float bits_of_width(uint32_t width, Event::Kind kind = Event::of_symbol) {
    return float(slot_bits_of(kind)) - float(logarithm(width)) / (1 << 15);
}

// The event's slots, before the models learn from it.
Share learn_event(Models& models, const Event& event) {
    if (event.kind == Event::only_raw) return {0, 0, slot_count};
    if (event.kind == Event::of_symbol) {
        Distribution& distribution = models.distributions[event.context];
        return distribution.learn(distribution.share_of(event.outcome).start);
    }
    if (event.kind == Event::of_table || event.kind == Event::of_same_table) {
        Table& table = models.tables[event.context];
        if (event.kind == Event::of_table) table.prepare();
        return table.learn(event.outcome);
    }
    Chance& chance = models.chances[event.context];
    const Share share = chance.share_of(event.outcome);
    if (event.kind == Event::of_bit) chance.learn(event.outcome);
    if (event.kind == Event::of_quick_bit) chance.learn_quickly(event.outcome);
    return share;
}

std::unique_ptr<Models> start_models() {
    std::unique_ptr<Models> models = std::make_unique_for_overwrite<Models>();
    models->started = 0;
    for (uint32_t section = 0; section < section_count; section++) models->start(Section(section));
    return models;
}

}  // namespace

Recording::Recording() : models_(start_models()) {}

bool Recording::bit(uint32_t context, bool set) {
    add({uint16_t(context), Event::of_bit, set, 0, 0});
    return set;
}

void Recording::many_raw(uint32_t bits, uint32_t value) {
    raw(std::min(bits, most_raw_bits), value);
    if (bits > most_raw_bits) raw(bits - most_raw_bits, value >> most_raw_bits);
}

void Recording::number(uint32_t context, uint32_t value) {
    const uint32_t bin = bin_of(value, octave_bins), offset = bin == Bins::last ? 0 : value - octave_bins.bases[bin];
    add({uint16_t(context), Event::of_symbol, uint8_t(bin), uint16_t(offset), uint8_t(octave_bins.bits(bin))});
    if (bin == Bins::last) add_long_magnitude(value);
}

void Recording::signed_number(uint32_t context, int32_t value, const Bins& bins) {
    const uint32_t size = magnitude(value), bin = bin_of(size, bins),
                   offset = bin == Bins::last ? 0 : size - bins.bases[bin];
    add({uint16_t(context), Event::of_symbol, uint8_t(bin), uint16_t(2 * offset + (value < 0)), bins.signed_bits[bin]});
    if (bin == Bins::last) add_long_magnitude(size);
}

uint32_t Recording::looked_up(uint32_t context, int32_t value, Event::Kind kind) {
    const uint32_t bin = bin_of(magnitude(value), fine_bins), index = 2 * bin - (value < 0);
    const Entry& entry = entries.list[index];
    add({uint16_t(context), kind, uint8_t(index), uint16_t((value - entry.lowest) & entry.mask), uint8_t(entry.bits)});
    if (bin == Bins::last) add_long_magnitude(magnitude(value));
    return entry.size;
}

float Recording::symbol_bits(uint32_t context, uint32_t outcome) const {
    return bits_of_width(models_->distributions[context].share_of(outcome).width);
}

float Recording::signed_bits(uint32_t context, int32_t value, const Bins& bins) const {
    constexpr uint32_t length_bits = 3;
    const uint32_t size = magnitude(value), bin = bin_of(size, bins);
    return symbol_bits(context, bin) +
           float((bin == Bins::last ? length_bits + octave(size) : 0) + bins.signed_bits[bin]);
}

void Recording::add(const Event& event) {
    events_.push_back(event);
    bits_ += bits_of_width(learn_event(*models_, event).width, event.kind) + float(event.raw_bits);
}

void Recording::add_long_magnitude(uint32_t size) {
    const uint32_t length = octave(size) - first_long_octave;
    add({symbol::long_number[0], Event::of_symbol, uint8_t(length / 2), uint16_t(length & 1), 1});
    many_raw(octave(size), size);
}

Bytes encode_events(std::span<const Event> events) {
    const std::unique_ptr<Models> models = start_models();
    std::vector<std::pair<uint16_t, uint16_t>> shares;
    shares.reserve(events.size());
    for (const Event& event : events) {
        const Share share = learn_event(*models, event);
        shares.emplace_back(share.start, share.width);
    }

    Bytes reversed;
    uint64_t state = 0;
    for (size_t index = events.size(); index--;) {
        const Event& event = events[index];
        const auto [start, width] = shares[index];
        const uint32_t scale = slot_bits_of(event.kind);
        if (state >> 32 >= (least_state >> (scale + event.raw_bits)) * width) {
            for (int byte = 0; byte < 4; byte++, state >>= 8) reversed.push_back(uint8_t(state));
        }
        state = state << event.raw_bits | event.raw;
        state = (state / width << scale) + state % width + start;
    }
    for (; state; state >>= 8) reversed.push_back(uint8_t(state));
    return {reversed.rbegin(), reversed.rend()};
}

}  // namespace packer::fast
