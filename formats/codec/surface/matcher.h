// Mirrors and copied patches. For each gate it looks for an earlier edge whose surroundings are congruent to the
// gate's, fits a rigid motion to them, and predicts the new face from the face beyond that edge. Nothing of this is
// stored: the decoder makes the same search.
#pragma once

#include "formats/codec/surface/patch_fit.h"
#include "formats/codec/surface/paths.h"
#include "formats/codec/surface/shelf.h"
#include "formats/codec/surface/thoroughness.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

class Matcher {
public:
    template <class Coder>
    Matcher(Coder& coder, const Notes& notes, Shelf* shelf, const Thoroughness& thoroughness)
        : front_(notes.front), notes_(notes), shelf_(shelf), thoroughness_(thoroughness) {
        if (!notes.header.uses_matches() || coder.failed()) return;
        uint32_t slot_count = 256;
        const uint32_t edge_count = notes.header.corner_count / (is_thin() ? 3 : 1);
        while (slot_count < edge_count && slot_count < 1u << 22) slot_count *= 2;
        edges_.start(coder, false, slot_count);
    }

    bool found() const { return matching_built && score_ > 0; }
    bool mirrored() const { return match_ & 1; }
    bool is_own() const { return !is_shelved(match_); }
    const Vector& errors() const { return motion_.errors; }

    // Of the face beyond the matched edge; 0 if that is a border.
    uint32_t degree() const { return found() && entry() != none ? source_->corners[entry()].degree : 0; }
    uint32_t diagonal(const NewFace& face) const { return source_->corners[source(face, face.first)].diagonal; }

    // The candidates are the edge that the gate's face left it, those at its mirror images, and those of its shape.
    // Earlier surfaces are the last resort, so that Surface::matches does not depend on them.
    void search(uint32_t gate) {
        score_ = 0;
        is_settled_ = false;
        if (gate == none) own_ = {front_, notes_.corners};
        if (gate == none || !notes_.header.uses_matches()) return;
        gate_ = gate;
        has_surroundings_ = false;
        const uint32_t heir = notes_.corners[gate].heir;
        if (heir && !is_shelved(heir)) consider(heir);
        if (notes_.header.uses<MeshStage::mirrors>()) consider_images();
        if (may_turn() && score_ < thoroughness_.good_score) consider_shapes(edges_);
        if (shelf_built && may_turn() && !found() && shelf_ && shelf_->count) {
            if (is_shelved(heir)) consider(heir);
            consider_shapes(shelf_->edges);
        }
        if (!found()) return;
        if (may_turn()) {
            motion_.fit_rigid(pairs_[best_pairs_], mirrored());
        } else {
            motion_.fit_flips(pairs_[best_pairs_]);
        }
    }

    // The corner that matches one of the new face.
    uint32_t source(const NewFace& face, uint32_t corner) const {
        const uint32_t place = source_->corners[entry()].place;
        const uint32_t steps = mirrored() ? face.end + 1 - corner : corner - face.first;
        uint32_t their_place = place + steps;
        if (their_place >= face.degree()) their_place %= face.degree();
        return entry() - place + their_place;
    }

    // Where the match puts a corner of the new face, as seen from `origin`.
    Vector predict(const NewFace& face, uint32_t corner, const GridPoint& origin) const {
        return motion_.apply(offset(*start_, source_->front.point(source(face, corner)))) +
               offset(origin, front_.point(gate_));
    }

    bool puts_near(const NewFace& face, uint32_t corner, const GridPoint& point) const {
        if (!found()) return false;
        const Vector miss = predict(face, corner, point);
        bool is_near = true;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            is_near &= absolute(miss[i]) <= tuning::near_base + errors()[i] * tuning::near_factor;
        }
        return is_near;
    }

    // Says how far to trust the match: for a bit if it `agrees`, and otherwise against.
    template <class Sum>
    PK_INLINE void advise(Sum& sum, bool agrees) const {
        const int32_t features[] = {feature_unit, score_ * 8 - feature_unit, is_settled_ * feature_unit, trust_};
        const int32_t sign = !found() ? 0 : agrees ? 1 : -1;
        PK_UNROLLED for (const int32_t feature : features) sum.add(feature * sign);
    }

    // A match that is wrong once is dropped for the rest of the face.
    void judge(bool was_right) {
        if (!found()) return;
        trust_ += ((was_right ? feature_unit : -4 * feature_unit) - trust_) >> 4;
        if (!was_right) score_ = 0;
    }

    // For each corner of a finished face.
    void add_corner(const NewFace& face, uint32_t corner) {
        front_.matches[corner] = none;
        if (found()) {
            const uint32_t their_corner = source(face, corner);
            const uint32_t theirs = mirrored() ? source_->front.previous(their_corner) : their_corner;
            notes_.corners[corner].heir = match_ + 2 * (theirs - edge_of(match_));
            if (is_own()) {
                front_.matches[corner] = their_corner;
                notes_.corners[theirs].heir = match_of(corner) + mirrored();
            }
        }
        if (front_.is_open(corner)) return;
        if (is_thin() && (found() || corner != face.first)) return;
        offer(corner, front_.twins[corner]);
    }

    // Makes an edge a candidate, now that what lies beyond it is known. Its twin, if it has one, is in the same place.
    void offer(uint32_t edge, uint32_t twin = none) {
        const uint32_t place = notes_.header.uses<MeshStage::mirrors>() ? place_key(edge, none) : 0;
        offer_side(edge, place);
        if (twin != none) offer_side(twin, place);
    }

    // Offers the finished surface to later ones.
    template <class Coder>
    void shelve(Coder& coder, const Allowance& allowance) const {
        if (shelf_->size.grows_with(front_.corner_count, allowance)) shelf_->edges.grow(coder, shelf_->size.entries());
        Source* const source = coder.template history<Source>(1);
        if (coder.failed()) return;
        *source = own_;
        for (uint32_t edge = 0; edge < front_.corner_count; edge++) {
            shelf_->edges.add(shape_key(edge, 0), shelved | shelf_->count << place_shift | match_of(edge));
        }
        shelf_->corner_count += front_.corner_count;
        shelf_->sources[shelf_->count++] = source;
    }

private:
    static constexpr Length4 shape_step = 8 * cell;

    // The vertices that are compared, by their paths from the gate. The first three are of its own face.
    static constexpr uint32_t own_count = 3;
    static constexpr Path paths[Pairs::capacity] = {
        path(""),     path("n"),    path("p"),     path("nn"),    path("nap"),    path("pann"),   path("pap"),
        path("nann"), path("nnap"), path("ppann"), path("nanap"), path("papann"), path("napann"), path("panap"),
    };

    // A match is a number for an edge, plus 1 if it is mirrored and so runs backwards. 0 is no match. In an earlier
    // surface it also has the `shelved` bit, and that surface's place on the shelf.
    static constexpr uint32_t shelved = 1u << 31, place_shift = Shelf::corner_bits + 1;
    static bool is_shelved(uint32_t match) { return shelf_built && match & shelved; }
    static uint32_t match_of(uint32_t edge) { return edge * 2 + 2; }
    static uint32_t edge_of(uint32_t match) {
        return (is_shelved(match) ? match % (1u << place_shift) : match) / 2 - 1;
    }

    bool may_turn() const { return notes_.header.uses<MeshStage::patches>(); }
    bool is_thin() const { return thoroughness_.thins_mirrors && !may_turn(); }
    uint32_t entry() const { return source_->front.twins[edge_of(match_)]; }

    void offer_side(uint32_t edge, uint32_t place) {
        if (notes_.header.uses<MeshStage::mirrors>()) edges_.add(place, match_of(edge));
        if (notes_.header.uses<MeshStage::patches>()) edges_.add(shape_key(edge, 0), match_of(edge));
    }

    // The middle of the edge, with one axis flipped, and rounded to about the edge's length.
    uint32_t place_key(uint32_t edge, uint32_t flipped) const {
        const Vector middle = offset({}, front_.point(edge)) + offset({}, front_.point(front_.next(edge)));
        const int32_t shift = clamp(int32_t(top_bit(uint32_t(notes_.corners[edge].length)) & ~1u) + 2, 0, 24);
        uint32_t key = 0;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            const int32_t steps = absolute(middle[i]) >> shift;
            key = hash(key, uint32_t((i == flipped) != (middle[i] < 0) ? -steps : steps));
        }
        return key;
    }

    uint32_t shape_key(uint32_t edge, Length4 nudge) const {
        const CornerNotes* corners = notes_.corners;
        const Length4 size =
            corners[edge].length * 2 + corners[front_.next(edge)].length + corners[front_.previous(edge)].length;
        return hash(corners[edge].degree, uint32_t(size + nudge) / shape_step);
    }

    // The vertex at the end of a path, or null if the path leaves the faces that are known.
    PK_INLINE static const GridPoint* follow(const Front& front, uint32_t edge, uint32_t mirrored, uint32_t steps) {
        PK_FULLY_UNROLLED for (; steps > 1; steps >>= 2) {
            if ((steps & 3) == to_after && front.is_open(edge)) return nullptr;
            edge = front.step(edge, (steps & 3) ^ mirrored);
        }
        return &front.point(mirrored ? front.next(edge) : edge);
    }

    // How far two points are from being mirror images in the planes of the axes.
    static Length4 asymmetry(const GridPoint& ours, const GridPoint& theirs) {
        Vector gap;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            gap[i] = absolute(offset(0, ours.axis[i])) - absolute(offset(0, theirs.axis[i]));
        }
        return rough_length(gap);
    }

    void consider_all(const Chains& chains, uint32_t key, bool also_unmirrored) {
        chains.visit(key, thoroughness_.chain_depth, [&](uint32_t match) {
            consider(match + 1);
            if (also_unmirrored) consider(match);
            return !is_settled_;
        });
    }

    // Where mirrors are thinned, most gates try only the plane that served last, and none if that was long ago.
    void consider_images() {
        const bool tries_all = !is_thin() || ++failures_ % tuning::mirror_period == 0;
        for (uint32_t axis = 0; axis < 3 && !is_settled_; axis++) {
            if (!tries_all && (axis != mirror_axis_ || failures_ > tuning::mirror_patience)) continue;
            consider_all(edges_, place_key(gate_, axis), false);
            if (is_settled_) mirror_axis_ = axis;
        }
        if (is_settled_) failures_ = 0;
    }

    // Rounding may have put the gate's shape on either side of a step.
    void consider_shapes(const Chains& chains) {
        for (Length4 nudge = -shape_step / 2; nudge < shape_step && !is_settled_; nudge += shape_step) {
            consider_all(chains, shape_key(gate_, nudge), true);
        }
    }

    void survey_gate() {
        has_surroundings_ = true;
        known_count_ = 0;
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < Pairs::capacity; i++) {
            if (i == tuning::mirror_pairs && !may_turn()) break;
            const GridPoint* const point = surroundings_[i].point = follow(front_, gate_, 0, paths[i]);
            if (point) surroundings_[i].offset = offset(front_.point(gate_), *point);
            known_count_ += point != nullptr;
        }
    }

    PK_INLINE void consider(uint32_t match) {
        const Source& source = is_shelved(match) ? *shelf_->sources[(match ^ shelved) >> place_shift] : own_;
        const uint32_t edge = edge_of(match);
        const CornerNotes &ours = notes_.corners[gate_], &theirs = source.corners[edge];
        const Length4 tolerance =
            (tuning::least_tolerance << notes_.header.tolerance()) + (ours.length >> tuning::tolerance_bits);
        if (is_settled_ || ours.degree != theirs.degree || absolute(ours.length - theirs.length) > tolerance) return;
        if (match / 2 == match_of(gate_) / 2 || (source.front.is_open(edge) && !theirs.was_gate)) return;
        if (!found() || match != match_) compare(source, match, tolerance);
    }

    // Adopts a match if it scores more than the best so far. It gives up as soon as it cannot.
    void compare(const Source& source, uint32_t match, Length4 tolerance) {
        constexpr int32_t exact_score = 5;
        if (!has_surroundings_) survey_gate();
        const uint32_t edge = edge_of(match);
        const GridPoint* start = follow(source.front, edge, match & 1, paths[0]);
        Pairs& pairs = pairs_[!best_pairs_];
        pairs.count = 0;
        int32_t score = exact_score * known_count_, mismatches = 0;  // if all the rest are exact
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < Pairs::capacity; i++) {
            if (i == tuning::mirror_pairs && !may_turn()) break;
            if (score <= score_) return;
            const Neighbour& ours = surroundings_[i];
            if (!ours.point) continue;
            const GridPoint* const theirs = follow(source.front, edge, match & 1, paths[i]);
            score -= exact_score;
            if (!theirs) continue;
            pairs.ours[pairs.count] = ours.offset;
            pairs.theirs[pairs.count] = offset(*start, *theirs);
            const Length4 distortion =
                may_turn() ? pairs.distortion_of_next(tolerance) : asymmetry(*ours.point, *theirs);
            if (distortion <= tolerance) {
                pairs.count++;
                score += distortion == 0 ? exact_score : distortion <= tuning::rounding_noise ? 4 : 2;
            } else {
                if (i < own_count) return;
                score -= tuning::mismatch;
                mismatches++;
            }
        }
        if (score <= score_) return;
        score_ = score;
        match_ = match;
        source_ = &source;
        start_ = start;
        best_pairs_ = !best_pairs_;
        is_settled_ = !may_turn() || (!mismatches && pairs.count >= tuning::enough_pairs);
    }

    const Front& front_;
    const Notes& notes_;
    Shelf* shelf_;
    const Thoroughness& thoroughness_;
    uint32_t gate_ = 0;
    uint32_t match_ = 0;
    const GridPoint* start_ = nullptr;  // the vertex that matches the gate's first
    int32_t score_ = 0;
    int32_t trust_ = 0;        // how matches have fared lately
    bool is_settled_ = false;  // the match is good enough to end the search
    const Source* source_ = nullptr;
    Source own_;
    Chains edges_;
    PatchFit motion_;
    Pairs pairs_[2];  // of the best match, and of the one being compared
    bool best_pairs_ = false;
    uint32_t mirror_axis_ = 0, failures_ = 0;  // of the last mirror image, and the gates since

    // Where each path leads from the gate.
    struct Neighbour {
        const GridPoint* point;
        Vector offset;
    };
    Neighbour surroundings_[Pairs::capacity];
    int32_t known_count_ = 0;
    bool has_surroundings_ = false;
};

}  // namespace pk::surface
