#include "cli/attribute_errors.h"

#include <fmt/core.h>

namespace packer {

void report_attribute_errors(Report& report, const std::vector<MeshReport>& measured) {
    const auto add = [&](std::optional<double> MeshReport::*kind, const char* key, const char* label,
                         const char* unit) {
        const std::optional<double> error = *std::ranges::max_element(measured, {}, kind).*kind;
        if (!error) return;
        report.json[key] = *error;
        report.lines.back() += fmt::format(", {} {:.{}g}{}", label, *error, *error < 99 ? 2 : 3, unit);
    };
    add(&MeshReport::normal_error, "normal_error", "normals", " deg");
    add(&MeshReport::uv_error, "uv_error", "UVs", "");
    add(&MeshReport::color_error, "color_error", "colours", "");
    add(&MeshReport::weight_error, "skin_weight_error", "skin weights", "");
}

}  // namespace packer
