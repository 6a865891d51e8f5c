// Picks one of several answers. Hashes of a few facts about each select weights, whose sum is its log-odds; a range
// decoder picks by those odds; and the weights learn, as in multinomial logistic regression with AdaGrad's steps.
#pragma once

#include "formats/codec/tiny/facts.h"

namespace pk::tiny {

constexpr uint32_t facts_per_context = 3;
constexpr uint32_t most_contexts = 30;  // more than any question has, so that an offer's size is a power of two

struct Slot {
    uint32_t weight;  // in 65536ths of a bit; it wraps
    uint32_t doubt;   // the sum of its gradients, by which its learning slows
    uint32_t time;    // when an answer with these facts was last right, or 0
};

struct Offer {
    Place answer;
    uint32_t odds;                       // first their logarithm, and at last its share of the range
    Slot* slots[2 * most_contexts + 1];  // up to a null
};

// Starts as zeroed memory.
struct Chooser {
    static constexpr uint32_t most_offers = 1024, spare_slots = 32;
    static constexpr uint32_t whole_share = 1 << 15, one_bit = 1 << 16;
    static constexpr uint32_t rate = 18000, first_doubt = 90000,
                              most_doubt = 200 * whole_share;  // tuned on low-polygon props

    Slot* slots;
    uint32_t slot_count;  // without the spare ones
    uint32_t code, range;
    uint32_t count, top, time;
    Offer offers[most_offers + 1];

    Slot* slot_at(uint32_t hash) const { return slots + (uint64_t{hash} * slot_count >> 32); }

    // `contexts` has the names of their facts, and ends with a 0. Only offers with one `kind` share their weights.
    void offer(const Facts& facts, const uint8_t* contexts, uint32_t kind) {
        Offer& added = offers[count++];
        Slot** used = added.slots;
        // Before anything is learnt, it leans to near answers and to those of the matches.
        uint32_t odds = (1 << 30) - (2 * facts.plain[rank_bits] + facts.plain[near_share]) * (one_bit / 4);
        while (*contexts) {
            uint32_t of_names = kind, of_facts = 0;
            for (uint32_t i = 0; i < facts_per_context; i++, contexts++) {
                of_names = mix_in(of_names, *contexts);
                of_facts = mix_in(of_facts, facts[*contexts]) + of_names;
            }
            *used++ = slot_at(of_facts);
            *used++ = slot_at(of_names);
        }
        *used = nullptr;
        // In a loop of their own, the reads of the table overlap.
        for (used = added.slots; *used; used += 2) {
            // The second weight is shared by all answers that were right as lately. It is a dictionary.
            const Slot& own = *used[0];
            if (own.time) used[1] += bit_length(time - own.time) / 2 + 1;
            odds += own.weight + used[1]->weight;
        }
        added.answer = facts.answer;
        added.odds = odds;
        if (odds > top) top = odds;
    }

    // Turns the odds into shares, which with 1 more for each offer come to no more than the whole and the count.
    void share_out() {
        uint32_t total = 0;
        for (Offer* offer = offers; offer != offers + count; offer++) {
            const uint32_t behind = top - offer->odds;  // 2 to the minus this, by a straight line in each octave
            total += offer->odds =
                behind >= 32 * one_bit ? 0 : (2 * one_bit - behind % one_bit) / 2 >> behind / one_bit;
        }
        for (Offer* offer = offers; offer != offers + count; offer++) offer->odds = offer->odds * whole_share / total;
    }

    uint32_t unit() const { return range / (whole_share + count); }

    // Returns the offer that the code picks, and clears them all.
    const Offer* pick() {
        const uint32_t step = unit();
        const Offer* picked = offers;
        for (; range = step * (picked->odds + 1), code >= range && picked + 1 != offers + count; picked++)
            code -= range;
        time++;
        for (const Offer* offer = offers; offer != offers + count; offer++) learn(*offer, offer == picked);
        count = top = 0;
        return picked;
    }

private:
    void learn(const Offer& offer, bool is_right) {
        const uint32_t gradient = is_right ? whole_share + 1 - offer.odds : offer.odds;
        for (Slot* const* used = offer.slots; gradient && *used; used++) {
            Slot& slot = **used;
            if (slot.doubt < most_doubt) slot.doubt += gradient;
            const uint32_t step = gradient * rate / (slot.doubt / 16 + first_doubt);
            slot.weight += is_right ? step : 0 - step;
            if (is_right) slot.time = time;
        }
    }
};

}  // namespace pk::tiny
