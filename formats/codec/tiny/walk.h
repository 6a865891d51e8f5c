// The order of a surface's faces. Each edge without a twin is a gate once, and leads to a face or is a border. Gates
// come in the order of their edges, but a new face's second edge goes first, so that the walk turns about one point
// until it is surrounded. When no gate is left, either a new piece starts or a run of earlier faces is copied.
#pragma once

#include "formats/codec/tiny/front.h"

namespace pk::tiny {

constexpr Stream outline_stream = first_mesh_stream + 7;

// A symmetry of the grid, and the faces that it is applied to.
struct Copy {
    static constexpr uint32_t negated = lane_count;

    uint32_t distance;  // in faces
    uint32_t reverses;  // whether corners are taken from the last to the first
    struct {
        uint32_t pick;  // the lane that this one comes from, XOR its own number; and perhaps `negated`
        uint32_t shift;
    } lanes[lane_count];

    Place move(const Place& place) const {
        Place moved;
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const uint32_t value = place.lanes[(lanes[lane].pick ^ lane) % lane_count];
            moved.lanes[lane] = lanes[lane].shift + (lanes[lane].pick & negated ? 0 - value : value);
        }
        return moved;
    }
};

// A source answers the walk's questions:
//     outline()             the next number of the surface's header or of a copy
//     size(front)           of the new face; 0 if the gate is a border
//     corner(front, known)  the place of the corner after so many
//     diagonal(front)       of the new quad, as in Surface
template <class Coder, class Source>
class Walk {
public:
    Walk(Coder& coder, Source& source) : coder_(coder), source_(source) {}

    Surface run() {
        start();
        Edge *next = front_.edges, *turning = nullptr;
        while (front_.surface.corner_count < corner_room_ && !coder_.failed()) {
            Edge* const gate = turning ? turning : next != front_.face ? next++ : nullptr;
            front_.gate = gate;
            turning = nullptr;
            if (gate) {
                if (gate->twin || gate->is_passed) continue;
                gate->is_passed = true;
            } else if (coder_.template uses<MeshStage::patches>()) {
                if (const uint32_t count = source_.outline()) {
                    copy_faces(count);
                    continue;
                }
            }
            turning = read_face();
        }
        if (keeps_links() && !coder_.failed()) list_twins();
        return front_.surface;
    }

private:
    void start() {
        Surface& surface = front_.surface;
        corner_room_ = source_.outline();
        front_.table_size = source_.outline();
        if (!coder_.require((corner_room_ | front_.table_size) < 1u << 30 && front_.table_size > 0)) return;
        // One more point stands for the origin, before any corner. A gate gives two corners at once.
        const uint32_t point_room = front_.table_size + Front::most_probes;
        front_.last = coder_.template scratch<Point>(point_room);
        front_.face = front_.edges = coder_.template scratch<Edge>(corner_room_ + 1);
        surface.points = coder_.template scratch<GridPoint>(point_room);
        surface.vertices = coder_.template scratch<uint32_t>(corner_room_);
        surface.face_starts = coder_.template scratch<uint32_t>(corner_room_);
        if (coder_.template uses<MeshStage::quads>())
            surface.diagonals = coder_.template scratch<uint8_t>(corner_room_);
        if (keeps_links()) start_links();
        if (!coder_.failed()) front_.table = front_.last + 1;
    }

    // Only attributes need the surface's twins and matches.
    bool keeps_links() const { return coder_.template uses<MeshStage::attributes>(); }

    void start_links() {
        Surface& surface = front_.surface;
        surface.twins = coder_.template scratch<uint32_t>(corner_room_);
        surface.matches = coder_.template scratch<uint32_t>(corner_room_);
        for (uint32_t corner = 0; corner < corner_room_ && !coder_.failed(); corner++)
            surface.twins[corner] = surface.matches[corner] = none;
    }

    void list_twins() {
        for (uint32_t corner = 0; corner < corner_room_; corner++) {
            if (const Edge* twin = front_.edges[corner].twin)
                front_.surface.twins[corner] = uint32_t(twin - front_.edges);
        }
    }

    bool has_room_for(uint32_t size) {
        return coder_.require(size >= 3 && size <= corner_room_ - front_.surface.corner_count);
    }

    // Returns the face's second edge, or null at a border.
    Edge* read_face() {
        coder_.account(Topic::faces);
        Edge* const face = front_.face;
        uint32_t known = 0;
        face[0].from = front_.last;
        if (front_.gate) {
            face[0].from = front_.gate->to;
            face[1].from = front_.last = front_.gate->from;
            known = 2;
        }
        const uint32_t size = source_.size(front_);
        if ((!size && (trusted || known)) || !has_room_for(size)) return nullptr;
        coder_.account(Topic::positions);
        for (; known < size && !coder_.failed(); known++)
            face[known].from = front_.last = front_.weld(coder_, source_.corner(front_, known));
        finish_face(size);
        return face + 1;
    }

    void copy_faces(uint32_t count) {
        Surface& surface = front_.surface;
        Copy copy;
        copy.distance = source_.outline();
        copy.reverses = coder_.template uses<MeshStage::mirrors>() ? source_.outline() : 0;
        for (auto& [pick, shift] : copy.lanes) {
            pick = source_.outline();
            shift = uint32_t(unzigzag(source_.outline()));
        }
        for (; count && coder_.require(copy.distance - 1 < surface.face_count); count--) {
            const uint32_t* const starts = surface.face_starts + (surface.face_count - copy.distance);
            const uint32_t size = starts[1] - starts[0];
            if (!has_room_for(size)) return;
            for (uint32_t i = 0; i < size; i++) {
                const uint32_t original = copy.reverses ? starts[1] - 1 - i : starts[0] + i;
                front_.face[i].from = front_.weld(coder_, copy.move(front_.edges[original].from->place));
                if (keeps_links()) surface.matches[surface.corner_count + i] = original;
            }
            finish_face(size);
        }
    }

    void finish_face(uint32_t size) {
        if (coder_.failed()) return;
        coder_.account(Topic::faces);
        if (size == 4 && coder_.template uses<MeshStage::quads>()) {
            const uint32_t diagonal = source_.diagonal(front_);
            coder_.require(diagonal <= 2);
            front_.surface.diagonals[front_.surface.face_count] = uint8_t(diagonal);
        }
        front_.close_face(size);
    }

    Coder& coder_;
    Source& source_;
    Front front_ = {};
    uint32_t corner_room_ = 0;
};

}  // namespace pk::tiny
