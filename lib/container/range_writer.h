// The `min` profile's writer: a binary range encoder. Its running size also prices an encoder's choices.
#pragma once

#include <cmath>

#include "formats/codec/mixer.h"
#include "lib/container/writer.h"

namespace packer {

class RangeWriter : public Writer, public pk::GeneralModel<RangeWriter> {
public:
    static constexpr bool modelled = true;

    explicit RangeWriter(const pk::Stages& file_stages = pk::all_stages) : Writer(file_stages) { start_model(); }

    uint32_t bit(uint32_t value, pk::Probability16 chance) {
        decisions_++;
        while (range_ < 1u << 24) {
            bytes_.push_back(0);
            range_ <<= 8;
        }
        const uint32_t split = uint32_t(uint64_t(range_) * chance >> 16);
        if (value) {
            range_ = split;
            return 1;
        }
        add(bytes_, split);
        range_ -= split;
        return 0;
    }

    // Exactly what the bits so far cost.
    double bits() const { return 8.0 * double(bytes_.size()) - std::log2(range_); }

    // How many calls of `bit` there were. A reader's time goes with this.
    size_t decisions() const { return decisions_; }

    // The shortest bytes that, followed by zeros, lie inside the range.
    Bytes finish() const {
        uint32_t low = 0;
        const size_t tail = std::min<size_t>(4, bytes_.size());
        for (size_t i = bytes_.size() - tail; i < bytes_.size(); i++) low = low << 8 | bytes_[i];
        for (size_t zeros = tail;; zeros--) {
            const uint32_t to_round_number = uint32_t((0 - uint64_t(low)) & ((uint64_t{1} << 8 * zeros) - 1));
            if (to_round_number >= range_) continue;
            Bytes result = bytes_;
            add(result, to_round_number);
            result.resize(result.size() - zeros);
            return result;
        }
    }

private:
    // `number` is the low end of the range, as one long big-endian integer.
    static void add(Bytes& number, uint64_t amount) {
        for (size_t i = number.size(); amount; amount >>= 8) {
            amount += number[--i];
            number[i] = uint8_t(amount);
        }
    }

    Bytes bytes_;
    size_t decisions_ = 0;
    uint32_t range_ = 1;
};

}  // namespace packer
