#pragma once

#include <vector>

#include "lib/base/bytes.h"
#include "packer.h"

namespace packer {

// Where the parts of an opened file lie. The file's header comes before the first block, and the images after the last.
struct BlockLayout {
    const uint8_t* start;  // as in pk_item::block; the block's own header runs from here to the payload
    ByteView payload;
    pk_need need;
};

// A meter hears of the blocks in this order. The first starts with Topic::directory, the others with Topic::item, and
// each ends with Topic::directory after its last item.
std::vector<BlockLayout> blocks_of(const pk_file& file);

}  // namespace packer
