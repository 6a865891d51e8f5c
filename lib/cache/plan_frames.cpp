#include "lib/cache/plan_frames.h"

#include "lib/base/parallel.h"
#include "lib/cache/fit_weights.h"
#include "lib/cache/least_squares.h"

namespace packer {
namespace {

using pk::cache::Filter;
using pk::cache::Past;

// The places of a Filter's taps. Those of each earlier frame follow in pairs.
enum Tap { suggested_tap, value_tap, own_step_tap, suggested_step_tap };

// Fitting looks at a few stretches of a long cache.
constexpr size_t stretch_frames = 48, most_stretches = 4;

CachePlan stretches_of(const CachePlan& plan) {
    CachePlan sample{plan.settings, plan.neighbours};
    const bool is_whole = plan.frame_count <= most_stretches * stretch_frames;
    if (!is_whole) sample.settings.segment_frames = stretch_frames;
    sample.frame_count = is_whole ? plan.frame_count : most_stretches * stretch_frames;
    sample.frame_targets = Fields(sample.frame_count, plan.settings.point_count);
    const size_t gap = (plan.frame_count - sample.frame_count) / most_stretches;
    for (size_t frame = 0; frame < sample.frame_count; frame++) {
        std::ranges::copy(plan.frame_targets[gap / 2 + frame + frame / stretch_frames * gap],
                          sample.frame_targets[frame].begin());
    }
    return sample;
}

// What a decoder has seen when it predicts, from the values of a pass.
class Recording {
public:
    Recording(const CachePlan& plan, Fields values)
        : plan_(plan), values_(std::move(values)), steps_(values_.count(), values_.point_count()), suggested_(steps_) {
        for_each([&](size_t frame, size_t point) {
            steps_[frame][point] = values_[frame][point] - values_[frame - 1][point];
        });
        suggest();
        misses_ = Fields(values_.count(), values_.point_count());
        for_each([&](size_t frame, size_t point) {
            misses_[frame][point] = wanted(frame, point) - predicted(terms(frame, point), plan.settings.filter);
        });
        importance_ = importance_of(misses_);
    }

    // After the plan's weights have changed.
    void suggest() {
        for_each([&](size_t frame, size_t point) {
            const pk::cache::Neighbours& neighbours = plan_.neighbours[point];
            glm::vec3 sum(0);
            for (size_t i = 0; i < pk::cache::most_neighbours; i++) {
                const size_t other = neighbours.points[i];
                sum += steps_[other < point ? frame : frame - 1][other] * float(neighbours.weights[i]);
            }
            suggested_[frame][point] = sum / float(pk::cache::whole_weight);
        });
    }

    Filter best_filter() const {
        Filter filter = plan_.settings.filter;
        const bool values_fit = longest(values_.all()) < float(INT16_MAX << filter.shift);
        LeastSquares problem;
        for (size_t frame = 1; frame < values_.count(); frame++) {
            for (size_t point = frame % stride(); point < values_.point_count() && !is_key(frame); point += stride()) {
                Terms own = terms(frame, point);
                if (!values_fit) own[value_tap] = glm::vec3(0);
                problem.add(own, wanted(frame, point), importance_[frame * values_.point_count() + point]);
            }
        }
        std::ranges::transform(problem.solve({}, 1), filter.taps, [](double tap) {
            return int16_t(std::clamp<double>(std::round(tap * Filter::one), INT16_MIN, INT16_MAX));
        });
        return filter;
    }

    // The filter is linear, so what it makes of a weighted sum of neighbours is that sum of what it makes of each.
    WeightLesson lesson(double repeats) const {
        const Filter& filter = plan_.settings.filter;
        WeightLesson lesson{misses_, misses_, std::vector<float>(importance_.size()), repeats, true};
        for_each([&](size_t frame, size_t point) {
            Terms own = terms(frame, point), as_neighbour = {};
            as_neighbour[suggested_tap] = steps_[frame][point];
            own[suggested_tap] = glm::vec3(0);
            for (size_t age = 0; age < Past::depth; age++) {
                as_neighbour[suggested_step_tap + 2 * age] = own[own_step_tap + 2 * age];
                own[suggested_step_tap + 2 * age] = glm::vec3(0);
            }
            lesson.offered[frame][point] = predicted(as_neighbour, filter);
            lesson.wanted[frame][point] = wanted(frame, point) - predicted(own, filter);
            lesson.importance[frame * values_.point_count() + point] =
                importance_[frame * values_.point_count() + point];
        });
        return lesson;
    }

private:
    using Terms = std::array<glm::vec3, Filter::tap_count>;

    bool is_key(size_t frame) const { return frame % plan_.settings.segment_frames == 0; }

    // Eight taps are well known from so many samples.
    size_t stride() const { return 1 + values_.all().size() / 200'000; }

    template <class Visit>
    void for_each(Visit visit) const {
        parallel_for(values_.count(), [&](size_t frame) {
            if (is_key(frame)) return;
            for (size_t point = 0; point < values_.point_count(); point++) visit(frame, point);
        });
    }

    glm::vec3 wanted(size_t frame, size_t point) const {
        return plan_.frame_targets[frame][point] - values_[frame - 1][point];
    }

    Terms terms(size_t frame, size_t point) const {
        Terms terms = {suggested_[frame][point], values_[frame - 1][point]};
        for (size_t age = 0; age < std::min<size_t>(Past::depth, frame % plan_.settings.segment_frames); age++) {
            terms[own_step_tap + 2 * age] = steps_[frame - 1 - age][point];
            terms[suggested_step_tap + 2 * age] = suggested_[frame - 1 - age][point];
        }
        return terms;
    }

    static glm::vec3 predicted(const Terms& terms, const Filter& filter) {
        glm::vec3 sum(0);
        for (size_t tap = 0; tap < terms.size(); tap++) sum += terms[tap] * float(filter.taps[tap]);
        return sum / float(Filter::one);
    }

    const CachePlan& plan_;
    Fields values_, steps_, suggested_, misses_;
    std::vector<float> importance_;
};

// Tries predictions on stretches of a plan's frames, and gives the plan the best.
class FrameSearch {
public:
    FrameSearch(const CachePoints& points, CachePlan& plan)
        : points_(points),
          plan_(plan),
          sample_(stretches_of(plan)),
          repeats_(double(plan.frame_count) / double(sample_.frame_count)) {}

    // A steady step, with the neighbours' help and without; standing still; and two ways back to 0, for corrections.
    void try_plain_filters() {
        constexpr int16_t one = Filter::one;
        const uint32_t shift = plan_.settings.filter.shift;
        for (const Filter& filter : {Filter{{one / 2, 0, one, -one / 2}, shift}, Filter{{0, 0, one}, shift},
                                     Filter{{}, shift}, Filter{{0, -one / 8}, shift}, Filter{{0, -one}, shift}}) {
            sample_.settings.filter = filter;
            try_sample();
        }
        sample_.settings.filter = plan_.settings.filter;
        sample_.settings.key_filter.taps[suggested_tap] = 0;
        try_sample();
        sample_.settings.key_filter = plan_.settings.key_filter;
        latest_ = best_values_;
    }

    // Each fit goes on from the one before, whether or not that was the best so far. With a `step`, it fits the weights
    // too.
    void refit(std::optional<uint32_t> step) {
        Recording recording(sample_, std::move(latest_));
        sample_.settings.filter = recording.best_filter();
        if (step) {
            fit_weights(points_, recording.lesson(repeats_), *step, sample_);
            recording.suggest();
            sample_.settings.filter = recording.best_filter();
        }
        try_sample();
    }

private:
    void try_sample() {
        latest_ = Fields(sample_.frame_count, sample_.settings.point_count);
        SymbolCounts opening;
        if (sample_.settings.weight_step && plan_.modes.empty()) pass_opening(points_, sample_, {&opening});
        const double bits = opening.bits() + repeats_ * count_segments(sample_, &latest_).with_coarser_levels().bits();
        if (bits >= least_bits_) return;
        least_bits_ = bits;
        best_values_ = latest_;
        const uint32_t segment_frames = plan_.settings.segment_frames;
        plan_.settings = sample_.settings;
        plan_.settings.segment_frames = segment_frames;
        plan_.neighbours = sample_.neighbours;
    }

    const CachePoints& points_;
    CachePlan& plan_;
    CachePlan sample_;
    double repeats_, least_bits_ = INFINITY;
    Fields latest_, best_values_;
};

void choose_shifts(const Fields& targets, pk::cache::Settings& settings) {
    constexpr size_t most_sizes = 50'000;
    std::vector<float> values, steps;
    const std::span<const glm::vec3> all = targets.all();
    for (size_t i = 0; i < all.size(); i += 1 + all.size() / most_sizes) {
        values.push_back(glm::length(all[i]));
        if (i >= targets.point_count()) steps.push_back(glm::distance(all[i], all[i - targets.point_count()]));
    }
    settings.key_filter = {{Filter::one}, shift_for(std::move(values))};
    settings.filter.shift = shift_for(std::move(steps));
}

}  // namespace

void plan_frames(const CachePoints& points, Fields offsets, double reach, int effort, CachePlan& plan) {
    plan.settings.has_fields = longest(offsets.all()) > reach;
    if (!plan.settings.has_fields) return;
    plan.settings.unit = std::nextafter(float(reach / field_reach), 0.0f);
    for (glm::vec3& offset : offsets.all()) offset /= plan.settings.unit;
    plan.frame_targets = std::move(offsets);
    choose_shifts(plan.frame_targets, plan.settings);

    const auto with_weights = [&](uint32_t step) { return plan.modes.empty() ? std::optional(step) : std::nullopt; };
    FrameSearch search(points, plan);
    search.try_plain_filters();
    search.refit(with_weights(0));
    for (int round = 0; round < (effort + 1) / 2; round++) search.refit(with_weights(weight_step));
}

}  // namespace packer
