#include <fmt/core.h>

#include "cli/encode.h"
#include "lib/base/parallel.h"
#include "lib/pack/presets.h"

namespace packer {

Report run_anim(Invocation& invocation) {
    Path input;
    Destination destination;
    ImportOptions import;
    AnimOptions options;
    Encoding encoding;
    refuse_cache_options(invocation);
    invocation.parse(Options{input_option("A glTF, BVH, FBX, Collada or other file with animation", input)} +
                     destination.table() + anim_table(options) + encoding_table(encoding) + import_table(import));

    const Imported source = import_file(input, import);
    PackedAnim packed;
    with_jobs(destination.jobs,
              [&] { packed = about_file(input, [&] { return compress_anim(source.scene, options, encoding); }); });

    Report report{.warnings = source.warnings, .not_stored = source.not_stored};
    destination.write(packed.bytes, source.files, encoding.profile, report);
    const AnimReport& measured = packed.report;
    const ClipError& reached = measured.reached;
    report.json.update({{"clips", measured.clip_count}, {"joint_seconds", measured.joint_seconds}});
    report_rate(report, measured.joint_seconds, "joint-second", "joint_second");

    report_error(report, measured.error_asked, reached.worst, source.scene.unit);
    report.json.update({{"mean_error", reached.mean},
                        {"jitter", reached.jitter},
                        {"weight_error_asked", measured.weight_error_asked},
                        {"weight_error_reached", reached.worst_weight}});
    report.lines.back() += ", jitter " + format_length(reached.jitter, source.scene.unit);
    if (reached.worst_weight > 0) report.lines.back() += fmt::format(", morph weights {:.3g}", reached.worst_weight);
    report_load(report, packed.bytes);
    report.add_not_stored(measured.not_stored);
    return report;
}

}  // namespace packer
