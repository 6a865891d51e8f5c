// The geometry that fitting a body and simulating it share.
#pragma once

#include "formats/extras/float3.h"
#include "formats/extras/pose/hierarchy.h"

namespace pk::ragdoll {

using namespace geometry;
using float3::Float3;
using float3::least;
using float3::most;

constexpr float degree = pi / 180;

inline float within(float value, float low, float high) { return least(most(value, low), high); }
inline float magnitude(float value) { return most(value, -value); }
inline float distance(const Vector& a, const Vector& b) { return length(a - b); }

// For a large struct, `= {}` would be a call to memset.
template <class Plain>
void clear(Plain& plain) {
    for (size_t at = 0; at < sizeof plain; at++) reinterpret_cast<uint8_t*>(&plain)[at] = 0;
}

// The rotation that takes the y axis to `y`, and the x axis as near to `x` as that leaves room for.
inline Quaternion frame_of(const Vector& x, const Vector& y) {
    const Vector along = unit_or(y, {0, 1, 0});
    return rotation_of({unit_or(reject(unit(x), along), perpendicular(along)), along, {}, {}});
}

// A bone's own axes at rest: it bends about x, lies along y, and bends toward z.
inline Quaternion frame_of(const pk_bone& bone) {
    return frame_of(cross(vector_at(bone.along), vector_at(bone.toward)), vector_at(bone.along));
}

// The points from `centre - half` to `centre + half`.
struct Segment {
    Float3 centre, half;
};

// How far along each of two segments, from -1 to 1, they are nearest. After Ericson, "Real-Time Collision Detection".
struct Nearest {
    float first, second;
};
inline Nearest nearest_between(const Segment& a, const Segment& b) {
    using float3::dot;
    const Float3 apart = b.centre - a.centre;
    const float aa = dot(a.half, a.half) + 1e-12f, bb = dot(b.half, b.half) + 1e-12f, ab = dot(a.half, b.half);
    const float along_a = dot(apart, a.half), along_b = dot(apart, b.half);
    // The excess over 1 settles parallel segments on their middles.
    const float first = within((along_a * bb - along_b * ab) / (1.001f * aa * bb - ab * ab), -1, 1);
    const float second = within((first * ab - along_b) / bb, -1, 1);
    return {within((second * ab + along_a) / aa, -1, 1), second};
}

inline float square_distance(const Segment& a, const Segment& b) {
    const Nearest nearest = nearest_between(a, b);
    const Float3 apart = b.centre + b.half * nearest.second - a.centre - a.half * nearest.first;
    return float3::dot(apart, apart);
}

}  // namespace pk::ragdoll
