#include "lib/report/page/page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "lib/base/wording.h"
#include "lib/report/compare/mesh_pictures.h"
#include "lib/report/compare/tables.h"
#include "lib/report/page/charts.h"
#include "lib/report/page/markup.h"

namespace packer {
namespace {

constexpr const char* page_start = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>packer compare</title>
<style>
:root { --page: #f4f5f7; --card: #fff; --ink: #1c2330; --faint: #667085; --rule: #e3e6eb; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151b; --card: #1c212b; --ink: #e6e9ef; --faint: #98a2b3; --rule: #303846; }
}
body { margin: 0 auto; padding: 24px; max-width: 1120px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0 0 12px; font-size: 18px; overflow-wrap: anywhere; }
h2 small, header p, figcaption small { color: var(--faint); font-size: 13px; font-weight: 400; }
h2 small { margin-left: 10px; }
nav a { margin-right: 14px; color: var(--faint); }
section { margin-top: 20px; padding: 20px 24px; border: 1px solid var(--rule); border-radius: 10px;
  background: var(--card); overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th { color: var(--faint); font-weight: 500; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: right; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
.best { font-weight: 650; }
.bar { width: 32%; }
.bar div { min-width: 2px; height: 11px; border-radius: 2px; }
.figures { display: grid; gap: 20px 28px; margin-top: 22px; grid-template-columns: repeat(auto-fill, minmax(400px, 1fr)); }
.figures.small { gap: 12px 20px; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); }
.figures.images { grid-template-columns: repeat(3, 1fr); align-items: end; }
.wrapped td:first-child { white-space: normal; overflow-wrap: anywhere; }
.images img { background: repeating-conic-gradient(#888 0 25%, #aaa 0 50%) 0 0 / 16px 16px; image-rendering: pixelated; }
figure { margin: 0; }
figcaption { margin-bottom: 6px; font-weight: 600; overflow-wrap: anywhere; }
figcaption small { display: block; }
img, svg { display: block; width: 100%; }
.key { display: inline-block; width: 10px; height: 10px; margin: 0 5px; border-radius: 5px; }
.key:not(:first-child) { margin-left: 12px; }
.ramp { width: 140px; }
svg text { fill: var(--faint); font-size: 11px; pointer-events: none; }
polyline { fill: none; stroke-linejoin: round; }
.rule { stroke: var(--rule); }
.limit { stroke: #d64545; stroke-dasharray: 5 4; }
.treemap text { fill: #1c2330; }
.treemap rect { stroke: var(--card); stroke-width: .5; }
.treemap .holder { fill: none; stroke-width: 2; }
.unlabelled text { display: none; }
</style>
<header>
<h1>packer compare</h1>
<p>Every method is given the same precision, and is decoded and measured. Ratios and speeds refer to the data as floats.</p>
)";

const Vec2 large_figure{520, 330}, small_figure{340, 150};

std::string method_color(const std::string& method) {
    const std::map<std::string, std::string> colors = {{"packer-min", "#2563eb"},   {"packer-fast", "#22b0d6"},
                                                       {"packer-raw", "#9db9f2"},   {"draco", "#e5622e"},
                                                       {"meshopt+zstd", "#e0a816"}, {"delta+zstd", "#9a6fd0"}};
    return colors.contains(method) ? colors.at(method) : "#a8b0bd";
}

std::string page_table(const Comparison& comparison) {
    if (comparison.trials.empty()) return "";
    const std::vector<TextRow> rows = table_of(comparison);
    const auto [least, most] = std::ranges::minmax(comparison.trials, {}, &Trial::bytes);
    std::string html = fmt::format("<table><tr><th>{}<th>{}\n", fmt::join(rows[0].begin(), rows[0].begin() + 2, "<th>"),
                                   "<th>" + fmt::to_string(fmt::join(rows[0].begin() + 2, rows[0].end(), "<th>")));
    for (size_t index = 0; index < comparison.trials.size(); index++) {
        const Trial& trial = comparison.trials[index];
        html += trial.bytes == least.bytes ? R"(<tr class="best">)" : "<tr>";
        for (size_t column = 0; column < rows[0].size(); column++) {
            html += "<td>" + html_text(rows[index + 1][column]);
            if (column != 1) continue;
            html += fmt::format(R"(<td class="bar"><div style="width: {:.1f}%; background: {}"></div>)",
                                100.0 * double(trial.bytes) / double(most.bytes), method_color(trial.method));
        }
        html += '\n';
    }
    return html + "</table>\n";
}

// Its arguments are markup.
std::string figure(const std::string& title, const std::string& note, const std::string& contents) {
    return fmt::format("<figure><figcaption>{}<small>{}</small></figcaption>{}</figure>\n", title, note, contents);
}

std::string legend_of(const std::vector<Series>& all) {
    std::string html;
    for (const Series& series : all)
        html += fmt::format(R"(<i class="key" style="background: {}"></i>{})", series.color, series.name);
    return html;
}

// Charts show millimetres where the unit is known.
double chart_scale(const Comparison& comparison) { return comparison.unit ? *comparison.unit * 1000 : 1; }
std::string chart_unit(const Comparison& comparison) { return comparison.unit ? "mm" : "file units"; }

std::string curves_figure(const Comparison& comparison) {
    LineChart chart{large_figure, "worst error, " + chart_unit(comparison), "bytes", true};
    for (const Trial& trial : comparison.illustrations.curves) {
        if (chart.series.empty() || chart.series.back().name != trial.method) {
            chart.series.push_back({trial.method, method_color(trial.method)});
        }
        chart.series.back().points.emplace_back(trial.error.worst * chart_scale(comparison), trial.bytes);
    }
    return chart.series.empty() ? "" : figure("Size against error", legend_of(chart.series), draw_line_chart(chart));
}

std::string treemap_figure(const Comparison& comparison) {
    constexpr const char* kinds_by_subject[][3] = {
        {"positions", "faces", "normals"}, {"rotation", "translation", "scale"}, {"cache", "positions", "faces"}};
    std::vector<Series> keys;
    for (const char* kind : kinds_by_subject[size_t(comparison.subject)]) keys.push_back({kind, treemap_color(kind)});
    const Illustrations& shown = comparison.illustrations;
    return figure("Where the bytes of " + shown.method + " went", legend_of(keys),
                  draw_treemap(shown.tree, large_figure));
}

std::string mesh_figures(const Comparison& comparison) {
    const Illustrations& shown = comparison.illustrations;
    const auto image = [](ByteView png) { return fmt::format(R"(<img alt="The mesh" src="{}">)", png_data_uri(png)); };
    const std::string ramp =
        fmt::format(R"html(0<i class="key ramp" style="background: linear-gradient(90deg, #{:06x})"></i>{})html",
                    fmt::join(error_ramp, ", #"), format_length(comparison.error_asked, comparison.unit));
    return figure("Parts", counted(shown.parts, "part") + " by connectivity and density", image(shown.parts_picture)) +
           figure("Error of each vertex", ramp, image(shown.error_picture));
}

// A long clip has more samples than its chart has room for, so each point stands for a run of them.
std::vector<Series> clip_series(const std::vector<ErrorAtTime>& errors, const Comparison& comparison) {
    const double scale = chart_scale(comparison);
    std::vector<Series> series = {{comparison.subject == Subject::cache ? "worst vertex" : "worst joint", "#2563eb"},
                                  {"mean", "#22b0d6"}};
    const size_t run = errors.size() / size_t(small_figure.x) + 1;
    for (size_t first = 0; first < errors.size(); first += run) {
        const std::span samples = std::span(errors).subspan(first, std::min(run, errors.size() - first));
        double sum = 0;
        for (const ErrorAtTime& sample : samples) sum += sample.mean;
        series[0].points.emplace_back(samples[0].time,
                                      std::ranges::max(samples, {}, &ErrorAtTime::worst).worst * scale);
        series[1].points.emplace_back(samples[0].time, sum / double(samples.size()) * scale);
    }
    return series;
}

std::string clip_figures(const Comparison& comparison) {
    const double scale = chart_scale(comparison);
    std::string charts;
    for (const ClipTrace& clip : comparison.illustrations.clips) {
        const LineChart chart{small_figure,
                              "seconds",
                              chart_unit(comparison),
                              false,
                              clip_series(clip.errors, comparison),
                              comparison.error_asked * scale};
        charts += figure("", clip.name.empty() ? "unnamed" : html_text(clip.name), draw_line_chart(chart));
    }
    const std::string legend =
        legend_of(clip_series({}, comparison)) + R"(<i class="key" style="background: #d64545"></i>limit)";
    return figure("Error over time", legend, R"(<div class="figures small">)" + charts + "</div>");
}

std::string page_section(const Comparison& comparison, size_t number) {
    const Illustrations& shown = comparison.illustrations;
    std::string figures = curves_figure(comparison);
    if (!shown.method.empty()) figures += treemap_figure(comparison);
    if (!shown.error_picture.empty()) figures += mesh_figures(comparison);
    if (!figures.empty()) figures = R"(<div class="figures">)" + figures + "</div>\n";
    if (!shown.clips.empty()) figures += "<br>" + clip_figures(comparison);
    return fmt::format("<section id=\"s{}\"><h2>{}<small>{}</small></h2>\n{}{}</section>\n", number,
                       html_text(comparison.name), describe(comparison), page_table(comparison), figures);
}

std::string image_figures(const ImageComparison& image) {
    if (image.before.empty()) return "";
    const auto picture = [](ByteView png) {
        return fmt::format(R"(<img alt="The image" src="{}">)", png_data_uri(png));
    };
    const ImageResult& result = image.result;
    return R"(<div class="figures images">)" + figure("Before", html_text(result.label), picture(image.before)) +
           figure("After", counted(result.bytes(), "byte") + "; unused texels are faint", picture(image.after)) +
           figure("Difference", fmt::format("white is {} levels or more", 256 / difference_gain),
                  picture(image.difference)) +
           "</div>\n";
}

std::string images_section(const std::vector<ImageComparison>& images) {
    if (images.empty()) return "";
    std::string table, figures;
    for (const TextRow& row : table_of(images)) {
        const char* cell_start = table.empty() ? "<th>" : "<td>";
        table += "\n<tr>";
        for (const std::string& cell : row) table += cell_start + html_text(cell);
    }
    for (const ImageComparison& image : images) figures += image_figures(image);
    return fmt::format(
        "<section><h2>Images<small>within {:g} levels of 255</small></h2><table "
        "class=wrapped>{}</table>\n{}</section>\n",
        images.front().result.error_asked, table, figures);
}

}  // namespace

std::string page_of(const std::vector<Comparison>& comparisons, const std::vector<ImageComparison>& images) {
    std::string links, sections;
    size_t number = 0;
    for (const Comparison& total : totals_of(comparisons)) sections += page_section(total, number++);
    for (const Comparison& comparison : comparisons) {
        links += fmt::format("<a href=\"#s{}\">{} ({})</a>\n", number, html_text(comparison.name),
                             name_of(comparison.subject));
        sections += page_section(comparison, number++);
    }
    return fmt::format("{}<nav>{}</nav></header>\n{}</html>\n", page_start, comparisons.size() > 1 ? links : "",
                       sections + images_section(images));
}

}  // namespace packer
