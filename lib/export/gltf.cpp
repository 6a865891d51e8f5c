#include "lib/export/gltf.h"

#include <fmt/format.h>

#include <cstring>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/base/text.h"
#include "lib/base/uri.h"
#include "lib/base/wording.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/recipe_images.h"
#include "lib/export/sidecar_names.h"
#include "lib/export/stored_json.h"
#include "lib/pixels/image_files.h"

namespace packer {
namespace {

// What the writer is given for an image; nothing if it is to be left out.
struct GivenImage {
    Bytes file;
    std::string uri;
};

// A reference to a file that is not there would make the glTF invalid.
GivenImage refer_to_missing(const Image& image, const Path& path, Exported& exported) {
    std::error_code ignored;
    if (image.uri.empty()) return {};
    if (!Path(image.uri).is_absolute() && std::filesystem::is_regular_file(path.parent_path() / image.uri, ignored))
        return {{}, image.uri};
    note_once(exported.not_stored, "the missing image " + image.uri);
    return {};
}

GivenImage give_image(const Image& image, const Path& path, SidecarNames& sidecars, Exported& exported) {
    if (image.data.empty()) return refer_to_missing(image, path, exported);
    const pk_image_format format = image_type(image.data).format;
    GivenImage given = {format == PK_TEXELS || format == PK_OTHER_FORMAT ? convert_to_png(image.data).value_or(Bytes())
                                                                         : image.data};
    if (given.file.empty()) {
        note_once(exported.not_stored, "the image \"" + image.name + "\", whose type glTF cannot hold");
    } else if (extension_of(path) != ".glb") {
        exported.files.push_back({sidecars.take(image.name, image_type(given.file).extension), given.file});
        given.uri = exported.files.back().path.filename().string();
    }
    return given;
}

Bytes run_glb_writer(const pk::glb::Source& source, Exported& exported) {
    const pk_need need = pk::glb::need_of(source);
    require_decodable(need);
    const LoadedFile::Memory memory(new uint8_t[need.kept + need.scratch]);
    pk_glb glb = {};
    const pk_status status = pk::glb::write(source, {memory.get(), need.kept + need.scratch}, glb);
    if (status == PK_TOO_MUCH_WORK) throw too_much_unpacking();
    if (status == PK_DAMAGED) throw Error("it is damaged, or has numbers that glTF's floats cannot hold");
    if (status != PK_OK) throw Error(pk_status_text(status));
    for (const pk_glb_note& note : std::span(glb.notes, glb.note_count)) tell_of(note, exported);
    return {glb.bytes, glb.bytes + glb.size};
}

}  // namespace

void tell_of(const pk_glb_note& note, Exported& exported) {
    const auto warn = [&](const std::string& text) { note_once(exported.warnings, text); };
    const std::string name = *note.name ? " " + in_quotes(note.name) : "";
    const auto count = [&] { return with_commas(size_t(note.amount)); };
    switch (note.change) {
        case PK_GLB_TRIANGULATED: return note_once(exported.not_stored, "polygons, which became triangles");
        case PK_GLB_COLORS_CLAMPED:
            return warn("vertex colours are clamped to 0..1, as glTF demands; OBJ and PLY keep them");
        case PK_GLB_INTEGERS_ROUNDED:
            return warn(
                fmt::format("attribute {} is rounded, as glTF has no 32-bit integers; PLY keeps it", note.name));
        case PK_GLB_IMAGE_LEFT_OUT: return;  // give_image has said why
        case PK_GLB_CLIP_DELAYED:
            return warn(fmt::format("clip \"{}\" now starts at 0, as glTF has no earlier times", note.name));
        case PK_GLB_WEIGHTS_LEFT_OUT:
            return note_once(exported.not_stored, "animated weights of morph targets that are not there");
        case PK_GLB_MOTION_TOO_FAST:
            return warn("an `animate` changes faster than any keys can follow; it has 24 a second there");
        case PK_GLB_MOTION_CUT_SHORT:
            return warn(
                fmt::format("morph targets can hold only the first {:.3g} seconds of an `animate`", note.amount));
        case PK_GLB_FEWER_FRAMES:
            return warn(fmt::format("a cloth has morph targets for only {:.2g} frames a second", note.amount));
        case PK_GLB_FIXED_LENS: return warn("a camera's field of view changes; it is exported as it starts");
        case PK_GLB_COARSER_GROUND:
            return warn(
                fmt::format("the patch of a terrain{} is large, so its cells are {:g} wide", name, note.amount));
        case PK_GLB_FEWER_COPIES:
            return warn(fmt::format("a `scatter`{} has too many copies, so {} are written",
                                    name.empty() ? "" : " of" + name, note.amount > 0 ? "only " + count() : "none"));
        case PK_GLB_FEWER_PARTICLES:
            return warn(fmt::format("an emitter{} has too many particles, so only {} are written", name, count()));
        case PK_GLB_PARTICLES_DIMMED:
            return warn(fmt::format("the colours of an emitter{} are clamped to 0..1, as glTF demands", name));
        case PK_GLB_PARTICLES_TOO_FAST:
            return warn(fmt::format("the particles of an emitter{} move faster than their keys can follow", name));
    }
}

Exported export_glb(pk::glb::Source source, const std::vector<Image>& images, const Path& path) {
    Exported exported;
    SidecarNames sidecars(path, images);
    std::vector<GivenImage> given;
    std::vector<pk_glb_image> options;
    given.reserve(images.size());
    for (const Image& image : images) {
        const auto& [file, uri] = given.emplace_back(give_image(image, path, sidecars, exported));
        // A file of no known format is left out.
        const ByteView data = file.empty() && uri.empty() ? bytes_of("none") : ByteView(file);
        options.push_back({data.empty() ? nullptr : data.data(), data.size(), uri.empty() ? nullptr : uri.c_str()});
    }
    source.options.images = options.data();
    exported.files.push_back({path, run_glb_writer(source, exported)});
    return exported;
}

void split_glb(Exported& exported, const std::vector<Image>& images, bool indents) {
    const OutputFile glb = std::move(exported.files.back());
    exported.files.pop_back();
    const GlbChunks chunks = chunks_of(glb.bytes);
    GltfJson json = GltfJson::parse(chunks.json, nullptr, false);
    if (json.is_discarded()) throw Error("its extras or extensions are damaged");
    if (!chunks.buffer.empty()) {
        const Path buffer = SidecarNames(glb.path, images).take_model_name(".bin");
        json["buffers"][0]["uri"] = percent_encoded(buffer.filename().string());
        exported.files.push_back({buffer, {chunks.buffer.begin(), chunks.buffer.end()}});
    }
    const std::string text = json.dump(indents ? 1 : -1);
    exported.files.push_back({glb.path, {text.begin(), text.end()}});
}

GlbChunks chunks_of(ByteView glb) {
    constexpr size_t header_size = 12, chunk_header_size = 8;
    uint32_t json_size = 0;
    std::memcpy(&json_size, &glb[header_size], sizeof json_size);
    const ByteView rest = glb.subspan(header_size + chunk_header_size);
    return {rest.first(json_size), rest.subspan(std::min(rest.size(), json_size + chunk_header_size))};
}

}  // namespace packer
