#include "lib/report/compare/compare.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/against.h"
#include "cli/columns.h"
#include "cli/images.h"
#include "cli/terminal.h"
#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/base/parallel.h"
#include "lib/base/wording.h"
#include "lib/import/find_inputs.h"
#include "lib/pack/read_inputs.h"
#include "lib/pack/settings/tables.h"
#include "lib/report/compare/mesh_baselines.h"
#include "lib/report/compare/tables.h"
#include "lib/report/page/page.h"

namespace packer {
namespace {

struct CompareRequest {
    std::vector<Path> inputs;
    Path csv, html, against;
    std::optional<Subject> only;
    bool simplified = false;
    unsigned jobs = 0;
    CompareOptions options;
    ImageOptions images;
    ImportOptions import;
};

void add_method_glob(const std::string& glob, CompareOptions& options) {
    const std::vector<std::string> names = method_names();
    if (std::ranges::none_of(names, [&](const std::string& name) { return matches_glob(glob, name); })) {
        throw Error(fmt::format("'{}' matches none of {}{}", glob, fmt::join(names, ", "),
                                has_draco() ? "" : "; this packer was built without Draco"));
    }
    options.methods.push_back(glob);
}

void parse_compare(Invocation& invocation, CompareRequest& request) {
    using Text = const std::string&;
    CompareOptions& options = request.options;
    Encoding encoding;
    const Options own = {
        inputs_option("Models and clips, or folders of them", request.inputs),
        {"--csv", "FILE", "Also write the table as CSV; - for standard output", [&](Text text) { request.csv = text; }},
        {"--html", "FILE", "Also write one offline page with curves and pictures",
         [&](Text text) { request.html = text; }},
        {"--only", "SUBJECT", "Compare only each file's mesh, its clips or its cache",
         [&](Text text) {
             request.only = Subject(parse_choice(text, {"mesh", "clips", "cache"}));
         }},
        {"--method", "GLOB", fmt::format("Run only these, of {}; repeatable", fmt::join(method_names(), ", ")),
         [&](Text text) { add_method_glob(text, options); }, Option::Use::repeatable},
        {"--against", "FILE.pk", "Measure this file against the input instead, and fail past --error",
         [&](Text text) { request.against = text; }},
        flag_option("--simplified", "With --against: measure surfaces only, as the vertices differ",
                    request.simplified),
        {"--bits", "N", "For meshes, a grid with 2^N points along the scene's longest side (default 12)",
         [&](Text text) { options.mesh.bits = parse_integer(text, 1, 24); }},
        {"--error", "LEN", "The error of clips and caches (default 0.05%), and of meshes unless --bits is given",
         [&](Text text) { options.mesh.error = options.anim.error = Length::parse(text); }},
        jobs_option(request.jobs),
    };
    invocation.parse(
        own +
        options_named(attribute_table(options.mesh), {"--remesh", "--normal-error", "--uv-bits", "--color-bits"}) +
        keep_table(options.mesh.keep, "position,normal,uv0,color") + clip_table(options.anim) +
        image_table(request.images) + options_named(encoding_table(encoding), {"--effort"}) +
        cache_source_table(request.import, options.as_cache) + import_table(request.import));
    options.effort = encoding.effort;
    options.illustrated = !request.html.empty();
    if (request.against.empty() && request.simplified) throw UsageError("--simplified needs --against");
    if (!request.images.format && request.images != ImageOptions())
        throw UsageError("--image-error and --image-size need --images");
    const bool asks_for_a_contest = options.illustrated || !request.csv.empty() || !options.methods.empty() ||
                                    options.mesh.bits || request.only || request.images.format;
    if (!request.against.empty() && (asks_for_a_contest || request.inputs.size() > 1)) {
        throw UsageError("--against takes one input, and none of --csv, --html, --only, --method, --bits and --images");
    }
    if (options.mesh.bits) options.mesh.error.reset();
}

std::vector<Comparison> compare_scene(const Scene& scene, const CompareRequest& request) {
    std::vector<Comparison> comparisons;
    for (const Subject subject : all_subjects) {
        if (request.only.value_or(subject) != subject) continue;
        const auto compare = std::array{compare_mesh, compare_clips, compare_cache}[size_t(subject)];
        std::optional<Comparison> comparison = compare(scene, request.options);
        if (comparison && !(comparison->trials.empty() && comparison->refusals.empty()))
            comparisons.push_back(std::move(*comparison));
    }
    return comparisons;
}

ReportJson comparison_json(const Comparison& comparison, bool is_total) {
    ReportJson json = {{"subject", name_of(comparison.subject)},
                       {comparison.counted_noun + "s", comparison.count},
                       {"raw_bytes", comparison.raw_bytes}};
    if (!is_total) json.update({{"file", comparison.name}, {"error_asked", comparison.error_asked}});
    if (comparison.unit) json["unit"] = *comparison.unit;
    json["methods"] = ReportJson::array();
    for (const Trial& trial : comparison.trials) {
        ReportJson row = {{"method", trial.method},
                          {"bytes", trial.bytes},
                          {"ratio", ratio_of(comparison, trial)},
                          {"decode_seconds", trial.decode_seconds}};
        if (!is_total) row.update({{"worst_error", trial.error.worst}, {"mean_error", trial.error.mean}});
        if (trial.normal_error) row["normal_error"] = *trial.normal_error;
        if (trial.uv_error) row["uv_error"] = *trial.uv_error;
        json["methods"].push_back(std::move(row));
    }
    return json;
}

void report_comparisons(const std::vector<Comparison>& comparisons, bool are_totals, Report& report) {
    ReportJson list = ReportJson::array();
    for (const Comparison& comparison : comparisons) {
        list.push_back(comparison_json(comparison, are_totals));
        if (!report.lines.empty()) report.lines.emplace_back();
        report.lines.push_back(printable(comparison.name) + ": " + describe(comparison));
        std::ranges::move(in_columns(table_of(comparison)), std::back_inserter(report.lines));
    }
    report.json[are_totals ? "totals" : "comparisons"] = std::move(list);
}

void add_images(const Path& file, Scene scene, const CompareRequest& request, std::vector<ImageComparison>& all) {
    for (Image& image : scene.images) image.origin = image.origin.empty() ? file.string() : image.origin;
    const auto compare = [&] {
        return compare_images(scene, request.images, request.options.effort, request.options.illustrated);
    };
    for (ImageComparison& image : about_file(file, compare)) all.emplace_back(std::move(image)).file = file.string();
}

void report_compared_images(const std::vector<ImageComparison>& images, Report& report) {
    if (images.empty()) return;
    for (const ImageComparison& image : images) {
        report.json["images"].emplace_back(image_json(image.result))["file"] = image.file;
        if (!image.result.remark.empty()) report.warnings.push_back(image.result.label + ": " + image.result.remark);
    }
    std::vector<TextRow> rows = table_of(images);
    for (TextRow& row : rows) row.front() = printable(row.front());
    report.lines.emplace_back();
    std::ranges::move(in_columns(rows), std::back_inserter(report.lines));
}

// One bad file among many does not cost the others their results.
Report compare_files(const CompareRequest& request) {
    const std::vector<Path> files = find_inputs(request.inputs);
    if (request.import.cache && files.size() > 1)
        throw UsageError("--cache is of one mesh: give one input, and quote a pattern of frames");
    std::vector<Comparison> comparisons;
    std::vector<ImageComparison> images;
    std::vector<Path> read = files;
    Report report;
    size_t failures = 0;
    for (const Path& file : files) {
        try {
            const Imported source = import_within(file, request.import, request.options.anim.error);
            read.insert(read.end(), source.files.begin(), source.files.end());
            report.add_warnings(source.warnings);
            for (Comparison& comparison : about_file(file, [&] { return compare_scene(source.scene, request); })) {
                comparison.name = file.string();
                for (const std::string& refusal : comparison.refusals)
                    report.warnings.push_back(comparison.name + ": " + refusal);
                comparisons.push_back(std::move(comparison));
            }
            if (request.images.format) add_images(file, source.scene, request, images);
        } catch (const Error& error) {
            if (files.size() == 1) throw;
            report.warnings.emplace_back(error.what());
            report.failure = fmt::format("{} of {} could not be compared", ++failures, counted(files.size(), "file"));
        }
    }
    if (comparisons.empty() && failures == 0)
        throw Error(request.inputs.front(),
                    "it has no polygons, points, clips or caches that these methods can compare");
    report_comparisons(comparisons, false, report);
    report_comparisons(totals_of(comparisons), true, report);
    report_compared_images(images, report);

    std::vector<OutputFile> outputs;
    const auto add_output = [&](const Path& path, const std::string& text) {
        outputs.push_back({path, {text.begin(), text.end()}});
    };
    if (!request.csv.empty()) add_output(request.csv, csv_of(comparisons));
    if (!request.html.empty()) add_output(request.html, page_of(comparisons, images));
    if (!comparisons.empty()) write_files(outputs, read);
    return report;
}

}  // namespace

Report run_compare(Invocation& invocation) {
    CompareRequest request;
    parse_compare(invocation, request);
    const AgainstOptions against{request.options.mesh.error, request.options.anim,
                                 request.simplified || request.options.mesh.remesh};
    Report report;
    with_jobs(request.jobs, [&] {
        report = request.against.empty()
                     ? compare_files(request)
                     : report_against(request.inputs.front(), request.import, request.against, against);
    });
    return report;
}

}  // namespace packer
