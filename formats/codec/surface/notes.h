// What the `min` model notes about each vertex and each corner, beside the surface itself.
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/header.h"

namespace pk::surface {

struct VertexNotes {
    uint16_t angle;  // the sum over its faces so far
    uint16_t faces;
    Vector misses;  // how far off its prediction was, in the order in which the axes were coded
};

struct CornerNotes {
    uint32_t degree, place;  // of its face, and in its face
    Length4 length;          // of its edge
    uint32_t queued_next;    // for the GateQueue
    uint32_t heir;           // for the Matcher
    bool was_gate;
    uint8_t diagonal;  // as in Surface, if this corner were the first
};

struct Notes {
    const Front& front;
    VertexNotes* vertices;
    CornerNotes* corners;
    Header header;

    VertexNotes& vertex_at(uint32_t corner) const { return vertices[front.vertices[corner]]; }
};

}  // namespace pk::surface
