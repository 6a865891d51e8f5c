#include "lib/mesh/fast/script.h"

#include <algorithm>
#include <utility>

namespace packer::fast {
namespace {

Step step_of(std::span<const FaceLink> links) {
    for (uint32_t step = 0; step < other_face; step++) {
        const std::span usual(links_of_steps[step], degree_of(Step(step)) - 2);
        if (std::ranges::equal(usual, links, {}, {}, &FaceLink::link)) return Step(step);
    }
    return other_face;
}

class Tracer {
public:
    Tracer(const HalfEdges& mesh, std::span<const uint32_t> twins, Script& script)
        : mesh_(mesh),
          twins_(twins),
          script_(script),
          room_{mesh.corner_count(), uint32_t(mesh.points.size()), mesh.corner_count()},
          front_(memory_, room_, start_surface(script.memory, {}, room_)),
          placed_(mesh.corner_count(), pk::none),
          node_of_(mesh.corner_count()),
          is_reached_(mesh.points.size()) {
        script.corners.reserve(mesh.corner_count());
        script.moves.reserve(mesh.face_count());
        script.links.reserve(mesh.corner_count() - 2 * mesh.face_count());
    }

    void cover_component(uint32_t seed, bool fills_notches) {
        front_.start_component();
        reach(seed, front_.surface.vertex_count - 2);
        reach(mesh_.next(seed), front_.surface.vertex_count - 1);
        add_face(seed, true);
        while (front_.find_gate()) {
            const uint32_t across = across_node(front_.gate);
            const bool is_plain = is_plain_gate();
            if (fills_notches && is_plain && across != pk::none && has_notch(across)) {
                const uint32_t gate = std::exchange(front_.gate, front_.nodes[front_.gate].after);
                add_face(across_node(front_.gate), false);
                script_.moves.back().is_notch = true;
                front_.gate = gate;
            } else if (across != pk::none) {
                add_face(across, false);
                script_.moves.back().may_run &= is_plain;
            } else {
                front_.leave_as_border();
                script_.moves.push_back({border});
            }
        }
    }

    // The decoder stops at the last face.
    void finish() {
        while (script_.moves.back().step == border) script_.moves.pop_back();
        const pk::Surface& surface = script_.surface = front_.surface;
        script_.size = {surface.corner_count, surface.vertex_count, front_.node_count - surface.vertex_count};
    }

private:
    void reach(uint32_t corner, uint32_t vertex) {
        is_reached_[mesh_.vertices[corner]] = true;
        front_.surface.points[vertex] = mesh_.point(corner);
    }

    bool is_done(uint32_t corner) const { return corner != pk::none && placed_[corner] != pk::none; }

    uint32_t across_node(uint32_t node) const { return twins_[script_.corners[front_.nodes[node].edge]]; }

    // Whether the four vertices from the gate on differ, as they do unless two edges join the same pair.
    bool is_plain_gate() const {
        const pk::fast::Node &start = front_.nodes[front_.gate], &ahead = front_.after(start),
                             &next = front_.after(ahead);
        const uint32_t beyond = front_.after(next).vertex;
        return next.vertex != start.vertex && beyond != start.vertex && beyond != ahead.vertex;
    }

    // Whether the gate's face is a triangle with a far link, and one triangle fills the two edges ahead.
    bool has_notch(uint32_t entry) const {
        const uint32_t tip = mesh_.previous(entry);
        if (mesh_.degree(entry) != 3 || !is_reached_[mesh_.vertices[tip]]) return false;
        if (is_done(twins_[tip]) || is_done(twins_[mesh_.next(entry)])) return false;
        const uint32_t notch = across_node(front_.nodes[front_.gate].after);
        return notch != pk::none && mesh_.degree(notch) == 3 && is_done(twins_[mesh_.previous(notch)]) &&
               !is_done(twins_[mesh_.next(notch)]) && mesh_.vertices[mesh_.previous(notch)] == mesh_.vertices[tip];
    }

    void add_face(uint32_t entry, bool starts_component) {
        std::vector<uint32_t>& corners = script_.corners;
        NewFace face = front_.begin_face(mesh_.degree(entry), starts_component);
        for (uint32_t corner = entry; corners.size() <= face.last; corner = mesh_.next(corner))
            corners.push_back(corner);
        Move move = {
            other_face, false, false, false, uint8_t(starts_component ? 2 : 0), uint32_t(script_.links.size())};
        if (starts_component) node_of_[entry] = face.ahead;
        while (!face.is_filled()) script_.links.push_back(add_link(face, move));
        move.closes = is_done(twins_[corners[face.high]]);
        move.step = step_of(std::span(script_.links).subspan(move.first_link));
        move.may_run = move.step <= ahead_triangle && !starts_component && !front_.may_close(face);
        script_.moves.push_back(move);

        node_of_[corners[face.high]] = face.tail;
        front_.surface.diagonals[front_.surface.face_count] = uint8_t(diagonal_at(mesh_, entry));
        front_.end_face(face, move.closes);
        for (uint32_t corner = face.first; corner <= face.last; corner++) placed_[corners[corner]] = corner;
    }

    FaceLink add_link(NewFace& face, Move& move) {
        const std::vector<uint32_t>& corners = script_.corners;
        if (is_done(twins_[corners[face.high]])) {
            front_.link_ahead(face);
            return {Link::ahead};
        }
        if (is_done(twins_[corners[face.low - 1]])) {
            front_.link_back(face);
            return {Link::back};
        }
        const uint32_t corner = corners[face.low];
        node_of_[corners[face.low - 1]] = face.tail;
        if (is_reached_[mesh_.vertices[corner]]) {
            const uint32_t target = node_of_[next_open_edge(corner)];
            const FaceLink link = {Link::far, walk_to(face, target), target};
            front_.link_far(face, target);
            return link;
        }
        if (face.low - face.first < 4) move.fresh |= 1 << (face.low - face.first);
        reach(corner, front_.surface.vertex_count);
        front_.link_fresh(face);
        return {Link::fresh};
    }

    // The first edge out of the corner's vertex that is on the front, turning from the corner. An open fan wraps.
    uint32_t next_open_edge(uint32_t corner) const {
        uint32_t edge = corner;
        while (edge != pk::none && !is_done(edge)) edge = twins_[mesh_.previous(edge)];
        if (edge != pk::none) return edge;
        for (edge = corner; twins_[edge] != pk::none;) edge = mesh_.next(twins_[edge]);
        while (!is_done(edge)) edge = twins_[mesh_.previous(edge)];
        return edge;
    }

    int32_t walk_to(const NewFace& face, uint32_t target) const {
        uint32_t forth = face.ahead, back = face.tail;
        for (int32_t steps = 1; steps <= int32_t(farthest_walk); steps++) {
            forth = front_.nodes[forth].after;
            back = front_.nodes[back].before;
            if (forth == target || back == target) return forth == target ? steps : -steps;
        }
        return 0;
    }

    const HalfEdges& mesh_;
    std::span<const uint32_t> twins_;
    Script& script_;
    SurfaceSize room_;
    Writer memory_{pk::all_stages};
    Front front_;
    std::vector<uint32_t> placed_,
        node_of_;                   // for each corner of the mesh: the surface's, and its node while it is open
    std::vector<bool> is_reached_;  // for each of its vertices
};

}  // namespace

bool Script::has_diagonals() const {
    return std::ranges::any_of(std::span(surface.diagonals, surface.face_count), std::identity());
}

uint32_t diagonal_at(const HalfEdges& mesh, uint32_t corner) {
    const uint32_t face = mesh.faces[corner], diagonal = mesh.diagonals[face];
    return diagonal && (corner - mesh.face_starts[face]) % 2 ? diagonal ^ 3 : diagonal;
}

Script trace_spiral(const HalfEdges& mesh, std::span<const uint32_t> twins, std::span<const uint32_t> seeds,
                    bool fills_notches) {
    Script script;
    Tracer tracer(mesh, twins, script);
    for (const uint32_t seed : seeds) tracer.cover_component(seed, fills_notches);
    tracer.finish();
    return script;
}

}  // namespace packer::fast
