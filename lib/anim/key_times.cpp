#include "lib/anim/key_times.h"

#include <algorithm>

#include "lib/measure/clip_error.h"
#include "lib/scene/sampling.h"

namespace packer::anim {
namespace {

using pk::clips::Grid;

// Rotations nearly half a turn apart get a key between them, or rounding could send them the other way round.
constexpr double least_quaternion_dot = 0.25;

// A cubic is halved no more often than this, and not once a piece lasts under so many seconds.
constexpr int deepest_halving = 16;
constexpr double shortest_halved_piece = 1e-3;

// A key that moves in time may cut its corner by this many tolerances. The search makes up for that more cheaply than
// exact times would.
constexpr double most_cut_tolerances = 3;

double quaternion_dot(const double* a, const double* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// Whether lines cut too much off the channel's corner at a key, if that key is moved to another time.
bool cuts_corner(const MovingChannel& moving, double time, double moved) {
    const Channel& channel = *moving.channel;
    if (moved == time || channel.interpolation == Interpolation::step) return false;
    std::vector<double> at_key(channel.width()), side(channel.width()), bend(channel.width());
    sample_channel(channel, time, at_key);
    for (const double beside : {moved, time - (moved - time)}) {
        sample_channel(channel, beside, side);
        const bool negated = channel.property == Property::rotation && quaternion_dot(side.data(), at_key.data()) < 0;
        for (size_t i = 0; i < bend.size(); i++) bend[i] += (negated ? -side[i] : side[i]) - at_key[i];
    }
    return std::ranges::any_of(bend,
                               [&](double cut) { return std::abs(cut) > most_cut_tolerances * moving.tolerance; });
}

// Finds the times between which a channel is straight enough.
class Straightener {
public:
    Straightener(const MovingChannel& moving, std::span<const double> measured, const std::optional<Grid>& grid)
        : moving_(moving), channel_(*moving.channel), measured_(measured), grid_(grid), width_(channel_.width()) {
        chord_ = {0, channel_.property, Interpolation::linear, {0, 1}, Times(2 * width_)};
    }

    Times times() {
        const Times& keys = channel_.times;
        Times result = {keys.front()};
        for (size_t key = 1; key < keys.size(); key++) {
            if (may_bend(key)) add_between(keys[key - 1], keys[key], 0, result);
            result.push_back(keys[key]);
        }
        return result;
    }

private:
    bool may_bend(size_t key) const {
        if (channel_.interpolation != Interpolation::linear) return channel_.interpolation == Interpolation::cubic;
        if (channel_.property != Property::rotation) return false;
        return std::abs(quaternion_dot(&channel_.values[4 * key - 4], &channel_.values[4 * key])) <
               least_quaternion_dot;
    }

    // How far a line strays from the channel; without bound, if it could go the other way round.
    double straying(double from, double to) {
        const bool rotates = channel_.property == Property::rotation;
        sample_channel(channel_, from, std::span(chord_.values).first(width_));
        sample_channel(channel_, std::nextafter(to, from), std::span(chord_.values).last(width_));
        if (rotates && std::abs(quaternion_dot(chord_.values.data(), &chord_.values[4])) < least_quaternion_dot)
            return unbounded;
        double farthest = 0;
        Times curved(width_), straight(width_);
        for (const double share : {0.25, 0.5, 0.75}) {
            sample_channel(channel_, from + (to - from) * share, curved);
            sample_channel(chord_, share, straight);
            const double sign = rotates && quaternion_dot(curved.data(), straight.data()) < 0 ? -1 : 1;
            for (size_t i = 0; i < width_; i++) farthest = std::max(farthest, std::abs(curved[i] - sign * straight[i]));
        }
        return farthest;
    }

    // Halves at a tick while there is one, so that the new keys lie on the grid or on a finer one.
    double middle_of(double from, double to) const {
        const double ticks = grid_ ? std::round((to - from) * grid_->rate) : 0;
        return from + (to - from) * (ticks > 1 ? std::floor(ticks / 2) / ticks : 0.5);
    }

    void add_between(double from, double to, int depth, Times& result) {
        const double strays = straying(from, to), middle = middle_of(from, to);
        if (strays <= moving_.tolerance) return;
        const bool is_worth_it =
            strays == unbounded || (strays > moving_.least_straying && to - from >= shortest_halved_piece);
        if (!is_worth_it || depth == deepest_halving || !is_between(from, middle, to))
            return add_measured(from, to, result);
        add_between(from, middle, depth + 1, result);
        result.push_back(middle);
        add_between(middle, to, depth + 1, result);
    }

    void add_measured(double from, double to, Times& result) const {
        for (const double time :
             std::span(std::ranges::upper_bound(measured_, from), std::ranges::lower_bound(measured_, to))) {
            if (is_between(result.back(), time, to)) result.push_back(float_time(time));
        }
    }

    static bool is_between(double from, double time, double to) {
        return float_time(from) < float_time(time) && float_time(time) < float_time(to);
    }

    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    const MovingChannel& moving_;
    const Channel& channel_;
    std::span<const double> measured_;
    std::optional<Grid> grid_;
    size_t width_;
    Channel chord_;
};

}  // namespace

Times key_times(const MovingChannel& moving, std::span<const double> measured, const std::optional<Grid>& grid) {
    const Channel& channel = *moving.channel;
    Times times = Straightener(moving, measured, grid).times(), floats;
    // A sharp corner between two floats gets a key at both.
    for (const double time : channel.times) {
        const float after = float_time(time);
        if (!cuts_corner(moving, time, after)) continue;
        floats.insert(floats.end(), {std::nextafter(after, -std::numeric_limits<float>::infinity()), after});
    }
    sort_distinct(floats);
    // Keys that are no floats give way to the floats that they would be stored at. Those that are stay, as two of them
    // may be a jump.
    std::erase_if(times, [&](double time) {
        return float_time(time) != time && std::ranges::binary_search(floats, double(float_time(time)));
    });
    Times all;
    std::ranges::set_union(times, floats, std::back_inserter(all));
    return all;
}

bool can_snap(const MovingChannel& moving, const Times& times, const Grid& grid) {
    return std::ranges::none_of(times, [&](double time) {
        const std::optional<uint32_t> tick = tick_at(grid, time);
        return tick && cuts_corner(moving, time, grid.time(*tick));
    });
}

void sort_distinct(Times& times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

}  // namespace packer::anim
