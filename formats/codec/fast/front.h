// A surface that grows face by face, in a spiral. Its open edges form loops, the front, and each new face is glued to
// one of them, the gate. A link then says where each of its other corners is.
//
//                       o fresh
//        after ahead   / \                   The face's corners are the pivot, the gate's start, and so on.
//       o<-------o<---o<--o<-------o         It is filled from both ends: `low` is its next corner after the start,
//           ahead  pivot  gate   back        and `high` its last one that has no vertex yet.
#pragma once

#include "formats/codec/fast/integers.h"
#include "formats/codec/mesh/surface.h"

namespace pk::fast {

enum class Link : uint8_t {
    fresh,  // `low` is a new vertex
    ahead,  // the edge from `high` is glued to the front's next one
    back,   // the edge into `low` is glued to the front's one before
    far,    // `low` is some other vertex of the front
};

// What happens at a gate.
enum Step : uint32_t {
    fresh_triangle,
    ahead_triangle,
    back_triangle,
    ahead_fresh_quad,
    fresh_fresh_quad,
    back_fresh_quad,
    ahead_ahead_quad,
    ahead_back_quad,
    back_back_quad,
    other_face,  // its degree and links follow
    border,
    new_source,                 // in a crafted surface
    triangle_run = new_source,  // in a smooth one
};

constexpr Link links_of_steps[other_face][2] = {
    {Link::fresh},
    {Link::ahead},
    {Link::back},
    {Link::ahead, Link::fresh},
    {Link::fresh, Link::fresh},
    {Link::back, Link::fresh},
    {Link::ahead, Link::ahead},
    {Link::ahead, Link::back},
    {Link::back, Link::back},
};

constexpr uint32_t degree_of(Step step) { return step < ahead_fresh_quad ? 3 : 4; }

struct SurfaceSize {
    uint32_t corners, vertices, far_links;
};

// An edge of the front.
struct Node {
    enum State : uint32_t { open, on_border, glued };

    uint32_t vertex;  // at which it starts
    uint32_t after, before;
    uint32_t edge;                // its corner
    uint32_t previous, opposite;  // the corners of its face before its start, and after its end
    State state;
    uint32_t unused;  // a power of two is quicker to index
};

// The face that is being added.
struct NewFace {
    uint32_t first, last, low, high;  // corners
    uint32_t tail;                    // the node at the vertex before `low`
    uint32_t ahead;                   // the node at the vertex after `high`

    uint32_t degree() const { return last + 1 - first; }
    bool is_filled() const { return low > high; }
};

// Damaged input may tangle the loops, but every index stays in range as long as the caller heeds `has_room`.
class Front {
public:
    // Each array has room for one more triangle or quad than `size` allows, so that their checks can wait.
    static constexpr uint32_t slack = 4;

    Surface surface = {};  // its counts are those so far
    SurfaceSize size;      // once it is complete
    Node* nodes;
    uint32_t node_count = 0, gate = 0;

    template <class Memory>
    Front(Memory& memory, const SurfaceSize& whole, const Surface& arrays) : surface(arrays), size(whole) {
        nodes = memory.template uncleared<Node>(size_t{size.vertices} + size.far_links + slack);
        if (!memory.failed()) nodes[0].state = Node::glued;
    }

    bool has_room() const { return surface.corner_count < size.corners && surface.vertex_count <= size.vertices; }
    bool has_room_for(uint32_t degree) const { return degree <= size.corners - surface.corner_count; }
    bool has_room_for_vertex() const { return surface.vertex_count < size.vertices; }
    bool has_room_for_far_link() const { return node_count - surface.vertex_count < size.far_links; }
    bool is_complete() const { return surface.corner_count == size.corners && surface.vertex_count == size.vertices; }

    const Node& after(const Node& node) const { return nodes[node.after]; }
    const Node& before(const Node& node) const { return nodes[node.before]; }

    // Keeps turning about the pivot while it can, and else goes to the oldest open edge. False if there is none.
    bool find_gate() {
        const Node& last = nodes[gate];
        if (last.state == Node::open) return true;
        if (last.state == Node::on_border && after(last).state == Node::open) {
            gate = last.after;
            return true;
        }
        while (oldest_ < node_count && nodes[oldest_].state != Node::open) oldest_++;
        if (oldest_ == node_count) return false;
        gate = before(nodes[oldest_]).state == Node::open ? nodes[oldest_].before : oldest_;
        return true;
    }

    // Makes a gate between two new vertices, the pivot first.
    void start_component() {
        const uint32_t first = surface.corner_count, pivot = node_count;
        for (uint32_t i = 0; i < 2; i++) {
            surface.vertices[first + i] = surface.vertex_count;
            gate = add_node(surface.vertex_count++, pivot + 1 - i, pivot + 1 - i);
        }
    }

    void leave_as_border() { nodes[gate].state = Node::on_border; }

    NewFace begin_face(uint32_t degree, bool starts_component) {
        const uint32_t first = surface.corner_count, last = first + degree - 1;
        const NewFace face = {first, last, first + 2, last, gate, nodes[gate].after};
        surface.vertices[first] = nodes[face.ahead].vertex;
        surface.vertices[first + 1] = nodes[gate].vertex;
        if (starts_component) {
            open(face, first, face.ahead);
        } else {
            glue(first, gate);
        }
        return face;
    }

    void link_ahead(NewFace& face) {
        glue(face.high, face.ahead);
        nodes[face.ahead].state = Node::glued;
        face.ahead = nodes[face.ahead].after;
        surface.vertices[face.high--] = nodes[face.ahead].vertex;
    }

    void link_back(NewFace& face) {
        nodes[face.tail].state = Node::glued;
        face.tail = nodes[face.tail].before;
        glue(face.low - 1, face.tail);
        surface.vertices[face.low++] = nodes[face.tail].vertex;
    }

    void link_fresh(NewFace& face) {
        open(face, face.low - 1, face.tail);
        surface.vertices[face.low++] = surface.vertex_count;
        face.tail = nodes[face.tail].after = add_node(surface.vertex_count++, face.ahead, face.tail);
    }

    // This splits a loop, or joins two.
    void link_far(NewFace& face, uint32_t target) {
        const uint32_t vertex = nodes[target].vertex, arriving = nodes[target].before;
        open(face, face.low - 1, face.tail);
        chain(face.tail, target);
        surface.vertices[face.low++] = vertex;
        face.tail = nodes[arriving].after = add_node(vertex, face.ahead, arriving);
    }

    // Whether the face's last edge and one other are all that is left of their loop. They are nearly always twins.
    bool may_close(const NewFace& face) const { return nodes[face.tail].before == face.ahead; }

    void end_face(const NewFace& face, bool closes) {
        if (closes) {
            glue(face.high, face.ahead);
            nodes[face.tail].state = nodes[face.ahead].state = Node::glued;
        } else {
            open(face, face.high, face.tail);
            chain(face.tail, face.ahead);
        }
        gate = face.tail;
        surface.face_starts[++surface.face_count] = surface.corner_count = face.last + 1;
    }

private:
    uint32_t add_node(uint32_t vertex, uint32_t after, uint32_t before) {
        const uint32_t corner = surface.corner_count;
        nodes[node_count] = {vertex, after, before, corner, corner, corner, Node::open, 0};
        return node_count++;
    }

    void chain(uint32_t from, uint32_t to) {
        nodes[from].after = to;
        nodes[to].before = from;
    }

    void open(const NewFace& face, uint32_t corner, uint32_t index) {
        Node& node = nodes[index];
        node.edge = corner;
        node.previous = corner == face.first ? face.last : corner - 1;
        node.opposite = corner + 2 > face.last ? corner + 2 - face.degree() : corner + 2;
        node.state = Node::open;
        surface.twins[corner] = none;
    }

    void glue(uint32_t corner, uint32_t index) {
        const uint32_t twin = nodes[index].edge;
        surface.twins[corner] = twin;
        surface.twins[twin] = corner;
    }

    uint32_t oldest_ = 0;  // no node before it is open
};

}  // namespace pk::fast
