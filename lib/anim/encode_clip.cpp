#include "lib/anim/encode_clip.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "lib/anim/sample_fit.h"
#include "lib/decode/unpack_clip.h"
#include "lib/measure/clip_error.h"

namespace packer::anim {
namespace {

// A humanoid without fingers is one section.
constexpr size_t most_bodies_in_section = 48;

// A result passes with this share of the limits, as the loader's rest pose may differ from ours in the last bit.
constexpr double passing_share = 0.999;

// A search that holds at its own frames, but not between them, is made stricter there by more each time.
constexpr double tightening_margins[] = {1.05, 1.2, 1.5, 2};

// Most clips need only the first. After these the steps are halved, with no search, until floats run out.
constexpr double searched_finenesses[] = {1, 0.71, 0.5, 0.25};
constexpr double finest = 0x1p-24;

void round_curve(const Job& job, const WantedCurve& wanted, CurvePlan& curve) {
    const std::vector<double>& values = wanted.values;
    static_cast<ModelPlan&>(curve) = values.size() == 1
                                         ? ModelPlan{Model::still, int32_t(std::lround(2 * values[0]))}
                                         : fit_samples(values, job.allows(pk::ClipStage::linear_prediction));
    curve.synthesise(values.size());
}

bool has_times_between_floats(const Clip& clip) {
    return std::ranges::any_of(clip.channels, [](const Channel& channel) {
        return std::ranges::any_of(channel.times, [](double time) { return float(time) != time; });
    });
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

    const ClipError& error() const { return error_; }

private:
    bool verify(const ClipPlan& plan) {
        Writer memory(pk::all_stages);
        const pk_item item = {.name = "", .extras = "", .clip = &load_plan(plan, stored_scene_, memory)};
        over_time_.clear();
        error_ = measure_clip(job_.source, clip_, play(stored_scene_, *item.clip), job_.limits, &over_time_);
        // The sampler cannot be asked for a time between two floats, but a player of the unpacked clip can.
        if (has_times_between_floats(job_.source.clips[clip_])) {
            const Scene unpacked = {.nodes = job_.stored_nodes, .clips = {unpack_clip(stored_scene_, item)}};
            error_.add(measure_clip(job_.source, clip_, play(unpacked, unpacked.clips[0]), job_.limits, &over_time_));
        }
        return error_.share <= passing_share;
    }

    // Makes the frames around each time that failed stricter.
    void tighten(const std::vector<float>& times, double margin, std::vector<float>& strictness) const {
        const std::vector<float> before = strictness;
        for (const ErrorAtTime& row : over_time_) {
            if (row.share <= passing_share) continue;
            const size_t after = size_t(std::ranges::upper_bound(times, float(row.time)) - times.begin());
            for (size_t frame = after ? after - 1 : 0; frame < std::min(after + 1, times.size()); frame++) {
                strictness[frame] = std::max(strictness[frame], before[frame] * float(row.share * margin));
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
        constexpr double hopeless_share = 3;
        Rig rig = rig_of(draft);
        CurveFitter fitter(job_, rig.frame_count());
        std::vector<float> strictness(rig.frame_count(), 1);
        std::deque<SectionSearch> sections;
        const size_t body_count = rig.bodies().size(),
                     count = (body_count + most_bodies_in_section - 1) / most_bodies_in_section;
        for (size_t i = 0; i < count; i++) {
            sections.emplace_back(ClipSearch{job_, draft, earlier_, rig, fitter, strictness}, i * body_count / count,
                                  (i + 1) * body_count / count);
            sections.back().optimise();
            if (!sections.back().repair()) return false;
        }
        for (size_t round = 0; !verify(*draft.plan); round++) {
            if (round == std::size(tightening_margins) || error_.share > hopeless_share) return false;
            tighten(draft.plan->timelines.front().times, tightening_margins[round], strictness);
            if (!std::ranges::all_of(sections, &SectionSearch::repair)) return false;
        }
        return true;
    }

    const Job& job_;
    const pk_scene& stored_scene_;
    size_t clip_;
    const EarlierClips& earlier_;
    ClipError error_;
    std::vector<ErrorAtTime> over_time_;
};

}  // namespace

std::shared_ptr<const ClipPlan> encode_clip(const Job& job, const pk_scene& stored_scene, size_t clip, Draft draft,
                                            const EarlierClips& earlier) {
    ClipEncoder encoder(job, stored_scene, clip, earlier);
    for (const double fineness : searched_finenesses) {
        if (fineness < 1) draft = draft_clip(job, clip, {fineness});
        if (encoder.finish(draft)) return draft.plan;
    }
    for (double fineness = 0.5; fineness >= finest; fineness /= 2) {
        draft = draft_clip(job, clip, {fineness, false});
        if (encoder.finish(draft)) return draft.plan;
    }
    const ClipError& error = encoder.error();
    throw Error(
        fmt::format("the error asked for is finer than 32-bit floats can hold: in clip \"{}\" at {:g} s, node \"{}\" "
                    "stays {:.3g} times as far off",
                    job.source.clips[clip].name, error.time, job.source.nodes[error.node].name, error.share));
}

}  // namespace packer::anim
