// Finds the earlier vertex that a new one is the mirror image of, for the `raw` and `fast` profiles.
#pragma once

#include <unordered_map>
#include <vector>

#include "formats/codec/surface/traversal.h"

namespace packer {

class ImageFinder {
public:
    // The image that is cheapest to name after `last`; or none, if `point` is cheaper as a residual from `predicted`.
    pk::surface::Image find(const pk::surface::Front& front, const pk::GridPoint& point, const pk::GridPoint& predicted,
                            uint32_t last);

private:
    std::unordered_map<uint32_t, uint32_t> newest_;  // vertex, by a hash of its point without the signs
    std::vector<uint32_t> older_;                    // for each vertex, the one before it with its hash
};

}  // namespace packer
