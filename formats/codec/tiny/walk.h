// The order of a surface's faces. Each edge without a twin is a gate once, and leads to a face or is a border. The
// newest face's edges go first, so that the walk turns about one point until it is surrounded, and then about the next;
// after them the oldest edge goes. When no gate is left, either a new piece starts or a run of earlier faces is copied.
#pragma once

#include "formats/codec/tiny/front.h"

namespace pk::tiny {

constexpr Stream outline_stream = first_mesh_stream + 7;

// A symmetry of the grid, and the faces that it is applied to, as the numbers that are stored.
struct Copy {
    enum Number : uint32_t {
        distance,    // in corners
        reversal,    // whether corners are taken backwards, from the same first one
        first_pick,  // for each lane, the one that it comes from XOR its own number; and perhaps `negated`
        first_shift = first_pick + lane_count,  // zigzagged
        number_count = first_shift + lane_count
    };
    static constexpr uint32_t negated = lane_count;

    uint32_t numbers[number_count];

    bool reverses() const { return numbers[reversal]; }

    Place move(const Place& place) const {
        Place moved;
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const uint32_t pick = numbers[first_pick + lane], value = place.lanes[(pick ^ lane) % lane_count];
            moved.lanes[lane] = uint32_t(unzigzag(numbers[first_shift + lane])) + (pick & negated ? 0 - value : value);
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
    Walk(Coder& coder, Source source) : coder_(coder), source_(source) {}

    Front run() {
        start();
        Edge *oldest = front_.edges, *gate = oldest;
        const Edge* const end = front_.edges + (coder_.failed() ? 0 : front_.corner_count);
        while (front_.face != end && !coder_.failed()) {
            Edge* const face = front_.face;
            while (gate->is_passed) gate++;
            while (oldest->is_passed) oldest++;
            if (gate == face) gate = oldest;
            uint32_t known = 0;
            front_.gate = nullptr;
            face->from = front_.last;
            if (gate != face) {
                front_.gate = gate;
                gate->is_passed = true;
                face[0].from = gate->to();
                face[1].from = front_.last = gate->from;
                front_.behind = gate->next->to();
                known = 2;
            } else if (const uint32_t count = coder_.template uses<MeshStage::patches>() ? source_.outline() : 0) {
                copy_faces(count);
                continue;
            }
            if (read_face(known)) gate = face + 1;
        }
        return front_;
    }

private:
    void start() {
        front_.corner_count = source_.outline();
        front_.table_size = source_.outline();
        if (!coder_.require((front_.corner_count | front_.table_size) < 1u << 30 && front_.table_size > 0)) return;
        // One more point stands for the origin, before any corner. A gate gives two corners at once.
        front_.last = coder_.template scratch<Point>(front_.table_size + Front::most_probes);
        front_.face = front_.edges = coder_.template scratch<Edge>(front_.corner_count + 1);
        if (!coder_.failed()) front_.table = front_.last + 1;
    }

    bool has_room_for(uint32_t size) {
        return coder_.require(size >= 3 && size <= front_.corner_count - front_.number_of(front_.face));
    }

    bool read_face(uint32_t known) {
        coder_.account(Topic::faces);
        Edge* const face = front_.face;
        const uint32_t size = face->size = source_.size(front_);
        if ((!size && (trusted || known)) || !has_room_for(size)) return false;
        coder_.account(Topic::positions);
        for (; known < size && !coder_.failed(); known++) {
            Point* const point = front_.weld(coder_, source_.corner(front_, known));
            front_.behind = front_.last;
            face[known].from = front_.last = point;
        }
        finish_face();
        return true;
    }

    void copy_faces(uint32_t count) {
        Copy copy;
        for (uint32_t& number : copy.numbers) number = source_.outline();
        const uint32_t distance = copy.numbers[Copy::distance];
        const bool reverses = coder_.template uses<MeshStage::mirrors>() && copy.reverses();
        for (; count && coder_.require(distance - 1 < front_.number_of(front_.face)); count--) {
            Edge* const face = front_.face;
            const Edge* const originals = face - distance;
            const uint32_t size = face->size = originals->size;
            if (!has_room_for(size)) return;
            for (uint32_t i = 0; i < size; i++) {
                const uint32_t original = reverses ? (size - i) % size : i;
                face[i].from = front_.weld(coder_, copy.move(originals[original].from->place));
                if constexpr (built<MeshStage::attributes>) face[i].copy_distance = distance + i - original;
            }
            finish_face();
        }
    }

    void finish_face() {
        if (coder_.failed()) return;
        coder_.account(Topic::faces);
        if (front_.face->size == 4 && coder_.template uses<MeshStage::quads>()) {
            const uint32_t diagonal = source_.diagonal(front_);
            coder_.require(diagonal <= 2);
            front_.face->diagonal = uint8_t(diagonal);
            front_.split_count += diagonal != 0;
        }
        front_.close_face();
    }

    Front front_ = {};
    Coder& coder_;
    Source source_;
};

// A source that is a temporary becomes part of the walk, which takes less code than a reference to it.
template <class Coder, class Source>
Walk(Coder&, Source&&) -> Walk<Coder, Source>;

}  // namespace pk::tiny
