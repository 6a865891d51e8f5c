#include "lib/container/stream_writer.h"

#include <gtest/gtest.h>
#include <zstd.h>

#include <random>

namespace packer {
namespace {

TEST(StreamWriter, SmallBlockIsNeverLargerForItsCuts) {
    constexpr int level = 3;
    for (uint32_t seed = 0; seed < 200; seed++) {
        std::mt19937 random(seed);
        StreamWriter writer;
        for (pk::Stream stream = 0; stream < 24; stream++) {
            const uint32_t range = 2u << random() % 7;
            for (uint32_t left = 1 + random() % 120; left > 0; left--) writer.byte(stream, uint8_t(random() % range));
        }
        const Bytes block = writer.finish();
        Bytes uncut(ZSTD_compressBound(block.size()));
        EXPECT_LE(writer.finish_with_zstd(level).size(),
                  ZSTD_compress(uncut.data(), uncut.size(), block.data(), block.size(), level))
            << seed;
    }
}

}  // namespace
}  // namespace packer
