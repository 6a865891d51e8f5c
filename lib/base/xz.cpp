#include "lib/base/xz.h"

#include <lzma.h>

#include <algorithm>

#include "lib/base/error.h"

namespace packer {

size_t lzma_size(ByteView bytes, uint32_t context_bits) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 9 | LZMA_PRESET_EXTREME);
    options.dict_size = uint32_t(std::clamp<size_t>(bytes.size(), LZMA_DICT_SIZE_MIN, options.dict_size));
    options.lc = context_bits;
    options.lp = options.pb = 0;
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, nullptr}};
    Bytes compressed(lzma_stream_buffer_bound(bytes.size()));
    size_t size = 0;
    if (lzma_raw_buffer_encode(filters, nullptr, bytes.data(), bytes.size(), compressed.data(), &size,
                               compressed.size()) != LZMA_OK)
        throw Error("xz failed");
    return size;
}

}  // namespace packer
