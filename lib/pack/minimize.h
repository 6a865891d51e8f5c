// --minimize total: the least decoder and data together, as they weigh in a compressed executable.
#pragma once

#include <functional>

#include "lib/container/item.h"

namespace packer {

struct TotalSize {
    size_t data = 0;     // a `raw` file counts as xz leaves it
    size_t decoder = 0;  // with the stages that the file uses, and no checks

    size_t sum() const { return data + decoder; }
};

TotalSize total_size(ByteView file);

// Tries `min` and `raw`, and each without each stage that it uses, heaviest first.
Encoding minimize_total(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start);

}  // namespace packer
