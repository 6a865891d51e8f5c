#include "lib/mesh/polygons/quads.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace packer {
namespace {

// Tuned on low-polygon props and characters. A quad's flaw is the sum of its corners' cosines, plus these.
constexpr double fold_weight = 5;  // times the distance between the normals of its triangles
constexpr double concave_flaw = 4;
constexpr double order_bonus = 1;  // taken off where the triangles follow each other
constexpr double worst_flaw = 4;   // from here on they stay apart

using Quad = std::array<uint32_t, 4>;

// The edges around the two triangles at `diagonal`, which joins the first corner and the third.
Quad quad_around(const HalfEdges& mesh, uint32_t diagonal) {
    const uint32_t twin = mesh.twins[diagonal];
    return {mesh.next(twin), mesh.previous(twin), mesh.next(diagonal), mesh.previous(diagonal)};
}

glm::dvec3 direction(const glm::dvec3& vector) {
    const double size = glm::length(vector);
    return size > 0 ? vector / size : vector;
}

// 0 for a flat rectangle.
double flaw_of(const HalfEdges& mesh, const Quad& quad) {
    const auto place = [&](size_t i) {
        const int32_t* axis = mesh.point(quad[i % 4]).axis;
        return glm::dvec3(axis[0], axis[1], axis[2]);
    };
    std::array<glm::dvec3, 4> sides, normals;
    for (size_t i = 0; i < 4; i++) sides[i] = direction(place(i + 1) - place(i));
    double skew = 0;
    for (size_t i = 0; i < 4; i++) {
        skew += std::abs(glm::dot(sides[(i + 3) % 4], sides[i]));
        normals[i] = direction(glm::cross(sides[(i + 3) % 4], sides[i]));
    }
    const double concavity = glm::dot(normals[0], normals[2]) < 0 ? concave_flaw : 0;
    return skew + concavity + fold_weight * glm::length(normals[1] - normals[3]);
}

bool may_join(const HalfEdges& mesh, std::span<const uint32_t> keys, uint32_t edge) {
    const uint32_t twin = mesh.twins[edge];
    if (twin == pk::none || mesh.degree(edge) != 3 || mesh.degree(twin) != 3) return false;
    if (mesh.vertices[mesh.previous(edge)] == mesh.vertices[mesh.previous(twin)]) return false;
    const auto agree = [&](uint32_t a, uint32_t b) { return keys[a] == keys[b]; };
    return keys.empty() || (agree(edge, mesh.next(twin)) && agree(twin, mesh.next(edge)));
}

// For each face, its edge that is the diagonal of a quad, or `none`.
std::vector<uint32_t> choose_diagonals(const HalfEdges& mesh, std::span<const uint32_t> keys, Pairing pairing) {
    std::vector<std::pair<float, uint32_t>> ranked;
    for (uint32_t edge = 0; edge < mesh.corner_count(); edge++) {
        if (mesh.twins[edge] < edge || !may_join(mesh, keys, edge)) continue;
        double flaw = flaw_of(mesh, quad_around(mesh, edge));
        if (pairing == Pairing::by_order && mesh.faces[mesh.twins[edge]] == mesh.faces[edge] + 1) flaw -= order_bonus;
        if (flaw < worst_flaw) ranked.emplace_back(float(flaw), edge);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<uint32_t> diagonals(mesh.face_count(), pk::none);
    for (const auto& [flaw, edge] : ranked) {
        uint32_t &ours = diagonals[mesh.faces[edge]], &theirs = diagonals[mesh.faces[mesh.twins[edge]]];
        if (ours != pk::none || theirs != pk::none) continue;
        ours = edge;
        theirs = mesh.twins[edge];
    }
    return diagonals;
}

}  // namespace

HalfEdges pair_triangles(const HalfEdges& mesh, std::span<const uint32_t> corner_keys, Pairing pairing) {
    const std::vector<uint32_t> diagonals = choose_diagonals(mesh, corner_keys, pairing);
    HalfEdges paired;
    paired.points = mesh.points;
    std::vector<uint32_t> moved(mesh.corner_count(), pk::none);
    const auto add_corner = [&](uint32_t corner) {
        moved[corner] = paired.corner_count();
        paired.vertices.push_back(mesh.vertices[corner]);
        paired.faces.push_back(paired.face_count());
        paired.twins.push_back(mesh.twins[corner]);
        paired.sources.push_back(corner);
    };
    for (uint32_t face = 0; face < mesh.face_count(); face++) {
        const uint32_t diagonal = diagonals[face];
        if (diagonal == pk::none) {
            for (uint32_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; corner++)
                add_corner(corner);
        } else if (diagonal < mesh.twins[diagonal]) {
            for (const uint32_t corner : quad_around(mesh, diagonal)) add_corner(corner);
        } else {
            continue;
        }
        paired.diagonals.push_back(diagonal != pk::none);
        paired.face_starts.push_back(paired.corner_count());
    }
    for (uint32_t& twin : paired.twins) twin = twin == pk::none ? twin : moved[twin];
    return paired;
}

}  // namespace packer
