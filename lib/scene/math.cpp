#include "lib/scene/math.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace packer {
namespace {

Vec3 any_perpendicular(const Vec3& axis) {
    return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

// A rotation whose axes follow the columns, longest first, so that flattened axes are made up.
Mat3 nearest_axes(const Mat3& columns) {
    int order[3] = {0, 1, 2};
    std::ranges::stable_sort(order, std::greater{}, [&](int axis) { return glm::length(columns[axis]); });
    const auto [first, second, third] = order;
    const double longest = glm::length(columns[first]);
    if (longest == 0) return Mat3{1};
    Mat3 axes;
    axes[first] = columns[first] / longest;
    const Vec3 across = columns[second] - axes[first] * glm::dot(axes[first], columns[second]);
    axes[second] = glm::length(across) > longest * 1e-12 ? glm::normalize(across) : any_perpendicular(axes[first]);
    axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    return axes;
}

}  // namespace

Mat4 to_matrix(const Transform& transform) {
    Mat4 matrix = glm::mat4_cast(glm::normalize(transform.rotation));
    for (int axis = 0; axis < 3; axis++) matrix[axis] *= transform.scale[axis];
    matrix[3] = Vec4(transform.translation, 1);
    return matrix;
}

Transform nearest_transform(const Mat4& matrix) {
    const Mat3 columns(matrix);
    Mat3 unreflected = columns;
    if (glm::determinant(columns) < 0) {
        int flipped = 0;  // the axis that points most against itself, so that a plain mirror gets no rotation
        for (int axis = 1; axis < 3; axis++) {
            if (glm::normalize(columns[axis])[axis] < glm::normalize(columns[flipped])[flipped]) flipped = axis;
        }
        unreflected[flipped] *= -1;
    }
    const Mat3 axes = nearest_axes(unreflected);
    Transform transform{Vec3(matrix[3]), glm::normalize(glm::quat_cast(axes))};
    for (int axis = 0; axis < 3; axis++) transform.scale[axis] = glm::dot(axes[axis], columns[axis]);
    return transform;
}

std::optional<Transform> decompose(const Mat4& matrix) {
    constexpr double float_slack = 1e-6;
    const Transform transform = nearest_transform(matrix);
    const Mat4 rebuilt = to_matrix(transform);
    for (int axis = 0; axis < 3; axis++) {
        if (glm::length(rebuilt[axis] - matrix[axis]) > float_slack * glm::length(matrix[axis])) return std::nullopt;
    }
    return transform;
}

}  // namespace packer
