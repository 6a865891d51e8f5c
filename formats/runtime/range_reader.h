// The `min` profile's reader: a binary range decoder.
#pragma once

#include "formats/codec/mixer.h"
#include "formats/runtime/reader.h"

namespace pk {

class RangeReader : public Reader, public GeneralModel<RangeReader> {
public:
    static constexpr bool modelled = true;

    RangeReader(const pk_file& file, const Arenas& arenas, const uint8_t* data, size_t size) : Reader(file, arenas) {
        start(data, size);
    }
    RangeReader() = default;

    void start(const uint8_t* data, size_t size) {
        data_ = data, size_ = size;
        start_model();
    }

    uint32_t bit(uint32_t /*value*/, Probability16 chance) {
        while (range_ < 1u << 24) {
            require(read_ < size_ + 4);  // the writer leaves off at most four zeros
            code_ = code_ << 8 | (read_ < size_ ? data_[read_] : 0);
            range_ <<= 8;
            read_++;
        }
        const uint32_t split = uint32_t(uint64_t(range_) * chance >> 16);
        const uint32_t is_one = code_ < split, if_zero = is_one - 1;  // no branch, as none could be foreseen
        code_ -= split & if_zero;
        range_ = split + ((range_ - 2 * split) & if_zero);
        return is_one;
    }

    void account(Topic topic, uint32_t index = 0) {
        if (watched()) report(topic, index, read_, range_);
    }

private:
    const uint8_t* data_;
    size_t size_;
    size_t read_ = 0;
    uint32_t code_ = 0;
    uint32_t range_ = 1;
};

}  // namespace pk
