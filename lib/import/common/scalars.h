// The number types of binary files.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace packer {

enum class Scalar { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

constexpr size_t size_of(Scalar type) { return std::array{1, 1, 2, 2, 4, 4, 4, 8}[size_t(type)]; }

constexpr bool is_integer(Scalar type) { return type < Scalar::float32; }

// The value that stands for 1 where a type is normalised.
constexpr double full_scale(Scalar type) {
    return std::array<double, 8>{INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, 1, 1}[size_t(type)];
}

template <class Value>
Value load_bytes(const uint8_t* bytes, std::endian order = std::endian::little) {
    std::array<uint8_t, sizeof(Value)> copy;
    std::memcpy(copy.data(), bytes, copy.size());
    if (order != std::endian::native) std::ranges::reverse(copy);
    return std::bit_cast<Value>(copy);
}

inline double load_scalar(const uint8_t* bytes, Scalar type, std::endian order = std::endian::little) {
    switch (type) {
        case Scalar::int8: return load_bytes<int8_t>(bytes, order);
        case Scalar::uint8: return load_bytes<uint8_t>(bytes, order);
        case Scalar::int16: return load_bytes<int16_t>(bytes, order);
        case Scalar::uint16: return load_bytes<uint16_t>(bytes, order);
        case Scalar::int32: return load_bytes<int32_t>(bytes, order);
        case Scalar::uint32: return load_bytes<uint32_t>(bytes, order);
        case Scalar::float32: return load_bytes<float>(bytes, order);
        case Scalar::float64: return load_bytes<double>(bytes, order);
    }
    return 0;
}

}  // namespace packer
