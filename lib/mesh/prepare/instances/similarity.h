// A motion as it truly is, and as the file can say it.
#pragma once

#include "formats/codec/mesh/grid_transform.h"
#include "lib/scene/math.h"

namespace packer {

struct Similarity {
    Mat3 axes{1};  // a rotation, perhaps with a mirror
    double scale = 1;
    Vec3 shift{0};

    Vec3 operator()(const Vec3& point) const { return axes * point * scale + shift; }
    Vec3 undo(const Vec3& point) const { return (point - shift) * axes / scale; }
    Similarity after(const Similarity& first) const {
        return {axes * first.axes, scale * first.scale, (*this)(first.shift)};
    }
    bool mirrors() const { return glm::determinant(axes) < 0; }
};

// The swap and negation of axes that is nearest to `axes`, and mirrors if it does.
Mat3 nearest_axis_swap(const Mat3& axes);

// The cheapest motion that takes `centre` where `exact` does to within `slack` along each axis, and turns a point
// `radius` from it no more than `slack` astray. The motion works on points with so many bits of a cell's fraction.
pk::GridTransform round_motion(const Similarity& exact, const Vec3& centre, double radius, double slack,
                               uint32_t fraction_bits);

// About what a motion costs in a file.
double motion_bits(const pk::GridTransform& motion);

}  // namespace packer
