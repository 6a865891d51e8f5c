// The traversal of a surface, face by face, that all profiles share. It interleaves connectivity and positions, so that
// each can predict the other. After Touma and Gotsman, "Triangle mesh compression", and Isenburg and Snoeyink, "Face
// fixer".
//
// A model chooses the gates and codes each answer. A guide knows the answers: the encoder's looks them up in the
// source, and the decoder's is blank.
#pragma once

#include "formats/codec/surface/front.h"
#include "formats/codec/surface/header.h"

namespace pk::surface {

// A new vertex as the mirror image of an earlier one.
struct Image {
    uint32_t flips;  // a bit for each axis; 0 if it is no image
    uint32_t vertex;
};

struct BlankGuide {
    static Header header() { return {}; }
    static uint32_t enter(const Front& /*front*/, uint32_t /*gate*/) { return 0; }  // the degree beyond; 0 on a border
    static Link link(const Front& /*front*/, const NewFace& /*face*/) { return {}; }
    static uint32_t far_edge() { return 0; }
    static GridPoint point(uint32_t /*corner*/) { return {}; }
    static Image image(const Front& /*front*/, uint32_t /*corner*/, const GridPoint& /*predicted*/, uint32_t /*last*/) {
        return {};
    }
    static uint32_t diagonal() { return 0; }
};

// Gives a vertex to one more corner of the face.
template <class Coder, class Model>
void code_corner(Coder& coder, Model& model, Front& front, NewFace& face, uint32_t vertex_limit) {
    const Link link = face.gate == none ? Link::fresh : model.code_link(face);
    if (link == Link::fresh) {
        if (!coder.require(front.vertex_count < vertex_limit)) return;
        front.vertices[face.low] = front.vertex_count;
        model.code_point(face, front.points[front.vertex_count]);
        front.vertex_count++;
        face.low++;
        return;
    }
    const uint32_t edge = link == Link::ahead  ? face.edge_ahead(front)
                          : link == Link::back ? face.edge_back(front)
                                               : model.code_far_edge(face);
    if (!coder.require(edge < face.first && front.is_open(edge))) return;
    front.splice(link == Link::ahead ? face.high-- : face.low++, edge);
}

template <class Coder, class Model>
void code_face(Coder& coder, Model& model, Front& front, uint32_t gate, uint32_t degree, uint32_t vertex_limit) {
    const uint32_t first = front.corner_count, end = first + degree;
    NewFace face = {gate, first, end, first, end - 1};
    for (uint32_t corner = first, previous = end - 1; corner < end; previous = corner++) {
        front.steps[previous].to[to_next] = corner;
        front.steps[corner].to[to_previous] = previous;
        front.twins[corner] = none;
        front.chain(previous, corner);
    }
    front.face_starts[++front.face_count] = front.corner_count = end;
    if (gate != none) {
        front.splice(first, front.after(gate));
        front.splice(first + 1, gate);
        face.low += 2;
    }
    while (face.low <= face.high && !coder.failed()) code_corner(coder, model, front, face, vertex_limit);
    if (coder.failed()) return;
    for (uint32_t edge = first; edge < end; edge++) {
        const uint32_t twin = front.after(edge);
        if (twin >= first || twin != front.before(edge)) continue;
        front.twins[edge] = twin;
        front.twins[twin] = edge;
    }
    model.finish_face(face);
}

// The surface is left in scratch memory, and the rest is released.
template <template <class, class> class Model, class Coder, class Guide>
Surface traverse(Coder& coder, Guide& guide) {
    coder.account(Topic::faces);
    Header header = guide.header();
    header.corner_count = coder.number(header_stream, header.corner_count);
    header.options = coder.number(header_stream, header.options, 1);

    const uint32_t corner_count = header.corner_count, vertex_limit = header.vertex_limit();
    Front front = {};
    front.points = coder.template scratch<GridPoint>(vertex_limit);
    front.face_starts = coder.template scratch<uint32_t>(corner_count / 3 + 1);
    front.diagonals = coder.template scratch<uint8_t>(corner_count / 3);
    front.vertices = coder.template scratch<uint32_t>(corner_count);
    front.twins = coder.template scratch<uint32_t>(corner_count);
    if (Coder::modelled && header.uses_matches()) {
        front.matches = coder.template scratch<uint32_t>(corner_count);
    }
    const auto mark = coder.mark();
    front.steps = coder.template scratch<Front::Steps>(corner_count);
    Model<Coder, Guide> model(coder, guide, front, header);

    while (front.corner_count < corner_count && !coder.failed()) {
        const uint32_t gate = model.next_gate();
        const uint32_t degree = model.code_degree(gate);
        if (degree == 0 && gate != none) continue;
        if (!coder.require(degree >= 3 && degree <= corner_count - front.corner_count)) break;
        code_face(coder, model, front, gate, degree, vertex_limit);
    }
    coder.release(mark);
    return front;
}

}  // namespace pk::surface
