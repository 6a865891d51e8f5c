// Short walks over the corners of a surface, spelled as strings and stored in two bits a step.
#pragma once

#include "formats/codec/surface/front.h"

namespace pk::surface {

using Path = uint16_t;

// The letters n, p, a and b are the four kinds of Step. The first is in the lowest bits, and a 1 marks the end.
constexpr Path path(const char* letters) {
    if (!*letters) return 1;
    const Step step = *letters == 'n'   ? to_next
                      : *letters == 'p' ? to_previous
                      : *letters == 'a' ? to_after
                                        : to_before;
    return Path(path(letters + 1) << 2 | step);
}

// A path after two bits that say where in a NewFace it starts.
enum Root : uint32_t { from_low, from_gate, from_ahead, from_back };
constexpr Path path(Root root, const char* letters) { return Path(path(letters) << 2 | root); }

}  // namespace pk::surface
