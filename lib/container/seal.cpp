#include "lib/container/seal.h"

#include "formats/codec/container.h"
#include "formats/runtime/reader.h"
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/decode/layout.h"
#include "lib/decode/loaded_file.h"

namespace packer {
namespace {

uint8_t need_code(size_t bytes) {
    uint8_t code = 0;
    while (pk::need_of(code) < bytes) code++;
    return code;
}

void set_need(const BlockLayout& block, const pk_need& need) {
    uint8_t* codes = const_cast<uint8_t*>(block.payload.data()) - 2;
    codes[0] = need_code(need.kept);
    codes[1] = need_code(need.scratch);
}

// Calls `load` with ever more memory until it has enough, and stores what it used in the block's header. Memory that
// is never touched costs nothing. Returns the memory that holds the result.
template <class Load>
std::unique_ptr<uint8_t[]> measure_block(pk_file file, const BlockLayout& block, Load load) {
    constexpr size_t least_room = size_t{16} << 20, likely_growth = 64;
    pk_meter meter = {};
    file.meter = &meter;
    for (size_t room = least_room + likely_growth * block.payload.size();; room *= 4) {
        room = pk::need_of(need_code(std::min(room, max_decoded_bytes)));
        set_need(block, file.scene_need = {room, room});
        std::unique_ptr<uint8_t[]> kept(new uint8_t[room]);
        const std::unique_ptr<uint8_t[]> scratch(new uint8_t[room]);
        if (load(file, pk_memory{kept.get(), room, scratch.get(), room}) == PK_OK) {
            set_need(block, meter.used);
            return kept;
        }
        if (!meter.exhausted) throw Error("internal error: the decoder refuses what the encoder wrote");
        if (room >= max_decoded_bytes) require_decodable({room, room});
    }
}

}  // namespace

void update_checksum(Bytes& file) {
    const uint16_t sum = pk::checksum(file.data() + pk::flags_offset, file.data() + file.size());
    file[pk::checksum_offset] = uint8_t(sum);
    file[pk::checksum_offset + 1] = uint8_t(sum >> 8);
}

void seal(Bytes& file) {
    update_checksum(file);
    const pk_file opened = open_file(file);
    const std::vector<BlockLayout> blocks = blocks_of(opened);

    const pk_scene* scene = nullptr;
    const auto scene_memory = measure_block(opened, blocks[0], [&](const pk_file& metered, const pk_memory& memory) {
        return pk_load_scene(&metered, &memory, &scene);
    });
    std::vector<uint32_t> last_items;  // of each later block
    for (uint32_t index = 0; index < scene->item_count; index++) {
        const uint8_t* block = scene->items[index].block;
        const bool last = index + 1 == scene->item_count || scene->items[index + 1].block != block;
        if (last && block != opened.blocks) last_items.push_back(index);
    }
    parallel_for(last_items.size(), [&](size_t i) {
        measure_block(opened, blocks[i + 1], [&](const pk_file& metered, const pk_memory& memory) {
            pk_item item;
            return pk_load_item(&metered, scene, last_items[i], &memory, &item);
        });
    });
    update_checksum(file);
}

}  // namespace packer
