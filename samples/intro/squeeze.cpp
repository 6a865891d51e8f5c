// Compresses standard input for unsqueeze.cpp: its size in four bytes, then the arithmetic code.
#include "squeeze.h"

#include <cstdio>
#include <vector>

namespace {

struct Encoder {
    squeeze::Interval interval = {0, ~0u};
    uint8_t byte = 0;  // its bits that are left, from the top

    uint32_t code(uint32_t chance) {
        for (; interval.is_settled(); interval.shift()) std::putchar(int(interval.low >> 24));
        const uint32_t bit = byte >> 7;
        byte = uint8_t(byte << 1);
        interval.narrow(bit, interval.split(chance));
        return bit;
    }
};

}  // namespace

int main() {
    std::vector<uint8_t> input;
    for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) input.push_back(uint8_t(byte));
    const uint32_t size = uint32_t(input.size());
    for (int shift = 0; shift < 32; shift += 8) std::putchar(int(size >> shift & 255));

    static squeeze::Model model;
    Encoder encoder;
    for (uint32_t place = 0; place < size; place++) {
        if (model.instructions.address_bytes == 4 && place + 4 <= size) squeeze::shift_address(&input[place], place);
        encoder.byte = input[place];
        model.code_byte(encoder);
    }
    for (int shift = 24; shift >= 0; shift -= 8) std::putchar(int(encoder.interval.low >> shift & 255));
    return std::fflush(stdout) != 0;
}
