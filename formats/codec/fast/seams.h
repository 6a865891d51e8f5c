// A layer's seams, face by face. An inner edge belongs to the first of its two faces. One bit says that a face's edges
// are as usual: like those of the face that it copies, or else no seams. Otherwise each has a bit of its own.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/fast/symbols.h"

namespace pk::fast {

class SeamFinder {
public:
    // `earlier` has the seams of the layers before, and `counts` a zero for each vertex. The layer's seams start clear.
    SeamFinder(const attributes::Corners& corners, const attributes::Layer& layer, const uint8_t* earlier,
               uint8_t* counts)
        : corners_(corners), seams_(layer.seams), earlier_(earlier), counts_(counts), kind_(layer.is_direction()) {}

    // It has three or more corners, as only a surface has seams.
    void start_face(uint32_t face) {
        first = corners_.face_starts[face];
        end = corners_.face_starts[face + 1];
        is_copy = corners_.matches && corners_.matches[first] != none;
        mirrored_ = is_copy && corners_[corners_.matches[first + 1]].next == corners_.matches[first];
    }

    bool owns(uint32_t corner) const { return corners_.twins[corner] + 1 > corner + 1; }
    bool usual(uint32_t corner) const {
        return is_copy && seams_[corners_.matches[corner + mirrored_ == end ? first : corner + mirrored_]];
    }

    // Whether a seam so far ends at one of its vertices, or an earlier layer has one here; or whether a copy's gate is
    // off.
    uint32_t face_context() const {
        uint32_t hint = 0;
        if (is_copy) {
            hint = 4 + (seams_[first] != usual(first));
        } else {
            const auto at = [&](uint32_t corner) {
                return (counts_[corners_.vertices[corner]] == 1) | earlier_[corner] << 1;
            };
            hint = at(first) | at(first + 1) | at(first + 2) | at(end - 1);
        }
        return bit::usual_seams[(kind_ * 6 + hint) * 4 + (recent_ & 3)];
    }
    void note_face(bool was_usual) { recent_ = 2 * recent_ + was_usual; }

    // A seam seldom ends in the open, so the last edge at a vertex with one seam is another.
    uint32_t edge_context(uint32_t corner) const {
        const attributes::Corner &own = corners_[corner], &twin = corners_[own.twin];
        const auto is_known = [&](uint32_t edge) { return edge < corner || corners_.twins[edge] + 1 <= corner; };
        const auto state = [&](uint32_t at, uint32_t one, uint32_t other) {
            return 2 * at_most(counts_[corners_.vertices[at]], 2) + (is_known(one) && is_known(other));
        };
        const uint32_t start = state(corner, own.previous, twin.next),
                       finish = state(own.next, own.next, twin.previous);
        const uint32_t high = start > finish ? start : finish, ends = high * (high + 1) / 2 + start + finish - high;
        const uint32_t hint = is_copy ? 2 + usual(corner) : seams_[corners_[own.next].next];
        return bit::seam[((kind_ * 4 + hint) * 2 + earlier_[corner]) * 21 + ends];
    }

    void mark(uint32_t corner) {
        const uint32_t twin = corners_.twins[corner], from = corners_.vertices[corner];
        const uint32_t to = corners_.vertices[corner + 1 == end ? first : corner + 1];
        seams_[corner] = seams_[twin] = 1;
        counts_[from]++;
        counts_[to]++;
    }

    uint32_t first = 0, end = 0;  // the face's corners
    bool is_copy = false;

private:
    const attributes::Corners corners_;
    uint8_t* seams_;
    const uint8_t* earlier_;
    uint8_t* counts_;  // of the seams at each vertex
    uint32_t kind_, recent_ = 0;
    bool mirrored_ = false;
};

PK_FLATTENED inline void read_seams(SymbolReader& reader, SeamFinder finder, uint32_t face_count) {
    SymbolReader symbols = reader;
    for (uint32_t face = 0; face < face_count; face++) {
        finder.start_face(face);
        const bool is_usual = symbols.bit(finder.face_context());
        finder.note_face(is_usual);
        if (!is_usual) {
            for (uint32_t corner = finder.first; corner < finder.end; corner++) {
                if (finder.owns(corner) && symbols.bit(finder.edge_context(corner))) finder.mark(corner);
            }
        } else if (finder.is_copy) {
            for (uint32_t corner = finder.first; corner < finder.end; corner++) {
                if (finder.usual(corner) && finder.owns(corner)) finder.mark(corner);
            }
        }
    }
    reader = symbols;
}

}  // namespace pk::fast
