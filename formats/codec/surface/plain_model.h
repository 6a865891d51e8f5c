// The model of the `raw` and `fast` profiles: a spiral of faces, and parallelogram prediction into byte streams.
#pragma once

#include "formats/codec/surface/traversal.h"

namespace pk {

template <class Coder, class Guide>
class PlainModel {
public:
    PlainModel(Coder& coder, Guide& guide, Front& front, const SurfaceHeader& header)
        : coder_(coder), guide_(guide), front_(front), header_(header) {
        gates_ = coder.template scratch<uint32_t>(header.corner_count);
    }

    uint32_t next_gate() {
        while (gate_count_) {
            if (front_.is_open(gates_[--gate_count_])) return gates_[gate_count_];
        }
        return none;
    }

    uint32_t code_degree(uint32_t gate) { return coder_.number(degree_stream, guide_.enter(front_, gate)); }

    Link code_link(const NewFace& face) {
        return Link(coder_.number(link_stream, uint32_t(guide_.link(front_, face))));
    }

    uint32_t code_far_edge(const NewFace& face) {
        return face.first - coder_.number(far_link_stream, face.first - guide_.far_edge());
    }

    void code_point(const NewFace& face, GridPoint& point) {
        const GridPoint actual = guide_.point(face.low), predicted = parallelogram(front_, face);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int32_t residual = wrapping_difference(actual.axis[axis], predicted.axis[axis]);
            point.axis[axis] =
                wrapping_sum(predicted.axis[axis], code_signed(coder_, first_position_stream + axis, residual));
        }
    }

    void finish_face(const NewFace& face) {
        if (face.degree() == 4 && header_.has(SurfaceOption::quads)) {
            const uint32_t diagonal = coder_.number(diagonal_stream, guide_.diagonal());
            coder_.require(diagonal <= 2);
            front_.diagonals[front_.face_count - 1] = uint8_t(diagonal);
        }
        for (uint32_t edge = face.first; edge < face.end; edge++) {
            if (front_.is_open(edge)) gates_[gate_count_++] = edge;
        }
    }

private:
    static GridPoint parallelogram(const Front& front, const NewFace& face) {
        const uint32_t place = face.low - face.first;
        if (place < 2 || (place == 2 && face.gate == none))
            return front.points[front.vertex_count ? front.vertex_count - 1 : 0];
        const bool is_last = face.low == face.high;
        const bool looks_behind = place == 2 && (face.degree() == 3 || !is_last);
        const GridPoint& to = front.point(is_last ? face.known_after() : face.low - 1);
        const GridPoint& from = front.point(looks_behind ? front.previous(face.gate) : face.low - 2);
        GridPoint result = front.point(face.low - 1);
        for (uint32_t axis = 0; axis < 3; axis++) {
            result.axis[axis] = wrapping_sum(result.axis[axis], wrapping_difference(to.axis[axis], from.axis[axis]));
        }
        return result;
    }

    Coder& coder_;
    Guide& guide_;
    Front& front_;
    SurfaceHeader header_;
    uint32_t* gates_;  // a stack
    uint32_t gate_count_ = 0;
};

}  // namespace pk
