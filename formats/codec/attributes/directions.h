// Normals and tangents are rebuilt from the faces. A wedge's row says which way of rebuilding gives its axis, and how
// many steps from that axis it lies. All this is done in floats, after the rows are decoded.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/attributes/quad_sums.h"

namespace pk::attributes {

// The columns of a direction's row. The axis is stored XOR the layer's usual one.
enum DirectionColumn : uint32_t { axis_column, across_column, along_column, handedness_column };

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
    PK_FLATTENED void build(float* values) const {
        if (PK_SIMD && !layer_.is_tangent() && !offsets_) {
            sum_by_faces();
        } else {
            FaceSums sums;
            add_corners(sums, 0, corners_.corner_count);
        }
        const bool are_unit = PK_SIMD && !normals_;
        if (are_unit) make_unit(layer_.directions + 1, layer_.wedges.end - 1);
        for (uint32_t wedge = 1; wedge < layer_.wedges.end; wedge++) {
            const int32_t* const row = layer_.row(wedge);
            Direction& direction = layer_.directions[wedge];
            settle_axis(direction, axis_of(wedge), wedge, are_unit);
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
    void add_corner(FaceSums& sums, Direction& sum, uint32_t axis, uint32_t corner, bool needs_guide) const {
        const Corner& links = corners_[corner];
        const uint32_t ends[3] = {links.next, corners_[links.next].next, links.previous};
        Side sides[3];
        measure(sides, corner, ends);
        auto& [forth, out, back] = sides;
        if (needs_guide) {
            offer_guide(sum.guide, forth.vector);
            offer_guide(sum.guide, back.vector);
        }
        if (axis & by_triangles && links.split != Split::whole) {
            if (links.split == Split::through_corner) {
                sums.add(sum.vector, axis, layer_.is_tangent(), forth, out, out);
                forth = out;
            }
            out = back;
        }
        sums.add(sum.vector, axis, layer_.is_tangent(), forth, out, back);
    }

    // Turns a wedge's sum into its axis.
    void settle_axis(Direction& direction, uint32_t axis, uint32_t wedge, bool is_unit = false) const {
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
        } else if (!is_unit) {
            set_unit(vector, vector);
        }
        static constexpr float fallback[3] = {0, 0, 1};
        set_multiple(vector, dot(source, source) > 0.999f ? source : fallback, axis & reversed ? -1 : 1);
    }

private:
    uint32_t axis_of(uint32_t wedge) const { return uint32_t(layer_.row(wedge)[axis_column]) ^ layer_.usual_axis; }
    bool has_steps(uint32_t wedge) const { return layer_.row(wedge)[across_column] | layer_.row(wedge)[along_column]; }

    // As set_unit does, but with the long chain of its root in a loop that a compiler can vectorise.
    static void make_unit(Direction* directions, uint32_t count) {
        constexpr uint32_t batch = 16;
        float factors[batch] = {};
        for (uint32_t first = 0; first < count; first += batch) {
            Direction* const own = directions + first;
            const uint32_t size = count - first < batch ? count - first : batch;
            for (uint32_t i = 0; i < size; i++) factors[i] = dot(own[i].vector, own[i].vector);
            for (float& factor : factors) factor = inverse_sqrt(factor);
            for (uint32_t i = 0; i < size; i++) set_multiple(own[i].vector, own[i].vector, factors[i]);
        }
    }

    PK_FLATTENED void add_corners(FaceSums& sums, uint32_t first, uint32_t end) const {
        for (uint32_t corner = first; corner < end; corner++) {
            const uint32_t wedge = layer_.wedges.of_corners[corner];
            add_corner(sums, layer_.directions[wedge], axis_of(wedge), corner, has_steps(wedge));
        }
        sums.finish();
    }

    void sum_by_faces() const {
        QuadSums sums;
        FaceSums other_sums;
        for (uint32_t face = 0; face < corners_.face_count; face++) {
            const uint32_t first = corners_.face_starts[face], end = corners_.face_starts[face + 1];
            if (end - first == 4) {
                add_face<4>(sums, first);
            } else if (end - first == 3) {
                add_face<3>(sums, first);
            } else {
                sums.finish();
                add_corners(other_sums, first, end);
            }
        }
        sums.finish();
    }

    template <uint32_t degree>
    void add_face(QuadSums& sums, uint32_t first) const {
        QuadSums::Face& face = sums.start_face<degree>(corners_, first);
        const uint32_t* const wedges = layer_.wedges.of_corners + first;
        const Layer layer = layer_;
        uint32_t all_axes = 0, steps = 0;
        PK_UNROLLED for (uint32_t i = 0; i < degree; i++) {
            const int32_t* const row = layer.row(wedges[i]);
            face.sums[i] = layer.directions[wedges[i]].vector;
            all_axes |= face.axes[i] = uint32_t(row[axis_column]) ^ layer.usual_axis;
            steps |= uint32_t(row[across_column] | row[along_column]);
        }
        face.is_split = all_axes & by_triangles && corners_[first].split != Split::whole;
        for (uint32_t i = 0; i < degree && face.is_split; i++)
            face.splits[i] = face.axes[i] & by_triangles ? uint32_t(corners_[first + i].split) : 0;
        for (uint32_t i = 0; i < degree && steps; i++) {
            if (!has_steps(wedges[i])) continue;
            for (uint32_t other = i + 1; other < i + degree; other += degree - 2) {
                const auto side = [&](uint32_t axis) {
                    return float(wrapping_difference(face.places[axis][other], face.places[axis][i])) * side_unit;
                };
                const float edge[3] = {side(0), side(1), side(2)};
                offer_guide(layer.directions[wedges[i]].guide, edge);
            }
        }
        sums.add();
    }

    // The sides from a corner to three others.
    void measure(Side* sides, uint32_t from, const uint32_t* ends) const {
        const GridPoint start = corners_.point(from);
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            const int32_t* const end = corners_.point(ends[i]).axis;
            Side& side = sides[i];
            side.vector[0] = float(wrapping_difference(end[0], start.axis[0])) * side_unit;
            side.vector[1] = float(wrapping_difference(end[1], start.axis[1])) * side_unit;
            side.vector[2] = float(wrapping_difference(end[2], start.axis[2])) * side_unit;
            side.u = side.v = 0;
            if (built<MeshStage::morphs> && offsets_) {
                add_multiple(side.vector, offsets_->values_at(ends[i]), side_unit / cell_);
                add_multiple(side.vector, offsets_->values_at(from), -side_unit / cell_);
            }
            if (built<MeshStage::tangents> && uvs_) {
                const float *const first = uvs_->values_at(from), *const second = uvs_->values_at(ends[i]);
                side.u = second[0] - first[0];
                side.v = second[1] - first[1];
            }
        }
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
