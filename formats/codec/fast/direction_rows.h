// The rows of normals and tangents. A wedge usually has the row of the one that it copies, or else zeros.
#pragma once

#include "formats/codec/attributes/directions.h"
#include "formats/codec/fast/symbols.h"
#include "formats/codec/fast/value_predictor.h"

namespace pk::fast {

// How a row differs from the usual one: a sum of these.
enum DirectionChange : uint32_t {
    other_axis = 1,
    no_steps = 2,
    own_steps = 4,
    nearby_steps = 6,  // their differences follow
    steps_mask = 6,
    other_hand = 8,
};

struct DirectionRow {
    int32_t axis, across, along, handedness;
};

class UsualDirections {
public:
    UsualDirections(const attributes::Corners& corners, const attributes::Layer& layer)
        : corners_(corners), layer_(layer), has_hand_(layer.width() > attributes::handedness_column) {}

    // A mirror negates the steps across, which are shifted by a half in odd rows of the lattice.
    DirectionRow start_wedge(uint32_t wedge) {
        const uint32_t tip = layer_.wedges.firsts[wedge],
                       matched = matched_wedge(corners_.matches, layer_.wedges, tip, wedge);
        const int32_t* const row = layer_.row(matched);
        DirectionRow usual = {row[0], row[1], row[2],
                              has_hand_ ? layer_.row(wedge - 1)[attributes::handedness_column] : 0};
        state_ = (matched != 0) + ((usual.across | usual.along) != 0);
        if (state_ == 2 && corners_[corners_.matches[corners_[tip].next]].next == corners_.matches[tip])
            usual.across = wrapping_difference(-(usual.along & 1), usual.across);
        return usual;
    }

    uint32_t usual_context() const {
        return bit::usual_direction[(layer_.is_morph() * 3 + state_) * 8 + (recent_ & 7)];
    }
    uint32_t change_context() const { return symbol::direction[state_ * 2 + (recent_ & 1)]; }
    uint32_t axis_context(const DirectionRow& usual) const { return symbol::axis[usual.axis != 0]; }
    uint32_t across_context(uint32_t steps) const {
        return symbol::turn[steps == nearby_steps ? 12 : at_most(octave(recent_steps_ / 4), 5)];
    }
    uint32_t along_context(uint32_t steps, int32_t across) const {
        if (steps == nearby_steps) return symbol::turn[13 + (across != 0)];
        return symbol::turn[across ? 7 + at_most(octave(recent_steps_ / 8 + magnitude(across)), 4) : 6];
    }

    void note_steps(int32_t across, int32_t along) {
        recent_steps_ = recent_steps_ / 2 + at_most(magnitude(across), 255) + at_most(magnitude(along), 255);
    }

    void end_wedge(uint32_t wedge, const DirectionRow& found, bool was_usual) {
        int32_t* const row = layer_.row(wedge);
        row[0] = found.axis, row[1] = found.across, row[2] = found.along;
        if (has_hand_) row[attributes::handedness_column] = found.handedness;
        recent_ = 2 * recent_ + was_usual;
    }

private:
    const attributes::Corners corners_;
    const attributes::Layer layer_;
    bool has_hand_;
    uint32_t state_ = 0;  // no match, one without steps, or one with
    uint32_t recent_ = 0, recent_steps_ = 0;
};

PK_FLATTENED inline void read_direction_rows(SymbolReader& reader, UsualDirections usual, uint32_t wedge_end) {
    SymbolReader symbols = reader;
    for (uint32_t wedge = 1; wedge < wedge_end; wedge++) {
        DirectionRow row = usual.start_wedge(wedge);
        const bool is_usual = symbols.bit(usual.usual_context());
        if (!is_usual) {
            const uint32_t change = symbols.symbol(usual.change_context()), steps = change & steps_mask;
            if (change & other_axis) row.axis = int32_t(symbols.number(usual.axis_context(row)));
            if (steps == no_steps || steps == own_steps) row.across = row.along = 0;
            if (steps >= own_steps) {
                const int32_t across = symbols.signed_number(usual.across_context(steps), fine_bins);
                const int32_t along = symbols.signed_number(usual.along_context(steps, across), fine_bins);
                row.across = wrapping_sum(row.across, across);
                row.along = wrapping_sum(row.along, along);
                if (steps == own_steps) usual.note_steps(across, along);
            }
            row.handedness ^= int32_t(change / other_hand);
        }
        usual.end_wedge(wedge, row, is_usual);
    }
    reader = symbols;
}

}  // namespace pk::fast
