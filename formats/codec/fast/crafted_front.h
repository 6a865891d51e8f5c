// A crafted surface is LZ77 over faces. A source is an earlier edge and a motion: the face at the gate is that edge's
// face, moved. It spreads by itself, as the neighbours of a copy are likely to be copies of its source's neighbours.
// The points of the copy tell its links.
#pragma once

#include "formats/codec/fast/contexts.h"
#include "formats/codec/fast/front.h"
#include "formats/codec/fast/motion.h"

namespace pk::fast {

// How well a source has done so far.
enum class Trust : uint8_t { none, doubted, close, same, sure, named };

// How a face differs from its copy, if it does. A flipped quad has the other diagonal.
enum Verdict : uint32_t { exact, exact_flipped, inexact, inexact_flipped, unlike };

struct Source {
    static constexpr uint32_t on_border = none - 1;

    uint32_t edge = none;  // the gate's image, as the copied face has it; or `on_border`
    uint32_t motion = 0;
    Trust trust = Trust::none;
};

// What a source predicts.
struct Copy {
    Source source;
    Step step;
    uint32_t diagonal;
    const int8_t* corners;  // for each of the face's, and its first again, how far the image is from the source's edge
    Ints points[4];         // of the corners from 1 on
    bool fits_gate;

    bool exists() const { return source.edge != none; }
    bool is_face() const { return source.edge < Source::on_border; }
};

// What a corner leaves for later faces.
struct Trail {
    static constexpr uint8_t first_quad_place = 3, in_polygon = 7, on_border = 8;

    uint32_t image;  // of its edge
    uint8_t motion;
    Trust trust;
    uint8_t place;     // in its triangle or quad, plus on_border once that is known
    uint8_t diagonal;  // as if the face started here
};

// For each place, without and with a mirror, the `corners` of a copy.
constexpr int8_t corners_of_copies[Trail::in_polygon][2][5] = {
    {{0, 1, 2, 0, 0}, {1, 0, 2, 1, 1}},       {{0, 1, -1, 0, 0}, {1, 0, -1, 1, 1}},
    {{0, -2, -1, 0, 0}, {-2, 0, -1, -2, -2}}, {{0, 1, 2, 3, 0}, {1, 0, 3, 2, 1}},
    {{0, 1, 2, -1, 0}, {1, 0, -1, 2, 1}},     {{0, 1, -2, -1, 0}, {1, 0, -1, -2, 1}},
    {{0, -3, -2, -1, 0}, {-3, 0, -1, -2, -3}}};

class CraftedFront : public Front {
public:
    static constexpr int32_t tolerance = 2;  // within which a copy's point is taken for a vertex of the front

    Point* points;  // for each vertex
    Trail* trails;  // for each corner
    Motions* motions;
    uint32_t shift;

    // `arrays` has room for matches too.
    template <class Memory>
    CraftedFront(Memory& memory, const SurfaceSize& whole, const Surface& arrays, uint32_t rough_shift)
        : Front(memory, whole, arrays), shift(rough_shift) {
        points = memory.template uncleared<Point>(size.vertices + slack);
        trails = memory.template uncleared<Trail>(size.corners + slack);
        motions = memory.template uncleared<Motions>(1);
        if (!memory.failed()) motions->count = 0;
    }

    Ints point(uint32_t vertex) const { return load(points[vertex].axis); }
    Ints point(const Node& node) const { return point(node.vertex); }
    Ints point_at(uint32_t corner) const { return point(surface.vertices[corner]); }

    Point rough_way(Ints from, Ints to) const {
        Point way;
        store((to - from) >> shift, way.axis);
        return way;
    }

    // The corner before the gate's start, in the face that has the gate. Where there is none, that start.
    uint32_t corner_behind(bool starts_component) const {
        return starts_component ? surface.corner_count + 1 : nodes[gate].previous;
    }

    void leave_as_border() {
        Front::leave_as_border();
        trails[nodes[gate].edge].place |= Trail::on_border;
    }

    // The copy that spreads across the gate, or else across the edge ahead. `context` is for whether it is exact.
    void inherit(Copy& copy, uint32_t& context) const {
        const Node &start = nodes[gate], &ahead = after(start);
        const Trail &own = trails[start.edge], &other = trails[ahead.edge];
        const Source source = source_across(own);
        if ((source.edge == none || own.trust == Trust::doubted) && other.trust > Trust::doubted &&
            ahead.state == Node::open) {
            Source sideways = source_across(other);
            if (sideways.edge < Source::on_border) {
                sideways.edge += uint32_t(edge_of_copy(corners_of(sideways), 1, mirrors(sideways)));
                predict(copy, sideways, false);
                context = bit::exact[3 * (uint32_t(other.trust) - 1) + 2];
                if (copy.fits_gate) return;
            }
        }
        copy.source = source;
        if (source.edge == Source::on_border) {
            copy.step = border;
            context = bit::exact[12 + (own.trust > Trust::doubted)];
        } else if (source.edge != none) {
            predict(copy, source, false);
            context = bit::exact[3 * (uint32_t(own.trust) - 1) +
                                 (other.trust > Trust::doubted && other.motion == own.motion)];
        }
    }

    bool can_be_copied(uint32_t edge) const { return (trails[edge].place & ~Trail::on_border) != Trail::in_polygon; }

    void predict(Copy& copy, const Source& source, bool starts_component) const {
        const Node &start = nodes[gate], &ahead = after(start), &next = after(ahead), &back = before(start);
        const Motion& motion = motions->slots[source.motion];
        const int8_t* const corners = corners_of(source);
        const bool is_triangle = corners[3] == corners[0];
        const auto image = [&](uint32_t i) { return point_at(source.edge + uint32_t(corners[i])); };
        const auto moved = [&](Ints from, Ints to) { return motion.apply(to - from, shift != 0); };
        const Ints pivot = point(ahead), pivot_image = image(0), start_image = image(1);
        const Ints second = pivot + moved(pivot_image, start_image);
        const Ints third = (starts_component ? second : point(start)) + moved(start_image, image(2));
        const Ints last = is_triangle ? third : pivot + moved(pivot_image, image(3));
        copy = {source,
                fresh_triangle,
                trails[source.edge + uint32_t(corners[0])].diagonal,
                corners,
                {pivot, second, third, last},
                true};
        if (starts_component) {
            copy.step = is_triangle ? fresh_triangle : fresh_fresh_quad;
            return;
        }
        const auto is_at = [&](Ints guess, const Node& node) { return all_within(guess - point(node), tolerance); };
        const bool meets_ahead = (ahead.state == Node::open) & is_at(last, next);
        const bool meets_back = (back.state == Node::open) & is_at(third, back);
        copy.fits_gate = is_at(second, start);
        if (is_triangle) {
            copy.step = meets_ahead ? ahead_triangle : meets_back ? back_triangle : fresh_triangle;
        } else if (meets_ahead) {
            const bool twice = (next.state == Node::open) & is_at(third, after(next));
            copy.step = twice ? ahead_ahead_quad : meets_back ? ahead_back_quad : ahead_fresh_quad;
        } else if (meets_back) {
            const Node& earlier = before(back);
            copy.step = earlier.state == Node::open && is_at(last, earlier) ? back_back_quad : back_fresh_quad;
        } else {
            copy.step = fresh_fresh_quad;
        }
    }

    // For a step that is no copy: how sharply the front turns at each end of the gate.
    uint32_t step_context(bool starts_component) const {
        if (starts_component) return symbol::crafted_step[32 + (surface.face_count > 0)];
        const Node &start = nodes[gate], &ahead = after(start), &back = before(start);
        const uint32_t at_pivot = ahead.state == Node::open ? bend(ahead, start, after(ahead)) : 3;
        const uint32_t at_start = back.state == Node::open ? bend(start, ahead, back) : 3;
        const bool pivot_has_one_face = ahead.previous == start.edge, start_has_one_face = start.previous == back.edge;
        const uint32_t pivot_class = pivot_has_one_face && at_pivot < 3 ? 2 : at_pivot;
        const uint32_t start_class = start_has_one_face && at_start < 3 ? 2 : at_start;
        return symbol::crafted_step[(pivot_class * 4 + start_class) * 2 + (start.previous == start.opposite)];
    }

    // For a quad that is no copy: which of its diagonals is shorter, and which the face behind its gate has.
    uint32_t diagonal_context(const NewFace& face) const {
        const auto square = [&](uint32_t corner) {
            const Point way = rough_way(point_at(corner), point_at(corner + 2));
            return uint32_t(dot(way, way));
        };
        const uint32_t first = square(face.first), second = square(face.first + 1), twin = surface.twins[face.first];
        const uint32_t shorter = magnitude(int32_t(first - second)) <= first / 64 ? 0 : 1 + (first < second);
        return symbol::diagonal[3 * shorter + (twin < face.first ? trails[twin].diagonal : 0)];
    }

    // `copy` is null unless it is a face of the same degree.
    void leave_trails(const NewFace& face, uint32_t diagonal, const Copy* copy, Verdict verdict) {
        surface.diagonals[surface.face_count - 1] = uint8_t(diagonal);
        const uint32_t degree = face.degree(), other_diagonal = diagonal ? diagonal ^ 3 : 0;
        if (degree > 4) {
            for (uint32_t corner = face.first; corner <= face.last; corner++) {
                trails[corner] = {none, 0, Trust::none, Trail::in_polygon, 0};
                surface.matches[corner] = none;
            }
            return;
        }
        static constexpr int8_t nowhere[5] = {};
        const Source source = copy ? copy->source : Source();
        const Trust trust = copy ? trust_after(source.trust, verdict) : Trust::none;
        const int8_t *const corners = copy ? copy->corners : nowhere, *const edges =
                                                                          corners + (copy && mirrors(source));
        const uint32_t matched = trust > Trust::doubted ? 0 : none;
        PK_UNROLLED for (uint32_t i = 0; i < 4; i++) {  // the fourth of a triangle is written again, or is slack
            trails[face.first + i] = {source.edge + uint32_t(edges[i]), uint8_t(source.motion), trust,
                                      uint8_t(Trail::first_quad_place * (degree - 3) + i),
                                      uint8_t(i & 1 ? other_diagonal : diagonal)};
            surface.matches[face.first + i] = (source.edge + uint32_t(corners[i])) | matched;
        }
    }

    void copy_points_out() const {
        for (uint32_t vertex = 0; vertex < surface.vertex_count; vertex++) {
            const int32_t* const axis = points[vertex].axis;
            surface.points[vertex] = {{axis[0], axis[1], axis[2]}};
        }
    }

private:
    static Trust trust_after(Trust before, Verdict verdict) {
        if (verdict < inexact) return before == Trust::same || before == Trust::sure ? Trust::sure : Trust::same;
        return verdict < unlike ? Trust::close : before > Trust::doubted ? Trust::doubted : Trust::none;
    }

    // A mirrored edge runs from the image of its end.
    static int32_t edge_of_copy(const int8_t* corners, uint32_t i, bool mirrored) { return corners[i + mirrored]; }

    bool mirrors(const Source& source) const { return motions->slots[source.motion].mirrors(); }
    const int8_t* corners_of(const Source& source) const {
        return corners_of_copies[trails[source.edge].place & ~Trail::on_border][mirrors(source)];
    }

    Source source_across(const Trail& trail) const {
        if (trail.trust == Trust::none) return {};
        const uint32_t twin = surface.twins[trail.image];
        if (twin == none)
            return {trails[trail.image].place & Trail::on_border ? Source::on_border : none, 0, trail.trust};
        return {can_be_copied(twin) ? twin : none, trail.motion, trail.trust};
    }

    // 0 under about 75 degrees, 1 under 120, else 2.
    uint32_t bend(const Node& at, const Node& one, const Node& other) const {
        const Point u = rough_way(point(at), point(one)), v = rough_way(point(at), point(other));
        const int32_t product = dot(u, v);
        const uint64_t square = uint64_t(int64_t{product} * product);
        const uint64_t lengths = uint64_t{uint32_t(dot(u, u))} * uint32_t(dot(v, v));
        return product > 0 ? square < lengths / 16 : 1 + (square > lengths / 4);
    }
};

}  // namespace pk::fast
