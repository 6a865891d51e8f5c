#include "lib/anim/frame_grid.h"

#include <algorithm>
#include <cmath>

#include "lib/measure/clip_error.h"

namespace packer::anim {
namespace {

using pk::clips::Grid;

// A time is on a tick if it is off by no more than these shares of a tick and of the time itself.
constexpr double tick_tolerance = 1e-4, float_tolerance = 0x1p-22;

// Keys that are two and three frames apart have no gap of one frame, so smaller ticks are tried too.
constexpr int most_ticks_in_shortest_gap = 8;

// A whole rate costs the fewest bits, and gives exactly the times that most tools write.
Grid even_grid(double start, double end, uint32_t ticks) {
    const double rate = ticks ? ticks / (end - start) : 1;
    const Grid whole = {float(start), float_time(end), float(std::round(rate)), ticks};
    const bool is_whole =
        whole.rate > 0 && std::abs(start + ticks / double(whole.rate) - end) <= float_tolerance * std::abs(end);
    return is_whole ? whole : Grid{float(start), float_time(end), float(rate), ticks};
}

}  // namespace

Grid span_grid(double start, double end) { return even_grid(start, end, float(end) > float(start)); }

std::optional<uint32_t> tick_at(const Grid& grid, double time) {
    const uint32_t tick = uint32_t(std::clamp(std::round((time - grid.start) * grid.rate), 0.0, double(grid.ticks)));
    const double rounding = float_tolerance * std::max(std::abs(time), std::abs(double(grid.start)));
    if (std::abs(grid.time(tick) - time) > tick_tolerance / grid.rate + rounding) return std::nullopt;
    return tick;
}

std::optional<Grid> find_grid(std::span<const double> times) {
    const double start = times.front(), end = times.back();
    const double noise = 4 * float_tolerance * std::max(std::abs(start), std::abs(end));
    double shortest = end - start;
    for (size_t i = 1; i < times.size(); i++) {
        if (const double gap = times[i] - times[i - 1]; gap > noise) shortest = std::min(shortest, gap);
    }
    if (shortest <= noise) return std::nullopt;
    for (int split = 1; split <= most_ticks_in_shortest_gap; split++) {
        // Each gap sharpens the estimate of a tick for those after it.
        double ticks = 0, tick = shortest / split;
        for (size_t i = 1; i < times.size(); i++) {
            ticks += std::round((times[i] - times[i - 1]) / tick);
            if (ticks > 0) tick = (times[i] - start) / ticks;
        }
        if (ticks > pk::clips::most_ticks || tick <= noise) break;
        const Grid grid = even_grid(start, end, uint32_t(ticks));
        if (std::ranges::all_of(times, [&](double time) { return tick_at(grid, time).has_value(); })) return grid;
    }
    return std::nullopt;
}

}  // namespace packer::anim
