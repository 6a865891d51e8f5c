#include "lib/container/pack_streams.h"

#include <algorithm>

#include "formats/codec/fast/header.h"
#include "formats/codec/fast/packed_streams.h"
#include "lib/container/recording.h"

namespace packer {
namespace {

using namespace fast;

// Packing must save so many bytes, and one in so many.
constexpr size_t least_saved_bytes = 12, bytes_per_saved = 32;

class StreamPacker {
public:
    Recording out;

    explicit StreamPacker(ByteView block) : block_(block), repeats_(std::make_unique<Repeats>()) {}

    void pack(uint32_t place, uint32_t end) {
        constexpr uint32_t shortest_run = 3;
        while (place < end) {
            const uint32_t source = repeats_->source_for(block_.data(), place);
            uint32_t length = 0;
            while (source < place && place + length < end && block_[source + length] == block_[place + length])
                length++;
            const uint32_t byte = block_[place], context = symbol::stream_byte[last_];
            last_ = length >= shortest_run ? repeat_symbol
                                           : uint32_t(std::ranges::upper_bound(byte_bases, byte) - byte_bases - 1);
            out.symbol(context, last_);
            if (last_ == repeat_symbol) out.number(symbol::stream_length[1], length - 1);
            if (last_ != repeat_symbol) out.raw(byte_bits[last_], byte - byte_bases[last_]);
            place += last_ == repeat_symbol ? length : 1;
        }
    }

private:
    ByteView block_;
    std::unique_ptr<Repeats> repeats_;
    uint32_t last_ = 0;
};

bool pays(size_t packed, size_t stored) {
    return packed + std::max(least_saved_bytes, stored / bytes_per_saved) < stored;
}

bool is_worth_packing(ByteView block, const StreamWriter::Stretch& stretch) {
    const size_t size = stretch.end - stretch.start;
    if (stretch.stream == symbol_stream || size <= least_saved_bytes) return false;
    StreamPacker trial(block);
    trial.pack(uint32_t(stretch.start), uint32_t(stretch.end));
    return pays(size_t(trial.out.bits() / 8), size);
}

}  // namespace

Bytes pack_streams(const StreamWriter& writer) {
    const Bytes block = writer.finish();
    Bytes plain = {0};
    append(plain, block);

    // Each packed stream starts a pair of counts.
    std::vector<std::pair<uint32_t, uint32_t>> counts;
    for (const StreamWriter::Stretch& stretch : writer.stretches()) {
        const bool packs = is_worth_packing(block, stretch);
        if (counts.empty() || (packs && counts.back().second > 0)) counts.emplace_back();
        (packs ? counts.back().first : counts.back().second) += uint32_t(stretch.end - stretch.start);
    }
    if (counts.size() <= 1 && (counts.empty() || counts.front().first == 0)) return plain;

    StreamPacker packer(block);
    Bytes stored;
    uint32_t place = 0;
    for (const auto& [packed_count, stored_count] : counts) {
        packer.out.number(symbol::stream_length[0], packed_count);
        packer.out.number(symbol::stream_length[0], stored_count);
        packer.pack(place, place + packed_count);
        append(stored, ByteView(block).subspan(place + packed_count, stored_count));
        place += packed_count + stored_count;
    }
    const Bytes symbols = encode_events(packer.out.take_events());
    Bytes packed = {packed_payload};
    append_varint(packed, uint32_t(block.size()));
    append_varint(packed, uint32_t(symbols.size()));
    append(packed, symbols);
    append(packed, stored);
    return packed.size() < plain.size() ? packed : plain;
}

}  // namespace packer
