// In `raw`, each family of stages has streams of its own. So a part of the file whose result weighs less than its
// streams and its reader together can become constants, and the decoder gets a copy of the other streams.
#include "lib/embed/specialise.h"

#include <fmt/format.h>

#include "formats/codec/container.h"
#include "formats/runtime/reader.h"
#include "lib/decode/layout.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/recipes/recipe_code.h"
#include "lib/embed/scene_constants.h"

namespace packer {
namespace {

constexpr std::string_view known_file = R"(namespace pk::known {{

constexpr size_t size = {size}, payload_size = {payload_size}, tail_size = {tail_size};
constexpr int checksum = {checksum};
constexpr pk_profile profile = pk_profile({profile});
constexpr pk_need need = {{{kept}u, {scratch}u}};
constexpr uint32_t item_count = {item_count}, kinds = {kinds}, kinds_to_read = {kinds_to_read};
constexpr bool has_scene = {has_scene};
constexpr uint32_t derived_skin_count = {derived_skin_count};

struct Directory {{
    pk_scene scene;
    pk_item items[item_count + !item_count];
}};

{definitions}
}}  // namespace pk::known
)";

constexpr std::string_view payload_in_place =
    R"(PK_RESOLVED const uint8_t* payload_in(const uint8_t* bytes) {{ return bytes + {}; }}
const Directory directory = {{}};
const float* const bind_shapes = nullptr;
)";

// The array has a spare byte, so that it is never empty.
constexpr std::string_view payload_as_copy = R"(const uint8_t payload[payload_size + tail_size + 1] = {{{}
}};
PK_RESOLVED const uint8_t* payload_in(const uint8_t*) {{ return payload; }}

extern const Directory directory;
{})";

// A program that opens the file from another source file has both it and the copy, so only small files are copied.
constexpr size_t largest_copied_file = 1 << 18;

// A stream of a block, with its length before it.
struct StoredStream {
    pk::Stream stream;
    Bytes bytes;
};

// What a load tells of a file beyond its result.
struct Overheard : pk_meter {
    std::vector<StoredStream> streams;
    std::vector<float> bind_shapes;  // 16 for each skin that has one
    RecipeCode recipes;
    RecipeTally tally;
};

Overheard overhear_load(const LoadedFile& file) {
    Overheard heard = {};
    heard.note_stream = [](pk_meter* meter, pk::Stream stream, const uint8_t* first, const uint8_t* end) {
        static_cast<Overheard*>(meter)->streams.push_back({stream, Bytes(first, end)});
    };
    heard.note_bind_shape = [](pk_meter* meter, const float* matrix) {
        std::vector<float>& shapes = static_cast<Overheard*>(meter)->bind_shapes;
        if (matrix) shapes.insert(shapes.end(), matrix, matrix + 16);
    };
    heard.note_recipe = [](pk_meter* meter, const pk::recipe::Outcome& outcome) {
        static_cast<Overheard*>(meter)->recipes.add(outcome, meter->recipe_cases);
        static_cast<Overheard*>(meter)->tally.add(outcome, meter->recipe_cases);
    };
    const LoadedFile again(Bytes(file.bytes().begin(), file.bytes().end()), &heard);
    return heard;
}

bool is_of_scene(const StoredStream& stored) { return stored.stream < pk::first_mesh_stream; }
bool is_of_meshes(const StoredStream& stored) {
    return stored.stream >= pk::first_mesh_stream && stored.stream < pk::first_clip_stream;
}
bool is_of_recipes(const StoredStream& stored) { return stored.stream >= pk::first_recipe_stream; }
bool is_of_clips(const StoredStream& stored) {
    return stored.stream >= pk::first_clip_stream && stored.stream < pk::first_recipe_stream;
}

// One way to embed a file.
struct Form {
    Folded folded;
    Bytes payload;  // only if the scene is folded
    ConstantPool constants;
    TotalSize size;
    RecipeCode recipes;        // only if they are folded
    RecipeParts recipe_parts;  // likewise
};

ByteView tail_of(const LoadedFile& file) { return {file.file().images, file.file().end}; }

size_t decoder_bytes_of(const LoadedFile& file, const Folded& folded) {
    return estimate_decoder_bytes(Profile(file.file().profile), stages_of(file.file()), folded);
}

Form form_in_place(const LoadedFile& file, const Folded& folded) {
    return {.folded = folded, .size = {size_after_xz(file.bytes()), decoder_bytes_of(file, folded)}};
}

void add_recipe_code(Form& form, const LoadedFile& file, const Overheard& heard) {
    constexpr size_t program_reader_bytes = 700;
    form.recipes = heard.recipes;
    form.recipe_parts = heard.tally.parts();
    for (const NamedStage& stage : list_stages(stages_of(file.file()))) {
        if (stage.family == family_of(pk::RecipeStage::recipes)) form.recipe_parts.emplace(stage.name, 1);
    }
    form.size.decoder += estimate_recipe_code_bytes(form.recipe_parts);
    if (form.recipes.reads_programs(file.scene(), !form.folded.scene)) form.size.decoder += program_reader_bytes;
}

Form form_with_constants(const LoadedFile& file, const Overheard& heard, const Folded& folded) {
    Form form = {folded};
    for (const StoredStream& stored : heard.streams) {
        const bool is_folded = is_of_scene(stored) || (folded.meshes && is_of_meshes(stored)) ||
                               (folded.clips && is_of_clips(stored)) || (folded.recipes && is_of_recipes(stored));
        if (!is_folded) append(form.payload, stored.bytes);
    }
    form.constants = scene_as_constants(file, folded, heard.bind_shapes, form.payload.size());
    append(form.payload, tail_of(file));
    Bytes data = form.constants.bytes();
    append(data, form.payload);
    form.size = {size_after_xz(data), decoder_bytes_of(file, folded)};
    return form;
}

// More than this load to many times what their reader weighs, so they are not worth weighing.
bool clips_are_few(const Overheard& heard) {
    constexpr size_t most_bytes = 4096;
    size_t bytes = 0;
    for (const StoredStream& stored : heard.streams) bytes += is_of_clips(stored) ? stored.bytes.size() : 0;
    return bytes > 0 && bytes <= most_bytes;
}

// Likewise. The seeds of a recipe would be left without their streams.
bool meshes_are_few(const LoadedFile& file) {
    constexpr size_t most_loaded_bytes = 1 << 15;
    const pk::Stages stages = stages_of(file.file());
    return stages.has(pk::MeshStage::meshes) && !stages.has(pk::RecipeStage::mesh_seeds) &&
           file.file().need.kept <= most_loaded_bytes;
}

// Then nothing is left to read once its scene is constants and its recipes are code, whatever its profile.
bool has_only_commands(const LoadedFile& file) {
    const pk::Stages stages = stages_of(file.file());
    return stages.has(pk::RecipeStage::recipes) && !stages.has(pk::MeshStage::meshes) &&
           !stages.has(pk::ClipStage::clips);
}

void keep_lighter(Form& best, Form other) {
    if (other.size.sum() < best.size.sum()) best = std::move(other);
}

// With its recipes as code, if that is lighter.
Form form_of(const LoadedFile& file, const Overheard& heard, Folded folded) {
    const auto make = [&](bool recipes) {
        folded.recipes = recipes;
        Form form = folded.scene ? form_with_constants(file, heard, folded) : form_in_place(file, folded);
        if (recipes) add_recipe_code(form, file, heard);
        return form;
    };
    if (folded.scene && file.file().profile == PK_MIN) return make(true);  // it has no streams to keep
    Form best = make(false);
    if (stages_of(file.file()).has(pk::RecipeStage::recipes)) keep_lighter(best, make(true));
    return best;
}

// The parts hardly depend on each other, so each is tried once.
Form lightest_with_constants(const LoadedFile& file, const Overheard& heard, Folded folded) {
    folded.scene = folded.binds = true;
    Form best = form_of(file, heard, folded);
    const auto try_toggled = [&](bool Folded::*part) {
        Folded tried = best.folded;
        tried.*part = !(tried.*part);
        keep_lighter(best, form_of(file, heard, tried));
    };
    const size_t shape_count = heard.bind_shapes.size() / 16;
    if (shape_count > 0 && shape_count == file.scene().skin_count) try_toggled(&Folded::binds);
    if (clips_are_few(heard)) try_toggled(&Folded::clips);
    if (meshes_are_few(file)) try_toggled(&Folded::meshes);
    return best;
}

Form lightest_form(const LoadedFile& file) {
    constexpr uint32_t vector_properties = 1 << PK_TRANSLATION | 1 << PK_SCALE;
    const uint32_t animated = animated_properties(file.scene());
    const Folded folded = {.vectors = !(animated & vector_properties), .rotations = !(animated >> PK_ROTATION & 1)};
    const bool may_copy = (file.file().profile == PK_RAW || has_only_commands(file)) &&
                          file.bytes().size() <= largest_copied_file && scene_can_be_constant(file);
    if (!may_copy && !stages_of(file.file()).has(pk::RecipeStage::recipes)) return form_in_place(file, folded);

    const Overheard heard = overhear_load(file);
    Form best = form_of(file, heard, folded);
    if (may_copy) keep_lighter(best, lightest_with_constants(file, heard, folded));
    return best;
}

}  // namespace

bool can_specialise(const pk_file& file) {
    return file.profile != PK_FAST && !stages_of(file).has(pk::SceneStage::blocks);
}

KnownFile describe_known_file(const LoadedFile& file) {
    using namespace fmt::literals;
    const Form form = lightest_form(file);
    const ByteView bytes = file.bytes(), payload = blocks_of(file.file())[0].payload;
    const bool copies = form.folded.scene;
    uint32_t kinds = 0;
    for (const pk_item& item : std::span(file.scene().items, file.scene().item_count)) kinds |= 1u << item.kind;
    const std::string text = fmt::format(
        known_file, "size"_a = bytes.size(), "tail_size"_a = tail_of(file).size(),
        "payload_size"_a = copies ? form.payload.size() - tail_of(file).size() : payload.size(),
        "checksum"_a = bytes[pk::checksum_offset] | bytes[pk::checksum_offset + 1] << 8,
        "profile"_a = int(file.file().profile), "kept"_a = file.file().need.kept,
        "scratch"_a = file.file().need.scratch, "item_count"_a = file.scene().item_count, "kinds"_a = kinds,
        "kinds_to_read"_a = kinds & ~(uint32_t(form.folded.meshes) << PK_MESH | uint32_t(form.folded.clips) << PK_CLIP),
        "derived_skin_count"_a = copies && !form.folded.binds ? file.scene().skin_count : 0,
        "has_scene"_a = form.folded.scene,
        "definitions"_a = copies ? fmt::format(payload_as_copy, byte_list(form.payload), form.constants.text())
                                 : fmt::format(payload_in_place, payload.data() - bytes.data()));
    if (!form.folded.recipes) return {.definitions = text};
    return {form.recipes.configuration(), form.recipes.definitions(file.scene(), !copies) + text};
}

uint32_t animated_properties(const pk_scene& scene) {
    uint32_t properties = 0;
    for (const pk_item& item : std::span(scene.items, scene.item_count)) {
        for (uint32_t track = 0; item.clip && track < item.clip->track_count; track++)
            properties |= 1u << pk_clip_track(item.clip, track).property;
    }
    return properties;
}

EmbeddedSize estimate_embedded_size(const LoadedFile& file) {
    if (!can_specialise(file.file())) return estimate_general_size(file);
    const Form form = lightest_form(file);
    return {form.size, form.recipe_parts};
}

EmbeddedSize estimate_general_size(const LoadedFile& file) {
    pk::Stages stages = stages_of(file.file());
    stages.add(pk::SceneStage::blocks);  // which stands for the general container
    return {{size_after_xz(file.bytes()), estimate_decoder_bytes(Profile(file.file().profile), stages)}};
}

}  // namespace packer
