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

// To within 0.2%, which is enough for a weight, in a third of the time of inverse_sqrt.
inline float rough_inverse_sqrt(float x) {
    const float root = __builtin_bit_cast(float, 0x5f375a86u - (__builtin_bit_cast(uint32_t, x) >> 1));
    return root * (1.5f - 0.5f * x * root * root);
}

// Without a branch, which angles near a right one would defeat.
inline float with_sign_of(float sign, float size) {
    constexpr uint32_t sign_bit = 1u << 31;
    return __builtin_bit_cast(
        float, (__builtin_bit_cast(uint32_t, sign) & sign_bit) | (__builtin_bit_cast(uint32_t, size) & ~sign_bit));
}

// An angle of up to two right angles, in right angles, from any multiple of its sine and cosine; to within 0.0003.
inline float right_angles(float sine, float cosine) {
    const float rise = with_sign_of(1, sine), run = with_sign_of(1, cosine);
    const float tangent = (rise - run) / (rise + run + 1e-20f);  // of the acute angle less 45 degrees
    const float square = tangent * tangent;
    return 1 - with_sign_of(cosine, 0.5f - tangent * (0.63362f + square * (square * 0.0489f - 0.18252f)));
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
        : corners_(corners),
          layer_(layer),
          base_(layer.is_morph() ? earlier.at_rest[layer.attribute.semantic] : nullptr),
          offsets_(layer.is_morph() ? earlier.latest[PK_POSITION] : nullptr),
          normals_(layer.is_tangent() ? earlier.latest[PK_NORMAL] : nullptr),
          uvs_(layer.is_tangent() ? earlier.at_rest[PK_UV] : nullptr),
          cell_(cell) {}

    // The same attribute without the morph target, or null.
    const Layer* base() const { return built<MeshStage::morphs> ? base_ : nullptr; }

    // Fills the layer's zeroed directions, and a row of zeroed `values` for each.
    void build(float* values) const {
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t wedge = layer_.wedges.of_corners[corner];
            add_corner(layer_.directions[wedge], axis_of(wedge), corner, has_steps(wedge));
        }
        for (uint32_t wedge = 1; wedge < layer_.wedges.end; wedge++) {
            const int32_t* const row = layer_.row(wedge);
            Direction& direction = layer_.directions[wedge];
            settle_axis(direction, axis_of(wedge), wedge);
            if (has_steps(wedge)) {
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
    void add_corner(Direction& sum, uint32_t axis, uint32_t corner, bool needs_guide) const {
        const Corner& links = corners_[corner];
        const uint32_t ends[3] = {links.next, corners_[links.next].next, links.previous};
        Side sides[3];
        for (uint32_t i = 0; i < 3; i++) measure(sides[i], corner, ends[i]);
        const Side *forth = &sides[0], *out = &sides[1], *back = &sides[2];
        if (needs_guide) {
            offer_guide(sum.guide, forth->vector);
            offer_guide(sum.guide, back->vector);
        }
        if (axis & by_triangles && links.split != Split::whole) {
            if (links.split == Split::through_corner) {
                add_face(sum.vector, axis, *forth, *out, *out);
                forth = out;
            }
            out = back;
        }
        add_face(sum.vector, axis, *forth, *out, *back);
    }

    // Turns a wedge's sum into its axis.
    void settle_axis(Direction& direction, uint32_t axis, uint32_t wedge) const {
        float* const vector = direction.vector;
        const uint32_t corner = layer_.wedges.firsts[wedge];
        if (built<MeshStage::tangents> && normals_) {
            set_multiple(direction.guide, normals_->direction_at(corner), 1);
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
    bool has_steps(uint32_t wedge) const { return layer_.row(wedge)[across_column] | layer_.row(wedge)[along_column]; }

    void measure(Side& side, uint32_t from, uint32_t to) const {
        constexpr float unit = 1.0f / 1024;
        const int32_t *const start = corners_.point(from).axis, *const end = corners_.point(to).axis;
        side = {
            {float(wrapping_difference(end[0], start[0])) * unit, float(wrapping_difference(end[1], start[1])) * unit,
             float(wrapping_difference(end[2], start[2])) * unit},
            0,
            0};
        if (built<MeshStage::morphs> && offsets_) {
            add_multiple(side.vector, offsets_->values_at(to), unit / cell_);
            add_multiple(side.vector, offsets_->values_at(from), -unit / cell_);
        }
        if (built<MeshStage::tangents> && uvs_) {
            const float *const first = uvs_->values_at(from), *const second = uvs_->values_at(to);
            side.u = second[0] - first[0];
            side.v = second[1] - first[1];
        }
    }

    // A quad's diagonals span it. In a triangle, `out` is `back`.
    //
    //         o-------o
    //    back |  out / |
    //         |    /   |
    //  corner o-------o
    //           forth
    void add_face(float* sum, uint32_t axis, const Side& forth, const Side& out, const Side& back) const {
        float span[3], term[3], turn[3];
        set_multiple(span, back.vector, 1);
        add_multiple(span, forth.vector, -1);
        set_cross(term, out.vector, span);
        set_cross(turn, forth.vector, back.vector);
        float scale = rough_inverse_sqrt(dot(term, term));
        const float angle =
            axis & without_angle ? 1 : right_angles(dot(turn, term) * scale, dot(forth.vector, back.vector));
        if (layer_.is_tangent()) {
            const float span_v = back.v - forth.v, uv_area = out.u * span_v - out.v * (back.u - forth.u);
            const float reciprocal = uv_area / (uv_area * uv_area + 1e-24f);
            set_multiple(term, out.vector, span_v * reciprocal);
            add_multiple(term, span, -out.v * reciprocal);
            scale = rough_inverse_sqrt(dot(term, term));
        }
        add_multiple(sum, term, axis & by_area ? angle : angle * scale);
    }

    // A normal's guide is its wedge's longest edge, or the first of nearly equal ones. Thin faces tilt about that edge
    // when their points are rounded, and it is the same edge in each copy of a part.
    static void offer_guide(float* guide, const float* edge) {
        if (dot(edge, edge) > dot(guide, guide) * 1.03f) set_multiple(guide, edge, 1);
    }

    const Corners& corners_;
    const Layer& layer_;
    const Layer *base_, *offsets_, *normals_, *uvs_;  // each may be null
    float cell_;
};

}  // namespace pk::attributes
