// The ways in which a wedge's row is predicted, for all layers but normals and tangents.
#pragma once

#include "formats/codec/attributes/rows.h"
#include "formats/codec/fast/triangle_map.h"

namespace pk::fast {

// The wedge at a corner's match if that is before `wedge`, else 0.
inline uint32_t matched_wedge(const uint32_t* matches, const attributes::Wedges& wedges, uint32_t corner,
                              uint32_t wedge) {
    const uint32_t match = matches ? matches[corner] : none;
    return match != none && wedges.of_corners[match] < wedge ? wedges.of_corners[match] : 0;
}

// A way that a wedge does not offer is taken as `near`.
enum class Way : uint32_t {
    matched,       // the row of the wedge that this one copies
    matched_step,  // the step that it took from its neighbour
    unfolded,      // see TriangleMap
    projected,
    parallelogram,  // for a skin, the row of `far`
    near,
    latest,  // the row of the wedge before
    zeros,
    count
};

// `fixed_width` is 0, or the layer's width, which gives the same results sooner.
template <uint32_t fixed_width = 0>
class ValuePredictor {
public:
    uint32_t wedge = 0, near = 0, far = 0, matched = 0;  // wedges
    uint32_t known = 0;                                  // as in Gate

    ValuePredictor(const attributes::Corners& corners, const attributes::Layer& layer)
        : corners_(corners), wedges_(layer.wedges), rows_(layer.row(0)), width_(layer.width()) {}

    uint32_t width() const { return fixed_width ? fixed_width : width_; }
    int32_t* row(uint32_t of) const { return rows_ + size_t{of} * (width() + 1); }

    void start_wedge(uint32_t next) {
        wedge = next;
        tip_ = wedges_.firsts[wedge];
        const attributes::Gate gate(corners_, wedges_, wedge, tip_);
        known = gate.known, near_corner_ = gate.near, far_corner_ = gate.far, behind_corner_ = gate.behind;
        near = attributes::nearest_wedge(wedges_, gate, wedge);
        far = known > 1 ? wedges_.of_corners[gate.far] : near;
        matched = matched_wedge(corners_.matches, wedges_, tip_, wedge);
    }

    bool offers(Way way) const {
        if (way == Way::matched_step) return matched && known;
        return way < Way::unfolded || way > Way::parallelogram || known == 3 || (known == 2 && way == Way::projected);
    }

    // The wedge whose row a way starts from.
    uint32_t source(Way way) const {
        const uint32_t sources[] = {matched, near, near, near, near, near, wedge - 1, 0};
        return sources[uint32_t(way)];
    }

    // Sets `width()` columns.
    void predict(Way way, int32_t* columns) {
        if (way == Way::matched || way > Way::parallelogram || !offers(way)) {
            const int32_t* const from = row(source(way));
            const uint32_t count = width();
            PK_UNROLLED for (uint32_t column = 0; column < count; column++) columns[column] = from[column];
        } else if (way == Way::matched_step) {
            follow_match(columns);
        } else {
            carry_on(way, columns);
        }
    }

    // Call this once the way is settled.
    void note_way(Way way) { habit_ = way == Way::matched_step && offers(way) ? negated_ : habit_; }

private:
    // A column steps against its match if it did so along the gate; where the gate cannot tell, as the last did that
    // is a multiple of 32 columns from it.
    void follow_match(int32_t* columns) {
        const uint32_t start = matched_wedge(corners_.matches, wedges_, near_corner_, wedge);
        const uint32_t end = known > 1 ? matched_wedge(corners_.matches, wedges_, far_corner_, wedge) : 0;
        const int32_t *const own_start = row(near), *const own_end = row(far), *const other_tip = row(matched);
        const int32_t *const other_start = row(start), *const other_end = row(end ? end : start);
        uint32_t negated = habit_;
        const uint32_t count = width();
        PK_UNROLLED for (uint32_t column = 0; column < count; column++) {
            const int32_t own = wrapping_difference(own_end[column], own_start[column]);
            const int32_t other = wrapping_difference(other_end[column], other_start[column]);
            const uint32_t place = column % 32, tells = uint32_t((own != 0) & (other != 0)) << place;
            negated ^= (negated ^ uint32_t((own ^ other) >> 31)) & tells;
            const int32_t step = wrapping_difference(other_tip[column], other_start[column]);
            columns[column] = wrapping_sum(own_start[column], with_sign(step, -int32_t(negated >> place & 1)));
        }
        negated_ = negated;
    }

    void carry_on(Way way, int32_t* columns) const {
        const uint32_t behind = known == 3 ? behind_corner_ : near_corner_;
        const TriangleMap map =
            way == Way::parallelogram
                ? TriangleMap::parallelogram(far_corner_ == corners_[tip_].next)
                : TriangleMap::fitted(corners_.point(near_corner_), corners_.point(far_corner_), corners_.point(behind),
                                      corners_.point(tip_), way == Way::unfolded);
        const int32_t *const at_near = row(near), *const at_far = row(far),
                             *const at_behind = row(wedges_.of_corners[behind]);
        const uint32_t count = width();
        PK_UNROLLED for (uint32_t column = 0; column < count; column++) columns[column] =
            map.apply(at_near[column], at_far[column], at_behind[column]);
    }

    const attributes::Corners corners_;
    const attributes::Wedges wedges_;
    int32_t* rows_;
    uint32_t width_;
    uint32_t tip_ = 0, near_corner_ = 0, far_corner_ = 0, behind_corner_ = 0;
    uint32_t habit_ = 0, negated_ = 0;  // a bit for each column
};

}  // namespace pk::fast
