// The traversal of a surface, face by face. It interleaves connectivity and positions, so that
// each can predict the other. After Touma and Gotsman, "Triangle mesh compression", and Isenburg and Snoeyink, "Face
// fixer".
//
// A model chooses the gates and codes each answer. A guide knows the answers: the encoder's looks them up in the
// source, and the decoder's is blank.
#pragma once

#include "formats/codec/surface/front.h"
#include "formats/codec/surface/header.h"

namespace pk::surface {

struct BlankGuide {
    static Header header() { return {}; }
    static uint32_t enter(const Front& /*front*/, uint32_t /*gate*/) { return 0; }  // the degree beyond; 0 on a border
    static Link link(const Front& /*front*/, const NewFace& /*face*/) { return {}; }
    static uint32_t far_edge() { return 0; }
    static GridPoint point(uint32_t /*corner*/) { return {}; }
    static uint32_t diagonal() { return 0; }
};

template <class Model, class Coder, class Guide>
class Traversal {
public:
    // The surface is left in scratch memory, and the rest is released.
    static Surface code(Coder& coder, Guide& guide) {
        coder.account(Topic::faces);
        Header header = guide.header();
        header.corner_count = coder.number(header_stream, header.corner_count);
        header.options = coder.number(header_stream, header.options, 1);
        coder.require(header.corner_count < 1u << 30);

        if constexpr (Coder::modelled) Model::prepare(coder, header);
        Traversal traversal(coder, guide, header);
        while (traversal.front_.corner_count < header.corner_count && !coder.failed()) traversal.code_face();
        if constexpr (Coder::modelled) traversal.model_.finish();
        coder.release(traversal.mark_);
        return traversal.front_;
    }

private:
    Traversal(Coder& coder, Guide& guide, const Header& header)
        : front_(make_room(coder, header)),
          coder_(coder),
          header_(header),
          mark_(coder.mark()),
          model_(coder, guide, front_, header_) {
        if constexpr (Coder::modelled) {
            front_.neighbours[0] = take_memory<Front::Neighbours>(coder, header.lasts, header.corner_count);
        }
        front_.neighbours[1] = take_memory<Front::Neighbours>(coder, header.lasts, header.corner_count);
    }

    static Front make_room(Coder& coder, const Header& header) {
        const uint32_t count = header.corner_count, face_limit = count / 3;
        Front front = {};
        front.points = take_memory<GridPoint>(coder, header.lasts, header.vertex_limit());
        front.face_starts = coder.template scratch<uint32_t>(face_limit + 1);
        front.diagonals = coder.template scratch<uint8_t>(face_limit);
        front.vertices = take_memory<uint32_t>(coder, header.lasts, count);
        front.twins = take_memory<uint32_t>(coder, header.lasts, count);
        if (Coder::modelled && header.uses_matches()) front.matches = coder.template scratch<uint32_t>(count);
        return front;
    }

    void code_face() {
        const uint32_t gate = model_.next_gate(), first = front_.corner_count;
        uint32_t degree = model_.code_degree(gate);
        if (degree == 0 && gate != none) return;
        if (!coder_.require(degree >= 3 && degree <= header_.corner_count - first && (!only_triangles || degree == 3)))
            return;
        if (only_triangles) degree = 3;
        NewFace face = {gate, first, first + degree, first, first + degree - 1, first, first};
        front_.face_starts[++front_.face_count] = front_.corner_count = face.end;
        if constexpr (Coder::modelled) {
            for (uint32_t corner = first, previous = face.high; corner < face.end; previous = corner++) {
                front_.step(previous, to_next) = corner;
                front_.step(corner, to_previous) = previous;
            }
        }
        if (gate != none) {
            face.back = front_.before(gate);
            face.ahead = front_.after(gate);
            front_.vertices[face.low++] = front_.vertices[face.ahead];
            front_.vertices[face.low++] = front_.vertices[gate];
            glue(face, first, gate);
        }
        while (face.low <= face.high && !coder_.failed()) code_corner(face);
        if (coder_.failed()) return;
        if (face.ahead == face.back) {
            glue(face, face.high, face.ahead);
        } else {
            add_to_front(face, face.high);
            front_.chain(face.high, face.ahead);
        }
        model_.finish_face(face);
    }

    // Gives a vertex to one more corner, and settles the edge between it and the known corners.
    void code_corner(NewFace& face) {
        const Link link = face.gate == none ? Link::fresh : model_.code_link(face);
        if (link == Link::ahead) {
            const uint32_t edge = face.ahead;
            face.ahead = front_.after(edge);
            front_.vertices[face.high] = front_.vertices[face.ahead];
            glue(face, face.high--, edge);
            return;
        }
        if (link == Link::fresh) {
            if (!coder_.require(front_.vertex_count < header_.vertex_limit())) return;
            model_.code_point(face, front_.points[front_.vertex_count]);
            front_.vertices[face.low] = front_.vertex_count++;
            if (face.low != face.first) add_to_front(face, face.low - 1);
        } else {
            const uint32_t edge = link == Link::back ? face.back : model_.code_far_edge(face);
            if (!coder_.require(edge < face.first)) return;
            const uint32_t arriving = front_.before(edge);
            front_.vertices[face.low] = front_.vertices[edge];
            if (link == Link::back) {
                glue(face, face.low - 1, edge);
            } else {
                add_to_front(face, face.low - 1);
                front_.chain(face.low - 1, edge);
            }
            face.back = arriving;
        }
        face.low++;
    }

    void add_to_front(NewFace& face, uint32_t edge) {
        front_.twins[edge] = none;
        front_.chain(face.back, edge);
        face.back = edge;
    }

    void glue(const NewFace& face, uint32_t edge, uint32_t twin) {
        if (!coder_.require(twin < face.first && front_.is_open(twin))) return;
        front_.twins[edge] = twin;
        front_.twins[twin] = edge;
        if constexpr (Coder::modelled) {
            front_.chain(edge, twin);
            front_.chain(twin, edge);
        }
    }

    Front front_;
    Coder& coder_;
    Header header_;
    typename Coder::Mark mark_;
    Model model_;
};

}  // namespace pk::surface
