#pragma once

#include "formats/runtime/reader.h"
#include "lib/decode/loaded_file.h"

namespace packer {

// A run of bits on one topic. A range coder spends fractions of a byte.
struct Spending {
    pk::Topic topic = pk::Topic::directory;
    uint32_t index = 0;
    double bytes = 0;
};

// Listens to one load.
class SpendingMeter : public pk_meter {
public:
    SpendingMeter();

    // What the load of `file` spent, in the order of reading. It adds up to the payloads of the blocks: each is shared
    // out in proportion to what was read from it, which for `fast` is the streams before zstd.
    std::vector<Spending> spending(const LoadedFile& file) const;

private:
    struct Mark {
        pk::Topic topic;
        uint32_t index;
        double position;  // in its block
    };

    static void share_out(std::span<const Mark> marks, size_t payload, std::vector<Spending>& spending);

    std::vector<Mark> marks_;
};

}  // namespace packer
