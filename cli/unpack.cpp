#include <fmt/core.h>

#include "cli/command.h"
#include "cli/compressed.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"
#include "lib/decode/recipe_images.h"
#include "lib/export/export.h"
#include "lib/image/image_folder.h"
#include "lib/pixels/image_files.h"

namespace packer {

Report run_unpack(Invocation& invocation) {
    Path input, output;
    bool as_png = false, compresses = false;
    invocation.parse(
        {input_option("The .pk file", input),
         output_option("A .glb, .gltf, .obj or .ply file; its images go beside it. - is a .glb on standard output",
                       output),
         {"--images", "FORMAT", "png: WebP and AVIF images as PNG, for tools that read neither; or keep them (default)",
          [&](const std::string& text) {
              as_png = parse_choice(text, {"keep", "png"});
          }},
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
        return export_file(file, scene, model, compresses ? compress : GlbEdit());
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
                   {"meshes", scene.meshes.size()},
                   {"triangles", triangle_count(scene)},
                   {"nodes", scene.nodes.size()},
                   {"clips", exported.clip_count}};
    report.lines = {fmt::format("{}: {} -> {} bytes, {}, {}, {}", output.string(), with_commas(file.bytes().size()),
                                with_commas(bytes), counted(triangle_count(scene), "triangle"),
                                counted(scene.nodes.size(), "node"), counted(exported.clip_count, "clip"))};
    if (compresses) report_added_errors(added, report);
    report.add_warnings(exported.warnings);
    report.add_not_stored(exported.not_stored);
    if (!scene.inputs.empty()) report.not_stored.emplace_back("which input each item came from");
    return report;
}

}  // namespace packer
