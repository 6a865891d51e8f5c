// Mirrors and copied patches. For each gate it looks for an earlier edge whose surroundings are congruent to the
// gate's, fits a rigid motion to them, and predicts the new face from the face beyond that edge. Nothing of this is
// stored: the decoder makes the same search.
#pragma once

#include "formats/codec/surface/chains.h"
#include "formats/codec/surface/learner.h"
#include "formats/codec/surface/motion.h"
#include "formats/codec/surface/notes.h"
#include "formats/codec/surface/paths.h"

namespace pk::surface {

class Matcher {
public:
    template <class Coder>
    Matcher(Coder& coder, const Notes& notes) : front_(notes.front), notes_(notes) {
        if (!notes.header.uses_matches()) return;
        uint32_t slot_count = 256;
        while (slot_count < notes.header.corner_count && slot_count < 1u << 22) slot_count *= 2;
        edges_.use(coder.template scratch<Chains::Slot>(slot_count), slot_count);
    }

    bool found() const { return matching_built && score_ > 0; }
    bool mirrored() const { return match_ & 1; }
    const Vector& errors() const { return motion_.errors; }

    // Of the face beyond the matched edge; 0 if that is a border.
    uint32_t degree() const { return found() && !front_.is_open(edge_of(match_)) ? notes_.corners[entry()].degree : 0; }

    // The candidates are the edge that the gate's face left it, those at its mirror images, and those of its shape.
    void search(uint32_t gate) {
        score_ = 0;
        is_settled_ = false;
        if (gate == none || !notes_.header.uses_matches()) return;
        gate_ = gate;
        if (notes_.corners[gate].heir) consider(notes_.corners[gate].heir);
        for (uint32_t probe = 0; probe < 5 && !is_settled_; probe++) {
            const bool by_place = probe < 3;
            if (!(by_place ? notes_.header.uses<MeshStage::mirrors>() : notes_.header.uses<MeshStage::patches>()))
                continue;
            const uint32_t key =
                by_place ? place_key(gate, probe) : shape_key(gate, probe == 3 ? -shape_step / 2 : shape_step / 2);
            uint32_t edges[128];
            const uint32_t count = edges_.find(key, tuning::chain_depth, edges);
            for (uint32_t i = 0; i < count; i++) {
                consider(match_of(edges[i], true));
                if (!by_place) consider(match_of(edges[i], false));
            }
        }
        if (!found()) return;
        if (may_turn()) {
            motion_.fit_rigid(pairs_, mirrored());
        } else {
            motion_.fit_flips(pairs_);
        }
    }

    // The corner that matches one of the new face.
    uint32_t source(const NewFace& face, uint32_t corner) const {
        const uint32_t place = notes_.corners[entry()].place;
        const uint32_t steps = mirrored() ? face.end + 1 - corner : corner - face.first;
        return entry() - place + (place + steps) % face.degree();
    }

    // Where the match puts a corner of the new face, as seen from `origin`.
    Vector predict(const NewFace& face, uint32_t corner, const GridPoint& origin) const {
        Vector place = motion_.apply(offset(*start_, front_.point(source(face, corner))));
        move(place, offset(origin, front_.point(gate_)), unit);
        return place;
    }

    bool puts_near(const NewFace& face, uint32_t corner, const GridPoint& point) const {
        if (!found()) return false;
        const Vector miss = predict(face, corner, point);
        bool is_near = true;
        for (uint32_t i = 0; i < 3; i++)
            is_near &= absolute(miss[i]) <= tuning::near_base + errors()[i] * tuning::near_factor;
        return is_near;
    }

    // Says how far to trust the match: for a bit if it `agrees`, and otherwise against.
    void advise(Sum& sum, bool agrees) const {
        const int32_t features[] = {feature_unit, score_ * 8 - feature_unit, is_settled_ * feature_unit, trust_};
        for (const int32_t feature : features) sum.add(!found() ? 0 : agrees ? feature : -feature);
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
            uint32_t theirs = front_.matches[corner] = source(face, corner);
            if (mirrored()) theirs = front_.previous(theirs);
            notes_.corners[corner].heir = match_of(theirs, mirrored());
            notes_.corners[theirs].heir = match_of(corner, mirrored());
        }
        if (front_.is_open(corner)) return;
        offer(corner);
        offer(front_.twins[corner]);
    }

    // Makes an edge a candidate, now that what lies beyond it is known.
    void offer(uint32_t edge) {
        if (notes_.header.uses<MeshStage::mirrors>()) edges_.add(place_key(edge, none), edge);
        if (notes_.header.uses<MeshStage::patches>()) edges_.add(shape_key(edge, 0), edge);
    }

private:
    static constexpr Length4 shape_step = 8 * cell;

    // The vertices that are compared, by their paths from the gate. The first three are of its own face.
    static constexpr uint32_t own_count = 3;
    static constexpr Path paths[Pairs::capacity] = {
        path(""),     path("n"),    path("p"),     path("nn"),    path("nap"),    path("pann"),   path("pap"),
        path("nann"), path("nnap"), path("ppann"), path("nanap"), path("papann"), path("napann"), path("panap"),
    };

    // A match is an edge and whether it is mirrored, so that it runs backwards. 0 is no match.
    static uint32_t match_of(uint32_t edge, bool mirrored) { return edge * 2 + 2 + mirrored; }
    static uint32_t edge_of(uint32_t match) { return match / 2 - 1; }
    bool may_turn() const { return notes_.header.uses<MeshStage::patches>(); }
    uint32_t entry() const { return front_.twins[edge_of(match_)]; }

    // The middle of the edge, with one axis flipped, and rounded to about the edge's length.
    uint32_t place_key(uint32_t edge, uint32_t flipped) const {
        Vector middle = offset({}, front_.point(edge));
        move(middle, offset({}, front_.point(front_.next(edge))), unit);
        const int32_t step = exponential((logarithm(notes_.corners[edge].length) & -512) + 512);
        uint32_t key = 0;
        for (uint32_t i = 0; i < 3; i++) key = hash(key, uint32_t((i == flipped ? -middle[i] : middle[i]) / step));
        return key;
    }

    uint32_t shape_key(uint32_t edge, Length4 nudge) const {
        const CornerNotes* corners = notes_.corners;
        const Length4 size =
            corners[edge].length * 2 + corners[front_.next(edge)].length + corners[front_.previous(edge)].length;
        return hash(corners[edge].degree, uint32_t(size + nudge) / shape_step);
    }

    // The vertex at the end of a path, or null if the path leaves the faces that are known.
    const GridPoint* follow(uint32_t edge, uint32_t mirrored, uint32_t steps) const {
        for (; steps > 1; steps >>= 2) {
            if ((steps & 3) == to_after && front_.is_open(edge)) return nullptr;
            edge = front_.step(edge, (steps & 3) ^ mirrored);
        }
        return &front_.point(mirrored ? front_.next(edge) : edge);
    }

    // How far two points are from being mirror images in the planes of the axes.
    static Length4 asymmetry(const GridPoint& ours, const GridPoint& theirs) {
        Vector gap;
        for (uint32_t i = 0; i < 3; i++)
            gap[i] = absolute(offset(0, ours.axis[i])) - absolute(offset(0, theirs.axis[i]));
        return rough_length(gap);
    }

    void consider(uint32_t match) {
        const uint32_t edge = edge_of(match);
        const CornerNotes &ours = notes_.corners[gate_], &theirs = notes_.corners[edge];
        const Length4 tolerance =
            (tuning::least_tolerance << notes_.header.tolerance()) + (ours.length >> tuning::tolerance_bits);
        if (is_settled_ || ours.degree != theirs.degree || absolute(ours.length - theirs.length) > tolerance) return;
        if (edge == gate_ || (front_.is_open(edge) && !theirs.was_gate)) return;
        const GridPoint* start = follow(edge, match & 1, paths[0]);
        Pairs pairs;
        pairs.count = 0;
        int32_t score = 0, mismatches = 0;
        for (uint32_t i = 0; i < (may_turn() ? Pairs::capacity : tuning::mirror_pairs); i++) {
            const GridPoint *our_point = follow(gate_, 0, paths[i]), *their_point = follow(edge, match & 1, paths[i]);
            if (!our_point || !their_point) continue;
            pairs.ours[pairs.count] = offset(front_.point(gate_), *our_point);
            pairs.theirs[pairs.count] = offset(*start, *their_point);
            const Length4 distortion = may_turn() ? pairs.distortion_of_next() : asymmetry(*our_point, *their_point);
            if (distortion <= tolerance) {
                pairs.count++;
                score += distortion == 0 ? 5 : distortion <= tuning::rounding_noise ? 4 : 2;
            } else {
                if (i < own_count) return;
                mismatches++;
            }
        }
        score -= mismatches * tuning::mismatch;
        if (score <= score_) return;
        score_ = score;
        match_ = match;
        start_ = start;
        pairs_ = pairs;
        is_settled_ = !may_turn() || (!mismatches && pairs.count >= tuning::enough_pairs);
    }

    const Front& front_;
    const Notes& notes_;
    uint32_t gate_ = 0;
    uint32_t match_ = 0;
    const GridPoint* start_ = nullptr;  // the vertex that matches the gate's first
    int32_t score_ = 0;
    int32_t trust_ = 0;        // how matches have fared lately
    bool is_settled_ = false;  // the match is good enough to end the search
    Chains edges_;
    Motion motion_;
    Pairs pairs_;
};

}  // namespace pk::surface
