#include "cli/encode.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "cli/depfile.h"
#include "lib/base/wording.h"
#include "lib/decode/load_cost.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/stage_list.h"

namespace packer {
namespace {

// From here on a load is felt as a wait.
constexpr double long_load_seconds = 0.1;

std::string rounded_size(size_t bytes) {
    const double kilobytes = std::ceil(double(bytes) / 1024);
    return kilobytes < 1024 ? fmt::format("{} KB", kilobytes) : fmt::format("{:.1f} MB", kilobytes / 1024);
}

std::string rounded_time(double seconds) {
    if (seconds < 0.001) return "under 1 ms";
    const double digit = std::pow(10, std::floor(std::log10(seconds))), rounded = std::round(seconds / digit) * digit;
    return rounded < 1 ? fmt::format("about {:.0f} ms", rounded * 1000) : fmt::format("about {:.0f} s", rounded);
}

}  // namespace

Options Destination::table() {
    return {output_option("The .pk file to write; - for standard output", output),
            jobs_option(jobs),
            {"--depfile", "FILE", "Also write the list of files read, for Make, Ninja or CMake",
             [this](const std::string& text) { depfile = text; }}};
}

void Destination::write(const Bytes& bytes, const std::vector<Path>& read, Profile profile, Report& report,
                        const std::vector<OutputFile>& apart) const {
    std::vector<Path> sources;
    std::set<Path> seen;
    std::ranges::copy_if(read, std::back_inserter(sources), [&](const Path& path) { return seen.insert(path).second; });
    write_apart(apart);
    if (depfile.empty()) {
        write_files({{output, bytes}}, sources);
    } else {
        std::vector<Path> needed = sources;  // with the images, so that one that is removed is written again
        for (const OutputFile& image : apart) needed.push_back(image.path);
        const Depfile rule(depfile, output, needed);
        write_files({{output, bytes}, rule.file()}, sources);
        rule.settle();
    }

    size_t source_bytes = 0;
    std::vector<std::string> names;
    for (const Path& source : sources) {
        std::error_code missing;
        if (!std::filesystem::is_regular_file(source, missing)) continue;
        source_bytes += std::filesystem::file_size(source);
        names.push_back(source.string());
    }
    const double ratio = double(source_bytes) / double(bytes.size());
    report.json.update({{"inputs", names},
                        {"output", output.string()},
                        {"profile", name_of(profile)},
                        {"bytes_in", source_bytes},
                        {"bytes_out", bytes.size()},
                        {"ratio", ratio}});
    report.lines.push_back(fmt::format("{}: {} -> {} bytes, ratio {:.1f}", output.string(), with_commas(source_bytes),
                                       with_commas(bytes.size()), ratio));
}

void refuse_cache_options(const Invocation& invocation) {
    for (const std::string& argument : invocation.arguments) {
        if (argument == "--") return;
        const std::string name = argument.substr(0, argument.find('='));
        if (name == "--cache" || name == "--fps" || name == "--as-cache" || name == "--bones")
            throw UsageError(name + " is an option of `packer pack`, which stores a geometry cache with its mesh");
    }
}

void report_rate(Report& report, double count, const std::string& unit, const std::string& key) {
    if (count <= 0) return;
    const double bits = 8 * report.json["bytes_out"].get<double>() / count;
    report.json["bits_per_" + key] = bits;
    report.lines.back() += fmt::format(", {:.2f} bits per {}", bits, unit);
}

void report_error(Report& report, double asked, double reached, std::optional<double> unit) {
    report.json.update({{"metres_per_unit", unit ? ReportJson(*unit) : ReportJson()},
                        {"error_asked", asked},
                        {"error_reached", reached}});
    report.lines.push_back(
        fmt::format("error asked {}, reached {}", format_length(asked, unit), format_length(reached, unit)));
}

void report_load(Report& report, const Bytes& bytes) {
    const pk_file file = open_file(bytes);
    const double seconds = estimate_load_seconds(file);
    report.json.update(
        {{"memory", {{"kept", file.need.kept}, {"scratch", file.need.scratch}}}, {"estimated_load_seconds", seconds}});
    std::string line = fmt::format("loading keeps {}, needs {} of scratch, and takes {}", rounded_size(file.need.kept),
                                   rounded_size(file.need.scratch), rounded_time(seconds));
    if (stages_of(file).has(pk::RecipeStage::recipes)) line += " before its recipes run";
    if (file.profile == PK_MIN && seconds >= long_load_seconds) line += "; --profile fast is larger, but much quicker";
    report.lines.push_back(line);
}

ReportJson reductions_json(const ReductionReport& reductions) {
    ReportJson json = {{"pruned_joints", reductions.pruned_joints},
                       {"vertices_with_fewer_weights", reductions.vertices_with_fewer_weights},
                       {"dropped_weight", reductions.dropped_weight},
                       {"simplify_error", reductions.simplified.value_or(Coarsening()).error},
                       {"lod_errors", ReportJson::array()},
                       {"lod_triangles", ReportJson::array()}};
    for (const Coarsening& level : reductions.levels) {
        if (level.triangles == level.triangles_before) continue;
        json["lod_errors"].push_back(level.error);
        json["lod_triangles"].push_back(level.triangles);
    }
    return json;
}

void report_remeshing(Report& report, const std::vector<MeshReport>& measured) {
    size_t before = 0, after = 0;
    for (const MeshReport& each : measured) before += each.source_triangles, after += each.triangles;
    if (before == after) return;
    report.json["remeshed_triangles"] = after;
    report.lines.push_back(fmt::format("remeshed {} to {}", counted(before, "triangle"), with_commas(after)));
}

}  // namespace packer
