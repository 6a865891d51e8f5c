// Compresses standard input for unsqueeze.cpp: its size in four bytes, then the arithmetic code.
#include "squeeze.h"

#include <cstdio>
#include <vector>

int main() {
    std::vector<uint8_t> input;
    for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) input.push_back(uint8_t(byte));
    for (int shift = 0; shift < 32; shift += 8) std::putchar(int(input.size() >> shift & 255));

    static squeeze::Model model;
    squeeze::Interval interval;
    for (const uint8_t byte : input) {
        model.code_byte([&, place = 8](uint32_t chance) mutable {
            const uint32_t bit = byte >> --place & 1;
            interval.narrow(bit, chance, std::putchar);
            return bit;
        });
    }
    for (int shift = 24; shift >= 0; shift -= 8) std::putchar(int(interval.low >> shift & 255));
    return std::fflush(stdout) != 0;
}
