#include "cli/compressed.h"

#include <fmt/core.h>

#include <algorithm>

namespace packer {

void report_added_errors(const AddedErrors& errors, Report& report) {
    ReportJson& json = report.json["added_error"] = ReportJson::object();
    for (const auto& [name, error] : errors.list()) {
        if (error.error == 0 && error.added == 0) continue;
        json[name] = {{"added", error.added}, {"error", error.error}, {"share", error.share}};
        std::string label = std::string_view(name) == "posed" ? "posed vertices" : name;
        std::ranges::replace(label, '_', ' ');
        const char* unit = label == "normals" ? " degrees" : "";
        report.lines.push_back(fmt::format("  {}: added {:.2g}{} to an error of {:.2g}, at most {:.0f}%", label,
                                           error.added, unit, error.error, 100 * error.share));
    }
}

}  // namespace packer
