#include "cli/against.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/columns.h"
#include "cli/terminal.h"
#include "lib/base/error.h"
#include "lib/pack/read_inputs.h"

namespace packer {
namespace {

std::string format_finding(const Finding& finding, double value, std::optional<double> unit) {
    if (std::isinf(value)) return "missing";
    return finding.is_length ? format_length(value, unit)
                             : fmt::format("{:.3g}{}", value, finding.what == "normals" ? " deg" : "");
}

ReportJson finding_json(const Finding& finding) {
    ReportJson json = {{"worst", finding.worst}, {"holds", finding.holds}};
    if (finding.mean) json["mean"] = *finding.mean;
    if (!finding.where.empty()) json["where"] = finding.where;
    return json;
}

}  // namespace

Report report_against(const Path& source, const ImportOptions& import, const Path& packed,
                      const AgainstOptions& options) {
    Imported imported = import_within(source, import, options.error);
    const std::optional<double> unit = imported.scene.unit;
    const Verdict verdict = about_file(
        packed, [&] { return measure_against(std::move(imported.scene), LoadedFile(read_file(packed)), options); });
    const auto broken = std::ranges::find(verdict.findings, false, &Finding::holds);
    const bool holds = broken == verdict.findings.end();

    Report report{.json = {{"source", source.string()}, {"against", packed.string()}, {"holds", holds}},
                  .lines = {printable(packed.string() + " against " + source.string())},
                  .warnings = imported.warnings};
    report.add_warnings(verdict.warnings);
    double reached = 0;
    std::vector<std::vector<std::string>> rows = {{"measure", "worst", "mean"}};
    for (const Finding& finding : verdict.findings) {
        if (finding.is_length) reached = std::max(reached, finding.worst);
        report.json["measures"][finding.what] = finding_json(finding);
        rows.push_back({finding.what, format_finding(finding, finding.worst, unit),
                        finding.mean ? format_finding(finding, *finding.mean, unit) : "-"});
    }
    report.json["error_reached"] = reached;
    const std::vector<std::string> table = in_columns(rows);
    for (size_t row = 0; row < table.size(); row++) {
        report.lines.push_back(table[row] + (row == 0 || verdict.findings[row - 1].where.empty()
                                                 ? ""
                                                 : "  " + verdict.findings[row - 1].where));
    }
    if (!verdict.error_asked) return report;
    report.json["error_asked"] = *verdict.error_asked;
    const std::string asked = format_length(*verdict.error_asked, unit);
    report.lines.front() += (holds ? ": within " : ": NOT within ") + asked;
    if (!holds) {
        report.failure = fmt::format("{}: past the limits of --error {}: {} {}{}", packed.string(), asked, broken->what,
                                     format_finding(*broken, broken->worst, unit),
                                     broken->where.empty() ? "" : ", " + broken->where);
    }
    return report;
}

}  // namespace packer
