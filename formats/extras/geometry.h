// Vectors, rotations and affine maps in floats, without libc.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "formats/codec/real_math.h"
#include "packer.h"

namespace pk::geometry {

// Passed by reference, which makes less machine code than splitting it over registers.
struct Vector {
    float x, y, z;
};

inline Vector vector_at(const float* values) { return {values[0], values[1], values[2]}; }
inline void store(const Vector& v, float* values) { values[0] = v.x, values[1] = v.y, values[2] = v.z; }

inline Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(const Vector& v, float factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
inline float dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vector lerp(const Vector& a, const Vector& b, float share) { return a + (b - a) * share; }

// Squares below this are too near the end of float's range to have a direction.
constexpr float least_square = 1e-36f;

inline float length(const Vector& v) { return square_root(dot(v, v)); }
inline bool has_direction(const Vector& v) { return dot(v, v) > least_square; }
inline Vector unit_or(const Vector& v, const Vector& otherwise) {
    return has_direction(v) ? v * inverse_sqrt(dot(v, v)) : otherwise;
}
inline Vector unit(const Vector& v) { return unit_or(v, {0, 0, 0}); }

// What is left of `v` at right angles to a unit vector.
inline Vector reject(const Vector& v, const Vector& axis) { return v - axis * dot(v, axis); }

// Some unit vector at right angles to a unit vector.
inline Vector perpendicular(const Vector& axis) {
    return unit(reject(axis.x * axis.x < 0.5f ? Vector{1, 0, 0} : Vector{0, 1, 0}, axis));
}

struct Quaternion {
    Vector v;
    float w;
};
constexpr Quaternion no_rotation = {{0, 0, 0}, 1};

inline Quaternion quaternion_at(const float* values) { return {vector_at(values), values[3]}; }
inline void store(Quaternion q, float* values) { store(q.v, values), values[3] = q.w; }

inline Quaternion operator+(Quaternion a, Quaternion b) { return {a.v + b.v, a.w + b.w}; }
inline Quaternion operator*(Quaternion q, float factor) { return {q.v * factor, q.w * factor}; }
inline Quaternion operator*(Quaternion a, Quaternion b) {
    return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
inline float dot(Quaternion a, Quaternion b) { return dot(a.v, b.v) + a.w * b.w; }
inline Quaternion conjugate(Quaternion q) { return {q.v * -1, q.w}; }
inline Quaternion unit(Quaternion q) { return dot(q, q) > least_square ? q * inverse_sqrt(dot(q, q)) : no_rotation; }
inline Vector rotate(Quaternion q, const Vector& v) { return v + cross(q.v, cross(q.v, v) + v * q.w) * 2; }

// Along the shorter arc.
inline Quaternion lerp(Quaternion a, Quaternion b, float share) {
    return unit(a * (1 - share) + b * (dot(a, b) < 0 ? -share : share));
}

// The least rotation that takes one unit vector to another; half a turn about `axis` if they are opposite.
inline Quaternion rotation_between(Vector from, Vector to, Vector axis) {
    const Vector halfway = from + to;
    if (dot(halfway, halfway) < 1e-8f) return {axis, 0};
    return unit(Quaternion{cross(from, halfway), dot(halfway, halfway) / 2});
}

struct Affine {
    Vector x, y, z, origin;  // the columns
};
constexpr Affine no_change = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

inline Affine affine_at(const float* matrix) {
    return {vector_at(matrix), vector_at(matrix + 4), vector_at(matrix + 8), vector_at(matrix + 12)};
}
inline void store(const Affine& map, float* matrix) {
    store(map.x, matrix), store(map.y, matrix + 4), store(map.z, matrix + 8), store(map.origin, matrix + 12);
    matrix[3] = matrix[7] = matrix[11] = 0;
    matrix[15] = 1;
}

inline Vector map_direction(const Affine& map, const Vector& v) { return map.x * v.x + map.y * v.y + map.z * v.z; }
inline Vector map_point(const Affine& map, const Vector& point) { return map_direction(map, point) + map.origin; }
inline Affine operator*(const Affine& a, const Affine& b) {
    return {map_direction(a, b.x), map_direction(a, b.y), map_direction(a, b.z), map_point(a, b.origin)};
}
inline float determinant(const Affine& map) { return dot(map.x, cross(map.y, map.z)); }

// By the inverse transpose, so that it stays at right angles to a stretched surface.
inline Vector map_normal(const Affine& map, const Vector& normal) {
    const Affine cofactors = {cross(map.y, map.z), cross(map.z, map.x), cross(map.x, map.y), {0, 0, 0}};
    return unit_or(map_direction(cofactors, normal) * (determinant(map) < 0 ? -1.0f : 1.0f), normal);
}

// The direction that `map` takes to `v`; zero if the map is flat.
inline Vector unmap_direction(const Affine& map, const Vector& v) {
    const float volume = determinant(map);
    const Vector scaled = {dot(v, cross(map.y, map.z)), dot(v, cross(map.z, map.x)), dot(v, cross(map.x, map.y))};
    return scaled * (volume == 0 ? 0 : 1 / volume);
}

inline Affine affine_of(const pk_transform& transform) {
    const Quaternion rotation = quaternion_at(transform.rotation);
    return {rotate(rotation, {transform.scale[0], 0, 0}), rotate(rotation, {0, transform.scale[1], 0}),
            rotate(rotation, {0, 0, transform.scale[2]}), vector_at(transform.translation)};
}

// The rotation of a map, without its scale. After Shepperd, "Quaternion from rotation matrix": it starts from the
// largest component, so that it never divides by a small one.
inline Quaternion rotation_of(const Affine& map) {
    const Vector x = unit(map.x), y = unit(map.y), z = cross(x, y);
    if (x.x + y.y + z.z > 0) return unit(Quaternion{{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z) return unit(Quaternion{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y});
    if (y.y > z.z) return unit(Quaternion{{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z});
    return unit(Quaternion{{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x});
}

}  // namespace pk::geometry
