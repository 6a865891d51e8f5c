// Normals and tangents are stored as what must be added to those of the faces.
#pragma once

#include "formats/codec/attributes/face_sums.h"
#include "formats/codec/tiny/vertices.h"

namespace pk::tiny {

// Siblings that only other attributes part must stay equal, so they share their faces. Returns the first vertex of each
// one's group. `choose(vertex)` gives 0 for a group of its own, 1 for that of its sibling, and so on.
template <class Coder, class Choose>
const uint32_t* group_siblings(Coder& coder, const SplitSurface& split, Choose choose) {
    uint32_t* const groups = coder.template scratch<uint32_t>(split.count);
    for (uint32_t vertex = 0; vertex < split.count && !coder.failed(); vertex++) {
        const uint32_t sibling = split.relatives[vertex].bases[Relatives::sibling];
        const uint32_t depth = sibling == none ? 0 : choose(vertex);
        const uint32_t other = depth ? split.sibling_at(coder, sibling, depth) : none;
        groups[vertex] = other == none ? vertex : groups[other];
    }
    return groups;
}

// Without the stage `weighted-faces`. It takes the least code.
constexpr uint32_t plain_weighting = attributes::by_area | attributes::without_angle;

// The normals or the tangents that the faces give to groups of vertices.
struct FaceDirections {
    const Surface& surface;
    const SplitSurface& split;
    const uint32_t* groups;
    uint32_t weighting;          // some of attributes::AxisBit
    const float *normals, *uvs;  // of the vertices, for tangents. For normals, `uvs` is null

    bool are_tangents() const { return built<MeshStage::tangents> && uvs; }
    size_t width() const { return are_tangents() ? 4 : 3; }

    // `values` start as zeros. Each vertex gets a unit vector, or zeros if its faces give none.
    void fill(float* values) const {
        for (uint32_t face = 0; face < surface.face_count; face++) add_face(face, values);
        for (size_t vertex = split.count; vertex-- > 0;) {
            float* const own = values + vertex * width();
            attributes::set_multiple(own, values + groups[vertex] * width(), weighting & attributes::reversed ? -1 : 1);
            if (are_tangents()) {
                const float* const normal = normals + 3 * vertex;
                attributes::add_multiple(own, normal, -attributes::dot(own, normal));
                if (!(attributes::dot(own, own) < 1e38f)) own[0] = own[1] = own[2] = 0;  // UVs may be any floats
            }
            normalise(own, 3);
        }
    }

private:
    // With `by_triangles`, the halves of a quad that was two triangles are faces of their own.
    void add_face(uint32_t face, float* values) const {
        const uint32_t first = surface.face_starts[face], whole = surface.face_starts[face + 1] - first;
        const bool may_split = built<MeshStage::quads> && weighting & attributes::by_triangles && surface.diagonals;
        const uint32_t diagonal = may_split ? surface.diagonals[face] : 0, size = diagonal ? 3 : whole;
        for (uint32_t turn = 0; turn < (diagonal ? 6 : whole); turn++) {
            const uint32_t start = diagonal / 2 + turn / size * 2;
            const auto corner_at = [&](uint32_t steps) { return first + (start + (turn + steps) % size) % whole; };
            uint32_t corners[4];
            for (uint32_t steps = 0; steps < 4; steps++) corners[steps] = corner_at(steps);
            attributes::Side sides[4];
            for (uint32_t steps = 0; steps < 4; steps++) sides[steps] = side_between(corners[1], corners[steps]);
            add_corner(sides[2], sides[3], sides[0], values + groups[split.of_corners[corners[1]]] * width());
        }
    }

    // The sides are as in attributes::weigh_corner.
    void add_corner(const attributes::Side& forth, const attributes::Side& out, const attributes::Side& back,
                    float* sum) const {
        float term[3];
        attributes::CornerWeight weight = attributes::weigh_corner(forth.vector, out.vector, back.vector, term);
        if (are_tangents()) {
            const float uv_area = forth.u * back.v - forth.v * back.u;
            const float reciprocal = uv_area / (uv_area * uv_area + 1e-24f);
            attributes::set_multiple(term, forth.vector, back.v * reciprocal);
            attributes::add_multiple(term, back.vector, -forth.v * reciprocal);
            weight.scale = attributes::rough_inverse_sqrt(attributes::dot(term, term));
        }
        attributes::add_multiple(sum, term, weight.for_axis(weighting));
    }

    attributes::Side side_between(uint32_t from, uint32_t to) const {
        attributes::Side side = {};
        const GridPoint &start = surface.points[surface.vertices[from]], &end = surface.points[surface.vertices[to]];
        for (uint32_t axis = 0; axis < 3; axis++)
            side.vector[axis] = float(wrapping_difference(end.axis[axis], start.axis[axis])) * attributes::side_unit;
        if (are_tangents()) {
            const float* const first = uvs + 2 * size_t(split.of_corners[from]);
            const float* const second = uvs + 2 * size_t(split.of_corners[to]);
            side.u = second[0] - first[0];
            side.v = second[1] - first[1];
        }
        return side;
    }
};

}  // namespace pk::tiny
