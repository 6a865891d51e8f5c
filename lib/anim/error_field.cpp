#include "lib/anim/error_field.h"

#include <algorithm>
#include <utility>

#include "lib/measure/clip_error.h"

namespace packer::anim {
namespace {

// The search aims this far inside the limits, which leaves room for the sampler's rounding.
constexpr double aim = 0.998;

// Of the probes below a section, so many are looked at, and they are left room for their own bodies' errors.
constexpr size_t most_probes_below = 64;
constexpr double share_for_probes_below = 0.7;

// The squares of errors: over the first a probe is watched, and under the second its weight falls.
constexpr float nearly_over = 0.97f, well_under = 0.8f;

// A planted probe jitters by at most twice this share of its limit. It costs game characters about 4%.
constexpr double share_when_planted = 0.5;

constexpr int first_watched_per_body = 4;

// A move is fined if it takes the square of an error past the fence, and up by more than the leeway.
constexpr float fence = 0.99f, leeway = 0.002f;

// Where a joint may be off by this many radians, velocities go stale from one pass to the next.
constexpr double coarse_angle = 0.15;

// What an error at its limit costs, in bits. The first was tuned on motion capture and game characters.
constexpr float first_weight = 0.3f, lightest_weight = 0.15f, heaviest_weight = 1e7f;

// A curve reads a few cells of each block, which the processor cannot foresee once a long clip outgrows its caches.
constexpr size_t prefetched_blocks = 3;

template <class T>
void prefetch([[maybe_unused]] const T& object) {
#ifdef __GNUC__
    constexpr size_t line = 64;
    for (size_t offset = 0; offset < sizeof(T); offset += line)
        __builtin_prefetch(reinterpret_cast<const char*>(&object) + offset);
#endif
}

}  // namespace

inline ErrorField::Vec3x4 ErrorField::Velocity::at(const Vec3x4& point) const {
    return {columns[0].x * point.x + columns[1].x * point.y + columns[2].x * point.z + offset.x,
            columns[0].y * point.x + columns[1].y * point.y + columns[2].y * point.z + offset.y,
            columns[0].z * point.x + columns[1].z * point.y + columns[2].z * point.z + offset.z};
}

ErrorField::ErrorField(Rig& rig, size_t first_body, size_t end_body, const std::vector<float>& strictness)
    : rig_(rig),
      first_body_(first_body),
      end_body_(end_body),
      block_count_((rig.frame_count() + 3) / 4),
      strictness_(strictness) {
    add_candidates();
    for (Candidate& candidate : candidates_) find_planted(candidate);
    for (size_t body = first_body; body < end_body; body++) {
        const auto first = std::ranges::lower_bound(candidates_, body, {}, &Candidate::body),
                   end = std::ranges::upper_bound(candidates_, body, {}, &Candidate::body);
        if (first != end) by_body_.emplace_back(first, end);
    }
    for (const std::span<Candidate> candidates : by_body_) watch_spread(candidates);
    for (const Body& body : std::span(rig.bodies()).subspan(first_body, end_body - first_body)) {
        velocities_.resize(std::max(velocities_.size(), std::ranges::max(body.curves) + 1));
        for (const size_t curve : body.curves) velocities_[curve].resize(block_count_);
    }
    rig_.pose(first_body_, end_body_);
    lay_out();
    linearise();
    measure_watched();
}

void ErrorField::add_candidates() {
    const std::vector<Body>& bodies = rig_.bodies();
    std::vector<Candidate> below;
    size_t end = end_body_;
    for (size_t body = first_body_; body < end_body_; body++) end = std::max(end, bodies[body].end);
    std::vector<size_t> nearest(end - first_body_);
    for (size_t body = first_body_; body < end; body++) {
        const bool is_below = body >= end_body_;
        const size_t carrier = nearest[body - first_body_] =
            is_below ? nearest[bodies[body].parent - first_body_] : body;
        // No later section can mend the place at which it hangs on this one.
        const bool hangs_here = is_below && size_t(bodies[body].parent) < end_body_;
        for (size_t probe = bodies[body].first_probe; probe < bodies[body].end_probe; probe++) {
            const bool is_sure = !is_below || (hangs_here && probe == bodies[body].first_probe);
            (is_sure ? candidates_ : below).push_back({carrier, body, probe});
            const Probe& source = rig_.probes()[probe].probe;
            is_coarse_ |= source.position != Vec3(0) && source.limit > coarse_angle * glm::length(source.position);
        }
    }
    const size_t looked_at = std::min(below.size(), most_probes_below);
    for (size_t i = 1; i <= looked_at; i++) candidates_.push_back(below[i * below.size() / looked_at - 1]);
    std::ranges::stable_sort(candidates_, {}, &Candidate::body);
}

// A body's error is largest at its outermost probes, so those are watched first: each the farthest from the ones
// before.
void ErrorField::watch_spread(std::span<Candidate> candidates) const {
    const size_t frame = rig_.fullest_frame(candidates.front().body);
    std::vector<Vec3> positions;
    std::vector<double> distances;
    for (const Candidate& candidate : candidates) {
        positions.push_back(place(candidate, frame).truth - rig_.true_world(candidate.body, frame).offset);
        distances.push_back(glm::length(positions.back()));
    }
    for (int round = 0; round < first_watched_per_body; round++) {
        const size_t farthest = size_t(std::ranges::max_element(distances) - distances.begin());
        candidates[farthest].watched = true;
        for (size_t i = 0; i < positions.size(); i++) {
            const double distance = glm::distance(positions[i], positions[farthest]);
            distances[i] = round == 0 ? distance : std::min(distances[i], distance);
        }
    }
}

// Probes that were watched already keep their weights.
void ErrorField::lay_out() {
    const std::vector<size_t> old_watched = std::exchange(watched_, {});
    first_watched_.assign(end_body_ - first_body_ + 1, 0);
    for (size_t i = 0; i < candidates_.size(); i++) {
        if (!candidates_[i].watched) continue;
        watched_.push_back(i);
        std::ranges::fill(std::span(first_watched_).subspan(candidates_[i].body - first_body_ + 1), watched_.size());
    }
    const std::vector<Cell> old_cells = std::exchange(cells_, std::vector<Cell>(block_count_ * watched_.size()));
    places_.resize(rig_.frame_count() * watched_.size());
    for (size_t frame = 0; frame < rig_.frame_count(); frame++) {
        const size_t block = frame / 4, lane = frame % 4;
        for (size_t i = 0, old = 0; i < watched_.size(); i++) {
            places_[frame * watched_.size() + i] = place(candidates_[watched_[i]], frame);
            const bool is_old = old < old_watched.size() && old_watched[old] == watched_[i];
            cells(block)[i].weight[lane] =
                is_old ? old_cells[block * old_watched.size() + old++].weight[lane] : first_weight;
        }
    }
}

void ErrorField::linearise() {
    for (size_t frame = 0; frame < rig_.frame_count(); frame++) {
        const size_t block = frame / 4, lane = frame % 4;
        for (size_t i = 0; i < watched_.size(); i++) {
            const Vec3 position =
                rig_.stored_world(candidates_[watched_[i]].body, frame) * places_[frame * watched_.size() + i].local;
            cells(block)[i].position.set(lane, position - centre(frame));
        }
        for (size_t body = first_body_; body < end_body_; body++) {
            const std::vector<size_t>& curves = rig_.bodies()[body].curves;
            const std::vector<Affine> moves = rig_.velocities_of(body, frame);
            for (size_t i = 0; i < curves.size(); i++) {
                Velocity& velocity = velocities_[curves[i]][block];
                for (int column = 0; column < 3; column++) velocity.columns[column].set(lane, moves[i].linear[column]);
                velocity.offset.set(lane, moves[i] * centre(frame));
            }
        }
    }
}

ProbePlace ErrorField::place(const Candidate& candidate, size_t frame) const {
    ProbePlace where = rig_.place(candidate.own_body, candidate.probe, frame);
    if (candidate.own_body != candidate.body) {
        const Affine& carrier = rig_.true_world(candidate.body, frame);
        where.local = safe_inverse(carrier.linear) * (where.truth - carrier.offset);
        where.truth = carrier * where.local;
    }
    return where;
}

double ErrorField::per_limit(const Candidate& candidate, size_t frame) const {
    const double share = candidate.own_body == candidate.body ? aim : share_for_probes_below;

    return strictness_[frame] / (rig_.probes()[candidate.probe].probe.limit *
                                 (holds_planted_ && candidate.planted[frame] ? share_when_planted : share));
}

// A probe is planted where it stays in place although some joint above it moves, as a foot on the ground does.
void ErrorField::find_planted(Candidate& candidate) const {
    candidate.planted.assign(rig_.frame_count(), false);
    const double still = still_share * rig_.probes()[candidate.probe].probe.limit;
    Vec3 before = place(candidate, 0).truth;
    for (size_t frame = 1; frame < rig_.frame_count(); frame++) {
        const Vec3 now = place(candidate, frame).truth;
        if (glm::distance(now, std::exchange(before, now)) < still && rig_.is_stirred(candidate.own_body, frame)) {
            candidate.planted[frame - 1] = candidate.planted[frame] = true;
        }
    }
}

ErrorField::Range ErrorField::watched_under(size_t curve) const {
    const size_t body = rig_.body_of(curve);
    return {first_watched_[body - first_body_],
            first_watched_[std::min(rig_.bodies()[body].end, end_body_) - first_body_]};
}

void ErrorField::measure_watched() {
    broken_.assign(watched_.size(), false);
    for (size_t frame = 0; frame < rig_.frame_count(); frame++) {
        const size_t lane = frame % 4;
        for (size_t i = 0; i < watched_.size(); i++) {
            const Candidate& candidate = candidates_[watched_[i]];
            const ProbePlace& where = places_[frame * watched_.size() + i];
            const double factor = per_limit(candidate, frame);
            const Vec3 error = (rig_.stored_world(candidate.body, frame) * where.local - where.truth) * factor;
            Cell& cell = cells(frame / 4)[i];
            cell.error.set(lane, error);
            cell.per_limit[lane] = float(factor);
            if (!(glm::dot(error, error) <= 1)) broken_[i] = true;
        }
    }
}

void ErrorField::measure() {
    rig_.pose(first_body_, end_body_);
    if (is_coarse_) linearise();
    measure_watched();
}

void ErrorField::measure_all() {
    rig_.pose(first_body_, end_body_);
    bool watches_more = false;
    for (size_t frame = 0; frame < rig_.frame_count(); frame++) {
        for (const std::span<Candidate> candidates : by_body_) {
            Candidate* worst = nullptr;
            double worst_square = nearly_over;
            for (Candidate& candidate : candidates) {
                const ProbePlace where = place(candidate, frame);
                const Vec3 error = (rig_.stored_world(candidate.body, frame) * where.local - where.truth) *
                                   per_limit(candidate, frame);
                if (glm::dot(error, error) > worst_square) worst = &candidate, worst_square = glm::dot(error, error);
            }
            if (worst && !worst->watched) worst->watched = watches_more = true;
        }
    }
    if (watches_more) lay_out();
    if (watches_more || is_coarse_) linearise();
    measure_watched();
}

bool ErrorField::holds() const { return std::find(broken_.begin(), broken_.end(), true) == broken_.end(); }

bool ErrorField::is_broken_under(size_t curve) const {
    const auto [first, end] = watched_under(curve);
    return std::any_of(broken_.begin() + ptrdiff_t(first), broken_.begin() + ptrdiff_t(end), std::identity());
}

void ErrorField::reweigh(float rise, float fall, float rising_square) {
    for (Cell& cell : cells_) {
        const Float4 square = cell.error.dot(cell.error);
        const Float4 risen =
            smaller(cell.weight * rise * smaller(square * square, Float4{} + 2), Float4{} + heaviest_weight);
        const Float4 fallen = larger(cell.weight * fall, Float4{} + lightest_weight);
        cell.weight = if_less(Float4{} + rising_square, square, risen,
                              if_less(square, Float4{} + well_under, fallen, cell.weight));
    }
}

void ErrorField::find_costs(std::span<const Influence> influences, FrameCosts& costs) {
    std::vector<size_t> moved;
    std::vector<Range> ranges;
    for (const Influence& influence : influences) {
        const Range range = ranges.emplace_back(watched_under(influence.curve));
        for (size_t i = range.first; i < range.end; i++) moved.push_back(i);
    }
    std::ranges::sort(moved);
    moved.erase(std::unique(moved.begin(), moved.end()), moved.end());

    std::vector<Vec3x4> speeds(watched_.size());
    for (size_t block = 0; block < block_count_; block++) {
        const std::span<const Cell> row = cells(block);
        if (block + prefetched_blocks < block_count_) {
            for (const size_t i : moved) prefetch(cells(block + prefetched_blocks)[i]);
            for (const Influence& influence : influences)
                prefetch(velocities_[influence.curve][block + prefetched_blocks]);
        }
        for (size_t k = 0; k < influences.size(); k++) {
            const Velocity& velocity = velocities_[influences[k].curve][block];
            const float gain = influences[k].gain;
            for (size_t i = ranges[k].first; i < ranges[k].end; i++) {
                const Vec3x4 speed = velocity.at(row[i].position);
                speeds[i].x += speed.x * gain, speeds[i].y += speed.y * gain, speeds[i].z += speed.z * gain;
            }
        }
        Float4 terms[FrameCosts::degree] = {}, worst = {}, lowest = Float4{} - 1e9f, highest = -lowest;
        for (const size_t i : moved) {
            const Vec3x4 &error = row[i].error, speed = std::exchange(speeds[i], Vec3x4{});
            // The squared error is a + b x + c x^2. Its square has the terms u, and the penalty is that squared again.
            const Float4 per_limit = row[i].per_limit, weight = row[i].weight;
            const Float4 a = error.dot(error);
            const Float4 b = error.dot(speed) * (per_limit + per_limit);
            const Float4 c = speed.dot(speed) * (per_limit * per_limit);
            const Float4 u0 = a * a, u1 = 2 * a * b, u2 = b * b + 2 * a * c, u3 = 2 * b * c, u4 = c * c;
            const Float4 w0 = 2 * weight * u0, w1 = weight * u1, w2 = weight * u2, w3 = weight * u3;
            terms[0] += w0 * u1;
            terms[1] += w0 * u2 + w1 * u1;
            terms[2] += w0 * u3 + 2 * w1 * u2;
            terms[3] += w0 * u4 + 2 * w1 * u3 + w2 * u2;
            terms[4] += 2 * (w1 * u4 + w2 * u3);
            terms[5] += 2 * w2 * u4 + w3 * u3;
            terms[6] += 2 * w3 * u4;
            terms[7] += weight * u4 * u4;
            worst = larger(worst, a);
            const Float4 root = square_root(b * b + 4 * c * larger(fence - a, Float4{} + leeway)) + 1e-12f,
                         per_c = 1 / (2 * c + 1e-20f);
            lowest = larger(lowest, (-b - root) * per_c), highest = smaller(highest, (root - b) * per_c);
        }
        for (size_t i = 0; i < FrameCosts::degree; i++) store4(terms[i], &costs.terms[i][4 * block]);
        store4(worst, &costs.worst[4 * block]);
        store4(lowest, &costs.lowest[4 * block]);
        store4(highest, &costs.highest[4 * block]);
    }
}

std::vector<float> ErrorField::best_shifts(size_t curve) {
    const Range range = watched_under(curve);
    std::vector<float> shifts(4 * block_count_);
    for (size_t block = 0; block < block_count_; block++) {
        // This keeps a curve from straying far for the sake of probes that it hardly moves.
        constexpr float reluctance = 0.05f;
        Float4 along = {}, square = Float4{} + reluctance;
        for (const Cell& cell : cells(block).subspan(range.first, range.end - range.first)) {
            const Vec3x4 speed = velocities_[curve][block].at(cell.position);
            along += cell.error.dot(speed) * cell.per_limit;
            square += speed.dot(speed) * cell.per_limit * cell.per_limit;
        }
        store4(-along / square, &shifts[4 * block]);
    }
    shifts.resize(rig_.frame_count());
    return shifts;
}

void ErrorField::set_values(std::vector<NewValues> curves) {
    std::vector<Range> ranges;
    for (NewValues& each : curves) {
        std::swap(rig_.values(each.curve), each.values);
        ranges.push_back(watched_under(each.curve));
    }
    for (size_t block = 0; block < block_count_; block++) {
        bool is_prefetched = block + prefetched_blocks >= block_count_;
        for (size_t k = 0; k < curves.size(); k++) {
            const std::vector<double>&old = curves[k].values, &now = rig_.values(curves[k].curve);
            Float4 shift = {};
            bool moves = false;
            for (size_t frame = 4 * block; frame < std::min(4 * block + 4, rig_.frame_count()); frame++) {
                const double change = now[now.size() > 1 ? frame : 0] - old[old.size() > 1 ? frame : 0];
                shift[frame % 4] = float(change / curves[k].step);
                moves |= change != 0;
            }
            if (!moves) continue;
            const auto [first, end] = ranges[k];
            const std::vector<Velocity>& velocities = velocities_[curves[k].curve];
            prefetch(velocities[std::min(block + prefetched_blocks, block_count_ - 1)]);
            if (!std::exchange(is_prefetched, true)) {
                for (size_t i = first; i < end; i++) prefetch(cells(block + prefetched_blocks)[i]);
            }
            for (Cell& cell : cells(block).subspan(first, end - first)) {
                const Vec3x4 speed = velocities[block].at(cell.position);
                const Float4 factor = shift * cell.per_limit;
                cell.error.x += speed.x * factor, cell.error.y += speed.y * factor, cell.error.z += speed.z * factor;
            }
        }
    }
}

}  // namespace packer::anim
