#include "lib/mesh/subdivide/cage_misses.h"

namespace packer {
namespace {

// Every miss costs a little, which keeps the surface smooth and centred.
constexpr double mean_price = 0.3;

// The price rises from the first of these, and with a band's urgency from the second.
constexpr double near_limit = 0.78, at_limit = 0.94;

}  // namespace

CageMisses::CageMisses(const CageProblem& problem, const CageModel& model)
    : bands(model.surface().points.size()),
      source_(problem.source),
      surface_(model.surface()),
      model_(model),
      reach_(problem.reach),
      source_index_(source_),
      surface_index_(surface_),
      surface_probes_(bands.size()),
      proved_points_(surface_.points),
      doubted_sources_(source_.face_count(), true),
      doubted_faces_(surface_.face_count(), true) {
    constexpr double first_reach = 8;  // in reaches
    uint32_t near = 0;
    for (const Vec3& place : source_.points)
        source_probes_.push_back({place, near = surface_index_.find(place, near).face});
    near = 0;
    for (uint32_t corner = 0; corner < surface_.corners.size(); corner++) {
        SurfaceProbe& probe = surface_probes_[surface_.corners[corner]];
        if (probe.point.face != pk::none) continue;
        near = source_index_.find(surface_.points[surface_.corners[corner]], near, first_reach * reach_).face;
        probe = {{corner / 3, Mat3(1)[int(corner % 3)]}, near};
    }
}

// It goes to the nearest corner. One that is out of reach goes to the others too, as they may have more room.
void CageMisses::add_miss(const SurfacePoint& own, const Vec3& source) {
    const Vec3 gap = (surface_.place_of(own) - source) / reach_;
    const double distance = glm::length(gap), heaviest = std::max({own.weights.x, own.weights.y, own.weights.z});
    constexpr double least_lever = 0.2, all_but_out = 0.9;
    for (int corner = 0; corner < 3; corner++) {
        if (own.weights[corner] < (distance > all_but_out && is_local ? least_lever : heaviest)) continue;
        const uint32_t point = surface_.corners[3 * own.face + corner];
        const Vec3& normal = model_.normal(model_.last_level(), point);
        const double size = std::copysign(distance, glm::dot(gap, normal));
        const Miss miss{distance > 0.05 ? gap / size : normal, size, own.weights[corner]};
        auto& [low, high] = bands[point].ends;
        if (size < low.size) low = miss;
        if (size > high.size) high = miss;
    }
}

void CageMisses::tighten() {
    constexpr double growth = 1.5, most = 30;
    strictness_ = std::min(strictness_ * growth, most);
}

void CageMisses::measure() {
    surface_index_.refit();
    for (Band& band : bands) band.ends = {Miss{{}, INFINITY}, Miss{{}, -INFINITY}};
    const double plausible = (strictness_ > 1 ? 1 : 3) * reach_;  // beyond it, a walk may have lost its way
    for (SurfaceProbe& probe : surface_probes_) {
        const SurfacePoint found = source_index_.find(surface_.place_of(probe.point), probe.near, plausible);
        probe.near = found.face;
        add_miss(probe.point, source_.place_of(found));
    }
    for (SourceProbe& probe : source_probes_) {
        const SurfacePoint found = surface_index_.find(probe.place, probe.near, plausible);
        probe.near = found.face;
        add_miss(found, probe.place);
    }
}

void CageMisses::doubt_what_moved() {
    for (uint32_t face = 0; face < surface_.face_count(); face++) {
        Box box;
        bool has_moved = false;
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            const Vec3& old = proved_points_[surface_.corners[corner]];
            has_moved |= old != surface_.points[surface_.corners[corner]];
            box.add(old - reach_);
            box.add(old + reach_);
        }
        if (!has_moved) continue;
        doubted_faces_[face] = true;
        source_index_.tree().overlapping(box, [&](uint32_t source) { return doubted_sources_[source] = true; });
    }
}

bool CageMisses::prove() {
    if (!std::ranges::all_of(doubted_faces_, std::identity())) doubt_what_moved();
    proved_points_ = surface_.points;
    surface_index_.refit();
    size_t failures = 0;
    for (uint32_t face = 0; face < source_.face_count(); face++) {
        if (!doubted_sources_[face]) continue;
        uint32_t near = source_probes_[source_.corners[3 * face]].near;
        const std::optional<Vec3> stray = find_stray_point(source_.triangle(face), surface_index_, reach_, near);
        failures += doubted_sources_[face] = stray.has_value();
        if (stray) source_probes_.push_back({*stray, near});
    }
    for (uint32_t face = 0; face < surface_.face_count(); face++) {
        if (!doubted_faces_[face]) continue;
        uint32_t near = surface_probes_[surface_.corners[3 * face]].near;
        const std::optional<Vec3> stray = find_stray_point(surface_.triangle(face), source_index_, reach_, near);
        failures += doubted_faces_[face] = stray.has_value();
        if (stray) surface_probes_.push_back({surface_.nearest_on(face, *stray), near});
    }
    return failures == 0;
}

double CageMisses::price(const Band& band, double size) const {
    const double near = std::max(0.0, std::abs(size) - near_limit), at = std::max(0.0, std::abs(size) - at_limit);
    return mean_price * size * size + strictness_ * (near * near + (band.urgency - 1) * at * at);
}

std::pair<double, double> CageMisses::slopes(const Band& band, double size) const {
    const double near = std::abs(size) - near_limit, at = std::abs(size) - at_limit;
    const double near_price = near > 0 ? strictness_ : 0, at_price = at > 0 ? strictness_ * (band.urgency - 1) : 0;
    return {2 * (mean_price * size + std::copysign(near_price * near + at_price * at, size)),
            2 * (mean_price + near_price + at_price)};
}

}  // namespace packer
