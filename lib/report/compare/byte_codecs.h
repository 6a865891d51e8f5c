// The steps that the baselines for meshes and for clips have in common.
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/timing.h"

namespace packer {

// The processor time of a decoder's quickest run.
template <class Decode>
double time_decoding(Decode decode) {
    constexpr double seconds_to_spend = 0.02;
    return best_seconds(decode, seconds_to_spend);
}

template <class Value>
ByteView bytes_of_array(const std::vector<Value>& values) {
    return {reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(Value)};
}

// Takes the first `count` bytes off `bytes`.
inline ByteView take_front(ByteView& bytes, size_t count) {
    const ByteView front = bytes.first(count);
    bytes = bytes.subspan(count);
    return front;
}

template <class Value>
std::vector<Value> take_array(ByteView& bytes, size_t count) {
    std::vector<Value> values(count);
    std::ranges::copy(take_front(bytes, count * sizeof(Value)), reinterpret_cast<uint8_t*>(values.data()));
    return values;
}

Bytes zstd_compress(ByteView bytes);

// `bytes` already has the size of the result.
void zstd_decompress(ByteView frame, Bytes& bytes);

// Rows of `width` integers: each less the one above it and zigzagged, a column at a time, then a byte plane at a time.
void append_deltas(std::span<const uint32_t> values, size_t width, Bytes& bytes);
void take_deltas(ByteView& bytes, size_t width, std::span<uint32_t> values);

// meshoptimizer's vertex codec. `stride` is a multiple of 4.
Bytes meshopt_encode(ByteView rows, size_t stride);
void meshopt_decode(ByteView coded, size_t stride, std::span<uint8_t> rows);

}  // namespace packer
