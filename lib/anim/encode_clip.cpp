#include "lib/anim/encode_clip.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "lib/anim/sample_fit.h"
#include "lib/decode/unpack_clip.h"

namespace packer::anim {
namespace {

// A humanoid without fingers is one section. The time for a body grows with its section, and cuts cost little.
constexpr size_t most_bodies_undivided = 48, most_bodies_in_section = 24;

// A search that holds at its own frames, but not between them, is made stricter there, a little at a time: a repair
// that aims at more than it can reach upsets the frames around.
constexpr int most_tightenings = 8;
constexpr double tightening_margin = 1.05, largest_tightening = 1.15, hopeless_share = 6;

// The first ones are only in the section that failed: a repair in any other upsets all the sections below that one.
constexpr int local_tightenings = 4;

using Strictness = std::vector<std::vector<float>>;  // for each section, a factor on the errors of each frame

// Most clips need none of these. After them the steps are halved, with no search, until floats run out.
constexpr double searched_finenesses[] = {0.84, 0.5, 0.25};
constexpr double finest_fineness = 0x1p-24;

void round_curve(const Job& job, const WantedCurve& wanted, CurvePlan& curve) {
    const std::vector<double>& values = wanted.values;
    static_cast<ModelPlan&>(curve) = values.size() == 1
                                         ? ModelPlan{Model::still, int32_t(std::lround(2 * values[0]))}
                                         : fit_samples(values, job.allows(pk::ClipStage::linear_prediction));
    curve.synthesise(values.size());
}

class ClipEncoder {
public:
    ClipEncoder(const Job& job, const pk_scene& stored_scene, size_t clip, const EarlierClips& earlier)
        : job_(job), stored_scene_(stored_scene), clip_(clip), earlier_(earlier) {}

    // Returns whether the limits hold.
    bool finish(const Draft& draft) {
        ClipPlan& plan = *draft.plan;
        plan.base = earlier_.base.clips_back;
        for (size_t curve = 0; curve < plan.curves.size(); curve++) {
            if (!draft.wanted[curve].searched) round_curve(job_, draft.wanted[curve], plan.curves[curve]);
        }
        const bool holds = std::ranges::any_of(draft.wanted, &WantedCurve::searched) ? search(draft) : verify(plan);
        tidy(plan);
        return holds;
    }

    // Gives every curve all the bits of floats, and returns that plan if the limits hold. Keys can only lie at floats,
    // so where the source swerves between two of those, as a late clip may, all later plans are held only at floats.
    std::shared_ptr<const ClipPlan> finest_plan() {
        const Draft draft = draft_clip(job_, clip_, {job_.steps, finest_fineness, false});
        if (finish(draft)) return draft.plan;
        only_float_times_ = true;
        return verify(*draft.plan) ? draft.plan : nullptr;
    }

    const ClipError& error() const { return error_; }

private:
    bool verify(const ClipPlan& plan) {
        Writer memory(pk::all_stages);
        const pk_item item = {.name = "", .extras = "", .clip = &load_plan(plan, stored_scene_, memory)};
        over_time_.clear();
        error_ = measure_clip(job_.source, clip_, play(stored_scene_, *item.clip), job_.limits, &over_time_);
        // A player of the unpacked clip has other rounding, and can be asked for a time between two floats.
        const Scene unpacked = {.nodes = job_.stored_nodes, .clips = {unpack_clip(stored_scene_, item)}};
        Player player = play(unpacked, unpacked.clips[0]);
        player.takes_float_times = only_float_times_;
        error_.add(measure_clip(job_.source, clip_, player, job_.limits, &over_time_));
        return error_.share <= passing_share;
    }

    // The sections with the tracks of a node, or else with those of the nearest node above it that has any.
    std::vector<size_t> sections_moving(int node, const std::multimap<int, size_t>& sections_of_nodes) const {
        while (node >= 0 && !sections_of_nodes.contains(node)) node = job_.source.nodes[node].parent;
        std::vector<size_t> sections;
        for (auto [entry, end] = sections_of_nodes.equal_range(node); entry != end; ++entry)
            sections.push_back(entry->second);
        return sections;
    }

    // Makes the frames around each time that failed stricter, in the sections that `sections_at` gives for its node.
    template <class SectionsAt>
    void tighten(const std::vector<float>& times, Strictness& strictness, SectionsAt sections_at) const {
        const Strictness before = strictness;
        for (const ErrorAtTime& row : over_time_) {
            if (row.share <= passing_share) continue;
            const float factor = float(std::min(row.share * tightening_margin, largest_tightening));
            const size_t after = size_t(std::ranges::upper_bound(times, float(row.time)) - times.begin());
            for (const size_t section : sections_at(row.node)) {
                for (size_t frame = after ? after - 1 : 0; frame < std::min(after + 1, times.size()); frame++)
                    strictness[section][frame] = std::max(strictness[section][frame], before[section][frame] * factor);
            }
        }
    }

    Rig rig_of(const Draft& draft) const {
        const ClipPlan& plan = *draft.plan;
        Rig rig(job_, clip_, draft);
        for (size_t curve = 0; curve < plan.curves.size(); curve++) {
            if (!draft.wanted[curve].searched)
                rig.values(curve) = decoded_values(plan.curves[curve], plan.dropped_bits);
        }
        for (const TrackPlan& track : plan.tracks) {
            if (track.timeline != 0) rig.resample(track);
        }
        return rig;
    }

    bool search(const Draft& draft) {
        Rig rig = rig_of(draft);
        CurveFitter fitter(job_, rig.frame_count());
        std::deque<SectionSearch> sections;
        const size_t body_count = rig.bodies().size(),
                     count = body_count <= most_bodies_undivided
                                 ? 1
                                 : (body_count + most_bodies_in_section - 1) / most_bodies_in_section;
        Strictness strictness(count, std::vector<float>(rig.frame_count(), 1));
        std::multimap<int, size_t> sections_of_nodes;
        for (size_t i = 0; i < count; i++) {
            const size_t first = i * body_count / count, end = (i + 1) * body_count / count;
            for (size_t body = first; body < end; body++) sections_of_nodes.emplace(rig.bodies()[body].node, i);
            sections.emplace_back(ClipSearch{job_, draft, earlier_, rig, fitter, strictness[i]}, first, end);
            sections.back().optimise();
            if (!sections.back().repair()) return false;
        }
        std::vector<size_t> all_sections(count);
        std::iota(all_sections.begin(), all_sections.end(), 0);
        for (int round = 0; round < most_tightenings; round++) {
            // A curve that hardly moves its probes may have run off in their pursuit.
            if (!draft.plan->can_load()) return false;
            if (verify(*draft.plan)) return true;
            if (error_.share > hopeless_share) return false;
            tighten(draft.plan->timelines.front().times, strictness, [&](int node) {
                return round < local_tightenings ? sections_moving(node, sections_of_nodes) : all_sections;
            });
            if (!std::ranges::all_of(sections, &SectionSearch::repair)) break;
        }
        return draft.plan->can_load() && verify(*draft.plan);
    }

    const Job& job_;
    const pk_scene& stored_scene_;
    size_t clip_;
    const EarlierClips& earlier_;
    bool only_float_times_ = false;
    ClipError error_;
    std::vector<ErrorAtTime> over_time_;
};

}  // namespace

std::shared_ptr<const ClipPlan> encode_clip(const Job& job, const pk_scene& stored_scene, size_t clip, Draft draft,
                                            const EarlierClips& earlier) {
    ClipEncoder encoder(job, stored_scene, clip, earlier);
    if (encoder.finish(draft)) return draft.plan;
    std::shared_ptr<const ClipPlan> finest = encoder.finest_plan();
    if (!finest) return nullptr;

    const std::vector<NodeSteps> steps =
        careful_steps(job.source, job.stored_nodes, job.limits, job.source.clips[clip], job.steps);
    for (const double fineness : searched_finenesses) {
        draft = draft_clip(job, clip, {steps, fineness});
        if (encoder.finish(draft)) return draft.plan;
    }
    for (double fineness = 0.5; fineness > finest_fineness; fineness /= 2) {
        draft = draft_clip(job, clip, {steps, fineness, false});
        if (encoder.finish(draft)) return draft.plan;
    }
    return finest;
}

ClipError least_error(const Job& job, const pk_scene& stored_scene, size_t clip) {
    const EarlierClips none;
    ClipEncoder encoder(job, stored_scene, clip, none);
    encoder.finest_plan();
    return encoder.error();
}

}  // namespace packer::anim
