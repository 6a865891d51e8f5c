// The encoder of geometry caches: from the offsets of a decoded mesh's vertices to bytes.
#pragma once

#include "lib/cache/fields.h"
#include "lib/container/item.h"
#include "packer_cache.h"

namespace packer {

struct CacheTake {
    uint32_t clip = 0;  // an item
    std::vector<float> times;
    Interpolation interpolation = Interpolation::linear;
};

// The vertices of some nodes of a loaded file, and where they are to go.
struct CacheMotion {
    std::vector<pk_cache_part> parts;  // by rising nodes
    std::vector<CacheTake> takes;
    std::vector<uint32_t> path_of_vertex;  // those with one path are at one place at rest
    Fields offsets;                        // for each frame of each take, those of each path
    double reach = 0;                      // how far a decoded one may be off
};

// Takes the least of prediction alone, and of modes with corrections.
Bytes encode_cache(const CacheMotion& motion, const Encoding& encoding);

}  // namespace packer
