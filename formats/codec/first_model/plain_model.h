// Surfaces in `raw` without `tiny-meshes` and in `fast` without `fast-meshes`: a spiral of faces, and parallelogram
// prediction from byte streams.
#pragma once

#include "formats/codec/surface/traversal.h"

namespace pk::surface {

template <class Coder>
class PlainModel {
public:
    PlainModel(Coder& coder, BlankGuide& /*guide*/, Front& front, const Header& header)
        : coder_(coder), front_(front), header_(header) {
        gates_ = coder.template scratch<uint32_t>(header.corner_count);
    }

    uint32_t next_gate() {
        while (gate_count_) {
            if (front_.is_open(gates_[--gate_count_])) return gates_[gate_count_];
        }
        return none;
    }

    uint32_t code_degree(uint32_t /*gate*/) { return coder_.number(degree_stream, 0); }

    Link code_link(const NewFace& /*face*/) { return Link(coder_.number(link_stream, 0)); }

    uint32_t code_far_edge(const NewFace& face) { return face.first - coder_.number(far_link_stream, 0); }

    void code_point(const NewFace& face, GridPoint& point) {
        coder_.account(Topic::positions);
        predict(face, point);
        const bool is_image = header_.uses<MeshStage::mirrors>() && read_image(point);
        if (!is_image) {
            for (uint32_t axis = 0; axis < 3; axis++) {
                point.axis[axis] = wrapping_sum(point.axis[axis], code_signed(coder_, first_residual_stream + axis, 0));
            }
        }
        coder_.account(Topic::faces);
    }

    void finish_face(const NewFace& face) {
        if (face.degree() == 4 && header_.uses<MeshStage::quads>()) {
            const uint32_t diagonal = coder_.number(diagonal_stream, 0);
            coder_.require(diagonal <= 2);
            front_.diagonals[front_.face_count - 1] = uint8_t(diagonal);
        }
        for (uint32_t edge = face.first; edge < face.end; edge++) {
            gates_[gate_count_] = edge;
            gate_count_ += front_.is_open(edge);
        }
    }

private:
    // A new vertex may be the mirror image of an earlier one.
    bool read_image(GridPoint& point) {
        const uint32_t flips = coder_.number(flips_stream, 0);
        if (!flips) return false;
        last_image_ += uint32_t(code_signed(coder_, image_stream, 0));
        if (!coder_.require(last_image_ < front_.vertex_count)) return true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int32_t value = front_.points[last_image_].axis[axis];
            point.axis[axis] = flips >> axis & 1 ? wrapping_difference(0, value) : value;
        }
        return true;
    }

    // The parallelogram rule: the known corner `k` plus the step from `f` to `t`.
    //
    //          new                  new            k ----- new
    //         .   .                  :             |        :
    //        t --- k          o --- k,t            f ------ t
    //         '. .'           |      |
    //           f             o ---- f
    //
    //      a triangle      leaving the gate     the last corner
    void predict(const NewFace& face, GridPoint& point) const {
        const uint32_t place = face.low - face.first;
        if (face.gate == none && (only_triangles || place < 3)) {
            if (front_.vertex_count) point = front_.points[front_.vertex_count - 1];
            return;
        }
        const bool is_last = only_triangles || face.low == face.high;
        const bool looks_behind = only_triangles || (place == 2 && (face.degree() == 3 || !is_last));
        const GridPoint& known = front_.point(face.low - 1);
        const GridPoint& to = front_.point(is_last ? face.ahead : face.low - 1);
        const GridPoint& from = front_.point(looks_behind ? face.gate - (face.gate > 0) : face.low - 2);
        for (uint32_t axis = 0; axis < 3; axis++) {
            point.axis[axis] = wrapping_sum(known.axis[axis], wrapping_difference(to.axis[axis], from.axis[axis]));
        }
    }

    Coder& coder_;
    Front& front_;
    const Header& header_;
    uint32_t* gates_;  // a stack
    uint32_t gate_count_ = 0;
    uint32_t last_image_ = 0;
};

template <class Coder>
Surface read_plain_surface(Coder& coder) {
    BlankGuide guide;
    return Traversal<PlainModel<Coder>, Coder, BlankGuide>::code(coder, guide);
}

}  // namespace pk::surface
