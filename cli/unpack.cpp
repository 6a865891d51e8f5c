#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <sstream>

#include "cli/command.h"
#include "cli/compressed.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/decode/recipe_images.h"
#include "lib/export/export.h"
#include "lib/image/image_folder.h"
#include "lib/pixels/image_files.h"
#include "packer_world.h"

namespace packer {
namespace {

void parse_patch(const std::string& text, pk_glb_options& options) {
    std::vector<float> numbers;
    std::istringstream words(text + ",");
    for (std::string word; std::getline(words, word, ',');) {
        const double number = parse_number(trimmed(word)).value_or(NAN);
        numbers.push_back(std::abs(number) <= FLT_MAX ? float(number) : NAN);
    }
    if (numbers.size() != 3 || std::isnan(numbers[0]) || std::isnan(numbers[1]) || !(numbers[2] > 0))
        throw Error("expected the centre's x and z and a positive side, such as 0,0,256, not " + in_quotes(text));
    options.patch_center[0] = numbers[0];
    options.patch_center[1] = numbers[1];
    options.patch_size = numbers[2];
}

bool has_terrain(const pk_scene& scene) {
    return std::ranges::any_of(std::span(scene.items, scene.item_count),
                               [](const pk_item& item) { return pk_terrain_of(item.recipe) != nullptr; });
}

}  // namespace

Report run_unpack(Invocation& invocation) {
    Path input, output;
    bool as_png = false, compresses = false;
    pk_glb_options options = {};
    invocation.parse(
        {input_option("The .pk file", input),
         output_option("A .glb, .gltf, .obj or .ply file; its images go beside it. - is a .glb on standard output",
                       output),
         {"--images", "FORMAT", "png: WebP and AVIF images as PNG, for tools that read neither; or keep them (default)",
          [&](const std::string& text) {
              as_png = parse_choice(text, {"keep", "png"});
          }},
         {"--patch", "X,Z,SIZE", "The centre and the side of the square of terrain to write (default: its `patch`)",
          [&](const std::string& text) { parse_patch(text, options); }},
         flag_option("--compress", "Quantise and meshopt-compress glTF, adding at most a quarter to the error",
                     compresses)});
    const Path model = invocation.file_on_stdout && !output.has_extension() ? "standard output.glb" : output;
    const std::string type = extension_of(model);
    if (type != ".glb" && type != ".gltf" && type != ".obj" && type != ".ply") {
        throw UsageError(output.string() + ": the output must end in .glb, .gltf, .obj or .ply");
    }
    if (compresses && type != ".glb" && type != ".gltf")
        throw UsageError(output.string() + ": --compress is for glTF, so the output must end in .glb or .gltf");

    Report report;
    const LoadedFile file = about_file(input, [&] { return LoadedFile(read_file(input)); });
    if (options.patch_size > 0 && !has_terrain(file.scene()))
        throw UsageError(input.string() + ": --patch is for a terrain, and the file has none");
    Scene scene = about_file(input, [&] { return unpack(file); });
    std::vector<Path> read = read_apart(scene.images, input);
    read.push_back(input);
    if (as_png) std::ranges::for_each(scene.images, [](Image& image) { image.data = widely_readable(image.data); });
    AddedErrors added;
    const GlbEdit compress = [&](Bytes& glb) {
        CompressedGlb compressed = compress_glb(glb, file.bytes());
        glb = std::move(compressed.bytes);
        added = compressed.errors;
    };
    Exported exported = about_file(input, [&] {
        draw_recipe_images(file, scene.images);
        return export_file(file, std::move(scene), model, compresses ? compress : GlbEdit(), options);
    });
    exported.files.back().path = output;
    write_files(exported.files, read);

    size_t bytes = 0;
    std::vector<std::string> names;
    for (const OutputFile& written : exported.files) {
        bytes += written.bytes.size();
        names.push_back(written.path.string());
    }
    report.json = {{"input", input.string()},
                   {"output", output.string()},
                   {"files", names},
                   {"bytes_in", file.bytes().size()},
                   {"bytes_out", bytes},
                   {"meshes", exported.mesh_count},
                   {"triangles", exported.triangle_count},
                   {"nodes", exported.node_count},
                   {"clips", exported.clip_count}};
    report.lines = {fmt::format("{}: {} -> {} bytes, {}, {}, {}", output.string(), with_commas(file.bytes().size()),
                                with_commas(bytes), counted(exported.triangle_count, "triangle"),
                                counted(exported.node_count, "node"), counted(exported.clip_count, "clip"))};
    if (compresses) report_added_errors(added, report);
    report.add_warnings(exported.warnings);
    report.add_not_stored(exported.not_stored);
    if (file.scene().input_count > 0) report.not_stored.emplace_back("which input each item came from");
    return report;
}

}  // namespace packer
