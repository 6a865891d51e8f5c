// pk_load and its relatives: they give each block its memory and its reader, and hand the items to their loaders.
#include "formats/runtime/load.h"

#include "formats/codec/fast/packed_streams.h"
#include "formats/runtime/block.h"
#include "formats/runtime/items.h"
#include "formats/runtime/read_scene.h"

namespace pk {
namespace {

constexpr bool limits_work = !trusted && built<RecipeStage::recipes>;

// What all the recipes of a load may come to. Files from packer 0.1 declare only their longest recipe; so that they
// still open, kept memory counts too, and 2^30 steps are free.
size_t work_allowed(const pk_need& need) {
    constexpr size_t free_work = (1 << 30) / Work::steps_per_unit;
    return free_work + need.kept + need.scratch;
}

bool joints_are_in_range(const pk_item& item) {
    if (!item.joint_count || !item.mesh) return true;
    for (uint32_t index = 0; index < item.mesh->primitive_count; index++) {
        const pk_primitive& primitive = item.mesh->primitives[index];
        for (uint32_t i = 0; i < primitive.attribute_count; i++) {
            const pk_attribute& attribute = primitive.attributes[i];
            const size_t count = attribute.semantic == PK_JOINTS ? size_t(attribute.width) * primitive.vertex_count : 0;
            for (size_t link = 0; link < count; link++) {
                if (static_cast<const uint32_t*>(attribute.values)[link] >= item.joint_count) return false;
            }
        }
    }
    return true;
}

template <class Coder>
void read_item(Coder& coder, pk_item& item) {
    const auto mark = coder.mark();
    if (item.kind == PK_MESH && coder.template uses<MeshStage::meshes>()) {
        load_mesh(coder, item);
    } else if (item.kind == PK_CLIP && coder.template uses<ClipStage::clips>()) {
        load_clip(coder, item);
    } else if (item.kind == PK_RECIPE && coder.template uses<RecipeStage::recipes>()) {
        load_recipe(coder, item);
    } else {
        coder.require(false);
    }
    coder.release(mark);
    if (!trusted && built<SceneStage::skins> && !coder.failed()) coder.require(joints_are_in_range(item));
}

template <class Coder>
bool read_contents(Coder& coder, Load& load) {
    if (!load.scene) load.scene = read_scene(coder, load.file);
    if (coder.failed()) return false;
    coder.scene = load.scene;
    if constexpr (limits_work) coder.work_left = load.work_left;
    for (; load.next_item < load.scene->item_count && !coder.failed(); load.next_item++) {
        pk_item& listed = const_cast<pk_item&>(load.scene->items[load.next_item]);
        if (built<SceneStage::blocks> && (listed.block != load.block || load.next_item == load.end_item)) break;
        coder.account(Topic::item, load.next_item);
        read_item(coder, built<SceneStage::blocks>&& load.destination ? * load.destination = listed : listed);
    }
    if constexpr (limits_work) load.work_left = coder.work_left;
    if (!coder.failed()) coder.account(Topic::directory);
    return !coder.failed();
}

// After `packed_payload`: the size of the streams, that of the symbols, the symbols, and the bytes that are stored.
pk_status unpack(StreamReader& reader, ByteSpan& payload) {
    if (!reader.uses<MeshStage::fast_meshes>()) return PK_DAMAGED;
    bool cut = false;
    const uint32_t size = read_varint(payload, cut), symbol_size = read_varint(payload, cut);
    uint8_t* const streams = reader.history<uint8_t>(size);
    const auto mark = reader.mark();
    fast::Models* const models = fast::make_models(reader);
    fast::Repeats* const repeats = reader.scratch<fast::Repeats>(1);
    if (!reader.require(!cut && symbol_size <= payload.left())) return PK_DAMAGED;
    models->start(fast::of_streams);
    reader.require(fast::unpack_streams({models, payload.next, symbol_size}, *repeats, payload.next + symbol_size,
                                        payload.left() - symbol_size, streams, size));
    reader.release(mark);
    payload = {streams, streams + size};
    return reader.failed() ? PK_DAMAGED : PK_OK;
}

// A `fast` payload is 0 and its streams, or their packed form, or their size and a zstd frame.
pk_status inflate(StreamReader& reader, pk_zstd zstd, ByteSpan& payload) {
    bool cut = false;
    const uint32_t size = read_varint(payload, cut);
    if (size == 0) return reader.require(!cut) ? PK_OK : PK_DAMAGED;
    if (size == fast::packed_payload) return unpack(reader, payload);
    if (!trusted && !zstd) return PK_NEEDS_ZSTD;
    uint8_t* streams = reader.history<uint8_t>(size);
    if (reader.failed()) return PK_DAMAGED;
    const size_t written = zstd(streams, size, payload.next, payload.left());
    payload = {streams, streams + size};
    return reader.require(written == size) ? PK_OK : PK_DAMAGED;
}

}  // namespace

pk_status load_block(Load& load) {
    Block block = block_at(load.file, load.block);
    const Arenas arenas = {load.kept, load.kept + block.need.kept, load.scratch, load.scratch + block.need.scratch};
    bool loaded = false;
    if constexpr (profile_built<PK_MIN>) {
        if ((PK_PROFILES) == 1 << PK_MIN || load.file.profile == PK_MIN) {
            RangeReader reader(load.file, arenas, block.payload.next, block.payload.left());
            loaded = read_contents(reader, load);
        }
    }
    if constexpr (profile_built<PK_RAW> || profile_built<PK_FAST>) {
        if (!profile_built<PK_MIN> || load.file.profile != PK_MIN) {
            StreamReader reader(load.file, arenas);
            ByteSpan streams = block.payload;
            const bool compressed = profile_built<PK_FAST> && load.file.profile == PK_FAST;
            const pk_status status = compressed ? inflate(reader, load.file.zstd, streams) : PK_OK;
            if (status != PK_OK) return status;
            reader.start(streams.next, streams.left());
            loaded = read_contents(reader, load);
        }
    }
    load.kept = arenas.kept_end;
    load.block = block.payload.end;
    return trusted || loaded ? PK_OK : PK_DAMAGED;
}

pk_status take_memory(Load& load, const pk_memory& memory, const pk_need& need) {
    load.kept = static_cast<uint8_t*>(memory.block);
    load.scratch = static_cast<uint8_t*>(memory.scratch);
    if constexpr (!trusted) {
        if (!load.kept || memory.size < need.kept) return PK_OUT_OF_MEMORY;
        if ((load.scratch ? memory.scratch_size : memory.size - need.kept) < need.scratch) return PK_OUT_OF_MEMORY;
        if ((uintptr_t(load.kept) | uintptr_t(load.scratch)) % 8 != 0) return PK_BAD_ARGUMENT;
    }
    if (!load.scratch) load.scratch = load.kept + need.kept;
    if constexpr (limits_work) load.work_left = work_allowed(load.file.need);
    return PK_OK;
}

namespace {

pk_status load_from_start(const pk_file& file, const pk_memory& memory, bool whole, const pk_scene*& scene) {
    Load load = {file, nullptr, file.blocks, 0, ~0u, nullptr};
    if constexpr (!trusted) scene = nullptr;
    pk_status status = take_memory(load, memory, whole ? file.need : file.scene_need);
    if (status != PK_OK) return status;
    do {
        status = load_block(load);
        if (status != PK_OK) return status;
    } while (built<SceneStage::blocks> && whole && load.next_item < load.scene->item_count);
    scene = load.scene;
    return PK_OK;
}

}  // namespace
}  // namespace pk

extern "C" pk_status pk_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene) {
    return pk::load_from_start(*file, *memory, true, *scene);
}

extern "C" pk_status pk_load_scene(const pk_file* file, const pk_memory* memory, const pk_scene** scene) {
    return pk::load_from_start(*file, *memory, false, *scene);
}

extern "C" pk_need pk_item_need(const pk_file* file, const pk_scene* scene, uint32_t index) {
    if (index >= scene->item_count || scene->items[index].block == file->blocks) return {0, 0};
    return pk::block_at(*file, scene->items[index].block).need;
}

extern "C" pk_status pk_load_item(const pk_file* file, const pk_scene* scene, uint32_t index, const pk_memory* memory,
                                  pk_item* item) {
    if (index >= scene->item_count) return PK_BAD_ARGUMENT;
    *item = scene->items[index];
    if (item->block == file->blocks) return PK_OK;
    pk::Load load = {*file, scene, item->block, index, index + 1, item};
    while (load.next_item > 0 && scene->items[load.next_item - 1].block == load.block) load.next_item--;
    pk_status status = pk::take_memory(load, *memory, pk_item_need(file, scene, index));
    if (status == PK_OK) status = pk::load_block(load);
    if (status != PK_OK) *item = scene->items[index];
    return status;
}
