#include "lib/container/stream_writer.h"

#include <zstd.h>

namespace packer {
namespace {

// One frame of `data`, with a new zstd block after each of `cuts`, the last of which is the end.
Bytes compress_in_blocks(ByteView data, const std::vector<size_t>& cuts, int level) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_contentSizeFlag, 0);  // the block's header has it
    ZSTD_CCtx_setPledgedSrcSize(context.get(), data.size());
    Bytes frame(ZSTD_compressBound(data.size()) + 8 * cuts.size());
    ZSTD_outBuffer out{frame.data(), frame.size(), 0};
    ZSTD_inBuffer in{data.data(), 0, 0};
    for (const size_t cut : cuts) {
        in.size = cut;
        const size_t left =
            ZSTD_compressStream2(context.get(), &out, &in, cut == data.size() ? ZSTD_e_end : ZSTD_e_flush);
        if (left != 0) throw Error(std::string("zstd failed: ") + ZSTD_getErrorName(left));
    }
    frame.resize(out.pos);
    return frame;
}

}  // namespace

Bytes StreamWriter::finish() const {
    Bytes block;
    for (const pk::Stream stream : order_) {
        append_varint(block, uint32_t(streams_[stream].size()));
        append(block, streams_[stream]);
    }
    return block;
}

std::vector<StreamWriter::Stretch> StreamWriter::stretches() const {
    std::vector<Stretch> list;
    for (const pk::Stream stream : order_) {
        Bytes length;
        append_varint(length, uint32_t(streams_[stream].size()));
        const size_t start = list.empty() ? 0 : list.back().end;
        list.push_back({stream, start, start + length.size() + streams_[stream].size()});
    }
    return list;
}

Bytes StreamWriter::finish_with_zstd(int level) const {
    const Bytes block = finish();
    // A stream joins the zstd block before it unless the two are smaller apart.
    constexpr int quick_level = 3;
    constexpr size_t frame_overhead = 6;
    const auto cost = [&](size_t from, size_t to) {
        return compress_in_blocks(ByteView(block).subspan(from, to - from), {to - from}, quick_level).size() -
               frame_overhead;
    };
    std::vector<size_t> cuts;
    size_t start = 0, end = 0;
    for (const Stretch& stretch : stretches()) {
        const size_t next = stretch.end;
        if (end > start && cost(start, end) + cost(end, next) < cost(start, next)) cuts.push_back(start = end);
        end = next;
    }
    cuts.push_back(end);
    Bytes frame = compress_in_blocks(block, cuts, level);

    // Each cut paid for the stream after it, but in a small block they may lose together.
    constexpr size_t small_block = 1 << 15;
    if (cuts.size() == 1 || block.size() > small_block) return frame;
    Bytes uncut = compress_in_blocks(block, {end}, level);
    return uncut.size() < frame.size() ? uncut : frame;
}

double StreamWriter::bits() const { return 8.0 * double(finish_with_zstd(3).size()); }

}  // namespace packer
