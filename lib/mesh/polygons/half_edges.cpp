#include "lib/mesh/polygons/half_edges.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace packer {
namespace {

// Whether the faces of two opposed edges lie on each other, like the two sides of a leaf.
bool are_back_to_back(const HalfEdges& mesh, uint32_t edge, uint32_t opposed) {
    return mesh.vertices[mesh.previous(edge)] == mesh.vertices[mesh.next(mesh.next(opposed))];
}

// Pairs edges that join the same two points. Where solids touch, faces that are close in the source usually belong
// together, so neighbours in that order go first.
void pair_bundle(HalfEdges& mesh, std::span<const uint32_t> edges) {
    constexpr size_t reach = 8;
    for (const bool allow_leaves : {false, true}) {
        for (size_t gap = 1; gap < std::min(edges.size(), reach); gap++) {
            for (size_t i = 0; i + gap < edges.size(); i++) {
                const uint32_t a = edges[i], b = edges[i + gap];
                if (mesh.twins[a] != pk::none || mesh.twins[b] != pk::none) continue;
                if (mesh.vertices[a] == mesh.vertices[b] || mesh.faces[a] == mesh.faces[b]) continue;
                if (!allow_leaves && are_back_to_back(mesh, a, b)) continue;
                mesh.twins[a] = b;
                mesh.twins[b] = a;
            }
        }
    }
}

void pair_edges(HalfEdges& mesh, size_t point_count) {
    const auto lower = [&](uint32_t edge) { return std::min(mesh.vertices[edge], mesh.vertices[mesh.next(edge)]); };
    const auto upper = [&](uint32_t edge) { return std::max(mesh.vertices[edge], mesh.vertices[mesh.next(edge)]); };
    std::vector<uint32_t> starts(point_count + 1), edges(mesh.corner_count());
    for (uint32_t edge = 0; edge < mesh.corner_count(); edge++) starts[lower(edge)]++;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t edge = mesh.corner_count(); edge--;) edges[--starts[lower(edge)]] = edge;

    mesh.twins.assign(mesh.corner_count(), pk::none);
    std::vector<std::pair<uint32_t, uint32_t>> spokes;
    std::vector<uint32_t> bundle;
    for (size_t point = 0; point < point_count; point++) {
        spokes.clear();
        for (uint32_t i = starts[point]; i < starts[point + 1]; i++) spokes.emplace_back(upper(edges[i]), edges[i]);
        std::sort(spokes.begin(), spokes.end());
        for (size_t i = 0; i < spokes.size(); i++) {
            bundle.push_back(spokes[i].second);
            if (i + 1 < spokes.size() && spokes[i + 1].first == spokes[i].first) continue;
            pair_bundle(mesh, bundle);
            bundle.clear();
        }
    }
}

void give_each_fan_a_vertex(HalfEdges& mesh, const GridPolygons& polygons) {
    mesh.vertices.assign(mesh.corner_count(), pk::none);
    for (uint32_t start = 0; start < mesh.corner_count(); start++) {
        if (mesh.vertices[start] != pk::none) continue;
        const auto vertex = uint32_t(mesh.points.size());
        mesh.points.push_back(polygons.points[polygons.vertices[start]]);
        for (uint32_t corner = start; corner != pk::none; corner = mesh.twins[mesh.previous(corner)]) {
            if (mesh.vertices[corner] != pk::none) break;
            mesh.vertices[corner] = vertex;
        }
        for (uint32_t twin = mesh.twins[start]; twin != pk::none; twin = mesh.twins[mesh.next(twin)]) {
            if (mesh.vertices[mesh.next(twin)] != pk::none) break;
            mesh.vertices[mesh.next(twin)] = vertex;
        }
    }
}

}  // namespace

HalfEdges connect_faces(const GridPolygons& polygons) {
    HalfEdges mesh;
    mesh.face_starts = polygons.face_starts;
    mesh.vertices = polygons.vertices;
    mesh.diagonals.resize(mesh.face_count());
    mesh.faces.reserve(mesh.corner_count());
    for (uint32_t face = 0; face < mesh.face_count(); face++) mesh.faces.resize(mesh.face_starts[face + 1], face);
    pair_edges(mesh, polygons.points.size());
    give_each_fan_a_vertex(mesh, polygons);
    return mesh;
}

HalfEdges connect_simple_faces(const GridPolygons& polygons) {
    HalfEdges mesh = connect_faces(polygons);
    std::vector<uint32_t> last_faces(mesh.points.size(), pk::none);
    bool has_cuts = false;
    for (uint32_t corner = 0; corner < mesh.corner_count(); corner++) {
        const uint32_t face = mesh.faces[corner];
        if (std::exchange(last_faces[mesh.vertices[corner]], face) != face) continue;
        has_cuts = true;
        const uint32_t end = mesh.face_starts[face + 1];
        for (uint32_t edge = mesh.face_starts[face]; edge < end; edge++) {
            if (mesh.twins[edge] != pk::none) mesh.twins[std::exchange(mesh.twins[edge], pk::none)] = pk::none;
        }
        corner = end - 1;
    }
    if (!has_cuts) return mesh;
    mesh.points.clear();
    give_each_fan_a_vertex(mesh, polygons);
    return mesh;
}

}  // namespace packer
