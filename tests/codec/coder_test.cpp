#include <gtest/gtest.h>

#include <random>

#include "formats/runtime/range_reader.h"
#include "formats/runtime/stream_reader.h"
#include "lib/container/range_writer.h"
#include "lib/container/stream_writer.h"

namespace packer {
namespace {

class Coders : public testing::Test {
protected:
    static std::vector<uint32_t> numbers_of_every_length(unsigned seed) {
        std::mt19937 random(seed);
        std::vector<uint32_t> numbers(random() % 200);
        for (uint32_t& number : numbers) number = uint32_t(random()) >> random() % 32;
        if (seed % 2) numbers.insert(numbers.end(), {0, 1, UINT32_MAX});
        return numbers;
    }

    pk::Arenas arenas() { return {nullptr, nullptr, memory.data(), memory.data() + memory.size()}; }

    pk_file file = {};
    Bytes memory = Bytes(1 << 21, 0xcd);
};

TEST_F(Coders, RangeCoderReturnsEveryNumber) {
    for (unsigned seed = 0; seed < 40; seed++) {
        const std::vector<uint32_t> numbers = numbers_of_every_length(seed);
        pk::Stages stages;
        if (seed % 3) stages.add(pk::MeshStage::lean_meshes);  // so that the table grows
        std::ranges::copy(stages.masks, file.stages);
        RangeWriter writer(stages);
        for (const uint32_t number : numbers) writer.number(1, number);
        const Bytes bytes = writer.finish();
        EXPECT_LE(double(bytes.size()), writer.bits() / 8 + 1.01);

        pk::RangeReader reader(file, arenas(), bytes.data(), bytes.size());
        for (const uint32_t number : numbers) ASSERT_EQ(reader.number(1, 0), number) << "seed " << seed;
        EXPECT_FALSE(reader.failed());
    }
}

TEST_F(Coders, RangeCoderLearnsARepeatedNumber) {
    RangeWriter writer;
    for (int i = 0; i < 1000; i++) writer.number(1, 12345);
    EXPECT_LT(writer.finish().size(), 20u);
}

TEST_F(Coders, RangeReaderFailsPastItsEnd) {
    const Bytes bytes = {1, 2, 3};
    pk::RangeReader reader(file, arenas(), bytes.data(), bytes.size());
    for (int i = 0; i < 100; i++) reader.bit(0, 1 << 15);
    EXPECT_TRUE(reader.failed());
}

TEST_F(Coders, StreamsAreStoredInTheOrderOfFirstUse) {
    StreamWriter writer;
    writer.number(9, 300);
    writer.byte(2, 7);
    writer.number(9, 1);
    const Bytes bytes = writer.finish();
    EXPECT_EQ(bytes, (Bytes{3, 0xac, 2, 1, 1, 7}));

    pk::StreamReader reader(file, arenas());
    reader.start(bytes.data(), bytes.size());
    EXPECT_EQ(reader.number(9, 0), 300u);
    EXPECT_EQ(reader.byte(2, 0), 7);
    EXPECT_EQ(reader.number(9, 0), 1u);
    EXPECT_FALSE(reader.failed());
    reader.number(9, 0);
    EXPECT_TRUE(reader.failed());
}

TEST_F(Coders, MemoryIsZeroedAndBounded) {
    pk::StreamReader reader(file, arenas());
    EXPECT_EQ(reader.scratch<uint32_t>(10)[9], 0u);
    EXPECT_EQ(reader.scratch<uint32_t>(SIZE_MAX / 2), nullptr);
    EXPECT_TRUE(reader.failed());
}

}  // namespace
}  // namespace packer
