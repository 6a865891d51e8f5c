#include "lib/remesh/slopes.h"

#include "lib/scene/vectors.h"

namespace packer {

void Slopes::learn(const Sheet& sheet, const Edit& edit, const Fit& fit, double limit) {
    origin_ = fit.position;
    worst_ = fit.distance_share;
    span_ = 0;
    for (const Triangle& triangle : fit.triangles)
        span_ += glm::distance(triangle[1], triangle[2]) / double(fit.triangles.size());
    for (int axis = 0; axis < 3; axis++) {
        freedom_[axis] = sheet.rules[edit.centre].planes >> axis & 1 ? 0 : 1;
        lowest_[axis] = freedom_[axis] > 0 && sheet.mirrors >> axis & 1 ? 0 : -INFINITY;
    }
    slopes_.clear();
    for (const Fit::Sample& sample : fit.samples) {
        using enum Fit::Sample::Kind;
        const Vec3 gap = point_at(fit.triangles[sample.face], sample.weights) - sample.place;
        const double scale = 1 / (limit * sample.reach);
        const auto add = [&](const Vec3& direction, double distance) {
            slopes_.push_back({direction * freedom_ * (sample.weights[0] * scale), distance * scale});
        };
        const auto add_along = [&](const Vec3& direction) { add(direction, glm::dot(direction, gap)); };
        const Vec3& normal = sheet.face_normals[sample.source_face];
        const bool is_free =
            sample.kind == crossing || (sample.kind == anchor && sheet.kinds[edit.centre] == PointKind::inner);
        if (is_free) {  // it slides over the source
            add(normal, std::copysign(glm::length(gap), glm::dot(normal, gap)));
        } else if (sample.kind == inside && sample.weights.x * sample.weights.y * sample.weights.z > 0) {
            add_along(fit.normals[sample.face]);
        } else {
            const Vec3 direction = sample.distance > 1e-6 * limit ? unit_or_zero(gap) : normal;
            const Triangle& triangle = fit.triangles[sample.face];
            add_along(direction);
            if (sample.kind == bend)
                add_along(unit_or_zero(
                    glm::cross(direction, triangle[0] - triangle[edit.spokes[sample.owner].side ? 2 : 1])));
            for (int axis = 0; axis < 3 && sample.kind == anchor; axis++) add_along(Mat3(1)[axis]);
        }
    }
    // So that `share_at` can give up early.
    constexpr size_t most_sorted = 12;
    std::ranges::partial_sort(slopes_, slopes_.begin() + std::ptrdiff_t(std::min(most_sorted, slopes_.size())),
                              std::greater(), [](const Slope& slope) { return std::abs(slope.value); });
}

double Slopes::strain_at(const Vec3& shift, double scale, double damping) const {
    double strain = damping * squared_length(shift);
    for (const Slope& slope : slopes_) strain += strain_of((slope.value + glm::dot(slope.gradient, shift)) * scale);
    return strain;
}

// Newton's method on the strain. The damping keeps it to where the slopes are still true.
Vec3 Slopes::best_position() const {
    constexpr double trusted_share_of_span = 0.3;
    constexpr int most_steps = 3;
    if (!(worst_ > 0 && span_ > 0)) return origin_;
    const double scale = 1 / worst_, damping = 1 / std::pow(trusted_share_of_span * span_, 2);
    Vec3 shift(0);
    double strain = strain_at(shift, scale, damping);
    for (int step = 0; step < most_steps; step++) {
        Mat3 curvature(2 * damping);
        Vec3 descent = -2 * damping * shift;
        for (const Slope& slope : slopes_) {
            const double share = (slope.value + glm::dot(slope.gradient, shift)) * scale,
                         fourth = share * share * share * share;
            if (fourth < 1e-3) continue;
            descent -= slope.gradient * (6 * fourth * share * scale);
            curvature += glm::outerProduct(slope.gradient * (30 * fourth * scale * scale), slope.gradient);
        }
        const Vec3 newton = glm::inverse(curvature) * descent;
        const double before = strain;
        for (const double length : {2.0, 0.8, 0.25}) {  // a high power makes the plain step too short
            const double tried = strain_at(shift + newton * length, scale, damping);
            if (!(tried < strain)) continue;
            strain = tried;
            shift += newton * length;
            break;
        }
        if (strain > 0.97 * before) break;
    }
    return origin_ + shift;
}

double Slopes::share_at(const Vec3& position, double enough) const {
    double worst = 0;
    for (const Slope& slope : slopes_) {
        worst = std::max(worst, std::abs(slope.value + glm::dot(slope.gradient, position - origin_)));
        if (worst > enough) break;
    }
    return worst;
}

std::vector<Vec3> Slopes::best_grid_points(const Vec3& near, double step, int radius, size_t count) const {
    std::vector<std::pair<double, Vec3>> best;
    const auto offer = [&](const Vec3& point) {
        if (glm::any(glm::lessThanEqual(point, lowest_))) return;
        const double doubt =
            squared_length(point - near) / (span_ * span_ + step * step) + 0.02 * glm::distance(point, near) / step;
        const double enough = best.size() < count ? INFINITY : best.back().first;
        const double cost = doubt + share_at(point, enough - doubt);
        if (!(cost < enough)) return;
        if (best.size() == count) best.pop_back();
        best.insert(std::ranges::upper_bound(best, cost, {}, &std::pair<double, Vec3>::first), {cost, point});
    };
    const Vec3 middle = glm::round(near / step) * freedom_;
    const glm::ivec3 reach(freedom_ * double(radius));
    offer(middle * step);
    for (int x = -reach.x; x <= reach.x; x++) {
        for (int y = -reach.y; y <= reach.y; y++) {
            for (int z = -reach.z; z <= reach.z; z++) {
                if (x || y || z) offer((middle + Vec3(x, y, z)) * step);
            }
        }
    }
    std::vector<Vec3> points(best.size());
    std::ranges::transform(best, points.begin(), &std::pair<double, Vec3>::second);
    return points;
}

}  // namespace packer
