// A hash table of what each context has seen. It grows a page at a time, so that no memory is left behind. After
// Litwin, "Linear hashing".
#pragma once

#include "formats/codec/attributes/tuning.h"
#include "formats/codec/surface/learner.h"

namespace pk::attributes {

// How often a decision went each way of late.
struct Tally {
    uint8_t counts[2];

    bool is_certain() const { return counts[0] * counts[1] == 0; }
    PK_INLINE Logit8 logit() const {
        const auto log_of = [](int32_t count) { return surface::logarithm(count * 16 + 1); };
        return surface::as_feature(log_of(counts[1]) - log_of(counts[0]));
    }
    void learn(bool bit) {
        counts[bit] += counts[bit] < tuning::count_limit;
        counts[!bit] -= counts[!bit] / 4;
    }
};

// The latest values in one context, and how often each came. For a flag, only the counts of 0 and 1.
struct Memo : Tally {
    uint16_t check;  // more bits of the hash, so that a collision starts afresh instead of misleading
    int32_t values[2];
};

// Starts as zeroed memory.
class Memos {
public:
    // For the next mesh. The one before has given back its scratch memory, so that counts for more now.
    template <class Coder>
    void make_room(Coder& coder, uint32_t corner_count) {
        constexpr uint32_t per_corner = 6, per_earlier_corner = 4, most = most_pages * page_size;
        if (page_count_ == most_pages) return;
        corner_count = corner_count < most ? corner_count : most;
        wanted_ += corner_count * per_corner + last_corner_count_ * per_earlier_corner;
        last_corner_count_ = corner_count;
        const uint32_t old_count = page_count_;
        for (; page_count_ <= wanted_ / page_size && page_count_ < most_pages; page_count_++) {
            Page* const page = pages_[page_count_] = coder.template history<Page>(1);
            if (coder.failed()) return;
            half_ = 1u << surface::top_bit(page_count_);
            if (old_count) *page = *pages_[page_count_ - half_];  // whose keys it shares from now on
        }
    }

    // It has no branch, so that the cache misses of several overlap.
    PK_INLINE Memo& find(uint32_t key) const {
        const uint32_t page = key >> 23 & (2 * half_ - 1);
        Memo& found = pages_[page < page_count_ ? page : page - half_]->memos[key >> 12 & (page_size - 1)];
        const uint8_t is_ours = found.check == uint16_t(key) ? 255 : 0;
        found.counts[0] &= is_ours;
        found.counts[1] &= is_ours;
        found.check = uint16_t(key);
        return found;
    }

private:
    static constexpr uint32_t page_size = 1 << 11, most_pages = 1 << 9;

    struct Page {
        Memo memos[page_size];
    };

    Page* pages_[most_pages];
    uint32_t page_count_, half_;  // the second is the greatest power of two below the first, or 1
    uint32_t wanted_, last_corner_count_;
};

}  // namespace pk::attributes
