#include "lib/container/seal.h"

#include <algorithm>

#include "formats/codec/container.h"
#include "formats/runtime/reader.h"
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/decode/layout.h"
#include "lib/decode/recipe_work.h"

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

// pk_load_item decodes a whole block, item after item into one place. This takes each before the next replaces it.
struct ItemCollector : pk_meter {
    pk_item latest = {};
    std::vector<pk_item> items;

    ItemCollector() : pk_meter{} {
        account = [](pk_meter* meter, pk::Topic topic, uint32_t, size_t, uint32_t) {
            ItemCollector& self = *static_cast<ItemCollector*>(meter);
            if (topic == pk::Topic::item) self.items.push_back(self.latest);
        };
    }
};

// Calls `load` with ever more memory until it has enough, and stores what it used in the block's header. Memory that
// is never touched costs nothing. Returns the memory that holds the result.
template <class Load>
LoadedFile::Memory measure_block(pk_file file, const BlockLayout& block, size_t block_count, pk_meter& meter,
                                 Load load) {
    constexpr size_t least_room = size_t{64} << 20, likely_growth = 256;
    const auto allowed = [](size_t room) { return pk::need_of(need_code(std::min(room, max_decoded_bytes))); };
    file.meter = &meter;
    const size_t growth = likely_growth * block.payload.size();
    for (pk_need room = {least_room / block_count + growth, least_room + growth};;
         room = {4 * room.kept, 4 * room.scratch}) {
        room = {allowed(room.kept), allowed(room.scratch)};
        set_need(block, file.scene_need = room);
        meter.loading_work = meter.drawing_work = 0;
        LoadedFile::Memory kept(new uint8_t[room.kept]);
        const LoadedFile::Memory scratch(new uint8_t[room.scratch]);
        if (load(file, pk_memory{kept.get(), room.kept, scratch.get(), room.scratch}) == PK_OK) {
            set_need(block, meter.used);
            return kept;
        }
        if (!meter.exhausted) throw Error("internal error: the decoder refuses what the encoder wrote");
        if (room.kept >= max_decoded_bytes) require_decodable(room);
    }
}

// Of each block after the first.
std::vector<uint32_t> last_items_of(const pk_file& file, const pk_scene& scene) {
    std::vector<uint32_t> last_items;
    for (uint32_t index = 0; index < scene.item_count; index++) {
        const uint8_t* block = scene.items[index].block;
        const bool last = index + 1 == scene.item_count || scene.items[index + 1].block != block;
        if (last && block != file.blocks) last_items.push_back(index);
    }
    return last_items;
}

// Each block has room for the work of its longest recipe. With several, the first also declares that of them all.
void declare_work(const pk_file& file, const pk_scene& scene, const pk_meter& first,
                  std::span<const ItemCollector> others) {
    if (std::ranges::count(std::span(scene.items, scene.item_count), PK_RECIPE, &pk_item::kind) < 2) return;
    pk::Work work = {first.loading_work, first.drawing_work};
    for (const pk_meter& other : others) work = {work.loading + other.loading_work, work.drawing + other.drawing_work};
    const pk_need need = {first.used.kept, first.used.scratch + work.loading + work.drawing};
    require_finite_work(work.loading);
    require_decodable(need);
    set_need(blocks_of(file)[0], need);
}

}  // namespace

LoadedFile seal(Bytes file) {
    const pk_file opened = open_file(file);
    const std::vector<BlockLayout> blocks = blocks_of(opened);
    std::vector<LoadedFile::Memory> memories(blocks.size());

    const pk_scene* scene = nullptr;
    pk_meter meter = {};
    memories[0] = measure_block(opened, blocks[0], 1, meter, [&](const pk_file& metered, const pk_memory& memory) {
        return pk_load_scene(&metered, &memory, &scene);
    });
    const std::vector<uint32_t> last_items = last_items_of(opened, *scene);
    std::vector<ItemCollector> collectors(last_items.size());
    parallel_for(last_items.size(), [&](size_t i) {
        ItemCollector& collector = collectors[i];
        const auto load = [&](const pk_file& metered, const pk_memory& memory) {
            collector.items.clear();
            return pk_load_item(&metered, scene, last_items[i], &memory, &collector.latest);
        };
        memories[i + 1] = measure_block(opened, blocks[i + 1], blocks.size(), collector, load);
        collector.items.erase(collector.items.begin());  // taken before the first was decoded
        collector.items.push_back(collector.latest);
    });
    for (size_t i = 0; i < last_items.size(); i++)
        std::ranges::copy_backward(collectors[i].items, const_cast<pk_item*>(scene->items) + last_items[i] + 1);
    declare_work(opened, *scene, meter, collectors);
    pk::update_checksum(file.data(), file.size());
    return {std::move(file), std::move(memories), *scene};
}

}  // namespace packer
