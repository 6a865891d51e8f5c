// The size of a table that grows with the work of its block. Memory is not given back, so a table grows only when its
// allowance covers both the new size and all the earlier ones.
#pragma once

#include <stdint.h>

namespace pk {

// In entries. `fewest` and `most` are powers of two.
struct Allowance {
    uint32_t fewest, per_work, most;
};

// Starts as zeroed memory.
class TableSize {
public:
    uint32_t entries() const { return entries_; }  // a power of two

    // Returns whether the table must now be replaced by a larger one.
    bool grows_with(uint32_t work, const Allowance& allowance) {
        if (entries_ == allowance.most) return false;
        if (!entries_) left_ = allowance.fewest;
        left_ += (work < allowance.most ? work : allowance.most) * allowance.per_work;
        uint32_t affordable = allowance.most;
        while (affordable > left_) affordable /= 2;
        if (affordable <= entries_) return false;
        entries_ = affordable;
        left_ -= affordable;
        return true;
    }

private:
    uint32_t entries_, left_;
};

}  // namespace pk
