#include "lib/report/compare/methods.h"

#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/report/compare/byte_codecs.h"
#include "lib/report/compare/surface_peer.h"

namespace packer {
namespace {

constexpr double curve_coarseness[] = {16, 4, 1, 0.25};

std::vector<Method> all_methods() {
    std::vector<Method> methods = {
        {"packer-min", Profile::min, nullptr, nullptr, nullptr, true},
        {"packer-fast", Profile::fast, nullptr, nullptr, nullptr, true},
        {"packer-raw", Profile::raw, nullptr, nullptr, nullptr, false},
        {"draco", std::nullopt, draco_mesh, nullptr, nullptr, true},
        {"meshopt+draco", std::nullopt, simplified_draco_mesh, nullptr, nullptr, true},
        {"meshopt+zstd", std::nullopt, meshopt_mesh, meshopt_clips, meshopt_frames, true},
        {"delta+zstd", std::nullopt, delta_mesh, delta_clips, delta_frames, true},
        {"floats+zstd", std::nullopt, zstd_mesh, zstd_clips, zstd_frames, false},
        {"floats", std::nullopt, raw_mesh, raw_clips, raw_frames, false},
    };
    std::erase_if(
        methods, [](const Method& method) { return std::string_view(method.name).ends_with("draco") && !has_draco(); });
    return methods;
}

bool is_chosen(const Method& method, const Comparison& comparison, const std::vector<std::string>& globs) {
    if (method.code_mesh == simplified_draco_mesh && !comparison.bounds_surface) return false;
    const bool applies = method.profile || comparison.subject == Subject::mesh ||
                         (comparison.subject == Subject::clips ? bool(method.code_clips) : bool(method.code_frames));
    const auto matches = [&](const std::string& glob) { return matches_glob(glob, method.name); };
    return applies && (globs.empty() || std::ranges::any_of(globs, matches));
}

void add_to_total(const Comparison& comparison, Comparison& total) {
    std::vector<Trial> sums;
    for (const Trial& trial : comparison.trials) {
        const auto before = std::ranges::find(total.trials, trial.method, &Trial::method);
        if (total.count == 0) {
            sums.push_back({trial.method, trial.bytes, {}, trial.decode_seconds});
        } else if (before != total.trials.end()) {
            sums.push_back(
                {trial.method, before->bytes + trial.bytes, {}, before->decode_seconds + trial.decode_seconds});
        }
    }
    total.trials = std::move(sums);
    total.raw_bytes += comparison.raw_bytes;
    total.count++;
}

void add_curve(const Method& method, const Trial& asked, const RunMethod& run, std::vector<Trial>& curves) {
    for (const double coarseness : curve_coarseness) {
        try {
            curves.push_back(coarseness == 1 ? asked : run(method, coarseness, nullptr));
        } catch (const Error&) {
            if (coarseness > 1) throw;  // only a finer precision than was asked for may be out of reach
        }
    }
}

}  // namespace

std::vector<std::string> method_names() {
    std::vector<std::string> names;
    for (const Method& method : all_methods()) names.emplace_back(method.name);
    return names;
}

void run_methods(Comparison& comparison, const CompareOptions& options, const RunMethod& run) {
    Illustrations& illustrations = comparison.illustrations;
    for (const Method& method : all_methods()) {
        if (!is_chosen(method, comparison, options.methods)) continue;
        const bool is_shown = options.illustrated && method.profile && illustrations.method.empty();
        if (is_shown) illustrations.method = method.name;
        try {
            comparison.trials.push_back(run(method, 1, is_shown ? &illustrations : nullptr));
        } catch (const Error& error) {
            if (method.profile) throw;
            comparison.refusals.push_back(std::string(method.name) + " is left out: " + error.what());
            continue;
        }
        if (options.illustrated && method.has_curve)
            add_curve(method, comparison.trials.back(), run, illustrations.curves);
    }
}

double time_loading(ByteView file) {
    const pk_need need = open_file(file).need;
    std::vector<uint64_t> block((need.kept + need.scratch) / sizeof(uint64_t) + 1);
    const pk_memory memory = {block.data(), block.size() * sizeof(uint64_t), nullptr, 0};
    return time_decoding([&] {
        const pk_file opened = open_file(file);
        const pk_scene* scene = nullptr;
        if (const pk_status status = pk_load(&opened, &memory, &scene); status != PK_OK)
            throw Error(pk_status_text(status));
    });
}

std::vector<Comparison> totals_of(const std::vector<Comparison>& comparisons) {
    std::vector<Comparison> totals;
    for (const Subject subject : all_subjects) {
        Comparison total{.name = "total", .subject = subject, .counted_noun = "file"};
        for (const Comparison& comparison : comparisons) {
            if (comparison.subject == subject) add_to_total(comparison, total);
        }
        if (total.count > 1) totals.push_back(std::move(total));
    }
    return totals;
}

}  // namespace packer
