// A hash table from keys to their latest values, newest first, as in an LZ77 encoder. It forgets the oldest.
#pragma once

#include <stdint.h>

#include "formats/codec/surface/front.h"

namespace pk::surface {

class Chains {
public:
    // Takes memory for a number of slots that is a power of two: each has the head of a bucket, and an entry.
    template <class Coder>
    void start(Coder& coder, bool lasts, uint32_t slot_count) {
        heads_ = take_memory<uint32_t>(coder, lasts, slot_count);
        slots_ = take_memory<Slot>(coder, lasts, slot_count);
        mask_ = slot_count - 1;
    }
    bool has_slots() const { return slots_; }

    // Moves the entries to more slots, which last until the end of the block.
    template <class Coder>
    void grow(Coder& coder, uint32_t slot_count) {
        const Chains old = *this;
        start(coder, true, slot_count);
        for (uint32_t age = old.count_ <= old.mask_ ? old.count_ : old.mask_ + 1; age-- > 0 && !coder.failed();) {
            const Slot& slot = old.slots_[(old.count_ - age) & old.mask_];
            add(slot.key, slot.value);
        }
    }

    void add(uint32_t key, uint32_t value) {
        Slot& slot = slots_[++count_ & mask_];
        slot.key = key;
        slot.value = value;
        slot.older = head(key);
        head(key) = count_;
    }

    // Looks at up to `depth` entries, and calls `take` with the value of each that has the key, until it returns false.
    template <class Take>
    void visit(uint32_t key, uint32_t depth, Take take) const {
        for (uint32_t entry = head(key); entry && count_ - entry <= mask_ && depth > 0; depth--) {
            const Slot& slot = slots_[entry & mask_];
            if (slot.key == key && !take(slot.value)) return;
            entry = slot.older;
        }
    }

    // The same into `values`. Returns how many it found.
    uint32_t find(uint32_t key, uint32_t depth, uint32_t* values) const {
        uint32_t found = 0;
        visit(key, depth, [&](uint32_t value) {
            values[found++] = value;
            return true;
        });
        return found;
    }

private:
    struct Slot {
        uint32_t key, value, older;
    };

    uint32_t& head(uint32_t key) const { return heads_[key >> 8 & mask_]; }

    uint32_t* heads_ = nullptr;
    Slot* slots_ = nullptr;
    uint32_t mask_ = 0;
    uint32_t count_ = 0;
};

}  // namespace pk::surface
