#include "lib/anim/search.h"

#include <algorithm>

#include "lib/anim/links.h"

namespace packer::anim {
namespace {

using pk::ClipStage;

constexpr int passes_by_effort[Encoding::max_effort + 1] = {1, 3, 5, 9, 15, 24, 34, 48, 68, 96};

// Every probe is measured in one pass of so many, and only the watched ones in the others.
constexpr int passes_per_full_measure = 4;

// Tuned on motion capture and game characters. Fines are in bits.
constexpr double cancelled_share = 0.7;
constexpr float weight_rise = 1.5f, weight_fall = 0.95f, rising_square = 0.97f, last_fine = 0.4f;
constexpr float repair_weight_rise = 3, first_repair_fine = 6, repair_fine_rise = 1.7f;

// In bits for each squared step that a curve is off its source, at a frame of twice the strictness. Tuned on motion
// capture that starts with a jump from a calibration pose.
constexpr float leash_weight = 600;

// A repair that has not ended by then first lets planted probes move, and at last gives up.
constexpr int repairs_with_planted = 8, most_repairs = 24;

// The decoder's stretching of another clip's curve counts frames in 16 bits.
constexpr size_t longest_stretched_leader = 1 << 16;

// Only if a leader repeats every frame that its follower does, do the two move together at each frame.
bool repeats_all(std::span<const uint32_t> leader, std::span<const uint32_t> follower) {
    for (size_t frame = 0; frame < leader.size(); frame++) {
        if (leader[frame] != leader[follower[frame]]) return false;
    }
    return true;
}

}  // namespace

SectionSearch::SectionSearch(const ClipSearch& clip, size_t first_body, size_t end_body)
    : clip_(clip),
      plan_(*clip.draft.plan),
      field_(clip.rig, first_body, end_body, clip.strictness),
      costs_(clip.rig.frame_count()) {
    for (size_t body = first_body; body < end_body; body++) {
        for (const size_t index : clip.rig.bodies()[body].curves) {
            const WantedCurve& wanted = clip.draft.wanted[index];
            if (!wanted.searched) continue;
            const CurvePlan& curve = plan_.curves[index];
            const CurvePlan* based = clip.earlier.base.plan ? clip.earlier.base.plan->offered(curve.id) : nullptr;
            curves_.push_back({index, wanted.values.size() > 1, clip.fitter.is_free(curve, wanted.values),
                               based ? based->level : 0, curve.repeated_frames(clip.rig.frame_count())});
        }
    }
    std::ranges::sort(curves_, {}, &SearchedCurve::index);
}

void SectionSearch::choose_all_links() {
    const size_t frame_count = clip_.rig.frame_count();
    std::vector<std::pair<const SearchedCurve*, Leader>> before;
    for (const SearchedCurve& curve : curves_) {
        if (!curve.moves || !curve.free) continue;
        CurvePlan& plan = plan_.curves[curve.index];
        std::vector<Leader> leaders;
        for (const auto& [other, leader] : before) {
            if (repeats_all(other->repeated_frames, curve.repeated_frames)) leaders.push_back(leader);
        }
        for (const auto& [clips_back, earlier] : clip_.earlier.shapes) {
            const CurvePlan* leader = earlier->offered(plan.id);
            if (!leader || leader->shape.empty() || leader->shape.size() > longest_stretched_leader) continue;
            leaders.push_back(
                {{clips_back, leader},
                 std::make_shared<Spectrum>(stretched_shape(*leader, pk::clips::Link::unit_gain, frame_count))});
        }
        const auto spectrum = std::make_shared<Spectrum>(clip_.draft.wanted[curve.index].values);
        plan.links = choose_links(*spectrum, leaders);
        if (clip_.job.allows(ClipStage::curve_links)) before.emplace_back(&curve, Leader{{0, &plan}, spectrum});
    }
}

void SectionSearch::find_influences() {
    for (auto leader = curves_.begin(); leader != curves_.end(); ++leader) {
        std::vector<Influence>& influences = leader->influences = {{leader->index, 1}};
        for (auto follower = leader + 1; follower != curves_.end(); ++follower) {
            std::optional<float> gain;
            for (const LinkPlan& link : plan_.curves[follower->index].links) {
                for (const Influence& influence : influences) {
                    if (link.leader != &plan_.curves[influence.curve]) continue;
                    gain = gain.value_or(0) + influence.gain * float(link.gain) / pk::clips::Link::unit_gain;
                }
            }
            if (gain) influences.push_back({follower->index, *gain});
        }
    }
}

void SectionSearch::publish(std::span<const Influence> curves) {
    std::vector<NewValues> values;
    for (const Influence& influence : curves) {
        CurvePlan& curve = plan_.curves[influence.curve];
        curve.synthesise(clip_.rig.frame_count());
        values.push_back({influence.curve, decoded_values(curve, plan_.dropped_bits), pk::clips::step_of(curve.step)});
    }
    field_.set_values(std::move(values));
}

// Curves come parents first, and each aims to cancel a share of the error that those before it made.
void SectionSearch::fit(const SearchedCurve& curve) {
    CurvePlan& plan = plan_.curves[curve.index];
    std::vector<double> wanted = clip_.draft.wanted[curve.index].values;
    const std::vector<float> shifts = field_.best_shifts(curve.index);
    const double share = (plan.is_a_copy() ? 0 : cancelled_share) / (curve.moves ? 1 : double(shifts.size()));
    for (size_t frame = 0; frame < shifts.size(); frame++) {
        if (std::isfinite(shifts[frame]))
            wanted[curve.moves ? frame : 0] += share * std::clamp(shifts[frame], -8.0f, 8.0f);
    }
    for (const LinkPlan& link : plan.links) {
        const std::vector<double> linked = stretched_shape(*link.leader, link.gain, wanted.size());
        for (size_t frame = 0; frame < wanted.size(); frame++) wanted[frame] -= linked[frame];
    }
    static_cast<ModelPlan&>(plan) = clip_.fitter.fit(plan, wanted, curve.usual_level, curve.free);
    publish(curve.index);
}

// Errors that cancel at a frame no longer do once the joints have turned on. So a strict frame, which has broken a
// limit on the way to the next, also pulls each curve to its source.
void SectionSearch::add_leash(size_t index) {
    const std::vector<double>&wanted = clip_.draft.wanted[index].values, &values = clip_.rig.values(index);
    const double step = pk::clips::step_of(plan_.curves[index].step);
    if (wanted.size() == 1) return;
    for (size_t frame = 0; frame < wanted.size(); frame++) {
        const float weight = leash_weight * (clip_.strictness[frame] - 1);
        if (weight == 0) continue;
        costs_.terms[0][frame] += 2 * weight * float(values[values.size() > 1 ? frame : 0] / step - wanted[frame]);
        costs_.terms[1][frame] += weight;
    }
}

void SectionSearch::start_costs(const SearchedCurve& curve, std::span<const Influence> influences, bool only_broken) {
    constexpr uint32_t most_ignored_bits = 3;
    const CurvePlan& plan = plan_.curves[curve.index];
    field_.find_costs(influences, costs_);
    add_leash(curve.index);
    costs_.grid = 0;
    if (plan_.dropped_bits > most_ignored_bits && curve.moves) {
        const int32_t grid = 1 << plan_.dropped_bits;
        costs_.grid = float(grid) / pk::clips::whole_step;
        for (size_t frame = 0; frame < plan.shape.size(); frame++) {
            const int32_t residue =
                ((plan.level * pk::clips::level_unit + plan.shape[frame] + grid / 2) & (grid - 1)) - grid / 2;
            costs_.residues[frame] = (float(residue) + 0.5f) / pk::clips::whole_step;
        }
    }
    costs_.start(curve.repeated_frames, only_broken);
}

void SectionSearch::improve(const SearchedCurve& curve, bool only_broken) {
    const auto is_broken = [&](const Influence& influence) { return field_.is_broken_under(influence.curve); };
    if (only_broken && std::ranges::none_of(curve.influences, is_broken)) return;
    CurvePlan& plan = plan_.curves[curve.index];
    start_costs(curve, curve.influences, only_broken);
    if (!costs_.is_of_interest(0, costs_.frame_count())) return;
    if (curve.moves) clip_.fitter.improve(plan, curve.free, only_broken, costs_);
    // Links carry a curve's shape but not its level.
    if (curve.influences.size() > 1) {
        const std::vector<Steps6> before = plan.shape;
        publish(curve.index);
        if (plan.shape != before) publish(std::span(curve.influences).subspan(1));
        start_costs(curve, std::span(curve.influences).first(1), only_broken);
    }
    const int32_t level = plan.level;
    clip_.fitter.improve_level(plan, curve.usual_level, costs_);
    if (curve.influences.size() == 1 || plan.level != level) publish(curve.index);
}

void SectionSearch::optimise() {
    choose_all_links();
    find_influences();
    for (const SearchedCurve& curve : curves_) fit(curve);
    const int passes = passes_by_effort[clip_.job.encoding.effort];
    for (int pass = 0; pass < passes; pass++) {
        pass % passes_per_full_measure == 2 ? field_.measure_all() : field_.measure();
        if (pass > 0) field_.reweigh(weight_rise, weight_fall, rising_square);
        const float progress = float(pass + 1) / float(passes);
        costs_.fine = last_fine * progress * progress;
        for (const SearchedCurve& curve : curves_) improve(curve, false);
    }
}

bool SectionSearch::repair() {
    costs_.fine = first_repair_fine;
    for (int pass = 0; pass < most_repairs; pass++, costs_.fine *= repair_fine_rise) {
        if (pass == repairs_with_planted) field_.release_planted();
        if (pass > 0) field_.measure();
        if (pass == 0 || field_.holds()) field_.measure_all();
        if (field_.holds()) return true;
        field_.reweigh(repair_weight_rise, 1, 1);
        for (const SearchedCurve& curve : curves_) improve(curve, true);
    }
    return false;
}

}  // namespace packer::anim
