// One level of subdivision, in integers: which faces it makes, and of which points each new one is a weighted sum.
// Loop, "Smooth subdivision surfaces based on triangles"; Catmull and Clark, "Recursively generated B-spline surfaces
// on arbitrary topological meshes". Borders become cubic B-splines, and a vertex with a single face stays.
//
//            o                  before o<-------o centre       Corner c gets a face of its own, whose corners are
//           / \                        | 3    2 ^              numbered as shown. In Loop's scheme the middles of
//    before o--o                       v 0    1 |              the edges make a fourth triangle.
//         / \ / \                    c o------->o after
//      c o---o---o
//          after
#pragma once

#include "formats/codec/mesh/assembly.h"
#include "formats/codec/mesh/twins.h"

namespace pk::subdivision {

// Warren's is Loop's with simpler weights.
enum class Scheme : uint32_t { loop, warren, catmull_clark, count };

using Weight20 = int32_t;
constexpr uint32_t weight_bits = 20;
constexpr Weight20 whole_weight = 1 << weight_bits;

// A surface with twins, and with the way around each face.
struct Level : Surface {
    uint32_t* nexts;  // for each corner

    uint32_t from(uint32_t corner) const { return vertices[corner]; }
    uint32_t to(uint32_t corner) const { return vertices[nexts[corner]]; }
    uint32_t& twin(uint32_t corner) const { return twins[corner]; }
};

// It has room for so much, and nothing in it.
template <class Memory>
Level start_level(Memory& memory, const SurfaceExtent& room) {
    SurfaceExtent checked = {};
    add_extent(memory, checked, room);
    Level level = {start_assembly(memory, room, {})};
    level.vertex_count = room.vertices;
    level.twins = memory.template scratch<uint32_t>(room.corners);
    level.nexts = memory.template scratch<uint32_t>(room.corners);
    return level;
}

inline void add_face(Level& level, const uint32_t* vertices, uint32_t size) {
    const uint32_t first = level.corner_count;
    for (uint32_t i = 0; i < size; i++) {
        level.vertices[first + i] = vertices[i];
        level.nexts[first + i] = i + 1 == size ? first : first + i + 1;
    }
    level.face_starts[++level.face_count] = level.corner_count += size;
}

// The cage's faces as the source had them: a quad that was two triangles is those again.
template <class Memory>
Level first_level(Memory& memory, const Surface& cage) {
    Level level =
        start_level(memory, {cage.vertex_count, 2 * cage.face_count, cage.corner_count + 2 * cage.face_count});
    if (memory.failed()) return {};
    for (uint32_t vertex = 0; vertex < cage.vertex_count; vertex++) level.points[vertex] = cage.points[vertex];
    for (uint32_t face = 0; face < cage.face_count; face++) {
        const uint32_t* corners = cage.vertices + cage.face_starts[face];
        const uint32_t size = cage.face_starts[face + 1] - cage.face_starts[face];
        const uint32_t diagonal = cage.diagonals && size == 4 ? cage.diagonals[face] : 0;
        if (!memory.require(size >= 3)) return {};
        if (!diagonal) add_face(level, corners, size);
        for (uint32_t first = diagonal == 2; diagonal && first < 4; first += 2) {
            const uint32_t half[3] = {corners[first], corners[(first + 1) & 3], corners[(first + 2) & 3]};
            add_face(level, half, 3);
        }
    }
    connect(memory, level);
    return level;
}

// Corner `i` of the face that a corner gets. In Loop's scheme, 3 is that of the middle triangle on the corner's edge.
constexpr uint32_t child_of(Scheme scheme, uint32_t corner, uint32_t i) {
    if (scheme == Scheme::catmull_clark) return 4 * corner + i;
    return 12 * (corner / 3) + (i == 3 ? 9 + corner % 3 : 3 * (corner % 3) + i);
}

// The next level's faces. Its vertices are the old ones, then for Catmull and Clark the faces' centres, then the
// edges'.
template <class Memory>
Level split_faces(Memory& memory, const Level& coarse, Scheme scheme) {
    const bool makes_quads = scheme == Scheme::catmull_clark;
    uint32_t* middles = memory.template scratch<uint32_t>(coarse.corner_count);
    if (!memory.require(coarse.corner_count < 1u << 28 &&
                        (makes_quads || coarse.corner_count == 3 * coarse.face_count)))
        return {};
    uint32_t vertex_count = coarse.vertex_count + (makes_quads ? coarse.face_count : 0);
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++)
        middles[corner] = coarse.twins[corner] < corner ? middles[coarse.twins[corner]] : vertex_count++;
    Level fine = start_level(
        memory, {vertex_count, makes_quads ? coarse.corner_count : 4 * coarse.face_count, 4 * coarse.corner_count});
    if (memory.failed()) return {};
    for (uint32_t face = 0; face < coarse.face_count; face++) {
        const uint32_t first = coarse.face_starts[face], end = coarse.face_starts[face + 1];
        for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
            const uint32_t own[4] = {coarse.vertices[corner], middles[corner],
                                     makes_quads ? coarse.vertex_count + face : middles[before], middles[before]};
            add_face(fine, own, makes_quads ? 4 : 3);
        }
        if (!makes_quads) add_face(fine, middles + first, 3);
    }
    connect(memory, fine);
    return fine;
}

// What an inner vertex takes of each neighbour.
inline Weight20 neighbour_weight(Scheme scheme, uint32_t valence) {
    // Loop's share for all of them together, from a valence of 3: 5/8 - (3/8 + cos(2 pi / n) / 4)^2, in 65536ths.
    static constexpr uint16_t shares[] = {36864, 31744, 27556, 24576, 22490, 21007, 19927,
                                          19122, 18508, 18030, 17652, 17348, 17100, 16895};
    if (scheme == Scheme::catmull_clark) return Weight20(whole_weight / valence / valence);
    const uint32_t as_if = scheme == Scheme::warren && valence > 3 ? 6 : uint32_t(clamp(int32_t(valence), 3, 16));
    return Weight20((uint32_t(shares[as_if - 3]) << (weight_bits - 16)) / valence);
}

// The first step of Catmull and Clark. Calls `add(to, from, weight)`, with the vertices of the finer level.
template <class Add>
void weigh_centres(const Level& coarse, Add add) {
    for (uint32_t face = 0; face < coarse.face_count; face++) {
        const uint32_t first = coarse.face_starts[face], size = coarse.face_starts[face + 1] - first;
        for (uint32_t i = 0; i < size; i++)
            add(coarse.vertex_count + face, coarse.vertices[first + i],
                Weight20(whole_weight / size + (i ? 0 : whole_weight % size)));
    }
}

// The same for the main step, in which `from` is an old vertex or a centre. Each new vertex's weights sum to a whole.
template <class Memory, class Add>
void weigh_vertices(Memory& memory, const Level& coarse, const Level& fine, Scheme scheme, Add add) {
    struct Fan {
        uint32_t faces, borders;
    };
    const auto mark = memory.mark();
    Fan* fans = memory.template scratch<Fan>(coarse.vertex_count);
    if (memory.failed()) return;
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++) {
        fans[coarse.from(corner)].faces++;
        fans[coarse.from(corner)].borders += coarse.twins[corner] == none;
    }
    const auto pull = [&](uint32_t vertex, uint32_t towards, uint32_t borders) {
        if (fans[vertex].faces < 2 || fans[vertex].borders != borders) return;
        const Weight20 weight = borders ? whole_weight / 8 : neighbour_weight(scheme, fans[vertex].faces);
        add(vertex, towards, weight);
        add(vertex, vertex, -weight);
    };
    const bool has_centres = scheme == Scheme::catmull_clark;
    for (uint32_t vertex = 0; vertex < coarse.vertex_count + (has_centres ? coarse.face_count : 0); vertex++)
        add(vertex, vertex, whole_weight);
    for (uint32_t corner = 0; corner < coarse.corner_count; corner++) {
        const uint32_t from = coarse.from(corner), to = coarse.to(corner),
                       middle = fine.vertices[child_of(scheme, corner, 1)];
        const bool is_border = coarse.twins[corner] == none;
        const uint32_t other = is_border     ? to
                               : has_centres ? fine.vertices[child_of(scheme, corner, 2)]
                                             : coarse.to(coarse.nexts[corner]);
        add(middle, from, whole_weight / 8 * (is_border ? 4 : has_centres ? 2 : 3));
        add(middle, other, whole_weight / 8 * (is_border ? 4 : has_centres ? 2 : 1));
        pull(from, to, is_border);
        if (is_border) pull(to, from, 1);
        if (has_centres && !is_border) pull(from, other, 0);
    }
    memory.release(mark);
}

// Halves round away from zero, so that mirror images stay so.
inline int32_t round_weighted(uint64_t sum) {
    const uint64_t half = whole_weight / 2 - (sum >> 63);
    return int32_t(uint32_t((sum + half) >> weight_bits));
}

// Gives `fine`, which split_faces made of `coarse`, its points.
template <class Memory>
void smooth_points(Memory& memory, const Level& coarse, const Level& fine, Scheme scheme) {
    struct Sum {
        uint64_t axis[3];  // wraps, as damaged input may overflow
    };
    const auto mark = memory.mark();
    Sum* sums = memory.template scratch<Sum>(fine.vertex_count);
    if (memory.failed()) return;
    const auto add = [&](uint32_t to, uint32_t from, Weight20 weight) {
        for (uint32_t axis = 0; axis < 3; axis++)
            sums[to].axis[axis] += uint64_t(int64_t(fine.points[from].axis[axis]) * weight);
    };
    const auto finish = [&](uint32_t first) {
        for (uint32_t vertex = first; vertex < fine.vertex_count; vertex++) {
            for (uint32_t axis = 0; axis < 3; axis++)
                fine.points[vertex].axis[axis] = round_weighted(sums[vertex].axis[axis]);
            sums[vertex] = {};
        }
    };
    for (uint32_t vertex = 0; vertex < coarse.vertex_count; vertex++) fine.points[vertex] = coarse.points[vertex];
    if (scheme == Scheme::catmull_clark) {
        weigh_centres(coarse, add);
        finish(coarse.vertex_count);
    }
    weigh_vertices(memory, coarse, fine, scheme, add);
    finish(0);
    memory.release(mark);
}

}  // namespace pk::subdivision
