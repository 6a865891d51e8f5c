#include "lib/remesh/simplifier.h"

#include <numeric>
#include <queue>
#include <utility>

#include "lib/scene/numbering.h"

namespace packer {

struct Simplifier::Candidate {
    float share;
    uint32_t from, into, time;

    bool operator<(const Candidate& other) const {
        return std::tie(other.share, other.from, other.into) < std::tie(share, from, into);
    }
};

Simplifier::Simplifier(Overlay& overlay)
    : overlay_(overlay),
      sheet_(overlay.sheet),
      editor_(overlay),
      quadrics_(sheet_),
      changed_at_(sheet_.rules.size()),
      merged_at_(sheet_.rules.size()) {}

void Simplifier::note_change(const Edit& edit) {
    changed_at_[edit.centre] = ++time_;
    for (const Edit::Face& face : edit.faces) {
        for (const uint32_t wedge : face.wedges) changed_at_[overlay_.point_of[wedge]] = time_;
    }
}

void Simplifier::note_collapse(uint32_t from, uint32_t into, bool has_moved) {
    quadrics_.merge(from, into);
    if (has_moved) merged_at_[into] = time_;
}

// One that only just failed is worth another try once anything near it has changed.
bool Simplifier::is_known_to_fail(uint32_t a, uint32_t b, Care care) const {
    constexpr double only_just = 1.5;
    const auto found = failures_.find(edge_key(a, b));
    if (found == failures_.end()) return false;
    const auto [distance, time] = found->second;
    if (merged_at_[a] > time || merged_at_[b] > time) return false;
    const bool has_changed = changed_at_[a] > time || changed_at_[b] > time;
    if (has_changed && distance == INFINITY) return false;
    return distance > editor_.limits().distance * (has_changed ? only_just : care == Care::forceful ? forced_share : 1);
}

// The freer end goes.
std::optional<Simplifier::Candidate> Simplifier::candidate_for(uint32_t a, uint32_t b, Care care) const {
    // A quadric's distance is about half the greatest. Tuned on scans and smooth shapes.
    const double hopeless = care == Care::hasty ? 1.2 : 3.5;
    const auto freedom = [&](uint32_t point) {
        return std::tuple(sheet_.kinds[point], overlay_.points[point].faces.size(), point);
    };
    if (freedom(b) < freedom(a)) std::swap(a, b);
    if (sheet_.kinds[a] == PointKind::corner && (keeps_points_ || sheet_.rules[a].fixed || sheet_.rules[b].fixed))
        return std::nullopt;
    const Vec3 &from = overlay_.points[a].position, &into = overlay_.points[b].position;
    const bool are_alike = sheet_.kinds[a] == sheet_.kinds[b];
    const double distance =
        (are_alike ? quadrics_.best_for(a, b, (from + into) / 2.0) : quadrics_.at(a, b, into)).distance;

    // Short edges go first where the surface is flat, so that no point gathers a large fan.
    const double limit = editor_.limits().distance * sheet_.rules[a].reach, length = glm::distance(from, into) / limit;
    const double share = 2 * distance / limit + length / (1e4 + 10 * length);
    if (!(share < hopeless) || is_known_to_fail(a, b, care)) return std::nullopt;
    return Candidate{float(share), a, b, time_};
}

// With the point between them placed anew. Where attributes or borders speak against that, with either as it is.
double Simplifier::fit_collapse(uint32_t from, uint32_t into, Care care) {
    constexpr double negligible = 0.2;  // of the limit, so that it is not worth moving a point
    const Vec3 &a = overlay_.points[from].position, &b = overlay_.points[into].position;
    const double limit = editor_.limits().distance * sheet_.rules[from].reach;
    const bool is_sparse =
        overlay_.points[from].faces.size() + overlay_.points[into].faces.size() < most_faces_around - 1;
    if (care == Care::hasty && is_sparse && quadrics_.at(from, into, b).distance < negligible * limit &&
        editor_.fit_removal(from, into) <= 1)
        return editor_.fit().share;

    if (keeps_points_) {
        const double share = editor_.fit_removal(from, into);
        return share <= 1 || sheet_.kinds[from] != sheet_.kinds[into]
                   ? share
                   : std::min(share, editor_.fit_removal(into, from));
    }
    Vec3 guess = quadrics_.best_for(from, into, (a + b) / 2.0).position;
    for (int axis = 0; axis < 3; axis++) guess[axis] *= sheet_.rules[into].planes >> axis & 1 ? 0 : 1;
    double least = editor_.fit_merger(from, into, guess, care != Care::hasty);
    if (least < INFINITY && editor_.fit().distance_share > 1 && sheet_.kinds[from] == PointKind::inner) return least;
    if (least > 1) least = std::min(least, editor_.fit_removal(from, into));
    if (least > 1 && sheet_.kinds[from] == sheet_.kinds[into]) least = std::min(least, editor_.fit_removal(into, from));
    return least;
}

void Simplifier::collapse(Care care, size_t fewest_faces) {
    constexpr double patience = 1.15;  // how much dearer than it looked an edge may be, and not wait its turn again
    std::priority_queue<Candidate> queue;
    const auto offer = [&](uint32_t a, uint32_t b) {
        if (const std::optional<Candidate> candidate = candidate_for(a, b, care)) queue.push(*candidate);
    };
    std::vector<uint32_t> neighbours;
    for (uint32_t point = 0; point < overlay_.points.size(); point++) {
        overlay_.list_neighbours(point, neighbours);
        for (const uint32_t neighbour : neighbours) {
            if (neighbour > point) offer(point, neighbour);
        }
    }
    Edit done;
    while (!queue.empty() && overlay_.face_count > fewest_faces) {
        const auto [guess, from, into, time] = queue.top();
        queue.pop();
        if (overlay_.points[from].faces.empty() || overlay_.points[into].faces.empty()) continue;
        if (merged_at_[from] > time || merged_at_[into] > time) continue;
        const auto prepare = [&, a = from, b = into] {
            const double share = fit_collapse(a, b, care);
            if (share <= 1) done = editor_.edit();
            return share;
        };
        const double share = prepare();
        if (care != Care::hasty && share <= 1 && share > std::max(easy_share, patience * guess)) {
            queue.push({float(share), from, into, time});
        } else if (share <= 1 ? editor_.commit()
                              : care == Care::forceful && share < forced_share && editor_.force(prepare)) {
            note_change(done);
            note_collapse(done.gone, done.centre, done.moves);
            for (const Edit::Spoke& spoke : done.spokes)
                offer(done.centre, overlay_.point_of[done.faces[spoke.left].wedges[spoke.side == 0 ? 1 : 2]]);
        } else {
            const double needed = share <= 1               ? editor_.fit().share
                                  : care == Care::forceful ? std::max(share, 1.01 * forced_share)
                                                           : share;
            failures_[edge_key(from, into)] = {float(std::min(needed * editor_.limits().distance, double(INFINITY))),
                                               time_};
        }
    }
    if (care == Care::hasty) failures_.clear();
}

void Simplifier::polish() {
    const uint32_t since = std::exchange(polished_at_, time_);
    const auto has_changed = [&](uint32_t point) { return changed_at_[point] > since; };
    for (uint32_t face = 0; face < overlay_.faces.size(); face++) {
        for (uint32_t side = 0; side < 3 && !overlay_.faces[face].is_gone; side++) {
            const uint32_t a = overlay_.point_at(face, side), b = overlay_.point_at(face, side + 1);
            if (a < b && has_changed(a) && has_changed(b) && editor_.flip(face, side)) note_change(editor_.edit());
        }
    }
    for (uint32_t point = 0; point < overlay_.points.size(); point++) {
        if (has_changed(point) && editor_.move(point)) note_change(editor_.edit());
    }
}

void Simplifier::round_points(double step) {
    keeps_points_ = true;
    for (uint32_t index = 0; index < overlay_.points.size(); index++) {
        if (sheet_.rules[index].fixed) continue;
        Overlay::Point& point = overlay_.points[index];
        const Vec3 exact = std::exchange(point.position, glm::round(point.position / step) * step);
        point.step = step;
        overlay_.errors.add({glm::distance(exact, point.position) / sheet_.rules[index].reach});
    }
}

void Simplifier::even_out() {
    std::ranges::fill(changed_at_, ++time_);
    editor_.evens_out = true;
    polish();
    editor_.evens_out = false;
}

bool Simplifier::needs_snapping(uint32_t point) const {
    return !overlay_.points[point].faces.empty() && !sheet_.rules[point].fixed &&
           overlay_.points[point].step < editor_.step;
}

// By many tries, by a collapse, or by force.
bool Simplifier::snap_somehow(uint32_t point) {
    constexpr size_t many_tries = 24;
    if (editor_.snap(point, editor_.step, many_tries)) return true;
    if (overlay_.points[point].faces.size() > most_faces_around) return false;
    std::vector<uint32_t> neighbours;
    overlay_.list_neighbours(point, neighbours);
    for (const bool by_force : {false, true}) {
        for (const uint32_t neighbour : neighbours) {
            const auto [from, into] = std::minmax(
                point, neighbour, [&](uint32_t a, uint32_t b) { return sheet_.kinds[a] < sheet_.kinds[b]; });
            const auto prepare = [&, a = from, b = into] { fit_collapse(a, b, Care::thorough); };
            if (!by_force) prepare();
            if (!(by_force ? editor_.force(prepare) : editor_.commit())) continue;
            const bool has_gone = overlay_.points[point].faces.empty();
            changed_at_[has_gone ? neighbour : point] = ++time_;
            note_collapse(has_gone ? point : neighbour, has_gone ? neighbour : point, true);
            return !needs_snapping(point);
        }
    }
    return false;
}

bool Simplifier::snap(double step, double finest_step) {
    constexpr size_t first_tries = 3, tries_on_finer_steps = 8;
    constexpr double most_strays = 0.03, slim_quality = 1e-3;
    std::vector<uint32_t> left(overlay_.points.size());
    std::iota(left.begin(), left.end(), 0);
    editor_.step = step;
    const auto try_each = [&](const auto& snaps) {
        for (const uint32_t point : left) {
            if (needs_snapping(point)) snaps(point);
        }
        std::erase_if(left, [&](uint32_t point) { return !needs_snapping(point) || overlay_.points[point].step > 0; });
    };
    const double quality = editor_.least_quality();
    for (;; editor_.step /= 2) {
        try_each([&](uint32_t point) { editor_.snap(point, editor_.step, first_tries); });
        try_each([&](uint32_t point) { snap_somehow(point); });
        // A finer step for a few points cuts the surface into parts. For many, it is cheaper that all have it.
        if (double(left.size()) <= 2 + most_strays * double(overlay_.face_count) / 2 || editor_.step / 2 < finest_step)
            break;
        for (Overlay::Point& point : overlay_.points) point.step /= 2;
    }
    editor_.least_quality() = slim_quality;
    for (double own_step = editor_.step; !left.empty() && own_step >= finest_step; own_step /= 2)
        try_each([&](uint32_t point) { editor_.snap(point, own_step, tries_on_finer_steps); });
    editor_.least_quality() = quality;
    std::ranges::fill(changed_at_, ++time_);
    return left.empty();
}

void Simplifier::snap_strays() {
    for (uint32_t point = 0; point < overlay_.points.size(); point++) {
        if (needs_snapping(point)) snap_somehow(point);
    }
}

}  // namespace packer
