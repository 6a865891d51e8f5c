// The container of a decoder that is for one file, which has one block of `min` or `raw`. It takes the place of
// open.cpp, load.cpp, tasks.cpp and needs_zstd.cpp.
//
// lib/embed/specialise.cpp describes that file in namespace `known`, which comes before this:
//
//     size, checksum              tell it from other files
//     profile, need
//     payload_size, tail_size     of its block, and of the images and caches after that
//     payload_in(bytes)           its block, or a copy without the streams that became constants
//     item_count, kinds           the second has a bit for each pk_kind among the items
//     kinds_to_read               those that did not become constants
//     has_scene, directory        the scene and its items as constants, without what is yet to be read
//     derived_skin_count          0, or all its skins, whose inverse bind matrices follow from their `bind_shapes`
#pragma once

#include "formats/runtime/items.h"
#include "formats/runtime/read_scene.h"

// Where a call is inlined, what it leaves in a pk_file folds into constants. Other files get a copy to call.
#ifdef __GNUC__
#define PK_FOLDED extern "C" __attribute__((always_inline, used)) inline
#else
#define PK_FOLDED extern "C"
#endif

namespace pk::known {

inline void derive_skins(Reader& reader, pk_scene& scene) {
    const pk_scene& constant = directory.scene;
    const auto mark = reader.mark();
    float* const inverses = reader.scratch<float>(16 * size_t(constant.node_count));
    invert_rest_pose(constant, inverses);
    pk_skin* const skins = reader.keep<pk_skin>(derived_skin_count);
    scene.skins = skins;
    for (uint32_t index = 0; index != derived_skin_count; index++) {
        const pk_skin& skin = constant.skins[index];
        float* const binds = reader.keep<float>(16 * size_t(skin.joint_count));
        skins[index] = skin;
        skins[index].inverse_binds = binds;
        for (size_t i = 0; i < skin.joint_count; i++)
            derive_bind(inverses + 16 * size_t(skin.joints[i]), bind_shapes + 16 * index, binds + 16 * i);
    }
    reader.release(mark);
}

// The items go into the caller's memory, as their meshes do, so that one load leaves another as it is.
inline const pk_scene* copy_scene(Reader& reader) {
    Directory& copy = *reader.keep<Directory>(1) = directory;
    copy.scene.items = copy.items;
    if constexpr (derived_skin_count > 0) derive_skins(reader, copy.scene);
    return &copy.scene;
}

template <pk_kind kind>
bool is_to_read(const pk_item& item) {
    return kinds_to_read >> kind & 1 && (kinds == 1 << kind || item.kind == kind);
}

template <class Coder>
const pk_scene* read_block(Coder& coder, const pk_file& file) {
    const pk_scene* const loaded = has_scene ? copy_scene(coder) : read_scene(coder, file);
    coder.scene = loaded;
    pk_item* const items = const_cast<pk_item*>(loaded->items);
    for (pk_item* item = items; item != items + item_count; item++) {
        const auto mark = coder.mark();
        if (is_to_read<PK_MESH>(*item)) load_mesh(coder, *item);
        if (is_to_read<PK_CLIP>(*item)) load_clip(coder, *item);
        if (is_to_read<PK_RECIPE>(*item)) load_recipe(coder, *item);
        coder.release(mark);
    }
    return loaded;
}

inline const pk_scene* load(const uint8_t* payload, uint8_t* kept, uint8_t* scratch) {
#if (PK_PROFILES) == 1
    RangeReader reader{};
#else
    StreamReader reader{};
#endif
    reader.take_memory(kept, scratch, need.scratch);
    if constexpr (!has_scene || payload_size > 0) reader.start(payload, payload_size);
    return read_block(reader, {.blocks = payload, .images = payload + payload_size});
}

}  // namespace pk::known

// A header that this decoder has not seen can only be in another file of the program. Its data is refused,
// and pk_missing_stage may still be asked about it.
PK_FOLDED pk_status pk_open(pk_file* file, const void* bytes, size_t size, pk_zstd /*zstd*/) {
    using namespace pk;
    const uint8_t* const first = static_cast<const uint8_t*>(bytes);
    file->need = file->scene_need = {known::need.kept, known::need.scratch};
    file->profile = known::profile;
    file->version = PK_FORMAT_VERSION;
    file->stages[0] = built_stages.masks[0], file->stages[1] = built_stages.masks[1];
    file->stages[2] = built_stages.masks[2], file->stages[3] = built_stages.masks[3];
    file->blocks = nullptr;
    if (size != known::size || (first[checksum_offset] | first[checksum_offset + 1] << 8) != known::checksum)
        return PK_BAD_ARGUMENT;
    file->blocks = known::payload_in(first);
    file->images = file->blocks + known::payload_size;
    file->end = file->images + known::tail_size;
    return PK_OK;
}

PK_FOLDED pk_status pk_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene) {
    using namespace pk;
    uint8_t* const kept = static_cast<uint8_t*>(memory->block);
    uint8_t* const scratch = memory->scratch ? static_cast<uint8_t*>(memory->scratch) : kept + known::need.kept;
    *scene = file->blocks ? known::load(file->blocks, kept, scratch) : nullptr;
    return file->blocks ? PK_OK : PK_BAD_ARGUMENT;
}

// With one block, every item comes with the scene.
extern "C" pk_status pk_load_scene(const pk_file* file, const pk_memory* memory, const pk_scene** scene) {
    return pk_load(file, memory, scene);
}

extern "C" pk_need pk_item_need(const pk_file*, const pk_scene*, uint32_t) { return {0, 0}; }

extern "C" pk_status pk_load_item(const pk_file*, const pk_scene* scene, uint32_t index, const pk_memory*,
                                  pk_item* item) {
    if (index >= scene->item_count) return PK_BAD_ARGUMENT;
    *item = scene->items[index];
    return PK_OK;
}

extern "C" uint32_t pk_task_count(const pk_file*) { return 0; }

extern "C" pk_status pk_start_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene, pk_task*) {
    return pk_load(file, memory, scene);
}

extern "C" pk_status pk_run_task(const pk_task*, void*, size_t) { return PK_OK; }

extern "C" int pk_needs_zstd(const pk_file*) { return 0; }
