#include "lib/anim/channel_curves.h"

#include <algorithm>

#include "lib/anim/motion.h"
#include "lib/scene/sampling.h"

namespace packer::anim {
namespace {

// A source that repeats a value to within float precision for so many more frames is holding it.
constexpr size_t shortest_hold = 4;
constexpr double held_precision = 2e-7;

// The projection of a turn grows without bound near a full turn, where its quaternion's w nears -1. So where w falls
// below this, the curves jump to the projection of the negated quaternion, which is the same rotation.
constexpr double deepest_w = -0.5;

bool are_alike(const Quat& a, const Quat& b) { return std::abs(glm::dot(a, b)) > 1 - 1e-6; }

// Negates whole runs of `turns`, which are continuous, so that none is deep and a closed track ends as it began.
void choose_signs(std::vector<Quat>& turns) {
    const bool closed = are_alike(turns.front(), turns.back());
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
        if (is_deep(run)) {
            sign = run.sign;
        } else if (closed && run.first > 0 && run.end == turns.size()) {
            sign = glm::dot(turns.front(), turns.back()) < 0 ? -1 : 1;
        }
        for (size_t frame = run.first; frame < run.end; frame++) turns[frame] *= sign;
    }
    // A last run that is deep has kept its own sign, so it jumps only where it is back at the start.
    if (!closed || glm::dot(turns.front(), turns.back()) > 0) return;
    for (size_t frame = turns.size() - 1; frame > 0; frame--) {
        if (!are_alike(turns.front(), turns[frame])) break;
        turns[frame] = -turns[frame];
    }
}

std::vector<Values> rotation_curves(const Values& rows, const Quat& rest) {
    std::vector<Quat> turns;
    for (size_t i = 0; i < rows.size(); i += 4) {
        const Quat turn = glm::conjugate(rest) * Quat(rows[i + 3], rows[i], rows[i + 1], rows[i + 2]);
        turns.push_back(!turns.empty() && glm::dot(turn, turns.back()) < 0 ? -turn : turn);
    }
    choose_signs(turns);
    std::vector<Values> curves(3);
    for (const Quat& turn : turns) {
        for (int axis = 0; axis < 3; axis++) curves[axis].push_back(project(turn)[axis]);
    }
    return curves;
}

}  // namespace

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

std::vector<FrameValue> find_holds(const Values& rows, size_t width, size_t first, size_t count, double most_change) {
    const auto repeats = [&](size_t frame, size_t held) {
        double change = 0, size = 0;
        for (size_t i = first; i < first + count; i++) {
            change = std::max(change, std::abs(rows[frame * width + i] - rows[held * width + i]));
            size = std::max(size, std::abs(rows[held * width + i]));
        }
        return change <= std::min(held_precision * size, most_change);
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

}  // namespace packer::anim
