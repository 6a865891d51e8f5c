#include "lib/remesh/editor.h"

#include <utility>

#include "lib/scene/vectors.h"

namespace packer {
namespace {

// The grid points that are looked at, along each axis, and how many of them are then tried.
constexpr int grid_radius = 2;
constexpr size_t grid_tries = 3;

}  // namespace

bool Editor::improves(const Vec3& position, bool keeps_anchors) {
    for (int axis = 0; axis < 3 && edit_.moves; axis++) {
        const bool is_on_plane = sheet_.rules[edit_.centre].planes >> axis & 1;
        if (sheet_.mirrors >> axis & 1 && (is_on_plane ? position[axis] != 0 : position[axis] <= 0)) return false;
    }
    fitter_.fit(edit_, position, keeps_anchors, trial_);
    if (!(trial_.share < best_.share)) return false;
    std::swap(best_, trial_);
    return true;
}

bool Editor::starts_at(const Vec3& position, bool keeps_anchors) {
    best_.share = best_.distance_share = INFINITY;
    return improves(position, keeps_anchors);
}

// On a grid, a fit that is not on it is left just past the limit.
void Editor::search_from_best() {
    constexpr std::array hopeless_shares = {1.8, 1.2};  // before each step
    constexpr double hopeless_for_grid = 1.1, just_past = 1.001;
    Vec3 near = best_.position;
    bool knows_slopes = false;
    for (const double hopeless : hopeless_shares) {
        if (best_.distance_share > hopeless || (step == 0 && best_.distance_share <= easy_share)) break;
        slopes_.learn(sheet_, edit_, best_, limits().distance);
        knows_slopes = true;
        near = slopes_.best_position();
        if (step > 0 && best_.distance_share <= 1) break;
        knows_slopes = !improves(near, false);
        near = best_.position;
        if (knows_slopes) break;
    }
    if (step == 0 || best_.share > hopeless_for_grid) return;
    if (!knows_slopes) slopes_.learn(sheet_, edit_, best_, limits().distance);
    best_.share = INFINITY;
    for (const Vec3& point : slopes_.best_grid_points(near, step, grid_radius, grid_tries)) {
        if (improves(point, false) && best_.share <= 1) return;
    }
    best_.share = std::min(best_.share, hopeless_for_grid * just_past);
}

double Editor::fit_removal(uint32_t from, uint32_t into) {
    const size_t own = overlay_.points[from].faces.size(), faces = own + overlay_.points[into].faces.size() - 4;
    const bool is_crowded = own > 4 && faces > most_faces_around && sheet_.kinds[into] == PointKind::inner;
    best_.share = best_.distance_share = INFINITY;
    if (!is_crowded && own <= 4 * most_faces_around && edit_.plan_collapse(overlay_, from, into, false))
        starts_at(overlay_.points[into].position, true);
    return best_.share;
}

double Editor::fit_merger(uint32_t from, uint32_t into, const Vec3& guess, bool searches) {
    const Overlay::Point &a = overlay_.points[from], &b = overlay_.points[into];
    best_.share = best_.distance_share = INFINITY;
    if (a.faces.size() + b.faces.size() > most_faces_around + 4 || !edit_.plan_collapse(overlay_, from, into, true))
        return INFINITY;
    const bool are_alike = sheet_.kinds[from] == sheet_.kinds[into];
    const bool has_start = are_alike ? starts_at(guess, false) || starts_at((a.position + b.position) / 2.0, false)
                                     : starts_at(b.position, true);
    if (has_start && (searches || step > 0)) search_from_best();
    return best_.share;
}

bool Editor::commit() {
    if (!(best_.share <= 1) || !fitter_.confirm(edit_, best_)) return false;
    if (journal_) journal_->note(edit_);
    fitter_.apply(edit_, best_);
    if (edit_.moves && edit_.gone != pk::none) overlay_.points[edit_.centre].step = step;
    return true;
}

void Editor::mend_around(uint32_t centre, double limit) {
    const auto is_over = [&](uint32_t index) {
        const Overlay::Face& face = overlay_.faces[index];
        const auto is_path_over = [&](PathUse use) { return overlay_.paths[use / 2].gaps.worst > limit; };
        return face.gaps.worst > limit || std::ranges::any_of(face.paths, is_path_over);
    };
    std::vector<uint32_t> points;
    overlay_.list_neighbours(centre, points);
    points.push_back(centre);
    for (const uint32_t point : points) {
        const Overlay::Point& own = overlay_.points[point];
        if (own.gaps.worst > limit || std::ranges::any_of(own.faces, is_over)) move(point);
    }
    for (const uint32_t face : std::vector(overlay_.points[centre].faces)) {
        for (uint32_t side = 0; side < 3 && is_over(face); side++) flip(face, side);
    }
}

bool Editor::force(const std::function<void()>& prepare) {
    constexpr int most_passes = 4;
    constexpr double slowest_progress = 0.75;  // the share of the excess that a pass may leave
    const double limit = std::exchange(limits().distance, limits().distance * forced_share);
    journal_.emplace(overlay_);
    prepare();
    const uint32_t centre = edit_.centre;
    double excess = commit() ? journal_->worst_distance() - limit : INFINITY;
    for (int pass = 0; pass < most_passes && excess > 0 && excess < INFINITY; pass++) {
        mend_around(centre, limit);
        const double before = std::exchange(excess, journal_->worst_distance() - limit);
        if (excess > slowest_progress * before) break;
    }
    excess <= 0 ? journal_->keep() : journal_->undo();
    journal_.reset();
    limits().distance = limit;
    return excess <= 0;
}

// Points with six faces are the cheapest to code, so a flip towards that may raise the distances a little.
bool Editor::flip(uint32_t face, uint32_t side) {
    constexpr int least_gain = -3;
    constexpr double usual_ratio = 0.9, ratio_per_gain = 0.05;
    if (!edit_.plan_flip(overlay_, face, side)) return false;
    const auto excess = [&](uint32_t point) {
        return sheet_.kinds[point] == PointKind::inner ? int(overlay_.points[point].faces.size()) - 6 : 0;
    };
    const uint32_t other = edit_.old_faces[1], start = overlay_.point_at(face, side);
    const uint32_t across = overlay_.point_at(other, overlay_.corner_of(other, start) + 1);
    const int gain =
        excess(start) + excess(overlay_.point_at(face, side + 1)) - excess(edit_.centre) - excess(across) - 2;
    if (evens_out) return gain > 0 && starts_at(overlay_.points[edit_.centre].position, true) && commit();
    const double strain = overlay_.faces[face].gaps.strain + overlay_.faces[other].gaps.strain +
                          overlay_.paths[overlay_.faces[face].paths[side] / 2].gaps.strain;
    return gain >= least_gain && strain > 0 && starts_at(overlay_.points[edit_.centre].position, true) &&
           best_.strain < strain * strain_of(usual_ratio + ratio_per_gain * gain) && commit();
}

// Along the surface, towards the mean of its neighbours.
bool Editor::move_to_middle() {
    const Vec3 position = overlay_.points[edit_.centre].position;
    Vec3 shift(0), normal(0);
    for (const Edit::Face& face : edit_.faces) {
        shift += (overlay_.points[overlay_.point_of[face.wedges[1]]].position - position) / double(edit_.faces.size());
        normal += area_normal(overlay_.triangle(face.slot));
    }
    normal = unit_or_zero(normal);
    shift -= normal * glm::dot(normal, shift);
    return (starts_at(position + shift / 2.0, false) && commit()) ||
           (starts_at(position + shift / 4.0, false) && commit());
}

bool Editor::move(uint32_t index) {
    constexpr double worthwhile_ratio = 0.95;
    const Overlay::Point& point = overlay_.points[index];
    if (point.faces.size() > 4 * most_faces_around || !edit_.plan_move(overlay_, index)) return false;
    if (evens_out) return sheet_.kinds[index] == PointKind::inner && move_to_middle();
    if (!starts_at(point.position, true) || best_.distance_share < easy_share) return false;
    const double strain = best_.strain;
    slopes_.learn(sheet_, edit_, best_, limits().distance);
    Vec3 next = slopes_.best_position();
    if (point.step > 0) {
        const std::vector<Vec3> points = slopes_.best_grid_points(next, point.step, grid_radius, 1);
        next = points.empty() ? point.position : points.front();
    }
    return next != point.position && starts_at(next, false) && best_.strain < worthwhile_ratio * strain && commit();
}

bool Editor::snap(uint32_t point, double own_step, size_t tries) {
    edit_.plan_move(overlay_, point);
    const Vec3 position = overlay_.points[point].position;
    std::vector<Vec3> places;
    if (starts_at(position, true)) {
        slopes_.learn(sheet_, edit_, best_, limits().distance);
        places = slopes_.best_grid_points(slopes_.best_position(), own_step, grid_radius, tries);
    }
    places.push_back(glm::round(position / own_step) * own_step);
    for (const Vec3& place : places) {
        if (!(starts_at(place, false) && commit()) && !(starts_at(place, true) && commit())) continue;
        overlay_.points[point].step = own_step;
        return true;
    }
    return false;
}

}  // namespace packer
