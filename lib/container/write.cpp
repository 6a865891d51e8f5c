#include "lib/container/write.h"

#include <algorithm>

#include "formats/codec/container.h"
#include "formats/codec/scene/scene.h"
#include "lib/base/parallel.h"
#include "lib/container/scene_view.h"
#include "lib/container/seal.h"

namespace packer {
namespace {

// All that the blocks of one file are written from.
struct Contents {
    SceneView& view;
    const std::vector<Item>& items;
    const Encoding& encoding;
    pk::Stages stages;
    std::vector<size_t> cuts;  // block i has the items from cuts[i] to before cuts[i + 1]
};

std::vector<size_t> cut_into_blocks(const std::vector<Item>& items, const Encoding& encoding) {
    std::vector<size_t> cuts = {0};
    for (size_t index = 0; index < items.size(); index++) {
        // An only item shares the scene's block, as nothing is gained by loading it apart.
        const bool apart =
            encoding.profile == Profile::fast ? items.size() > 1 : items[index].starts_block && index > 0;
        if (apart && encoding.allowed.has(pk::SceneStage::blocks)) cuts.push_back(index);
    }
    cuts.push_back(items.size());
    return cuts;
}

bool common_words_pay(SceneView& view) {
    const auto bits = [&](const pk::Stages& stages) {
        RangeWriter writer(stages);
        pk::code_scene(writer, view.scene, view.supplement());
        return writer.bits();
    };
    pk::Stages with = view.stages;
    with.add(pk::SceneStage::common_words);
    return bits(with) < bits(view.stages);
}

pk::Stages choose_stages(const Contents& contents) {
    pk::Stages stages = contents.view.stages;
    const bool may_rehearse =
        contents.encoding.profile == Profile::min && contents.encoding.allowed.has(pk::SceneStage::common_words);
    if (may_rehearse && stages.has(pk::SceneStage::names) && common_words_pay(contents.view))
        stages.add(pk::SceneStage::common_words);
    if (contents.cuts.size() > 2) stages.add(pk::SceneStage::blocks);
    for (const Item& item : contents.items) {
        stages.add(item.stages);
        if (item.kind == PK_MESH) stages.add(pk::MeshStage::meshes);
        if (item.kind == PK_CLIP) stages.add(pk::ClipStage::clips);
        if (item.kind == PK_RECIPE) stages.add(pk::RecipeStage::recipes);
    }
    if (contents.encoding.profile == Profile::min) {
        if (stages.has(pk::MeshStage::meshes)) stages.add(pk::MeshStage::lean_meshes);
        if (stages.has(pk::ClipStage::clips) && contents.encoding.allowed.has(pk::ClipStage::lean_clips))
            stages.add(pk::ClipStage::lean_clips);
    }
    const auto has_patches = [](const Item& item) { return item.stages.has(pk::MeshStage::patches); };
    if (std::ranges::count_if(contents.items, has_patches) > 1 && contents.encoding.allowed.has(pk::MeshStage::repeats))
        stages.add(pk::MeshStage::repeats);  // so that they can copy from each other
    return stages;
}

// The scene's table may take as much memory as the items will after it.
uint32_t scene_table_doublings(const std::vector<Item>& items) {
    constexpr double counters_per_work = 128;
    double counters = RangeWriter::least_scene_counters;
    for (const Item& item : items) counters += item.work * counters_per_work;
    return uint32_t(std::ilogb(counters / RangeWriter::least_scene_counters));
}

template <class Coder>
Coder write_block(const Contents& contents, size_t block, std::function<void(Coder&)> Item::*write) {
    Coder coder(contents.stages);
    if (block == 0) {
        pk::SceneSupplement supplement = contents.view.supplement();
        supplement.table_doublings = scene_table_doublings(contents.items);
        pk::code_scene(coder, contents.view.scene, supplement);
        for (size_t index = 0, next = 1; index < contents.items.size(); index++) {
            next += pk::code_starts_block(coder, index == contents.cuts[next]);
        }
    }
    for (size_t index = contents.cuts[block]; index < contents.cuts[block + 1]; index++) {
        const auto mark = coder.mark();
        (contents.items[index].*write)(coder);
        coder.release(mark);
    }
    return coder;
}

Bytes fast_payload(const StreamWriter& writer, int effort) {
    constexpr int quick_level = 9, best_level = 19;
    Bytes stored = {0}, compressed;
    append(stored, writer.finish());
    append_varint(compressed, uint32_t(stored.size() - 1));
    append(compressed, writer.finish_with_zstd(effort < 2 ? quick_level : best_level));
    return compressed.size() < stored.size() ? compressed : stored;
}

Bytes block_payload(const Contents& contents, size_t block) {
    if (contents.encoding.profile == Profile::min) return write_block(contents, block, &Item::write_min).finish();
    const StreamWriter writer = write_block(contents, block, &Item::write_streams);
    return contents.encoding.profile == Profile::raw ? writer.finish() : fast_payload(writer, contents.encoding.effort);
}

uint32_t checked_size(size_t size, const char* what) {
    if (size >> 31) throw Error(std::string(what) + " would take over 2 GB, which is more than a file can hold");
    return uint32_t(size);
}

Bytes file_header(const Contents& contents, const Scene& scene) {
    Bytes header = {pk::magic[0], pk::magic[1], PK_FORMAT_VERSION, 0, 0, uint8_t(contents.encoding.profile)};
    for (uint32_t family = 0; family < pk::family_count; family++) {
        if (contents.stages.masks[family] == 0) continue;
        header[pk::flags_offset] |= 1 << (pk::profile_bits + family);
        append_varint(header, contents.stages.masks[family]);
    }
    size_t image_bytes = 0;
    for (const Image& image : scene.images) image_bytes += image.stored_size();
    if (!scene.images.empty()) append_varint(header, checked_size(image_bytes, "the images"));
    return header;
}

}  // namespace

Bytes draft_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding) {
    SceneView view(scene, items, encoding.allowed);
    Contents contents{view, items, encoding, {}, cut_into_blocks(items, encoding)};
    contents.stages = choose_stages(contents);

    std::vector<Bytes> payloads(contents.cuts.size() - 1);
    parallel_for(payloads.size(), [&](size_t block) { payloads[block] = block_payload(contents, block); });

    Bytes file = file_header(contents, scene);
    for (const Bytes& payload : payloads) {
        append_varint(file, checked_size(payload.size(), "a block") << 1 | (&payload != &payloads.back()));
        file.resize(file.size() + 2);  // for its memory
        append(file, payload);
    }
    for (const Image& image : scene.images) append(file, {image.data.data(), image.stored_size()});
    pk::update_checksum(file.data(), file.size());
    return file;
}

LoadedFile write_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding) {
    return seal(draft_pk(scene, items, encoding));
}

}  // namespace packer
