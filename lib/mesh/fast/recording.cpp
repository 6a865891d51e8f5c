#include "lib/mesh/fast/recording.h"

#include <algorithm>

namespace packer::fast {
namespace {

float bits_of_width(uint32_t width) { return slot_bits - float(logarithm(width)) / (1 << 15); }

uint32_t bin_of(uint32_t size, const Bins& bins) {
    uint32_t bin = std::min<uint32_t>(size, octave(size) + 1);  // no bins are coarser than octaves
    while (bin < Bins::last && bins.bases[bin + 1] <= size) bin++;
    return std::min(bin, Bins::last);
}

// The event's slots, before the models learn from it.
Share learn_event(Models& models, const Event& event) {
    if (event.kind == Event::only_raw) return {0, 0, slot_count};
    if (event.kind == Event::of_symbol) {
        Distribution& distribution = models.distributions[event.context];
        return distribution.learn(distribution.share_of(event.outcome).start);
    }
    Chance& chance = models.chances[event.context];
    const Share share = chance.share_of(event.outcome);
    chance.learn(event.outcome);
    return share;
}

}  // namespace

bool Recording::bit(uint32_t context, bool set) {
    add({uint16_t(context), Event::of_bit, set, 0, 0});
    return set;
}

void Recording::many_raw(uint32_t bits, uint32_t value) {
    raw(bits / 2, value);
    raw(bits - bits / 2, value >> bits / 2);
}

void Recording::number(uint32_t context, uint32_t value) {
    const uint32_t bin = bin_of(value, octave_bins), offset = bin == Bins::last ? 0 : value - octave_bins.bases[bin];
    add({uint16_t(context), Event::of_symbol, uint8_t(bin), uint16_t(offset), octave_bins.bits[bin]});
    if (bin == Bins::last) add_long_magnitude(value);
}

void Recording::signed_number(uint32_t context, int32_t value, const Bins& bins) {
    const uint32_t size = magnitude(value), bin = bin_of(size, bins), offset = bin == Bins::last ? 0 : size - bins.bases[bin];
    add({uint16_t(context), Event::of_symbol, uint8_t(bin), uint16_t(2 * offset + (value < 0)),
         uint8_t(bins.bits[bin] + (bin != 0))});
    if (bin == Bins::last) add_long_magnitude(size);
}

float Recording::symbol_bits(uint32_t context, uint32_t outcome) const {
    return bits_of_width(models_->distributions[context].share_of(outcome).width);
}

float Recording::signed_bits(uint32_t context, int32_t value, const Bins& bins) const {
    constexpr uint32_t length_bits = 3;
    const uint32_t size = magnitude(value), bin = bin_of(size, bins);
    return symbol_bits(context, bin) + float((bin == Bins::last ? length_bits + octave(size) : bins.bits[bin]) + (bin != 0));
}

void Recording::add(const Event& event) {
    events_.push_back(event);
    bits_ += bits_of_width(learn_event(*models_, event).width) + float(event.raw_bits);
}

void Recording::add_long_magnitude(uint32_t size) {
    const uint32_t length = octave(size) - first_long_octave;
    add({symbol::long_number[0], Event::of_symbol, uint8_t(length / 2), uint16_t(length & 1), 1});
    many_raw(octave(size), size);
}

Bytes encode_events(std::span<const Event> events) {
    const auto models = std::make_unique<Models>();
    models->start();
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
        if (state >> 32 >= (least_state >> (slot_bits + event.raw_bits)) * width) {
            for (int byte = 0; byte < 4; byte++, state >>= 8) reversed.push_back(uint8_t(state));
        }
        state = state << event.raw_bits | event.raw;
        state = (state / width << slot_bits) + state % width + start;
    }
    for (; state; state >>= 8) reversed.push_back(uint8_t(state));
    return {reversed.rbegin(), reversed.rend()};
}

}  // namespace packer::fast
