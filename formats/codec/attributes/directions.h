// Normals and tangents are rebuilt from the faces. A wedge's row says which way of rebuilding gives its axis, and how
// many steps from that axis it lies. All this is done in floats, after the rows are decoded.
#pragma once

#include "formats/codec/attributes/layer.h"

namespace pk::attributes {

// The columns of a direction's row. The axis is stored XOR the layer's usual one.
enum DirectionColumn : uint32_t { axis_column, across_column, along_column, handedness_column };

// The bits of an axis. With none, it is the sum over the wedge's polygons, each weighted by its angle there.
enum AxisBit : uint32_t {
    by_area = 1,       // each also weighted by its area
    by_triangles = 2,  // over the source's triangles, where two of them make a quad
    without_angle = 4,
    weighting_bits = 7,
    from_neighbour = 8,  // instead, the direction of an earlier wedge
    from_base = 9,       // instead, the direction without the morph target; with no steps, an offset of exactly zero
    reversed = 16,
};

// An angle in right angles, from any positive multiple of its sine and cosine; to within 0.0002.
inline float right_angles(float sine, float cosine) {
    const float side = cosine < 0 ? -cosine : cosine;
    const float tangent = (sine - side) / (sine + side + 1e-20f);  // of the angle less 45 degrees
    const float square = tangent * tangent;
    const float acute = 0.5f + tangent * (0.63362f + square * (-0.18252f + square * 0.0489f));
    return cosine < 0 ? 2 - acute : acute;
}

// Three unit vectors at right angles.
struct Frame {
    Real3 axis, across, along;

    // The constants break ties, so that zero and parallel vectors give a frame too.
    Frame(const Real3& sum, const Real3& guide) : axis(unit(sum + Real3{0, 0, 1e-12f})) {
        across = unit(cross(axis, guide + Real3{0.00137f, 0.00071f, 0.00029f}));
        along = cross(across, axis);
    }

    // Steps are on a hexagonal lattice, which covers the plane with the fewest points. Stereographic projection wraps
    // it around the sphere, and never widens its cells.
    Real3 direction(int32_t steps_across, int32_t steps_along, uint32_t divisor) const {
        const float x = (float(steps_across) + (steps_along & 1 ? 0.5f : 0)) / float(divisor);
        const float y = float(steps_along) * 0.8660254f / float(divisor);
        return unit(axis * (0.5f - 0.5f * (x * x + y * y)) + across * x + along * y);
    }
};

class DirectionBuilder {
public:
    // `guides` has zeroed room for each wedge, as has `layer.directions`.
    DirectionBuilder(const Corners& corners, const Layer& layer, float cell, Real3* guides)
        : corners_(corners), layer_(layer), cell_(cell), guides_(guides) {}

    void build() {
        uint32_t weightings = 0;
        for (uint32_t wedge = 1; wedge < layer_.wedges.end; wedge++) weightings |= 1u << source_of(wedge);
        for (uint32_t weighting = 0; weighting <= weighting_bits; weighting++) {
            if (weightings >> weighting & 1) sum_faces(weighting);
        }
        find_guides();
        for (uint32_t wedge = 1; wedge < layer_.wedges.end; wedge++) finish(wedge);
    }

    // Adds each face to the directions of those wedges that have this weighting.
    void sum_faces(uint32_t weighting) {
        for (uint32_t face = 0; face < corners_.face_count; face++) {
            const uint32_t first = corners_.face_starts[face];
            const uint32_t diagonal = weighting & by_triangles && corners_.diagonals ? corners_.diagonals[face] : 0;
            const uint32_t left_out = diagonal ? first + diagonal % 2 : none;
            add_polygon(first, left_out, weighting);
            if (diagonal) add_polygon(first, left_out + 2, weighting);
        }
    }

    // Steps are measured along and across a guide, which for a normal is the wedge's longest edge. Thin faces tilt
    // about that edge when their points are rounded, and it is the same edge in each copy of a part.
    void find_guides() {
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t after = corners_.next[corner];
            const Real3 edge = at_rest(after) - at_rest(corner);
            offer_guide(corner, edge);
            offer_guide(after, edge * -1);
        }
    }

    Frame frame(uint32_t wedge, uint32_t axis, Real3 sum) const {
        const Wedges& wedges = layer_.wedges;
        const uint32_t corner = wedges.firsts[wedge];
        if (axis & from_neighbour) {
            const uint32_t neighbour = wedges.of_corners[corners_.previous[corner]];
            sum = layer_.directions[neighbour < wedge ? neighbour : wedge - 1];
            if (layer_.is_morph() && layer_.base && axis & 1) sum = layer_.base->direction_at(corner);
        }
        if (axis & reversed) sum = sum * -1;
        if (!layer_.is_tangent() || !layer_.normals) return {sum, guides_[wedge]};
        const Real3& normal = layer_.normals->direction_at(corner);
        return {axis & from_neighbour ? sum : sum - normal * dot(sum, normal), normal};
    }

    // Turns a wedge's sum into its direction.
    void finish(uint32_t wedge) {
        const int32_t* const row = layer_.row(wedge);
        const uint32_t axis = uint32_t(row[axis_column]) ^ layer_.usual_axis;
        const bool stepped = row[across_column] || row[along_column];
        Real3& direction = layer_.directions[wedge];
        const Frame around = frame(wedge, axis, direction);
        direction = stepped ? around.direction(row[across_column], row[along_column], layer_.divisor) : around.axis;
    }

private:
    uint32_t source_of(uint32_t wedge) const {
        return (uint32_t(layer_.row(wedge)[axis_column]) ^ layer_.usual_axis) % reversed;
    }

    void offer_guide(uint32_t corner, const Real3& edge) {
        Real3& guide = guides_[layer_.wedges.of_corners[corner]];
        if (dot(edge, edge) > dot(guide, guide) * 1.03f) guide = edge;  // of nearly equal edges, the first
    }

    Real3 at_rest(uint32_t corner) const {
        const int32_t* const axis = corners_.point(corner).axis;
        return {float(axis[0]), float(axis[1]), float(axis[2])};
    }

    // In units of 1024 cells, so that the fourth power of any length fits a float.
    Real3 place(uint32_t corner) const {
        Real3 point = at_rest(corner);
        if (layer_.is_morph() && layer_.offsets) {
            const int32_t* const offset = layer_.offsets->row_at(corner);
            point =
                point + Real3{float(offset[0]), float(offset[1]), float(offset[2])} * (layer_.offsets->step / cell_);
        }
        return point * (1.0f / 1024);
    }

    void add_polygon(uint32_t first, uint32_t left_out, uint32_t weighting) {
        const auto after = [&](uint32_t corner) {
            corner = corners_.next[corner];
            return corner == left_out ? corners_.next[corner] : corner;
        };
        if (first == left_out) first = corners_.next[first];
        const Real3 origin = place(first);
        Real3 area = {}, tangent = {}, side = {};
        float uv_area = 0;
        uint32_t last = first;
        for (uint32_t corner = after(first); corner != first; last = corner, corner = after(corner)) {
            const Real3 next_side = place(corner) - origin;
            area = area + cross(side, next_side);
            if (layer_.is_tangent() && layer_.uvs) {
                const Real3 uv = uv_between(first, last), next_uv = uv_between(first, corner);
                tangent = tangent + side * next_uv.y - next_side * uv.y;
                uv_area += cross(uv, next_uv).z;
            }
            side = next_side;
        }
        const Real3 normal = unit(area);
        Real3 term = weighting & by_area ? area : normal;
        if (layer_.is_tangent()) {
            term = weighting & by_area && uv_area != 0 ? tangent * (1 / uv_area) : unit(tangent * uv_area);
        }
        Real3 here = origin, back = side;
        uint32_t corner = first;
        do {
            const uint32_t wedge = layer_.wedges.of_corners[corner];
            corner = after(corner);
            const Real3 there = place(corner), forth = there - here;
            if (source_of(wedge) == weighting) {
                const float sine = dot(cross(forth, back), normal);
                const float weight =
                    weighting & without_angle ? 1 : right_angles(sine < 0 ? -sine : sine, dot(forth, back));
                layer_.directions[wedge] = layer_.directions[wedge] + term * weight;
            }
            back = here - there;
            here = there;
        } while (corner != first);
    }

    Real3 uv_between(uint32_t from, uint32_t to) const {
        const int32_t *const a = layer_.uvs->row_at(from), *const b = layer_.uvs->row_at(to);
        return {float(b[0]) - float(a[0]), float(b[1]) - float(a[1]), 0};
    }

    const Corners& corners_;
    const Layer& layer_;
    float cell_;
    Real3* guides_;
};

}  // namespace pk::attributes
