#include "lib/pack/pack.h"

#include <fmt/format.h>

#include "cli/attribute_errors.h"
#include "cli/encode.h"
#include "cli/images.h"
#include "cli/watch.h"
#include "lib/base/parallel.h"
#include "lib/base/wording.h"
#include "lib/pack/settings/manifest.h"

namespace packer {
namespace {

void report_assets(Report& report, const std::vector<AssetResult>& assets) {
    size_t triangles = 0, clips = 0;
    double weight_error = 0;
    std::vector<MeshReport> meshes;
    ReportJson list = ReportJson::array();
    for (const AssetResult& asset : assets) {
        triangles += asset.triangles;
        clips += asset.clips;
        weight_error = std::max(weight_error, asset.joints.worst_weight);
        meshes.push_back(asset.meshes);
        list.push_back({{"input", asset.path.string()},
                        {"triangles", asset.triangles},
                        {"clips", asset.clips},
                        {"metres_per_unit", asset.unit ? ReportJson(*asset.unit) : ReportJson()},
                        {"error_asked", asset.error_asked},
                        {"error_reached", asset.error_reached},
                        {"position_share", asset.shares.positions},
                        {"skin_weight_share", asset.shares.skin_weights}});
        if (asset.bones_error) list.back().update({{"bones", asset.found_joints}, {"bones_error", *asset.bones_error}});
    }
    report.json.update({{"triangles", triangles}, {"clips", clips}, {"assets", list}});
    report.lines.back() += fmt::format(", {}, {}", counted(triangles, "triangle"), counted(clips, "clip"));
    const AssetResult worst = std::ranges::max(
        assets, {}, [](const AssetResult& asset) { return asset.error_reached * asset.unit.value_or(1); });
    if (worst.error_asked == 0) return;
    report_error(report, worst.error_asked, worst.error_reached, worst.unit);
    report_attribute_errors(report, meshes);
    if (weight_error > 0) {
        report.json["weight_error_reached"] = weight_error;
        report.lines.back() += fmt::format(", morph weights {:.2g}", weight_error);
    }
    report_remeshing(report, meshes);
}

void report_caches(Report& report, const std::vector<AssetResult>& assets) {
    ReportJson& list = report.json["caches"] = ReportJson::array();
    for (const AssetResult& asset : assets) {
        for (const ListedCache& cache : asset.caches) {
            list.push_back({{"input", asset.path.string()},
                            {"bytes", cache.bytes},
                            {"vertices", cache.vertices},
                            {"frames", cache.frames},
                            {"joints", cache.joints},
                            {"modes", cache.modes},
                            {"player_memory", cache.player_memory}});
            report.lines.push_back(fmt::format("{}: a cache of {} in {}: {}", asset.path.string(),
                                               counted(cache.vertices, "vertex", "vertices"),
                                               counted(cache.bytes, "byte"), cache.coding()));
        }
    }
}

// The pairs go on indented lines that fit a terminal, in the form that --map takes.
void report_joint_maps(Report& report, const std::vector<RetargetNote>& notes) {
    constexpr size_t line_width = 100;
    ReportJson list = ReportJson::array();
    for (const RetargetNote& note : notes) {
        report.lines.push_back(fmt::format("{}: retargeted to {}, with {}:", note.clips.string(),
                                           note.character.string(), counted(note.joints.size(), "joint")));
        const size_t heading = report.lines.size();
        ReportJson map = ReportJson::array();
        for (const JointNames& joint : note.joints) {
            map.push_back({{"source", joint.source}, {"target", joint.target}});
            const std::string pair = fmt::format("  {}={}", joint.source, joint.target);
            if (report.lines.size() == heading || report.lines.back().size() + pair.size() > line_width)
                report.lines.emplace_back();
            report.lines.back() += pair;
        }
        list.push_back({{"clips", note.clips.string()}, {"character", note.character.string()}, {"map", map}});
    }
    report.json["retargeted"] = list;
}

Report pack_once(const std::vector<Path>& paths, const Layer& command_line, const Destination& destination,
                 PackNotes& notes) {
    notes.files = paths;
    PackJob job = plan_job(paths, command_line);
    if (job.options.image_folder) job.options.image_folder->packed = destination.output;
    Packed packed;
    with_jobs(destination.jobs, [&] { packed = pack(job.inputs, job.options, notes); });

    Report report{.warnings = notes.warnings, .not_stored = notes.not_stored};
    destination.write(packed.file.bytes, notes.files, packed.encoding.profile, report, packed.images.apart);
    report_assets(report, packed.file.assets);
    report_images(report, packed.images, packed.file.bytes.size());
    if (job.options.budget) {
        report.json["budget"] = *job.options.budget;
        report.lines.front() += ", budget " + with_commas(*job.options.budget);
        const size_t images = packed.images.bytes_in_file;
        if (!packed.images.results.empty() && packed.images.apart.empty())
            report.lines.push_back(fmt::format("of the budget, images got {} and the rest {}", counted(images, "byte"),
                                               with_commas(packed.file.bytes.size() - images)));
    }
    if (packed.total) {
        report.json.update({{"data_bytes", packed.total->data},
                            {"decoder_bytes", packed.total->decoder},
                            {"total_bytes", packed.total->sum()}});
        report.lines.push_back(fmt::format("profile {}: data {} + decoder about {} = {} bytes after xz",
                                           name_of(packed.encoding.profile), with_commas(packed.total->data),
                                           with_commas(packed.total->decoder), with_commas(packed.total->sum())));
    }
    report_caches(report, packed.file.assets);
    report_load(report, packed.file.bytes);
    report.json.update(reductions_json(notes.reductions));
    report.json["remarks"] = notes.remarks;
    report.lines.insert(report.lines.end(), notes.remarks.begin(), notes.remarks.end());
    report_joint_maps(report, notes.retargeted);
    return report;
}

}  // namespace

Report run_pack(Invocation& invocation) {
    std::vector<Path> paths;
    Destination destination;
    Layer command_line;
    bool watch = false;
    invocation.parse(
        Options{inputs_option("Models, clips, recipes (.pkr), folders of them, or a manifest (.toml)", paths)} +
        destination.table() + recording_table(command_line) +
        Options{flag_option("--watch", "Pack again whenever an input is saved", watch)});

    std::vector<Path> watched;
    Watcher watcher;
    for (;;) {
        const auto start = std::filesystem::file_time_type::clock::now();
        PackNotes notes;
        if (!watch) return pack_once(paths, command_line, destination, notes);
        try {
            invocation.print(pack_once(paths, command_line, destination, notes));
            watched.clear();
        } catch (const std::runtime_error& error) {  // also that of a file which vanishes as it is read
            invocation.print_error(error.what());
        }
        // A run that failed may not have come to all the files of the last good one.
        watched.insert(watched.end(), notes.files.begin(), notes.files.end());
        watcher.wait_for_change(watched, start);
    }
}

}  // namespace packer
