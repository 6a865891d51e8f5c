// Searches for the script and the spelling of a surface that come out smallest after LZMA.
#pragma once

#include "lib/container/item.h"
#include "lib/mesh/tiny/write_bytes.h"

namespace packer::tiny {

struct SurfaceChoices {
    Script script;
    Spelling spelling = Spelling::shortest;
    uint32_t model_slots = 0;
};

SurfaceChoices choose_surface(const GridPolygons& polygons, const Encoding& encoding);

}  // namespace packer::tiny
