#include "lib/decode/layout.h"

#include "formats/runtime/block.h"

namespace packer {

std::vector<BlockLayout> blocks_of(const pk_file& file) {
    std::vector<BlockLayout> blocks;
    for (const uint8_t* start = file.blocks; start != file.images;) {
        const pk::Block block = pk::block_at(file, start);
        blocks.push_back({start, {block.payload.next, block.payload.end}, block.need});
        start = block.payload.end;
    }
    return blocks;
}

}  // namespace packer
