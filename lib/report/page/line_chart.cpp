#include <fmt/format.h>

#include <cmath>

#include "lib/report/page/charts.h"
#include "lib/report/page/markup.h"

namespace packer {
namespace {

// Room for the numbers and labels around the plot.
constexpr double margin_left = 58, margin_right = 14, margin_top = 10, margin_bottom = 38;

struct ChartAxis {
    bool logarithmic;
    double low, high;  // of the values
    double from, to;   // in the picture

    double place(double value) const {
        const double share = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
        return from + share * (to - from);
    }

    // Round numbers: 1, 2 and 5 times a power of ten, or multiples of one such.
    std::vector<double> ticks() const {
        constexpr double room_for_tick = 45;
        const double most = std::max(3.0, std::abs(to - from) / room_for_tick);
        std::vector<double> values;
        if (logarithmic) {
            const bool is_wide = 3 * std::log10(high / low) > most + 2;
            for (int power = int(std::floor(std::log10(low))); power <= std::log10(high); power++) {
                for (const double digit : {1, 2, 5}) {
                    const double value = digit * std::pow(10, power);
                    if (value >= low && value <= high && (digit == 1 || !is_wide)) values.push_back(value);
                }
            }
            return values;
        }
        const double least = (high - low) / most, power = std::pow(10, std::floor(std::log10(least)));
        const double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
        const double first = std::ceil(low / step) + 0.0;
        for (int tick = 0; tick <= most && (first + tick) * step <= high; tick++)
            values.push_back((first + tick) * step);
        return values;
    }
};

bool can_plot(const LineChart& chart, const Vec2& point) {
    return std::isfinite(point.x + point.y) && (!chart.logarithmic || (point.x > 0 && point.y > 0));
}

std::array<ChartAxis, 2> fit_axes(const LineChart& chart) {
    Box box;
    for (const Series& series : chart.series) {
        for (const Vec2& point : series.points) {
            if (can_plot(chart, point)) box.add({point, 0});
        }
    }
    if (box.empty()) box.add(Vec3(1));
    if (chart.logarithmic) {
        box = {box.low / 1.3, box.high * 1.3};
    } else {
        box.low.y = 0;
        box.high.y = 1.08 * std::max(box.high.y, chart.limit);
        for (int axis = 0; axis < 2; axis++) box.high[axis] += box.high[axis] == box.low[axis];
    }
    return {ChartAxis{chart.logarithmic, box.low.x, box.high.x, margin_left, chart.size.x - margin_right},
            ChartAxis{chart.logarithmic, box.low.y, box.high.y, chart.size.y - margin_bottom, margin_top}};
}

std::string tick_text(double value) {
    if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
    return value >= 1e3 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

std::string draw_chart_frame(const LineChart& chart, const ChartAxis& x, const ChartAxis& y) {
    std::string svg;
    for (const double tick : x.ticks()) {
        svg += fmt::format(
            R"(<path class="rule" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
            x.place(tick), y.from, y.to, y.from + 15, tick_text(tick));
    }
    for (const double tick : y.ticks()) {
        svg += fmt::format(
            R"(<path class="rule" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4}</text>)",
            y.place(tick), x.from, x.to, x.from - 6, tick_text(tick));
    }
    return svg + fmt::format(R"svg(<text x="{}" y="{}" text-anchor="middle">{}</text>)svg"
                             R"svg(<text transform="translate(10 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                             (x.from + x.to) / 2, chart.size.y - 5, html_text(chart.x_label), (y.from + y.to) / 2,
                             html_text(chart.y_label));
}

std::string draw_series(const LineChart& chart, const Series& series, const ChartAxis& x, const ChartAxis& y) {
    std::string line, marks;
    for (const Vec2& point : series.points) {
        if (!can_plot(chart, point)) continue;
        line += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
        if (!chart.logarithmic && series.points.size() > 1) continue;
        marks += fmt::format(
            R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"><title>{}: {:.7g} at {:.3g}</title></circle>)",
            x.place(point.x), y.place(point.y), series.color, html_text(series.name), point.y, point.x);
    }
    return fmt::format(R"(<polyline points="{}" stroke="{}" stroke-width="{}"/>{})", line, series.color,
                       chart.logarithmic ? 2 : 1.2, marks);
}

}  // namespace

std::string draw_line_chart(const LineChart& chart) {
    const auto [x, y] = fit_axes(chart);
    std::string svg = draw_chart_frame(chart, x, y);
    if (chart.limit > 0)
        svg += fmt::format(R"(<path class="limit" d="M{} {:.1f}H{}"/>)", x.from, y.place(chart.limit), x.to);
    for (const Series& series : chart.series) svg += draw_series(chart, series, x, y);
    return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img">{}</svg>)", chart.size.x, chart.size.y, svg);
}

}  // namespace packer
