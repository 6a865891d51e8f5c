#include "lib/compress/vertex_codec.h"

#include <zlib.h>

#include <algorithm>
#include <array>

namespace packer::compress {
namespace {

constexpr size_t group_size = 16, least_tail = 32;
using Group = std::array<uint8_t, group_size>;

// A group is packed into 2 or 4 bits if it then takes no more than this many bytes.
struct Packing {
    size_t most_in_two_bits, most_in_four_bits;
};
constexpr Packing packings[] = {{15, 15}, {0, 0}, {4, 0}, {7, 0}, {7, 9}};

// A value that does not fit follows the packed ones, as a byte.
size_t packed_size(const Group& group, int bits) {
    return group_size * bits / 8 +
           size_t(std::ranges::count_if(group, [&](int value) { return value >= (1 << bits) - 1; }));
}

// Returns the group's two bits for the header.
int append_group(Bytes& coded, const Group& group, const Packing& packing) {
    if (group == Group{}) return 0;
    const size_t in_two = packed_size(group, 2), in_four = packed_size(group, 4);
    const bool may_take_four = in_four <= packing.most_in_four_bits;
    const bool takes_two = in_two <= packing.most_in_two_bits && (in_two <= in_four || !may_take_four);
    if (!takes_two && !may_take_four) {
        append(coded, group);
        return 3;
    }
    const int bits = takes_two ? 2 : 4, sentinel = (1 << bits) - 1;
    for (size_t i = 0; i < group_size; i++) {
        if (i * bits % 8 == 0) coded.push_back(0);
        coded.back() = uint8_t(coded.back() << bits | std::min<int>(group[i], sentinel));
    }
    for (const uint8_t value : group) {
        if (value >= sentinel) coded.push_back(value);
    }
    return bits / 2;
}

// One byte of the elements from `first` to `end`.
void append_lane(Bytes& coded, ByteView lane, size_t stride, size_t first, size_t end, const Packing& packing) {
    const size_t header = coded.size(), groups = (end - first + group_size - 1) / group_size;
    coded.resize(header + (groups + 3) / 4);
    for (size_t index = 0, element = first; index < groups; index++) {
        Group group{};
        for (size_t i = 0; i < group_size && element < end; i++, element++) {
            const int difference = uint8_t(lane[element * stride] - lane[(element ? element - 1 : 0) * stride]);
            group[i] = uint8_t(difference < 128 ? 2 * difference : 2 * (256 - difference) - 1);
        }
        const int mode = append_group(coded, group, packing);
        coded[header + index / 4] |= uint8_t(mode << index % 4 * 2);
    }
}

Bytes encode_with(ByteView elements, size_t stride, const Packing& packing) {
    const size_t count = elements.size() / stride;
    const size_t block = std::min<size_t>(8192 / stride / group_size * group_size, 256);
    Bytes coded = {0xa0};
    for (size_t first = 0; first < count; first += block) {
        for (size_t byte = 0; byte < stride; byte++)
            append_lane(coded, elements.subspan(byte), stride, first, std::min(first + block, count), packing);
    }
    coded.resize(coded.size() + least_tail - std::min(stride, least_tail));
    append(coded, elements.first(stride));
    return coded;
}

size_t deflate_whole(ByteView bytes) {
    uLongf size = compressBound(uLong(bytes.size()));
    Bytes deflated(size);
    return compress2(deflated.data(), &size, bytes.data(), uLong(bytes.size()), Z_DEFAULT_COMPRESSION) == Z_OK
               ? size
               : bytes.size();
}

}  // namespace

size_t deflated_size(ByteView bytes) {
    constexpr size_t samples = 4, sample_size = 64 << 10;
    if (bytes.size() <= samples * sample_size) return deflate_whole(bytes);
    size_t sum = 0;
    for (size_t i = 0; i < samples; i++) sum += deflate_whole(bytes.subspan(bytes.size() / samples * i, sample_size));
    return size_t(double(sum) * double(bytes.size()) / (samples * sample_size));
}

Bytes encode_vertices(ByteView elements, size_t stride) {
    Bytes best;
    size_t least = SIZE_MAX;
    for (const Packing& packing : packings) {
        Bytes coded = encode_with(elements, stride, packing);
        if (const size_t size = deflated_size(coded); size < least) least = size, best = std::move(coded);
    }
    return best;
}

}  // namespace packer::compress
