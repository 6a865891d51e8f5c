// The writer of the `raw` and `fast` profiles: byte streams, stored in the order of their first use.
#pragma once

#include <array>

#include "lib/container/writer.h"

namespace packer {

class StreamWriter : public Writer {
public:
    static constexpr bool modelled = false;

    explicit StreamWriter(const pk::Stages& file_stages = pk::all_stages) : Writer(file_stages) {}

    uint32_t number(pk::Stream stream, uint32_t value, uint32_t /*field*/ = 0, uint32_t /*hint*/ = 0) {
        append_varint(open(stream), value);
        return value;
    }
    uint8_t byte(pk::Stream stream, uint8_t value, uint32_t /*field*/ = 0) {
        open(stream).push_back(value);
        return value;
    }
    const uint8_t* bytes(pk::Stream stream, const uint8_t* data, size_t count) {
        append(open(stream), {data, count});
        return data;
    }

    // The bytes of a stream so far, for a range coder to carry into.
    std::span<uint8_t> written(pk::Stream stream) { return open(stream); }

    // The `raw` block: each stream after its length.
    Bytes finish() const;

    // Where each stream lies in that block, with its length.
    struct Stretch {
        pk::Stream stream;
        size_t start, end;
    };
    std::vector<Stretch> stretches() const;

    // That block as one zstd frame, in which a stream gets its own entropy tables where that pays.
    Bytes finish_with_zstd(int level) const;

    // What the streams so far cost after a quick zstd, to price an encoder's choices.
    double bits() const;

private:
    Bytes& open(pk::Stream stream) {
        if (!opened_[stream]) {
            opened_[stream] = true;
            order_.push_back(stream);
        }
        return streams_[stream];
    }

    std::array<Bytes, pk::stream_count> streams_;
    std::array<bool, pk::stream_count> opened_ = {};
    std::vector<pk::Stream> order_;
};

}  // namespace packer
