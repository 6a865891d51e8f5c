#include "lib/report/compare/byte_codecs.h"

#include <meshoptimizer.h>
#include <zstd.h>

#include <bit>

#include "formats/codec/coder.h"
#include "lib/base/error.h"

namespace packer {

Bytes zstd_compress(ByteView bytes) {
    constexpr int level = 19;
    Bytes frame(ZSTD_compressBound(bytes.size()));
    const size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size)) throw Error(std::string("zstd failed: ") + ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

void zstd_decompress(ByteView frame, Bytes& bytes) {
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size()) {
        throw Error("zstd could not read its own frame");
    }
}

void append_deltas(std::span<const uint32_t> values, size_t width, Bytes& bytes) {
    std::vector<uint32_t> deltas;
    uint32_t all_bits = 0;
    for (size_t column = 0; column < width; column++) {
        for (size_t at = column; at < values.size(); at += width) {
            deltas.push_back(pk::zigzag(int32_t(values[at] - (at < width ? 0 : values[at - width]))));
            all_bits |= deltas.back();
        }
    }
    const uint32_t planes = (std::bit_width(all_bits) + 7) / 8;
    bytes.push_back(uint8_t(planes));
    for (uint32_t plane = 0; plane < planes; plane++) {
        for (const uint32_t delta : deltas) bytes.push_back(uint8_t(delta >> 8 * plane));
    }
}

void take_deltas(ByteView& bytes, size_t width, std::span<uint32_t> values) {
    const size_t planes = take_front(bytes, 1).front();
    const uint8_t* next = take_front(bytes, planes * values.size()).data();
    for (size_t column = 0; column < width; column++) {
        uint32_t value = 0;
        for (size_t at = column; at<values.size(); at += width, next += planes> 0) {
            uint32_t delta = 0;
            for (size_t plane = 0; plane < planes; plane++) delta |= uint32_t(next[plane * values.size()]) << 8 * plane;
            values[at] = value += uint32_t(pk::unzigzag(delta));
        }
    }
}

Bytes meshopt_encode(ByteView rows, size_t stride) {
    const size_t count = rows.size() / stride;
    Bytes coded(meshopt_encodeVertexBufferBound(count, stride));
    coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), rows.data(), count, stride));
    return coded;
}

void meshopt_decode(ByteView coded, size_t stride, std::span<uint8_t> rows) {
    if (meshopt_decodeVertexBuffer(rows.data(), rows.size() / stride, stride, coded.data(), coded.size()) != 0) {
        throw Error("meshoptimizer could not read its own stream");
    }
}

}  // namespace packer
