#include "lib/anim/timelines.h"

#include <algorithm>
#include <bit>
#include <map>

#include "lib/anim/frame_grid.h"
#include "lib/measure/clip_error.h"

namespace packer::anim {
namespace {

using pk::clips::Grid;
using pk::clips::Timing;

// A channel joins the main timeline if it has at least one key in so many of that timeline's. Between sparse linear
// keys there is nothing to learn, but a cubic channel's added keys are a smooth curve that costs little.
constexpr size_t sparsest_linear = 4, sparsest_cubic = 32;

// The main timeline takes every tick of the grid if it has this share of them anyway.
constexpr double least_linear_share = 0.75, least_cubic_share = 0.125;

// Channels with the same keys.
struct KeyGroup {
    Times times;
    Interpolation interpolation;

    bool operator<(const KeyGroup& other) const {
        return std::tie(interpolation, times) < std::tie(other.interpolation, other.times);
    }
    bool steps() const { return interpolation == Interpolation::step; }

    // Two keys at one time make a jump, which no shared timeline has.
    bool jumps() const { return std::ranges::adjacent_find(times, {}, float_time) != times.end(); }
};

class TimelinePlanner {
public:
    TimelinePlanner(const Clip& clip, std::span<const MovingChannel> channels)
        : start_(clip.start()), end_(clip.end()) {
        for (size_t i = 0; i < channels.size(); i++) {
            groups_[{channels[i].channel->times, channels[i].channel->interpolation}].push_back(i);
        }
        detect_grid();
        groups_.clear();
        const Times measured = measured_times(clip);
        for (size_t i = 0; i < channels.size(); i++) {
            groups_[{key_times(channels[i], measured, grid_), channels[i].channel->interpolation}].push_back(i);
        }
        detect_grid();
        if (grid_ && !all_can_snap(channels)) grid_.reset();
        result_.grid = grid_.value_or(span_grid(start_, end_));
        result_.of_channels.resize(channels.size());
    }

    Timelines plan() && {
        const std::vector<const KeyGroup*> main = choose_main_groups();
        add_main_timeline(main);
        for (const auto& [group, channels] : groups_) {
            if (std::ranges::find(main, &group) != main.end()) continue;
            for (const size_t channel : channels) result_.of_channels[channel] = result_.plans.size();
            add_timeline(group.times, group.steps());
        }
        return std::move(result_);
    }

private:
    // Step keys get their exact times anyway, so they count only if they leave a grid.
    void detect_grid() {
        grid_.reset();
        for (const bool with_steps : {false, true}) {
            Times times = {start_, end_};
            for (const auto& [group, channels] : groups_) {
                if (with_steps || !group.steps()) times.insert(times.end(), group.times.begin(), group.times.end());
            }
            sort_distinct(times);
            if (!grid_ || grid_->ticks == 1) grid_ = find_grid(times);
        }
    }

    bool all_can_snap(std::span<const MovingChannel> channels) const {
        for (const auto& [group, members] : groups_) {
            for (const size_t member : members) {
                if (!can_snap(channels[member], group.times, *grid_)) return false;
            }
        }
        return true;
    }

    // With one time for each tick or float: the last, which is the float itself if some channel needs it exactly.
    Times merged(std::span<const KeyGroup* const> groups) const {
        Times times;
        for (const KeyGroup* group : groups) times.insert(times.end(), group->times.begin(), group->times.end());
        std::ranges::sort(times);
        const bool snaps = grid_ && !groups.front()->steps();
        const auto same = [&](double a, double b) {
            return snaps ? tick_at(*grid_, a) == tick_at(*grid_, b) : float_time(a) == float_time(b);
        };
        times.erase(times.begin(), std::unique(times.rbegin(), times.rend(), same).base());
        return times;
    }

    std::vector<const KeyGroup*> choose_main_groups() const {
        std::vector<const KeyGroup*> chosen;
        const KeyGroup* busiest = nullptr;
        size_t most_keys = 0;
        for (const auto& [group, channels] : groups_) {
            if (group.jumps()) continue;
            chosen.push_back(&group);
            if (group.times.size() * channels.size() > most_keys) {
                busiest = &group;
                most_keys = group.times.size() * channels.size();
            }
        }
        if (!busiest) return chosen;
        std::erase_if(chosen, [&](const KeyGroup* group) { return group->steps() != busiest->steps(); });
        const size_t key_count = merged(chosen).size();
        std::erase_if(chosen, [&](const KeyGroup* group) {
            const size_t sparsest = group->interpolation == Interpolation::cubic ? sparsest_cubic : sparsest_linear;
            return group->times.size() * sparsest < key_count;
        });
        if (chosen.empty()) chosen = {busiest};
        return chosen;
    }

    void add_main_timeline(std::span<const KeyGroup* const> groups) {
        if (groups.empty())
            return add_timeline(start_ < end_ && result_.grid.ticks ? Times{start_, end_} : Times{start_}, false);
        Times times = merged(groups);
        const bool steps = groups.front()->steps();
        const bool curved = groups.back()->interpolation == Interpolation::cubic;
        const double least_share = curved ? least_cubic_share : least_linear_share;
        if (grid_ && !steps && double(times.size()) >= least_share * (grid_->ticks + 1)) {
            Times every_tick;
            for (uint32_t tick = 0; tick <= grid_->ticks; tick++) every_tick.push_back(grid_->time(tick));
            for (const double time : times) every_tick[*tick_at(*grid_, time)] = time;
            times = std::move(every_tick);
        }
        add_timeline(times, steps);
    }

    // The ticks of all the times, or none. A step key must be exactly on its tick.
    std::vector<uint32_t> ticks_of(const Times& times, bool steps) const {
        std::vector<uint32_t> ticks;
        for (const double time : times) {
            const std::optional<uint32_t> tick = tick_at(result_.grid, time);
            const bool is_exact = tick && result_.grid.time(*tick) == float_time(time);
            if (!tick || (!is_exact && (steps || !grid_))) return {};
            ticks.push_back(*tick);
        }
        return ticks;
    }

    void add_timeline(const Times& times, bool steps) {
        TimelinePlan plan = {Timing::some_ticks, steps ? PK_STEP : PK_LINEAR, ticks_of(times, steps)};
        for (const uint32_t tick : plan.marks) plan.times.push_back(result_.grid.time(tick));
        if (plan.marks.empty()) {
            plan.timing = Timing::any_times;
            for (const double time : times) {
                plan.marks.push_back(std::bit_cast<uint32_t>(plan.times.emplace_back(float_time(time))));
            }
        } else if (!steps && times.size() == result_.grid.ticks + 1 &&
                   std::ranges::adjacent_find(plan.marks) == plan.marks.end()) {
            plan.timing = Timing::every_tick;
        }

        Times samples(plan.times.begin(), plan.times.end()), sources = times;
        for (size_t key = 0; key + 1 < times.size(); key++) {
            if (plan.times[key] != plan.times[key + 1]) continue;
            samples[key] = sources[key] = std::nextafter(times[key], -std::numeric_limits<double>::infinity());
            samples[key + 1] = std::max<double>(times[key + 1], plan.times[key + 1]);
        }
        result_.plans.push_back(std::move(plan));
        result_.sample_times.push_back(std::move(samples));
        result_.source_times.push_back(std::move(sources));
    }

    double start_, end_;
    std::map<KeyGroup, std::vector<size_t>> groups_;
    std::optional<Grid> grid_;
    Timelines result_;
};

}  // namespace

Timelines plan_timelines(const Clip& clip, std::span<const MovingChannel> channels) {
    return TimelinePlanner(clip, channels).plan();
}

}  // namespace packer::anim
