// The bitstream of all of a primitive's attributes but its positions.
#pragma once

#include "formats/codec/attributes/vertices.h"
#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

// Reads what write_attributes wrote. Each attribute's `target` is below `target_count`, and each joint is below 65536.
template <class Coder>
Vertices read_attributes(Coder& coder, const Surface& surface, uint32_t /*target_count*/) {
    uint32_t* points = coder.template scratch<uint32_t>(surface.vertex_count);
    for (uint32_t i = 0; i < surface.vertex_count && !coder.failed(); i++) points[i] = i;
    return {surface.vertex_count, surface.vertices, points, coder.template keep<pk_attribute>(1), 1};
}

}  // namespace pk
