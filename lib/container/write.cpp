#include "lib/container/write.h"

#include <algorithm>

#include "formats/codec/container.h"
#include "formats/codec/scene/scene.h"
#include "lib/base/parallel.h"
#include "lib/container/pack_streams.h"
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
    Cuts cuts;

    Contents with_cuts(const Cuts& others) const {
        Contents contents = {view, items, encoding, stages, others};
        if (others.size() > 2) contents.stages.add(pk::SceneStage::blocks);
        return contents;
    }
};

bool common_words_pay(SceneView& view) {
    constexpr uint32_t most_nodes_to_try = 1000;  // with more, the words are not worth coding the scene twice
    if (view.scene.node_count > most_nodes_to_try) return true;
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
    if (contents.encoding.profile == Profile::min && std::ranges::count_if(contents.items, has_patches) > 1 &&
        contents.encoding.allowed.has(pk::MeshStage::repeats))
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
Coder write_block(
    const Contents& contents, size_t block, std::function<void(Coder&)> Item::*write,
    const std::function<void(const Coder&)>& between_items = [](const Coder&) {}) {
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
        between_items(coder);
        const auto mark = coder.mark();
        (contents.items[index].*write)(coder);
        coder.release(mark);
    }
    between_items(coder);
    return coder;
}

Bytes zstd_payload(const StreamWriter& writer, int effort) {
    constexpr int quick_level = 9, best_level = 19;
    Bytes stored = {0}, compressed;
    append(stored, writer.finish());
    append_varint(compressed, uint32_t(stored.size() - 1));
    append(compressed, writer.finish_with_zstd(effort < 2 ? quick_level : best_level));
    return compressed.size() < stored.size() ? compressed : stored;
}

Bytes streams_payload(const Contents& contents, size_t block) {
    const StreamWriter writer = write_block<StreamWriter>(contents, block, &Item::write_streams);
    if (contents.encoding.profile == Profile::raw) return writer.finish();
    const int effort = contents.encoding.effort;
    if (!contents.stages.has(pk::MeshStage::fast_meshes)) return zstd_payload(writer, effort);

    // Meshes do without zstd. So does their scene, unless other items need it anyway, or it saves much.
    constexpr size_t least_saving = 4096;
    const auto is_mesh = [](const Item& item) { return item.kind == PK_MESH; };
    const auto own = std::span(contents.items).first(contents.cuts[block + 1]).subspan(contents.cuts[block]);
    if (!std::ranges::all_of(own.empty() ? contents.items : own, is_mesh)) return zstd_payload(writer, effort);
    Bytes packed = pack_streams(writer);
    if (!own.empty() || packed.size() <= least_saving) return packed;
    Bytes compressed = zstd_payload(writer, effort);
    return compressed.size() + least_saving < packed.size() ? compressed : packed;
}

WrittenBlock written_block(const Contents& contents, size_t block) {
    if (contents.encoding.profile != Profile::min) return {streams_payload(contents, block)};
    std::vector<ItemCost> sums;
    const auto note = [&](const RangeWriter& writer) {
        sums.push_back({writer.bits() / 8, double(writer.decisions())});
    };
    WrittenBlock written = {write_block<RangeWriter>(contents, block, &Item::write_min, note).finish()};
    for (size_t end = 1; end < sums.size(); end++)
        written.items.push_back({sums[end].bytes - sums[end - 1].bytes, sums[end].work - sums[end - 1].work});
    return written;
}

// Trying cuts means writing again, which effort 0 has no time for.
bool may_cut_for_threads(const Encoding& encoding) {
    return encoding.profile == Profile::min && encoding.effort > 0 && encoding.allowed.has(pk::SceneStage::blocks);
}

uint32_t checked_size(size_t size, const char* what) {
    if (size >> 31) throw Error(std::string(what) + " would take over 2 GB, which is more than a file can hold");
    return uint32_t(size);
}

// What follows the blocks.
Bytes file_tail(const Scene& scene, std::span<const Bytes> caches) {
    Bytes tail;
    for (const Image& image : scene.images) append(tail, {image.data.data(), image.stored_size()});
    for (const Bytes& cache : caches) {
        append_varint(tail, checked_size(cache.size(), "a geometry cache"));
        append(tail, cache);
    }
    return tail;
}

Bytes file_header(const Contents& contents, size_t tail_size) {
    Bytes header = {pk::magic[0], pk::magic[1], PK_FORMAT_VERSION, 0, 0, uint8_t(contents.encoding.profile)};
    for (uint32_t family = 0; family < pk::family_count; family++) {
        if (contents.stages.masks[family] == 0) continue;
        header[pk::flags_offset] |= 1 << (pk::profile_bits + family);
        append_varint(header, contents.stages.masks[family]);
    }
    if (contents.stages.has(pk::SceneStage::images))
        append_varint(header, checked_size(tail_size, "the images and caches"));
    return header;
}

}  // namespace

Bytes draft_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding, Blocks blocks,
               std::span<const Bytes> caches) {
    SceneView view(scene, items, encoding.allowed);
    // Caches count among the image bytes, so that a decoder without them still finds the file whole, and names the
    // stage.
    if (!caches.empty()) view.stages.add(pk::SceneStage::caches), view.stages.add(pk::SceneStage::images);
    Contents contents{view, items, encoding, {}, required_cuts(items, encoding)};
    contents.stages = choose_stages(contents);

    std::vector<WrittenBlock> written(contents.cuts.size() - 1);
    parallel_for(written.size(), [&](size_t block) { written[block] = written_block(contents, block); });
    Cuts cuts = contents.cuts;
    if (blocks == Blocks::for_threads && may_cut_for_threads(encoding)) {
        const auto write = [&](const Cuts& tried, size_t block) {
            return written_block(contents.with_cuts(tried), block);
        };
        cut_for_threads(items, write, cuts, written);
    }

    const Bytes tail = file_tail(scene, caches);
    Bytes file = file_header(contents.with_cuts(cuts), tail.size());
    for (const WrittenBlock& block : written) {
        append_varint(file, checked_size(block.payload.size(), "a block") << 1 | (&block != &written.back()));
        file.resize(file.size() + 2);  // for its memory
        append(file, block.payload);
    }
    append(file, tail);
    pk::update_checksum(file.data(), file.size());
    return file;
}

LoadedFile write_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding, Blocks blocks,
                    std::span<const Bytes> caches) {
    return seal(draft_pk(scene, items, encoding, blocks, caches));
}

}  // namespace packer
