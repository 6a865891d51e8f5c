// --minimize total: the least decoder and data together, as they weigh in a compressed executable.
#pragma once

#include <functional>

#include "lib/container/item.h"
#include "lib/embed/decoder_size.h"

namespace packer {

constexpr Profile small_profiles[] = {Profile::min, Profile::raw};

// Of a file or a draft, as `packer embed --trusted` would have it.
TotalSize total_size(ByteView file);

// Tries `min` and `raw`, and each without each optional stage that it uses, heaviest first; then `raw` with its other
// codings of clips and of meshes. If `start` may remesh, it tries each without that too.
Encoding minimize_total(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start);

}  // namespace packer
