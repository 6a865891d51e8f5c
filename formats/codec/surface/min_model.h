// The model of the `min` profile: which gate is next, and how likely each answer is. Connectivity is predicted from the
// angles around the gate, and from the match if there is one.
#pragma once

#include "formats/codec/surface/gate_queue.h"
#include "formats/codec/surface/matcher.h"
#include "formats/codec/surface/point_model.h"
#include "formats/codec/surface/streak.h"

namespace pk::surface {

// `History` has the learner and its tables: pk::SurfaceHistory, or that of the first model.
template <class Coder, class Guide, class History>
class MinModel {
    using Sum = typename History::Sum;

public:
    // Comes before the constructor.
    static void prepare(Coder& coder, Header& header) {
        History*& history = History::of(coder);
        if (!history) {
            history = coder.template history<History>(1);
            if (coder.failed()) return;
            history->weights.initialise();
            if (shelf_built && coder.template uses<MeshStage::repeats>())
                history->shelf = coder.template history<Shelf>(1);
        }
        header.lasts = shelf_built && history->shelf && history->shelf->takes(header);
        if (header.uses<MeshStage::dictionaries>()) history->experts.prepare(coder, header.corner_count);
        if (header.uses<MeshStage::neighbour_fit>() && !history->fits)
            history->fits = coder.template history<LearnedPredictor::Fits>(History::is_first_model ? 2 : 1);
    }

    MinModel(Coder& coder, Guide& guide, Front& front, const Header& header)
        : coder_(coder),
          guide_(guide),
          front_(front),
          history_(History::of(coder)),
          notes_{front, coder.template scratch<VertexNotes>(header.vertex_limit() + 1),
                 take_memory<CornerNotes>(coder, header.lasts, header.corner_count), header},
          matcher_(coder, notes_, coder.failed() ? nullptr : history_->shelf, History::thoroughness),
          points_(history_, notes_) {}

    void finish() {
        if (shelf_built && notes_.header.lasts && !coder_.failed()) matcher_.shelve(coder_, History::shelf_allowance);
    }

    uint32_t next_gate() { return gates_.pop(notes_); }

    uint32_t code_degree(uint32_t gate) {
        uint32_t degree = guide_.enter(front_, gate);
        matcher_.search(gate);
        if (History::is_first_model || gate == none) {
            degree = model_degree(gate, degree);
        } else if (!degrees_.code(coder_, degree)) {
            degrees_.note(degree = model_degree(gate, degree));
        }
        if (!degree) matcher_.offer(gate);
        matcher_.judge(matcher_.degree() == degree);
        return degree;
    }

    Link code_link(const NewFace& face) {
        const Link link = guide_.link(front_, face);
        for (uint32_t is_back = 0; is_back < 2; is_back++) {
            const Link guess = is_back ? Link::back : Link::ahead;
            if (code_closure(face, is_back, link == guess)) return guess;
        }
        uint32_t is_far = link == Link::far;
        if (History::is_first_model || !far_links_.code(coder_, is_far))
            far_links_.note(is_far = flag(far_row, true).code(coder_, is_far));
        return is_far ? Link::far : Link::fresh;
    }

    // By its place along the front, counting both ways in turn; or after a 0, by its corner.
    uint32_t code_far_edge(const NewFace& face) {
        constexpr uint32_t reach = 256;
        const auto walk = [&](uint32_t place) {
            uint32_t edge = place % 2 ? face.ahead : face.back;
            for (place += 2; place > 2; place -= 2) edge = front_.step(edge, place % 2 ? to_after : to_before);
            return edge;
        };
        uint32_t place = 1;
        if constexpr (!Coder::reads) {
            while (place < reach && walk(place) != guide_.far_edge()) place++;
        }
        place = coder_.number(far_link_stream, place % reach) % reach;
        return place ? walk(place) : face.first - coder_.number(far_link_stream, face.first - guide_.far_edge(), 1);
    }

    void code_point(const NewFace& face, GridPoint& point) {
        coder_.account(Topic::positions);
        point = guide_.point(face.low);
        const uint32_t place = face.low - face.first;
        const GridPoint origin = face.low ? front_.point(place ? face.low - 1 : seed_) : GridPoint{};
        Copy copy = {};
        if (matcher_.found()) {
            copy.place = matcher_.predict(face, face.low, origin);
            if (matcher_.is_own()) {
                notes_.vertices[front_.vertex_count].misses = notes_.vertex_at(matcher_.source(face, face.low)).misses;
            }
            matcher_.judge(
                flag(near_row, true).code(coder_, !Coder::reads && matcher_.puts_near(face, face.low, point)));
            if (matcher_.found()) copy.errors = &matcher_.errors();
        } else if (face.gate == none && place && seed_ + place < face.first) {
            copy.place = offset(front_.point(seed_ + place - 1), front_.point(seed_ + place));
        }
        if constexpr (requires { Guide::skips_points; }) return;  // the encoder's rehearsal
        if (!copy.errors || !code_exact_copy(origin, copy, point)) points_.code(coder_, face, origin, copy, point);
        coder_.account(Topic::faces);
    }

    void finish_face(const NewFace& face) {
        uint32_t diagonal =
            face.degree() == 4 && notes_.header.template uses<MeshStage::quads>() ? code_diagonal(face) : 0;
        front_.diagonals[front_.face_count - 1] = uint8_t(diagonal);
        if (face.gate == none) seed_ = face.first;
        Vector backwards = offset(front_.point(face.first), front_.point(face.end - 1));
        Length4 back_length = length_of(face.end - 1, backwards);
        const Length4 last_length = back_length;
        for (uint32_t corner = face.first; corner < face.end; corner++) {
            const Vector edge = offset(front_.point(corner), front_.point(front_.next(corner)));
            CornerNotes& notes = notes_.corners[corner];
            notes.degree = face.degree();
            notes.place = corner - face.first;
            notes.length = corner + 1 == face.end ? last_length : length_of(corner, edge);
            notes.diagonal = uint8_t(diagonal);
            if (diagonal) diagonal ^= 3;
            gates_.add_corner(notes_, corner, angle_between(backwards, edge, int64_t(back_length) * notes.length));
            backwards = {-edge[0], -edge[1], -edge[2]};
            back_length = notes.length;
            if (!matcher_.found() && front_.is_open(corner)) points_.remember_edge(edge);
        }
        if (!notes_.header.uses_matches()) return;
        for (uint32_t corner = face.first; corner < face.end; corner++) matcher_.add_corner(face, corner);
    }

private:
    PK_INLINE Sum flag(uint32_t row, bool match_agrees) const {
        Sum sum = history_->weights.flag(row);
        sum.add(feature_unit);
        matcher_.advise(sum, match_agrees);
        return sum;
    }

    // In unary: a border, then 3, 4 and so on.
    uint32_t model_degree(uint32_t gate, uint32_t degree) {
        const uint32_t edge = gate == none ? seed_ : gate;
        const CornerNotes &behind = notes_.corners[edge], &ahead = notes_.corners[front_.after(edge)];
        const VertexNotes& focus = notes_.vertex_at(front_.next(edge));
        uint32_t guess = gate == none ? 3 : 0;
        while (guess < notes_.header.corner_count && !coder_.failed()) {
            Sum sum = flag(degree_rows + (guess > 0) + (guess > 3), matcher_.degree() == guess);
            sum.add_flag(guess ? behind.degree == guess : ahead.was_gate);
            sum.add_flag(guess ? ahead.degree == guess : notes_.corners[front_.before(edge)].was_gate);
            sum.add(focus.angle - 2 * right_angle);
            sum.add_context(hash(guess * 8 + behind.degree, focus.faces));
            if (sum.code(coder_, degree == guess)) break;
            guess = guess ? guess + 1 : 3;
        }
        return guess;
    }

    // Of an edge of the new face. Its twin has been measured.
    Length4 length_of(uint32_t edge, const Vector& vector) const {
        const bool is_known = !History::is_first_model && !front_.is_open(edge);
        return is_known ? notes_.corners[front_.twins[edge]].length : length(vector);
    }

    // Whether the face fills the gap at `pivot`, one end of its known corners, by taking in the next edge of the front.
    bool code_closure(const NewFace& face, uint32_t is_back, bool closes) {
        const uint32_t ends[] = {front_.next(face.high), face.low - 1};
        const uint32_t edges[] = {front_.after(face.ahead), face.back};
        const uint32_t pivot = ends[is_back], edge = edges[is_back];
        const uint32_t inner = front_.step(pivot, is_back ? to_previous : to_next);
        const bool fits = matcher_.puts_near(face, is_back ? face.low : face.high, front_.point(edge));
        const VertexNotes& fan = notes_.vertex_at(pivot);
        const Vector inwards = offset(front_.point(pivot), front_.point(inner));
        const Vector outwards = offset(front_.point(pivot), front_.point(edge));
        const Vector across = offset(front_.point(ends[!is_back]), front_.point(edge));
        const uint32_t inner_edge = is_back ? inner : pivot, outer_edge = is_back ? face.back : face.ahead;
        const Length4 inner_length = inner_edge == face.first ? length_of(inner_edge, inwards)
                                                              : length(inwards, History::thoroughness.newton_steps);
        const bool is_measured = !History::is_first_model && outer_edge < face.first;
        const Length4 outer_length = is_measured ? notes_.corners[outer_edge].length : length(outwards);
        const int32_t opening = angle_between(inwards, outwards, int64_t(inner_length) * outer_length);
        const uint32_t sides[] = {face.gate, edges[1], face.ahead};
        Length4 nearby_length = 0;
        PK_UNROLLED for (const uint32_t side : sides) {
            const auto length_at = [&](uint32_t corner) { return notes_.corners[corner].length; };
            nearby_length += (length_at(side) + length_at(front_.previous(side)) + length_at(front_.next(side))) >> 3;
        }
        Sum sum = flag(link_rows + is_back * 2 + (face.degree() > 3), fits);
        sum.add(opening - right_angle);
        sum.add(larger(tuning::usual_angle - fan.angle, 0));
        sum.add(fan.angle - tuning::usual_angle);
        sum.add(History::is_first_model ? (fan.faces - 3) * 64 : clamp(fan.faces - 3, -3, 16) * 64);
        sum.add(notes_.vertex_at(ends[!is_back]).angle - tuning::usual_angle);
        sum.add(notes_.vertex_at(edge).angle - tuning::usual_angle);
        sum.add((History::is_first_model ? logarithm(length(across)) : log_length(across)) - logarithm(nearby_length));
        sum.add_context(hash(fan.angle / 32, uint32_t(opening) / 32));
        sum.add_context(fan.faces * 4u + (face.low == face.high) * 2 + (edges[0] == edges[1]));
        closes = sum.code(coder_, closes);
        if (closes) matcher_.judge(fits);
        return closes;
    }

    // A motion without any error is likely to hit the vertex itself.
    bool code_exact_copy(const GridPoint& origin, const Copy& copy, GridPoint& point) {
        if (rough_length(*copy.errors)) return false;
        GridPoint exact;
        bool is_exact = true;
        for (uint32_t i = 0; i < 3; i++) {
            exact.axis[i] = wrapping_sum(origin.axis[i], (copy.place[i] + cell / 2) >> 4);
            is_exact &= exact.axis[i] == point.axis[i];
        }
        if (!flag(exact_row, true).code(coder_, is_exact)) return false;
        point = exact;
        return true;
    }

    uint32_t code_diagonal(const NewFace& face) {
        const uint32_t diagonal = guide_.diagonal();
        if (!flag(split_row, true).code(coder_, diagonal != 0)) return 0;
        const auto beyond = [&](uint32_t edge) -> uint32_t { return notes_.corners[front_.after(edge)].diagonal; };
        const uint32_t neighbours = beyond(face.first) * 4 + beyond(face.end - 1);
        const uint32_t matched = matcher_.found() ? matcher_.diagonal(face) : 3;
        Log8 excess = 0;  // of the second diagonal's length over the first's
        for (uint32_t corner = face.first; corner < face.first + 2; corner++) {
            excess = logarithm(distance(front_.point(corner), front_.point(corner + 2))) - excess;
        }
        Sum sum = flag(diagonal_row, matched == 2);
        sum.add(clamp(excess, -64, 64) * 8);
        sum.add_context(neighbours);
        sum.add_context(((neighbours * 4 + matched) * 2 + matcher_.mirrored()) * 2 + diagonal_matched_);
        const uint32_t result = 1 + sum.code(coder_, diagonal == 2);
        diagonal_matched_ = result == matched;
        return result;
    }

    Coder& coder_;
    Guide& guide_;
    Front& front_;
    History* history_;
    Notes notes_;
    uint32_t seed_ = 0;              // the first corner of the last component
    bool diagonal_matched_ = false;  // the last one
    Streak degrees_, far_links_;
    Matcher matcher_;
    GateQueue gates_;
    PointModel<History> points_;
};

}  // namespace pk::surface
