// What FaceSums does for normals at rest, to the bit, but a triangle or quad at a time with a lane for each corner.
#pragma once

#include "formats/codec/attributes/face_sums.h"
#include "formats/codec/attributes/wedges.h"

namespace pk::attributes {

class QuadSums {
public:
    static constexpr uint32_t lane_count = 4;

    struct Face {
        int32_t places[3][2 * lane_count];  // of its corners, twice round
        uint32_t degree;
        uint32_t axes[lane_count];
        uint32_t splits[lane_count];  // a Split, which is `whole` unless the axis goes by triangles
        bool is_split;
        float* sums[lane_count];
        float first_terms[3][lane_count], terms[3][lane_count];  // a corner on a diagonal has both
    };

    // Then fill in its corners, and call `add`.
    template <uint32_t degree>
    Face& start_face(const Corners& corners, uint32_t first) {
        Face& face = faces_[count_];
        face.degree = degree;
        PK_UNROLLED for (uint32_t i = 0; i < degree; i++) {
            const GridPoint point = corners.point(first + i);
            PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) face.places[axis][i] = face.places[axis][degree + i] =
                point.axis[axis];
        }
        return face;
    }

    void add() {
        if (++count_ == capacity) finish();
    }

    // Until this is called, sums may lack their latest faces.
    PK_OUTLINED void finish() {
        Face* const end = faces_ + count_;
        for (Face* face = faces_; face != end; face++) {
            if (face->is_split) weigh<true, true>(*face);
            (face->is_split ? weigh<true, false> : weigh<false, false>)(*face);
        }
        for (const Face* face = faces_; face != end; face++) {
            PK_UNROLLED for (uint32_t lane = 0; lane < lane_count; lane++) {
                if (lane == 3 && face->degree == 3) break;
                const auto add_term = [&](const float(&terms)[3][lane_count]) {
                    const float term[3] = {terms[0][lane], terms[1][lane], terms[2][lane]};
                    add_multiple(face->sums[lane], term, 1);
                };
                if (face->is_split && face->splits[lane] == uint32_t(Split::through_corner))
                    add_term(face->first_terms);
                add_term(face->terms);
            }
        }
        count_ = 0;
    }

private:
    static constexpr uint32_t capacity = 8;

    // See DirectionBuilder::add_corner for the sides of a split quad's triangles.
    template <bool is_split, bool is_first>
    PK_FLATTENED static void weigh(Face& face) {
        const size_t last = face.degree - 1;
        float terms[3][lane_count];
        for (size_t lane = 0; lane < lane_count; lane++) {
            const int32_t halved = is_split && face.splits[lane] != uint32_t(Split::whole) ? -1 : 0;
            const int32_t through = is_split && face.splits[lane] == uint32_t(Split::through_corner) ? -1 : 0;
            float forth[3], out[3], back[3], term[3];
            PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
                const int32_t* const places = face.places[axis] + lane;
                const auto side = [&](int32_t to) { return float(wrapping_difference(to, places[0])) * side_unit; };
                const auto pick = [](int32_t mask, int32_t if_set, int32_t otherwise) {
                    return otherwise ^ ((if_set ^ otherwise) & mask);
                };
                forth[axis] = side(is_first ? places[1] : pick(through, places[2], places[1]));
                out[axis] = side(is_first ? places[2] : pick(halved, places[last], places[2]));
                back[axis] = side(is_first ? places[2] : places[last]);
            }
            const CornerWeight weight = weigh_corner(forth, out, back, term);
            set_multiple(term, term, weight.for_axis(face.axes[lane]));
            PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) terms[axis][lane] = term[axis];
        }
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
            for (uint32_t lane = 0; lane < lane_count; lane++)
                (is_first ? face.first_terms : face.terms)[axis][lane] = terms[axis][lane];
        }
    }

    Face faces_[capacity] = {};
    uint32_t count_ = 0;
};

}  // namespace pk::attributes
