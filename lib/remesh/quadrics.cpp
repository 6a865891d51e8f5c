#include "lib/remesh/quadrics.h"

#include "lib/scene/vectors.h"

namespace packer {
namespace {

double total_weight(const Mat4& quadric) { return quadric[0][0] + quadric[1][1] + quadric[2][2]; }

}  // namespace

Quadrics::Quadrics(const Sheet& sheet)
    : origin_(sheet.surface.points.front()), of_points_(sheet.rules.size(), Mat4(0)) {
    const LinkedTriangles& surface = sheet.surface;
    for (uint32_t face = 0; face < surface.face_count(); face++) {
        const Triangle triangle = surface.triangle(face);
        const Vec3& normal = sheet.face_normals[face];
        const double area = glm::length(area_normal(triangle));
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t corner = 3 * face + k;
            add_plane(sheet.point_of[surface.corners[corner]], normal, triangle[k], area);
            if (surface.twins[corner] != pk::none) continue;
            const Vec3 outward = unit_or_zero(glm::cross(triangle[(k + 1) % 3] - triangle[k], normal));
            for (const uint32_t wedge : {surface.corners[corner], surface.end_of(corner)})
                add_plane(sheet.point_of[wedge], outward, triangle[k], 2 * area);
        }
    }
}

void Quadrics::add_plane(uint32_t point, const Vec3& normal, const Vec3& through, double weight) {
    const Vec4 plane(normal, -glm::dot(normal, through - origin_));
    of_points_[point] += glm::outerProduct(plane * weight, plane);
}

Quadrics::Guess Quadrics::at(uint32_t a, uint32_t b, const Vec3& position) const {
    const Mat4 sum = of_points_[a] + of_points_[b];
    const Vec4 point(position - origin_, 1);
    const double weight = total_weight(sum);
    return {position, weight > 0 ? std::sqrt(std::max(0.0, glm::dot(point, sum * point)) / weight) : 0};
}

Quadrics::Guess Quadrics::best_for(uint32_t a, uint32_t b, const Vec3& near) const {
    constexpr double pull = 2e-3;  // towards `near`
    const Mat4 sum = of_points_[a] + of_points_[b];
    const double weight = total_weight(sum);
    if (!(weight > 0)) return {near, 0};
    const Vec3 slope(sum * Vec4(near - origin_, 1));
    return at(a, b, near - glm::inverse(Mat3(sum) / weight + Mat3(pull)) * slope / weight);
}

}  // namespace packer
