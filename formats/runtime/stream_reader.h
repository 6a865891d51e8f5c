// The reader of the `raw` and `fast` profiles: byte streams, stored in the order of their first use, each after its
// length. So the file needs no table of streams.
#pragma once

#include "formats/runtime/reader.h"

namespace pk {

struct ByteSpan {
    const uint8_t* next;
    const uint8_t* end;

    size_t left() const { return size_t(end - next); }
};

// Seven bits a byte, low bits first. At the end of the span it sets `cut`.
PK_SHARED inline uint32_t read_varint(ByteSpan& span, bool& cut) {
    uint32_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        if (!trusted && (span.next == span.end || shift > 28)) {
            cut = true;
            return 0;
        }
        const uint32_t byte = *span.next++;
        value |= (byte & 127) << shift;
        if (byte < 128) return value;
    }
}

class StreamReader : public Reader {
public:
    static constexpr bool modelled = false;

    StreamReader(const pk_file& file, const Arenas& arenas) : Reader(file, arenas) {
#if !PK_SPECIALISED
        streams_ = history<ByteSpan>(stream_count);
#endif
    }
    StreamReader() = default;

    void start(const uint8_t* data, size_t size) {
        unopened_.next = data;
        if constexpr (!trusted) unopened_.end = data + size, first_ = data;
    }

    uint32_t number(Stream stream, uint32_t /*value*/, uint32_t /*field*/ = 0, uint32_t /*hint*/ = 0) {
        return varint(open(stream));
    }

    uint8_t byte(Stream stream, uint8_t /*value*/, uint32_t /*field*/ = 0) {
        ByteSpan& span = open(stream);
        return require(span.next != span.end) ? *span.next++ : 0;
    }

    // The next `count` bytes of a stream, in place; null if it has fewer. They last until the end of the block.
    const uint8_t* bytes(Stream stream, const uint8_t* /*data*/, size_t count) {
        ByteSpan& span = open(stream);
        if (!require(count <= span.left())) return nullptr;
        span.next += count;
        return span.next - count;
    }

    // So many of the bytes that `bytes` gave are yet to be spent.
    void note_unread(size_t count) {
        if constexpr (metered) unread_ = count;
    }

    void account(Topic topic, uint32_t index = 0) {
        if (!watched()) return;
        size_t read = size_t(unopened_.next - first_) - unread_;
        for (Stream stream = 0; stream < stream_count; stream++) read -= streams_[stream].left();
        report(topic, index, read, 1);
    }

private:
    uint32_t varint(ByteSpan& span) {
        bool cut = false;
        const uint32_t value = read_varint(span, cut);
        require(!cut);
        return value;
    }

    ByteSpan& open(Stream stream) {
        ByteSpan* const span = streams_ + stream;
        if (!span->next) {
            const uint8_t* const first = unopened_.next;
            const uint32_t size = varint(unopened_);
            span->next = unopened_.next;
            if (require(size <= unopened_.left())) unopened_.next += size;
            if constexpr (!trusted) span->end = unopened_.next;
            note_stream(stream, first, unopened_.next);
        }
        return *span;
    }

    ByteSpan unopened_ = {};
    const uint8_t* first_ = nullptr;
    size_t unread_ = 0;
#if PK_SPECIALISED
    ByteSpan streams_[stream_count];
#else
    ByteSpan* streams_;
#endif
};

}  // namespace pk
