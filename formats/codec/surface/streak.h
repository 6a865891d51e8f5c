// A scan gives one answer for thousands of faces in a row. Once it has for long enough, no model is asked.
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

class Streak {
public:
    // Returns whether `answer` is settled, as being the same again. If not, the caller codes it, and calls `note`.
    template <class Coder>
    bool code(Coder& coder, uint32_t& answer) {
        if (length_ < tuning::long_streak) return false;
        if (!coder.bit(answer == last_, unit - 1 - (unit >> top_bit(length_)))) return false;
        answer = last_;
        length_ += length_ < uint32_t(unit);
        return true;
    }

    void note(uint32_t answer) {
        length_ = answer == last_ ? length_ + 1 : length_ / 4;
        if (length_ < tuning::long_streak) last_ = answer;
    }

private:
    uint32_t last_ = 0, length_ = 0;
};

}  // namespace pk::surface
