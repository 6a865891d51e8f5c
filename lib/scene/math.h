#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <optional>

namespace packer {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Quat = glm::dquat;  // its constructor takes w first
using Mat3 = glm::dmat3;
using Mat4 = glm::dmat4;

// Scale, then rotate, then translate.
struct Transform {
    Vec3 translation{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};

    bool operator==(const Transform&) const = default;
};

Mat4 to_matrix(const Transform& transform);

// The transform nearest to an affine matrix. A reflection becomes a negative scale; shear is lost.
Transform nearest_transform(const Mat4& matrix);

// The same, or nothing if it differs from the matrix by more than rounding to float explains.
std::optional<Transform> decompose(const Mat4& matrix);

inline Vec3 transform_point(const Mat4& matrix, const Vec3& point) { return {matrix * Vec4(point, 1)}; }

// The most that a matrix lengthens any vector: its largest singular value.
double largest_stretch(const Mat3& matrix);

// Two rotations such that a matrix is left * diagonal * transpose(right), with the least stretch last. That one is
// negative if the matrix mirrors.
struct SingularVectors {
    Mat3 left, right;
};
SingularVectors singular_vectors(const Mat3& matrix);

struct Box {
    Vec3 low{std::numeric_limits<double>::infinity()};
    Vec3 high{-std::numeric_limits<double>::infinity()};

    void add(const Vec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    bool empty() const { return low.x > high.x; }
    Vec3 size() const { return empty() ? Vec3(0) : high - low; }
    double longest_side() const { return glm::max(size().x, glm::max(size().y, size().z)); }
};

}  // namespace packer
