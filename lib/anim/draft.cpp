#include "lib/anim/draft.h"

#include <algorithm>
#include <bit>
#include <map>

#include "formats/runtime/loaded_clip.h"
#include "lib/anim/motion.h"
#include "lib/anim/timelines.h"
#include "lib/scene/sampling.h"

namespace packer::anim {
namespace {

using pk::clips::StepCode;
using Values = std::vector<double>;

// In steps: a curve that varies by less is still, one that ends this near its start is closed, a constant this near the
// rest pose needs no track, and straight lines may stray this far from a cubic.
constexpr double still_steps = 0.02, closed_steps = 0.05, resting_steps = 0.2, straying_steps = 0.3;

// Rounding alone needs finer steps than a search does, and so does a search that cannot correct single frames.
constexpr double unsearched_fineness = 0.43, uncorrected_fineness = 0.55;

// Below this fineness the rest pose's own rounding is mended by constant tracks, and no key moves onto a grid.
constexpr double desperate_fineness = 0.1;

// A source that repeats a value to within float precision for so many more frames is holding it.
constexpr size_t shortest_hold = 4;
constexpr double held_precision = 2e-7;

constexpr double most_steps_from_zero = 1 << 23;

// `fast` keeps its frames to half a step, which takes a third off their memory for a few percent of the file.
// That rounding is noise, which wants finer steps.
constexpr uint32_t fast_dropped_bits = 5;
constexpr double fast_fineness = 0.85;

// The projection of a turn grows without bound near a full turn, where its quaternion's w nears -1. So where w falls
// below this, the curves jump to the projection of the negated quaternion, which is the same rotation.
constexpr double deepest_w = -0.5;

// Negates whole runs of `turns`, which are continuous, so that none is deep and a closed track ends as it began.
void choose_signs(std::vector<Quat>& turns, bool closed) {
    struct Run {
        size_t first, end;
        double sign, depth;
    };
    std::vector<Run> runs;
    for (size_t frame = 0; frame < turns.size(); frame++) {
        const double sign = turns[frame].w < 0 ? -1 : 1;
        if (runs.empty() || runs.back().sign != sign) runs.push_back({frame, frame, sign, 0});
        runs.back().end++;
        runs.back().depth = std::max(runs.back().depth, sign * turns[frame].w);
    }
    const auto is_deep = [](const Run& run) { return -run.depth < deepest_w; };
    const auto first_deep = std::ranges::find_if(runs, is_deep);
    double sign = (first_deep != runs.end() ? *first_deep : std::ranges::max(runs, {}, &Run::depth)).sign;
    for (const Run& run : runs) {
        if (is_deep(run)) sign = run.sign;
        if (closed && run.first > 0 && run.end == turns.size())
            sign = glm::dot(turns.front(), turns.back()) < 0 ? -1 : 1;
        for (size_t frame = run.first; frame < run.end; frame++) turns[frame] *= sign;
    }
}

std::vector<Values> rotation_curves(const Values& rows, const Quat& rest) {
    std::vector<Quat> turns;
    for (size_t i = 0; i < rows.size(); i += 4) {
        const Quat turn = glm::conjugate(rest) * Quat(rows[i + 3], rows[i], rows[i + 1], rows[i + 2]);
        turns.push_back(!turns.empty() && glm::dot(turn, turns.back()) < 0 ? -turn : turn);
    }
    choose_signs(turns, std::abs(glm::dot(turns.front(), turns.back())) > 1 - 1e-6);
    std::vector<Values> curves(3);
    for (const Quat& turn : turns) {
        for (int axis = 0; axis < 3; axis++) curves[axis].push_back(project(turn)[axis]);
    }
    return curves;
}

Values sample_rows(const Channel& channel, std::span<const double> times) {
    const size_t width = channel.width();
    Values rows(times.size() * width);
    for (size_t key = 0; key < times.size(); key++) sample_channel(channel, times[key], {&rows[key * width], width});
    return rows;
}

std::vector<Values> curves_of(const Channel& channel, const Values& rows, const Transform& rest) {
    if (channel.property == Property::rotation) return rotation_curves(rows, rest.rotation);
    std::vector<Values> curves(channel.width());
    for (size_t i = 0; i < rows.size(); i++) {
        const size_t curve = i % curves.size();
        curves[curve].push_back(rows[i] -
                                (channel.property == Property::translation ? rest.translation[int(curve)] : 0));
    }
    return curves;
}

// The runs in which columns `first` to `first + count` of the rows do not change.
std::vector<FrameValue> find_holds(const Values& rows, size_t width, size_t first, size_t count) {
    const auto repeats = [&](size_t frame, size_t held) {
        double change = 0, size = 0;
        for (size_t i = first; i < first + count; i++) {
            change = std::max(change, std::abs(rows[frame * width + i] - rows[held * width + i]));
            size = std::max(size, std::abs(rows[held * width + i]));
        }
        return change <= held_precision * size;
    };
    std::vector<FrameValue> holds;
    for (size_t held = 0, frame_count = rows.size() / width; held < frame_count;) {
        size_t next = held + 1;
        while (next < frame_count && repeats(next, held)) next++;
        if (next - held > shortest_hold) holds.push_back({uint32_t(held), int32_t(next - held - 1)});
        held = next;
    }
    return holds;
}

double range_of(const Values& values) { return std::ranges::max(values) - std::ranges::min(values); }

// Scales and weights get powers of two, so that 0 and 1 are exact.
StepCode step_code(double step, const Values& values, bool power_of_two) {
    const double largest = std::max(std::ranges::max(values), -std::ranges::min(values));
    const uint32_t grain = power_of_two ? pk::clips::codes_per_octave : 1;
    const uint32_t bits = std::bit_cast<uint32_t>(float(std::clamp(step, 1e-18, 1e9)));
    StepCode code = (bits / (grain << (pk::clips::step_code_shift - 1)) + 1) / 2 * grain;
    while (largest > most_steps_from_zero * pk::clips::step_of(code) && code < pk::clips::greatest_step_code)
        code += grain;
    return code;
}

Channel resting_channel(int node, Property property, const Transform& rest) {
    const Vec3& vector = property == Property::scale ? rest.scale : rest.translation;
    const Quat& q = rest.rotation;
    return {node,
            property,
            Interpolation::linear,
            {0},
            property == Property::rotation ? Values{q.x, q.y, q.z, q.w} : Values{vector.x, vector.y, vector.z}};
}

class Drafter {
public:
    Drafter(const Job& job, size_t clip, const Attempt& attempt)
        : job_(job),
          clip_(job.source.clips[clip]),
          attempt_(attempt),
          factor_(attempt.fineness * job.limits.clip_factor(clip) *
                  (job.encoding.profile == Profile::fast ? fast_fineness : 1)) {}

    Draft draft() && {
        std::vector<MovingChannel> moving;
        for (const Channel* channel : channels()) {
            const Values steps = steps_of(*channel);
            if (steps.empty() || steps.front() == 0) continue;
            // A quaternion changes twice as fast as its projection.
            const double finest = std::ranges::min(steps) * (channel->property == Property::rotation ? 2 : 1);
            if (varies(*channel, still_steps * finest)) {
                moving.push_back({channel, straying_steps * finest});
            } else if (!rests(*channel, steps)) {
                tracks_.push_back({channel, 0, true});
            }
        }
        timelines_ = plan_timelines(clip_, moving, attempt_.fineness > desperate_fineness);
        for (size_t i = 0; i < moving.size(); i++)
            tracks_.push_back({moving[i].channel, timelines_.of_channels[i], false});
        std::ranges::sort(tracks_, {}, [](const Track& track) {
            return std::tuple(track.timeline, track.channel->property, track.channel->node);
        });

        draft_.plan->dropped_bits = job_.encoding.profile == Profile::fast ? fast_dropped_bits : 0;
        for (const Track& track : tracks_) add_track(track);
        draft_.plan->grid = timelines_.grid;
        draft_.plan->timelines = std::move(timelines_.plans);
        return std::move(draft_);
    }

private:
    struct Track {
        const Channel* channel;
        size_t timeline;
        bool still;
    };

    std::vector<const Channel*> channels() {
        std::vector<const Channel*> all;
        std::vector<std::array<bool, 4>> driven(job_.source.nodes.size());
        for (const Channel& channel : clip_.channels) {
            all.push_back(&channel);
            driven[channel.node][size_t(channel.property)] = true;
        }
        for (size_t node = 0; attempt_.fineness < desperate_fineness && node < driven.size(); node++) {
            for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
                if (driven[node][size_t(property)] || job_.source.nodes[node].matrix) continue;
                resting_.push_back(resting_channel(int(node), property, job_.source.nodes[node].rest));
            }
        }
        for (const Channel& channel : resting_) all.push_back(&channel);
        return all;
    }

    // None, or zeros, for a channel that moves nothing.
    Values steps_of(const Channel& channel) const {
        Values steps;
        if (channel.property != Property::weights) {
            for (int axis = 0; axis < 3; axis++)
                steps.push_back(job_.steps[channel.node][size_t(channel.property)][axis]);
        } else if (channel.width() == weight_count(job_.source, job_.source.nodes[channel.node])) {
            for (size_t i = 0; i < channel.width(); i++)
                steps.push_back(weight_step(job_.limits.weight_error(channel.node, i)));
        }
        for (double& step : steps) step *= factor_;
        return steps;
    }

    // A scale varies if it does so in proportion to its size, however small that is.
    static bool varies(const Channel& channel, double tolerance) {
        const size_t width = channel.width(), rows = channel.rows_per_key();
        const double* first = &channel.values[rows / 2 * width];
        for (size_t i = 0; i < channel.values.size(); i++) {
            const bool is_tangent = i / width % rows != rows / 2;
            const double change = is_tangent ? channel.values[i] * (channel.times.back() - channel.times.front())
                                             : channel.values[i] - first[i % width];
            const double size = channel.property == Property::scale ? std::min(1.0, std::abs(first[i % width])) : 1;
            if (std::abs(change) > tolerance * size) return true;
        }
        return false;
    }

    // Weights always get their track: unpacked, it is all that shows that the node has any.
    bool rests(const Channel& channel, const Values& steps) const {
        if (channel.property == Property::weights) return false;
        const Transform& rest = job_.stored_nodes[channel.node].rest;
        const std::vector<Values> curves = curves_of(channel, sample_rows(channel, {channel.times.data(), 1}), rest);
        for (int axis = 0; axis < 3; axis++) {
            const bool scales = channel.property == Property::scale;
            const double value = curves[axis].front(), size = scales ? std::min(1.0, std::abs(value)) : 1;
            if (std::abs(value - (scales ? rest.scale[axis] : 0)) > resting_steps * steps[axis] * size) return false;
        }
        return true;
    }

    void add_track(const Track& track) {
        const Channel& channel = *track.channel;
        const std::span<const double> first_key(channel.times.data(), 1);
        const Values rows = sample_rows(channel, track.still ? first_key : timelines_.sample_times[track.timeline]);
        const Values source_rows = track.still ? rows : sample_rows(channel, timelines_.source_times[track.timeline]);
        std::vector<Values> curves = curves_of(channel, rows, job_.stored_nodes[channel.node].rest);
        const Values steps = steps_of(channel);
        draft_.plan->tracks.push_back(
            {channel.node, channel.property, track.timeline, draft_.wanted.size(), curves.size()});
        const size_t width = channel.width();
        const bool apart = channel.property == Property::weights;
        std::vector<FrameValue> holds = apart ? std::vector<FrameValue>() : find_holds(source_rows, width, 0, width);
        for (size_t i = 0; i < curves.size(); i++) {
            if (apart) holds = find_holds(source_rows, width, i, 1);
            add_curve(track, i, std::move(curves[i]), steps[i], holds);
        }
    }

    void add_curve(const Track& track, size_t component, Values values, double step,
                   const std::vector<FrameValue>& holds) {
        const Property property = track.channel->property;
        // A scale near zero is rounded with care, so that zero stays zero, signs stay, and a tiny one keeps its size.
        constexpr double tiny_scale = 1.0 / 16;
        const bool is_delicate = property == Property::scale && std::ranges::min(values) < tiny_scale;
        const bool searched = attempt_.searches && track.timeline == 0 && !is_delicate;
        if (!searched) step *= unsearched_fineness;
        if (searched && !job_.allows(pk::ClipStage::corrections)) step *= uncorrected_fineness;
        double least = 1;
        for (const double value : values) least = is_delicate && value != 0 ? std::min(least, std::abs(value)) : least;

        CurvePlan& curve = draft_.plan->curves.emplace_back();
        curve.id = pk::clips::curve_id(pk_property(property), track.channel->node, uint32_t(component));
        curve.step = step_code(step * least, values, property >= Property::scale);
        for (double& value : values) value /= pk::clips::step_of(curve.step);
        if (range_of(values) <= still_steps) {
            values.resize(1);
        } else {
            curve.closed = std::abs(values.front() - values.back()) <= closed_steps;
            curve.holds = holds;
        }
        // With a bit to spare for what fitting adds.
        const int width = int(std::bit_width(uint64_t(range_of(values) * pk::clips::whole_step))) + 1;
        const int dropped = std::min<int>(width - int(pk::clips::PackedCurve::widest), pk::clips::step_bits);
        draft_.plan->dropped_bits = std::max<int>(int(draft_.plan->dropped_bits), dropped);
        draft_.wanted.push_back({std::move(values), searched});
    }

    const Job& job_;
    const Clip& clip_;
    Attempt attempt_;
    double factor_;
    std::vector<Channel> resting_;
    std::vector<Track> tracks_;
    Timelines timelines_;
    Draft draft_ = {std::make_shared<ClipPlan>()};
};

}  // namespace

Draft draft_clip(const Job& job, size_t clip, const Attempt& attempt) { return Drafter(job, clip, attempt).draft(); }

}  // namespace packer::anim
