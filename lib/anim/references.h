// Which earlier clips each clip should learn from. It is decided from the sources, so that clips can then be encoded in
// parallel, each as soon as those that it refers to are done.
#pragma once

#include "lib/anim/draft.h"

namespace packer::anim {

// Each is a number of clips back.
struct References {
    uint32_t base = 0;             // whose levels are the most like this clip's, or 0
    std::vector<uint32_t> shapes;  // whose curves are
};

std::vector<References> choose_references(std::span<const Draft> drafts);

}  // namespace packer::anim
