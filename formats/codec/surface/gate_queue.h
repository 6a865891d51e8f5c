// The order of the `min` traversal: next is the edge that ends at the vertex with the largest sum of angles. Closing
// the fullest fan first keeps the front convex, so it rarely meets itself. After Lee, Alliez and Desbrun,
// "Angle-Analyzer".
#pragma once

#include "formats/codec/surface/notes.h"

namespace pk::surface {

class GateQueue {
public:
    // Each corner of a finished face queues the gate that ends at its vertex.
    void add_corner(const Notes& notes, uint32_t corner, int32_t angle) {
        VertexNotes& vertex = notes.vertex_at(corner);
        vertex.angle = uint16_t(vertex.angle + angle);
        vertex.faces++;
        const int32_t index = clamp(vertex.angle / 32, 0, level_count - 1);
        Level& level = levels_[index];
        (level.head ? notes.corners[level.tail].queued_next : level.head) = corner + 1;
        level.tail = corner;
        filled_ |= 1u << index;
    }

    uint32_t pop(const Notes& notes) {
        for (; filled_; filled_ ^= 1u << top_bit(filled_)) {
            for (uint32_t& head = levels_[top_bit(filled_)].head; head;) {
                const uint32_t corner = head - 1, arriving = notes.front.previous(corner);
                const uint32_t gate = notes.front.is_open(arriving) ? arriving : notes.front.before(corner);
                head = notes.corners[corner].queued_next;
                if (!notes.front.is_open(gate) || notes.corners[gate].was_gate) continue;
                notes.corners[gate].was_gate = true;
                return gate;
            }
        }
        return none;
    }

private:
    static constexpr int32_t level_count = 32;

    struct Level {
        uint32_t head;  // a corner plus one, as is CornerNotes::queued_next
        uint32_t tail;
    };
    Level levels_[level_count] = {};
    uint32_t filled_ = 0;  // a bit for each level that may have a gate
};

}  // namespace pk::surface
