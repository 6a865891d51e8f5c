#include "lib/mesh/tiny/placed_faces.h"

#include "lib/scene/numbering.h"

namespace packer::tiny {
namespace {

Place place_of(const pk::GridPoint& point, uint32_t sheet) {
    return {{uint32_t(point.axis[0]), uint32_t(point.axis[1]), uint32_t(point.axis[2]), sheet}};
}

struct PlaceKey {
    Place place;

    bool operator==(const PlaceKey&) const = default;
};

uint64_t hash_into(uint64_t hash, const PlaceKey& key) {
    for (const uint32_t lane : key.place.lanes) hash = packer::hash_into(hash, lane);
    return hash;
}
using packer::hash_into;

// For each face, a number that it shares with those that it meets along edges.
std::vector<uint32_t> number_components(const HalfEdges& mesh) {
    DisjointSets sets(mesh.face_count());
    for (uint32_t edge = 0; edge < mesh.corner_count(); edge++) {
        if (mesh.twins[edge] != pk::none) sets.join(mesh.faces[edge], mesh.faces[mesh.twins[edge]]);
    }
    return sets.number().numbers;
}

// For each of the polygons' points, how many before it are at the same place.
std::vector<uint32_t> rank_coincident(const GridPolygons& polygons) {
    Numbering places = number_distinct(polygons.points.size(),
                                       [&](uint32_t point) { return PlaceKey{place_of(polygons.points[point], 0)}; });
    std::vector<uint32_t> counts(places.count());
    for (uint32_t& number : places.numbers) number = counts[number]++;
    return std::move(places.numbers);
}

// For each corner.
std::vector<uint32_t> choose_sheets(const GridPolygons& polygons, const HalfEdges& mesh) {
    std::vector<uint32_t> sheets(mesh.corner_count());
    if (polygons.keeps_points) {
        const std::vector<uint32_t> ranks = rank_coincident(polygons);
        for (uint32_t corner = 0; corner < sheets.size(); corner++)
            sheets[corner] = ranks[polygons.vertices[mesh.source(corner)]];
    }
    if (polygons.keeps_components) {
        const std::vector<uint32_t> components = number_components(mesh);
        const uint32_t stride = std::ranges::max(sheets) + 1;
        for (uint32_t corner = 0; corner < sheets.size(); corner++)
            sheets[corner] += stride * components[mesh.faces[corner]];
    }
    return sheets;
}

}  // namespace

std::optional<uint32_t> PlacedFaces::copied_corner(const Copy& copy, uint32_t corner, uint32_t image) const {
    const uint32_t count = size(image);
    if (mesh.degree(corner) != count) return std::nullopt;
    for (uint32_t start = first(image); start < first(image) + count; start++) {
        uint32_t matched = 0;
        for (uint32_t from = corner, to = start; matched < count && copy.move(place(from)) == place(to); matched++) {
            from = copy.reverses() ? mesh.previous(from) : mesh.next(from);
            to = mesh.next(to);
        }
        if (matched == count) return start;
    }
    return std::nullopt;
}

PlacedFaces place_faces(const GridPolygons& polygons, Pairing pairing) {
    PlacedFaces faces = {connect_faces(polygons)};
    if (pairing != Pairing::none) faces.mesh = pair_triangles(faces.mesh, polygons.corner_keys, pairing);
    const std::vector<uint32_t> sheets = choose_sheets(polygons, faces.mesh);
    const auto key_of = [&](uint32_t corner) { return PlaceKey{place_of(faces.mesh.point(corner), sheets[corner])}; };
    Numbering welded = number_distinct(sheets.size(), key_of);
    for (const uint32_t corner : welded.firsts) faces.places.push_back(key_of(corner).place);
    faces.points = std::move(welded.numbers);
    return faces;
}

}  // namespace packer::tiny
