#include "lib/container/recording.h"

#include <gtest/gtest.h>

#include <random>

#include "lib/container/writer.h"

namespace packer::fast {
namespace {

// Calls `code(kind, value)` for a fixed sequence of every kind of symbol, with values of every size.
template <class Code>
void code_sequence(size_t count, Code code) {
    std::mt19937 random(3);
    for (size_t i = 0; i < count; i++) {
        const uint32_t kind = random() % 6, bits = random() % 32;
        code(kind, uint32_t(random()) >> bits);
    }
}

TEST(Symbols, ComeBackAndSpendTheirBytesExactly) {
    for (const size_t count : {0, 1, 2, 3, 10, 20'000}) {
        Recording out;
        code_sequence(count, [&](uint32_t kind, uint32_t value) {
            if (kind == 0) out.number(symbol::count[0], value);
            if (kind == 1) out.signed_number(symbol::turn[0], pk::unzigzag(value), fine_bins);
            if (kind == 2) out.bit(bit::closes[0], value > 3);
            if (kind == 3) out.quick_bit(bit::notch[0], value > 3);
            if (kind == 4) out.many_raw(32, value);
            if (kind == 5) out.looked_up(table::in_plane[0], pk::unzigzag(value));
        });
        const double bits = out.bits();
        const Bytes bytes = encode_events(out.take_events());
        EXPECT_NEAR(double(bytes.size()), bits / 8, 4 + bits / 8000);

        Writer memory(pk::all_stages);
        SymbolReader in(make_models(memory), bytes.data(), bytes.size());
        for (uint32_t section = 0; section < section_count; section++) in.models().start(Section(section));
        size_t wrong = 0;
        code_sequence(count, [&](uint32_t kind, uint32_t value) {
            uint32_t sizes = 0;
            if (kind == 0) wrong += in.number(symbol::count[0]) != value;
            if (kind == 1) wrong += in.signed_number(symbol::turn[0], fine_bins) != pk::unzigzag(value);
            if (kind == 2) wrong += in.bit(bit::closes[0]) != (value > 3);
            if (kind == 3) wrong += in.quick_bit(bit::notch[0]) != (value > 3);
            if (kind == 4) wrong += in.many_raw(32) != value;
            if (kind == 5) wrong += in.looked_up(in.table(table::in_plane[0]), sizes) != pk::unzigzag(value);
        });
        EXPECT_EQ(wrong, 0u);
        EXPECT_TRUE(in.is_spent());
    }
}

TEST(Symbols, EveryContextHasAPrior) {
    EXPECT_EQ(std::size(symbol_priors), symbol::context_count);
    EXPECT_EQ(std::size(bit_priors), bit::context_count);
    EXPECT_EQ(std::size(table_priors), table::context_count);
}

}  // namespace
}  // namespace packer::fast
