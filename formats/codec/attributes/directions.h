// Normals and tangents are rebuilt from the faces. A wedge's row says which way of rebuilding gives its axis, and how
// many steps from that axis it lies. All this is done in floats, after the rows are decoded.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/real_math.h"

namespace pk::attributes {

// The columns of a direction's row. The axis is stored XOR the layer's usual one.
enum DirectionColumn : uint32_t { axis_column, across_column, along_column, handedness_column };

// The bits of an axis. With none, it is the sum over the wedge's polygons, each weighted by its angle there.
enum AxisBit : uint32_t {
    by_area = 1,       // each also weighted by its area
    by_triangles = 2,  // over the source's triangles, where two of them make a quad
    without_angle = 4,
    from_neighbour = 8,  // instead, the direction of an earlier wedge
    from_base = 9,       // instead, the direction without the morph target
    reversed = 16,
};

inline float dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline void add_multiple(float* sum, const float* vector, float factor) {
    sum[0] += vector[0] * factor;
    sum[1] += vector[1] * factor;
    sum[2] += vector[2] * factor;
}

inline void set_multiple(float* result, const float* vector, float factor) {
    result[0] = vector[0] * factor;
    result[1] = vector[1] * factor;
    result[2] = vector[2] * factor;
}

inline void set_cross(float* result, const float* a, const float* b) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

// Zero stays zero.
inline void set_unit(float* result, const float* vector) {
    set_multiple(result, vector, inverse_sqrt(dot(vector, vector)));
}

// An angle in right angles, from any positive multiple of its sine and cosine; to within 0.0002.
inline float right_angles(float sine, float cosine) {
    const float side = cosine < 0 ? -cosine : cosine;
    const float tangent = (sine - side) / (sine + side + 1e-20f);  // of the angle less 45 degrees
    const float square = tangent * tangent;
    const float acute = 0.5f + tangent * (0.63362f + square * (-0.18252f + square * 0.0489f));
    return cosine < 0 ? 2 - acute : acute;
}

// The two unit vectors in which a direction steps away from its axis.
struct StepFrame {
    float across[3], along[3];

    explicit StepFrame(const Direction& direction) {
        static constexpr float tie_breaker[3] = {137, 71, 29};  // so that a zero or parallel guide gives a frame too
        set_multiple(along, tie_breaker, 1e-8f);
        add_multiple(along, direction.guide, 1);
        set_cross(across, direction.vector, along);
        set_unit(across, across);
        set_cross(along, across, direction.vector);
    }

    // Steps are on a hexagonal lattice, which covers the plane with the fewest points. Stereographic projection wraps
    // it around the sphere, and never widens its cells.
    void step(float* vector, int32_t steps_across, int32_t steps_along, uint32_t divisor) const {
        const float x = (float(steps_across) + float(steps_along & 1) / 2) / float(divisor);
        const float y = float(steps_along) * 0.8660254f / float(divisor);
        set_multiple(vector, vector, (1 - x * x - y * y) / 2);
        add_multiple(vector, across, x);
        add_multiple(vector, along, y);
        set_unit(vector, vector);
    }
};

// The layers so far that directions are rebuilt from, by semantic.
struct EarlierLayers {
    const Layer* at_rest[PK_CUSTOM + 1] = {};  // the first without a morph target
    const Layer* latest[PK_CUSTOM + 1] = {};

    void add(const Layer& layer) {
        const pk_semantic semantic = layer.attribute.semantic;
        latest[semantic] = &layer;
        if (!at_rest[semantic] && !layer.is_morph()) at_rest[semantic] = &layer;
    }
};

class DirectionBuilder {
public:
    DirectionBuilder(const Corners& corners, const Layer& layer, const EarlierLayers& earlier, float cell)
        : corners_(corners), layer_(layer), earlier_(earlier), cell_(cell) {}

    // The same attribute without the morph target, or null.
    const Layer* base() const { return layer_.is_morph() ? earlier_.at_rest[layer_.attribute.semantic] : nullptr; }

    // Fills the layer's zeroed directions, and a row of zeroed `values` for each.
    void build(float* values) const {
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t wedge = layer_.wedges.of_corners[corner];
            add_corner(layer_.directions[wedge], axis_of(wedge), corner);
        }
        for (uint32_t wedge = 1; wedge < layer_.wedges.end; wedge++) {
            const int32_t* const row = layer_.row(wedge);
            Direction& direction = layer_.directions[wedge];
            settle_axis(direction, axis_of(wedge), wedge);
            if (row[across_column] | row[along_column]) {
                StepFrame(direction).step(direction.vector, row[across_column], row[along_column], layer_.divisor);
            }
            values += layer_.width();
            set_multiple(values, direction.vector, 1);
            if (base()) add_multiple(values, base()->direction_at(layer_.wedges.firsts[wedge]), -1);
            if (built<MeshStage::tangents> && layer_.width() > handedness_column)
                values[3] = row[handedness_column] ? -1 : 1;
        }
    }

    // Adds the face at a corner to the sum of its wedge.
    void add_corner(Direction& sum, uint32_t axis, uint32_t corner) const {
        uint32_t after = corners_[corner].next, opposite = corners_[after].next;
        const uint32_t before = corners_[corner].previous;
        if (axis & by_triangles && corners_[corner].split != Split::whole) {
            if (corners_[corner].split == Split::through_corner) {
                add_face(sum, axis, corner, after, opposite, opposite);
                after = opposite;
            }
            opposite = before;
        }
        add_face(sum, axis, corner, after, opposite, before);
    }

    // Turns a wedge's sum into its axis.
    void settle_axis(Direction& direction, uint32_t axis, uint32_t wedge) const {
        float* const vector = direction.vector;
        const uint32_t corner = layer_.wedges.firsts[wedge];
        if (layer_.is_tangent() && earlier_.latest[PK_NORMAL]) {
            set_multiple(direction.guide, earlier_.latest[PK_NORMAL]->direction_at(corner), 1);
            add_multiple(vector, direction.guide, -dot(vector, direction.guide));
        }
        const float* source = vector;
        if (axis & from_neighbour) {
            const uint32_t neighbour = layer_.wedges.of_corners[corners_[corner].previous];
            source = axis & 1 && base() ? base()->direction_at(corner)
                                        : layer_.directions[neighbour < wedge ? neighbour : wedge - 1].vector;
        } else {
            set_unit(vector, vector);
        }
        static constexpr float fallback[3] = {0, 0, 1};
        set_multiple(vector, dot(source, source) > 0.999f ? source : fallback, axis & reversed ? -1 : 1);
    }

private:
    struct Side {
        float vector[3];  // in units of 1024 cells, so that the fourth power of any length fits a float
        float u, v;
    };

    uint32_t axis_of(uint32_t wedge) const { return uint32_t(layer_.row(wedge)[axis_column]) ^ layer_.usual_axis; }

    Side side(uint32_t from, uint32_t to) const {
        constexpr float unit = 1.0f / 1024;
        const int32_t *const start = corners_.point(from).axis, *const end = corners_.point(to).axis;
        Side result = {};
        for (uint32_t i = 0; i < 3; i++) result.vector[i] = float(wrapping_difference(end[i], start[i])) * unit;
        if (const Layer* const offsets = earlier_.latest[PK_POSITION]; layer_.is_morph() && offsets) {
            add_multiple(result.vector, offsets->values_at(to), unit / cell_);
            add_multiple(result.vector, offsets->values_at(from), -unit / cell_);
        }
        if (const Layer* const uvs = earlier_.at_rest[PK_UV]; layer_.is_tangent() && uvs) {
            const float *const first = uvs->values_at(from), *const second = uvs->values_at(to);
            result.u = second[0] - first[0];
            result.v = second[1] - first[1];
        }
        return result;
    }

    // A quad's diagonals span it. In a triangle, `opposite` is `before`.
    //
    //     before o-------o opposite
    //            |       |
    //     corner o-------o after
    void add_face(Direction& sum, uint32_t axis, uint32_t corner, uint32_t after, uint32_t opposite,
                  uint32_t before) const {
        const Side forth = side(corner, after), back = side(corner, before);
        const Side out = side(corner, opposite), span = side(after, before);
        float term[3], normal[3], turn[3];
        set_cross(term, out.vector, span.vector);
        set_unit(normal, term);
        if (layer_.is_tangent()) {
            const float uv_area = out.u * span.v - out.v * span.u, scale = uv_area / (uv_area * uv_area + 1e-24f);
            set_multiple(term, out.vector, span.v * scale);
            add_multiple(term, span.vector, -out.v * scale);
            if (!(axis & by_area)) set_unit(term, term);
        }
        set_cross(turn, forth.vector, back.vector);
        const float sine = dot(turn, normal);
        const float weight =
            axis & without_angle ? 1 : right_angles(sine < 0 ? -sine : sine, dot(forth.vector, back.vector));
        add_multiple(sum.vector, axis & by_area || layer_.is_tangent() ? term : normal, weight);
        offer_guide(sum.guide, forth.vector);
        offer_guide(sum.guide, back.vector);
    }

    // A normal's guide is its wedge's longest edge, or the first of nearly equal ones. Thin faces tilt about that edge
    // when their points are rounded, and it is the same edge in each copy of a part.
    static void offer_guide(float* guide, const float* edge) {
        if (dot(edge, edge) > dot(guide, guide) * 1.03f) set_multiple(guide, edge, 1);
    }

    const Corners& corners_;
    const Layer& layer_;
    const EarlierLayers& earlier_;
    float cell_;
};

}  // namespace pk::attributes
