// The whole file, and the memory that it is written in:
//
//     kept      meshes  notes  header and JSON ->            | buffer ->
//     scratch   tables  work  text aside
//
// At the end the JSON moves up against the buffer.
#include "formats/codec/stages.h"
#include "formats/extras/glb/bake/bake.h"

namespace pk::glb {
namespace {

constexpr uint32_t header_size = 12, chunk_header_size = 8, json_start = header_size + chunk_header_size;

struct Regions {
    uint64_t notes, text, buffer, kept;  // where each starts
    uint64_t work, aside, scratch;       // likewise
};

Regions regions_for(const Source& source, const Extent& extent) {
    const auto aligned = [](uint64_t size) { return (size + 7) & ~uint64_t(7); };
    Regions regions = {};
    regions.notes = aligned(uint64_t(4) * source.scene.item_count);
    regions.text = regions.notes + aligned(extent.notes * sizeof(pk_glb_note));
    regions.buffer = regions.text + aligned(json_start + extent.json + chunk_header_size);
    regions.kept = regions.buffer + aligned(extent.buffer);
    regions.work = aligned(extent.tables);
    regions.aside = regions.work + aligned(extent.work);
    regions.scratch = regions.aside + aligned(extent.aside);
    return regions;
}

bool fits(const Regions& regions) {
    return regions.kept + regions.scratch <= least<uint64_t>(SIZE_MAX / 2, uint64_t(1) << 39);
}

bool is_loaded(const pk_scene& scene) {
    for (const pk_item& item : Span(scene.items, scene.item_count)) {
        if (!item.mesh && !item.clip && !item.recipe) return false;
    }
    return true;
}

void write_asset(Document& document) {
    JsonWriter& json = document.json;
    const Json& carried = document.properties;
    json.object("asset", [&] {
        json.put(R"("version":"2.0","generator":"packer")");
        if (carried["copyright"].is_string()) json.raw("copyright", carried["copyright"]);
        carry(document, "extras", carried["assetExtras"]);
        carry(document, "extensions", carried["assetExtensions"].if_object());
    });
    carry(document, "extras", carried["extras"]);
}

void write_list(Document& document, const char* key, List list) {
    document.json.array(key, [&] {
        for (const Entry* entry = document.lists.first(list); entry; entry = entry->next)
            document.json.raw(nullptr, entry->text);
    });
}

void write_json(Document& document) {
    JsonWriter& json = document.json;
    const char* start = json.mark();
    json.object([&] {
        write_asset(document);
        write_nodes(document);
        write_skins(document);
        write_animations(document);
        write_meshes(document);
        write_materials(document);
        carry_list(document, "cameras", List::cameras);
        carry_list(document, "textures", List::textures);
        carry_list(document, "samplers", List::samplers);
        carry_list(document, "images", List::images);
        write_extensions(document, start);
        write_list(document, "accessors", List::accessors);
        write_list(document, "bufferViews", List::views);
        const size_t size = size_t(document.buffer.mark() - document.buffer_start);
        if (size > 0) json.array("buffers", [&] { json.object([&] { json.whole("byteLength", uint32_t(size)); }); });
    });
    while ((json.mark() - start) % 4 != 0 && !json.is_full()) json.put(' ');
}

void write_document(Document& document, const Extent& extent) {
    if (!plan_scene(document, extent)) return;
    if constexpr (built_stages.masks[family_of(RecipeStage::textures)] != 0) {
        if (!bake_recipes(document, extent)) return;
    }
    if constexpr (built<SceneStage::caches>) bake_caches(document);
    if (document.status != PK_OK) return;
    link_places(document);
    add_tracks(document);
    add_rest_channels(document, extent);
    add_images(document);
    plan_materials(document);
    write_json(document);
}

uint8_t* put_word(uint8_t* at, size_t word) {
    for (uint32_t byte = 0; byte < 4; byte++) *at++ = uint8_t(word >> 8 * byte);
    return at;
}

pk_status join_chunks(Text json, uint8_t* buffer, size_t buffer_size, pk_glb& glb) {
    constexpr uint32_t magic = 0x46546c67, json_type = 0x4e4f534a, binary_type = 0x004e4942;  // glTF, JSON and BIN
    const uint64_t size =
        uint64_t(json_start) + json.size() + (buffer_size ? uint64_t(chunk_header_size) + buffer_size : 0);
    if (size > UINT32_MAX) return PK_TOO_LARGE;
    uint8_t *text = buffer - chunk_header_size - json.size(), *file = text - json_start;
    for (size_t at = json.size(); at-- > 0;) text[at] = uint8_t(json.begin[at]);
    put_word(put_word(put_word(file, magic), 2), size_t(size));
    put_word(put_word(file + header_size, json.size()), json_type);
    put_word(put_word(buffer - chunk_header_size, buffer_size), binary_type);
    glb.bytes = file;
    glb.size = size_t(size);
    return PK_OK;
}

}  // namespace

void Document::note(pk_glb_change change, const char* name, float amount) {
    constexpr uint32_t recent = 3;
    for (const pk_glb_note& earlier : Span(notes + note_count - least(note_count, recent), least(note_count, recent))) {
        if (earlier.change == change && earlier.name == name && earlier.amount == amount) return;
    }
    if (note_count < most_notes) notes[note_count++] = {name, change, amount};
}

pk_need need_of(const Source& source) {
    const Regions regions = regions_for(source, measure(source));
    return fits(regions) ? pk_need{size_t(regions.kept), size_t(regions.scratch)} : pk_need{0, 0};
}

pk_status write(const Source& source, const pk_memory& memory, pk_glb& glb) {
    if (!is_loaded(source.scene)) return PK_BAD_ARGUMENT;
    const Extent extent = measure(source);
    const Regions regions = regions_for(source, extent);
    if (!fits(regions)) return PK_TOO_LARGE;
    if (!memory.block || (uintptr_t(memory.block) | uintptr_t(memory.scratch)) % 8) return PK_BAD_ARGUMENT;
    if (memory.size < regions.kept ||
        (memory.scratch ? memory.scratch_size : memory.size - regions.kept) < regions.scratch)
        return PK_OUT_OF_MEMORY;

    uint8_t* kept = static_cast<uint8_t*>(memory.block);
    uint8_t* scratch = memory.scratch ? static_cast<uint8_t*>(memory.scratch) : kept + regions.kept;
    char* text = reinterpret_cast<char*>(kept + regions.text + json_start);
    bool ran_out = false;
    Document document = {source,
                         source.scene,
                         {text, size_t(extent.json)},
                         {reinterpret_cast<char*>(scratch + regions.aside), size_t(extent.aside)},
                         {kept + regions.buffer, size_t(extent.buffer), ran_out},
                         {scratch, size_t(extent.tables), ran_out},
                         {scratch + regions.work, size_t(extent.work), ran_out}};
    document.shape_of_item = reinterpret_cast<int32_t*>(kept);
    document.notes = reinterpret_cast<pk_glb_note*>(kept + regions.notes);
    document.most_notes = uint32_t(least<uint64_t>(extent.notes, UINT32_MAX));
    write_document(document, extent);

    if (document.status != PK_OK) return document.status;
    if (ran_out || document.json.is_full() || document.aside.is_full()) return PK_OUT_OF_MEMORY;
    if (document.json.met_infinity() || document.aside.met_infinity()) return PK_DAMAGED;
    glb = {nullptr, 0, document.shape_of_item, document.notes, document.note_count};
    return join_chunks({text, document.json.mark()}, document.buffer_start,
                       size_t(document.buffer.mark() - document.buffer_start), glb);
}

}  // namespace pk::glb

extern "C" pk_need pk_glb_need(const pk_file* file, const pk_scene* scene, const pk_glb_options* options) {
    return pk::glb::need_of({*file, *scene, options ? *options : pk_glb_options{}});
}

extern "C" pk_status pk_write_glb(const pk_file* file, const pk_scene* scene, const pk_glb_options* options,
                                  const pk_memory* memory, pk_glb* glb) {
    return pk::glb::write({*file, *scene, options ? *options : pk_glb_options{}}, *memory, *glb);
}
