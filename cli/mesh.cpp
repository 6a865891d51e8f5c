#include "cli/attribute_errors.h"
#include "cli/encode.h"
#include "cli/images.h"
#include "lib/base/parallel.h"
#include "lib/pack/presets.h"

namespace packer {

Report run_mesh(Invocation& invocation) {
    Path input;
    Destination destination;
    ImportOptions import;
    MeshOptions options;
    Reductions reductions;
    Encoding encoding;
    ImageOptions images;
    std::optional<ImageFolder> folder;
    refuse_cache_options(invocation);
    invocation.parse(Options{input_option("A glTF, OBJ, PLY, STL, FBX, Collada or other model", input)} +
                     destination.table() + mesh_table(options) + reduction_table(reductions) + image_table(images) +
                     Options{image_folder_option(folder)} + encoding_table(encoding) + import_table(import));
    if (folder) folder->packed = destination.output;

    Imported source = import_file(input, import);
    const std::optional<double> unit = source.scene.unit;
    CompressedMesh packed;
    with_jobs(destination.jobs, [&] {
        packed = about_file(input, [&] {
            return compress_mesh(std::move(source.scene), options, encoding, reductions, images, folder);
        });
    });

    Report report{.warnings = source.warnings, .not_stored = source.not_stored};
    destination.write(packed.bytes, source.files, encoding.profile, report, packed.images.apart);
    const MeshReport& measured = packed.report;
    report.json.update({{"triangles", measured.source_triangles},
                        {"segments", measured.segments},
                        {"points", measured.points},
                        {"parts", measured.parts}});
    report_rate(report, double(measured.source_triangles), "triangle", "triangle");
    if (measured.source_triangles == 0)
        report_rate(report, double(measured.points + measured.segments), "point or segment", "element");

    report_error(report, measured.error_asked, measured.error_reached, unit);
    report.json.update({{"finest_error_asked", measured.finest_error_asked}, {"mean_error", measured.mean_error}});
    report_attribute_errors(report, {measured});
    report_remeshing(report, {measured});
    report_images(report, packed.images, packed.bytes.size());
    report.json.update(reductions_json(packed.reductions));
    for (const std::string& line : packed.reductions.describe(unit)) report.lines.push_back(line);
    report_load(report, packed.bytes);
    report.add_not_stored(packed.not_stored);
    return report;
}

}  // namespace packer
