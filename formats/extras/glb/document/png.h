// Pixels as a PNG file that is not compressed: it goes straight to an engine, which would only undo that.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pk::glb {

// A pixel has red, green, blue and alpha, or only a grey.
template <uint32_t channels = 4>
class PngWriter {
public:
    // Of a picture that has fewer than 2^29 pixels.
    static uint32_t size_for(uint32_t width, uint32_t height) { return 8 + 25 + 12 + stream_size(width, height) + 12; }

    explicit PngWriter(uint8_t* file) : next_(file) {
        for (uint32_t byte = 0; byte < 256; byte++) {
            uint32_t rest = byte;
            for (uint32_t bit = 0; bit < 8; bit++) rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
            crc_table_[byte] = rest;
        }
    }

    // In rows from the top.
    void write(const uint8_t* pixels, uint32_t width, uint32_t height) {
        put_text("\x89PNG\r\n\x1a\n");
        start_chunk("IHDR", 13);
        put_word(width);
        put_word(height);
        put_word(channels == 4 ? 0x08060000 : 0x08000000);  // 8 bits each, and the type of colour
        put(0);
        end_chunk();

        start_chunk("IDAT", stream_size(width, height));
        put_text("\x78\x01");  // zlib's header
        left_ = filtered_size(width, height);
        for (uint32_t row = 0; row < height; row++) {
            deflate(0);  // no filter
            for (uint32_t i = 0; i < channels * width; i++) deflate(*pixels++);
        }
        put_word(adler_sum_of_sums_ << 16 | adler_sum_);
        end_chunk();

        start_chunk("IEND", 0);
        end_chunk();
    }

private:
    static constexpr uint32_t most_in_block = 65535, adler_prime = 65521;

    static uint32_t filtered_size(uint32_t width, uint32_t height) { return (channels * width + 1) * height; }
    static uint32_t stream_size(uint32_t width, uint32_t height) {
        const uint32_t size = filtered_size(width, height);
        return 2 + (size + most_in_block - 1) / most_in_block * 5 + size + 4;
    }

    void put(uint32_t byte) {
        *next_++ = uint8_t(byte);
        crc_ = crc_table_[uint8_t(crc_ ^ byte)] ^ crc_ >> 8;
    }
    void put_word(uint32_t word) {
        for (int32_t shift = 24; shift >= 0; shift -= 8) put(word >> shift);
    }
    void put_text(const char* text) {
        while (*text) put(uint8_t(*text++));
    }

    void start_chunk(const char* type, uint32_t size) {
        put_word(size);
        crc_ = ~0u;
        put_text(type);
    }
    void end_chunk() { put_word(~crc_); }

    void deflate(uint8_t byte) {
        if (left_in_block_ == 0) {
            left_in_block_ = left_ < most_in_block ? left_ : most_in_block;
            left_ -= left_in_block_;
            put(left_ == 0);  // a stored block, and whether it is the last
            put(left_in_block_), put(left_in_block_ >> 8);
            put(~left_in_block_), put(~left_in_block_ >> 8);
        }
        left_in_block_--;
        put(byte);
        adler_sum_ += byte;
        if (adler_sum_ >= adler_prime) adler_sum_ -= adler_prime;
        adler_sum_of_sums_ += adler_sum_;
        if (adler_sum_of_sums_ >= adler_prime) adler_sum_of_sums_ -= adler_prime;
    }

    uint8_t* next_;
    uint32_t crc_table_[256], crc_ = 0;
    uint32_t left_ = 0, left_in_block_ = 0;
    uint32_t adler_sum_ = 1, adler_sum_of_sums_ = 0;
};

}  // namespace pk::glb
