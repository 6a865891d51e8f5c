// The `min` profile's predictions of a row. Each expert's is a weighted sum of the rows of earlier wedges, and the
// weights come from the geometry, so they serve for every column of any attribute.
#pragma once

#include "formats/codec/attributes/affine_fit.h"
#include "formats/codec/attributes/rows.h"

namespace pk::attributes {

enum Expert : uint32_t {
    unfolded,  // carries on the map of the triangle behind each gate, as if the two lay flat
    similar,   // gives each gate's triangle the shape that it has in space; or zero, where that is usual
    fitted,    // the affine function of position that fits the neighbours best
    copied,    // takes the step that the matching corner took
    repeated,  // takes the step that the last edge of this length took
    expert_count,

    turned = expert_count,  // the part of `similar` that comes from the other column of UVs
    along_gate,             // the steps along the gate and along its match tell whether `copied` is reflected
    along_matched_gate,
    sum_count
};

// The corners of each wedge as a list, whose links are corners plus 1.
struct CornerLists {
    uint32_t *of_wedges, *of_corners;
};

// How the last wedge that could tell was laid out, for the wedges that cannot.
struct Habits {
    bool flipped;       // its UVs went the other way round
    bool reflected[4];  // by column: it stepped against its match
};

class Experts {
public:
    Experts(const Corners& corners, const Layer& layer, uint32_t wedge, Habits& habits)
        : tip(layer.wedges.firsts[wedge]),
          gate(corners, layer.wedges, wedge, tip),
          near(nearest_wedge(layer.wedges, gate, wedge)),
          corners_(corners),
          layer_(layer),
          habits_(habits),
          wedge_(wedge) {
        far = gate.known > 1 ? earlier_wedge(gate.far) : near;
        match = earlier_wedge(corners[tip].match);
        add(copied, match, unit);
    }

    // Adds the experts that need geometry, unless it has already.
    void look_around(const CornerLists& lists, bool with_fit) {
        if (has_looked_) return;
        has_looked_ = true;
        const uint32_t matched_near = earlier_wedge(corners_[gate.near].match),
                       matched_far = earlier_wedge(corners_[gate.far].match);
        if (gate.known && matched_near && layer_.attribute.semantic <= PK_UV) {
            follows_match_ = true;
            add(copied, matched_near, -unit);
            add(along_gate, far, unit);
            if (matched_far) add_between(along_matched_gate, matched_near, matched_far, unit, 0);
        }
        Nearby nearby = {1, {tip}, {}};
        for (uint32_t i = 0; i < nearby.count && nearby.count < tuning::enough_neighbours; i++) {
            uint32_t link = lists.of_wedges[layer_.wedges.of_corners[nearby.corners[i]]];
            for (uint32_t steps = 0; link && steps < longest_walk; steps++, link = lists.of_corners[link - 1]) {
                if (i == 0) add_gate(link - 1);
                if (!with_fit) continue;
                add_if_new(nearby, corners_[link - 1].previous);
                add_if_new(nearby, corners_[link - 1].next);
            }
        }
        if (!with_fit) return;
        int32_t factors[most_fitted] = {};
        fit_affine(corners_, nearby.corners, nearby.count, factors);
        for (uint32_t i = 1; i < nearby.count; i++) add(fitted, nearby.wedges[i], factors[i]);
    }

    // Each expert's prediction of a column, relative to what `near` suggests; `repeated` is left to the caller.
    void predict(int32_t column, Length4* predictions) const {
        int64_t sums[sum_count] = {};
        for (const Term* term = terms_; term != terms_ + term_count_; term++) {
            const int32_t source = term->expert == turned ? 1 - column : column;
            sums[term->expert] += int64_t(step(source, near, term->wedge)) * term->factor;
        }
        sums[similar] += column ? -sums[turned] : sums[turned];
        if (gate.known < 3) sums[unfolded] = sums[similar];
        bool& reflected = habits_.reflected[column & 3];
        if (sums[along_gate] && sums[along_matched_gate]) reflected = (sums[along_gate] ^ sums[along_matched_gate]) < 0;
        if (reflected && follows_match_) sums[copied] = -sums[copied];
        for (uint32_t i = 0; i < expert_count; i++) predictions[i] = divide(sums[i], i < fitted ? gate_weight_ : unit);
        if (layer_.is_usually_zero()) predictions[similar] = step(column, near, 0);
    }

    Length4 step(int32_t column, uint32_t from, uint32_t to) const {
        return surface::offset(suggestion(layer_, wedge_, column, from), suggestion(layer_, wedge_, column, to));
    }

    const uint32_t tip;
    const Gate gate;
    uint32_t near, far, match;  // wedges

private:
    static constexpr uint32_t longest_walk = 12;

    struct Term {
        uint32_t expert, wedge;
        int32_t factor;
    };

    void add(uint32_t expert, uint32_t wedge, int32_t factor) { terms_[term_count_++] = {expert, wedge, factor}; }

    // The factors of the two wedges sum to `total`.
    void add_between(uint32_t expert, uint32_t from, uint32_t to, int32_t factor, int32_t total) {
        add(expert, to, factor);
        add(expert, from, total - factor);
    }

    // A corner's wedge if that is known, else 0.
    uint32_t earlier_wedge(uint32_t corner) const {
        return corner != none && layer_.wedges.of_corners[corner] < wedge_ ? layer_.wedges.of_corners[corner] : 0;
    }

    // A corner of each of some wedges. The first is the tip, whose wedge counts as 0.
    struct Nearby {
        uint32_t count;
        uint32_t corners[most_fitted], wedges[most_fitted];
    };

    void add_if_new(Nearby& nearby, uint32_t corner) const {
        const uint32_t wedge = earlier_wedge(corner);
        uint32_t equals = 0;  // the unused places have 0 too
        for (const uint32_t other : nearby.wedges) equals += other == wedge;
        if (equals || nearby.count == most_fitted) return;
        nearby.corners[nearby.count] = corner;
        nearby.wedges[nearby.count++] = wedge;
    }

    // Where a corner lies beside a gate, in lengths of the gate.
    //
    //                   o corner
    //                   | height
    //       near o------+------o far
    //            <------> share
    struct Place {
        int32_t share, height;
    };
    Place place_of(const Gate& edge, const Vector& heading, Length4 size, uint32_t corner) const {
        const Vector side = side_between(corners_, edge.near, corner);
        return {ratio(along(side, heading), size), ratio(length(cross(heading, side)), size)};
    }

    // A gate counts for less the further it reaches.
    void add_gate(uint32_t corner) {
        const Gate edge(corners_, layer_.wedges, wedge_, corner);
        if (edge.known < 2) return;
        const uint32_t from = earlier_wedge(edge.near), to = earlier_wedge(edge.far),
                       behind = earlier_wedge(edge.behind);
        const Vector line = side_between(corners_, edge.near, edge.far), heading = direction(line);
        const Length4 size = along(line, heading);
        const Place ahead = place_of(edge, heading, size, corner), back = place_of(edge, heading, size, edge.behind);
        const int32_t lift = edge.known < 3 ? 0 : clamp(ratio(ahead.height, back.height), 0, 16 * unit);
        const int32_t reach = (edge.known < 3 ? 16 * unit : lift) + ahead.height + unit / 2;
        const int32_t weight = ratio(2 * unit, scaled(reach, reach)) + unit / 32;
        gate_weight_ += weight;
        add_between(similar, from, to, scaled(ahead.share, weight), weight);
        add_between(unfolded, from, to, scaled(ahead.share + scaled(back.share, lift), weight), weight);
        add_between(unfolded, from, behind, -scaled(lift, weight), 0);
        if (layer_.attribute.semantic != PK_UV) return;
        const int64_t turn =
            int64_t(step(0, from, to)) * step(1, from, behind) - int64_t(step(1, from, to)) * step(0, from, behind);
        if (edge.known == 3 && turn) habits_.flipped = turn < 0;
        add_between(turned, from, to, scaled(ahead.height, habits_.flipped ? -weight : weight), 0);
    }

    const Corners& corners_;
    const Layer& layer_;
    Habits& habits_;
    uint32_t wedge_;
    bool has_looked_ = false;
    bool follows_match_ = false;  // `copied` is the match's step, not its value
    int32_t gate_weight_ = 0;
    uint32_t term_count_ = 0;
    Term terms_[5 + 8 * longest_walk + most_fitted];
};

}  // namespace pk::attributes
