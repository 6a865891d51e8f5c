// glTF has no shear, but any matrix is one transform after a rotation: M = (M V) V', where V makes the columns of M V
// perpendicular. After Hestenes, "Inversion of matrices by biorthogonalization": turn each pair of columns until it is.
#pragma once

#include "formats/extras/geometry.h"

namespace pk::glb {

struct SplitMatrix {
    geometry::Quaternion inner, outer;
    geometry::Vector scale;
};

inline SplitMatrix split_shear(const float* matrix) {
    using namespace geometry;
    constexpr uint32_t turns = 3 * 6;
    // The columns of M V, and of V. They move up by one after each turn, which keeps V a rotation.
    Affine stretch = affine_at(matrix), turn = no_change;
    const auto move_up = [](Affine& map) { map = {map.y, map.z, map.x, map.origin}; };
    for (uint32_t step = 0; step < turns; step++) {
        const float angle =
            arctangent(2 * dot(stretch.x, stretch.y), dot(stretch.x, stretch.x) - dot(stretch.y, stretch.y)) / 2;
        const float nearest = angle - round_down(angle / (pi / 2) + 0.5f) * (pi / 2);
        const float sin = sine(nearest), cos = square_root(1 - sin * sin);
        Affine* maps[] = {&stretch, &turn};
        for (Affine* map : maps) {
            *map = {map->x * cos + map->y * sin, map->y * cos - map->x * sin, map->z, map->origin};
            move_up(*map);
        }
    }
    // The longest column comes first. The others may be no more than what floats left of nothing.
    for (uint32_t step = 0; step < 2; step++) {
        if (length(stretch.x) < length(stretch.y) || length(stretch.x) < length(stretch.z))
            move_up(stretch), move_up(turn);
    }
    const Vector x = unit_or(stretch.x, {1, 0, 0});
    const Vector across = length(stretch.y) < length(stretch.z) ? cross(stretch.z, x) : reject(stretch.y, x);
    const Vector y = length(across) > 1e-6f * length(stretch.x) ? unit(across) : perpendicular(x);
    return {conjugate(rotation_of(turn)),
            rotation_of({x, y, {}, {}}),
            {dot(stretch.x, x), dot(stretch.y, y), dot(stretch.z, cross(x, y))}};
}

}  // namespace pk::glb
