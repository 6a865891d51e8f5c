#include "lib/mesh/prepare/instances/pieces.h"

#include <cmath>

#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Points of one primitive that all but coincide are joined too, as moving them apart would open a visible seam.
Numbering connect_points(const Batch& batch) {
    constexpr double places_per_cell = 64;
    DisjointSets sets(batch.points.size());
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        for (const uint32_t vertex : face)
            sets.join(batch.point_of_vertex[face.front()], batch.point_of_vertex[vertex]);
    });
    std::vector<uint32_t> sources(batch.points.size());
    for (uint32_t vertex = 0; vertex < batch.point_of_vertex.size(); vertex++)
        sources[batch.point_of_vertex[vertex]] = uint32_t(batch.source_of(vertex));
    const Numbering places = number_distinct(batch.points.size(), [&](uint32_t point) {
        return Vec4(glm::round(batch.points[point].exact * places_per_cell), sources[point]);
    });
    for (uint32_t point = 0; point < batch.points.size(); point++)
        sets.join(point, places.firsts[places.numbers[point]]);
    return sets.number();
}

// For each component, its place among the pieces, or pk::none.
std::vector<uint32_t> choose_components(const Batch& batch, const Numbering& components, std::vector<Piece>& pieces) {
    std::vector<uint32_t> faces(components.count());
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        faces[components.numbers[batch.point_of_vertex[face.front()]]]++;
    });
    for (uint32_t point = 0; point < batch.points.size(); point++) {
        const uint32_t component = components.numbers[point];
        if (batch.pinned[point] || batch.points[point].step != batch.points[components.firsts[component]].step)
            faces[component] = 0;
    }
    std::vector<uint32_t> places;
    for (const uint32_t count : faces) {
        places.push_back(count > 1 ? uint32_t(pieces.size()) : pk::none);
        if (count > 1) pieces.emplace_back();
    }
    return places;
}

void measure_piece(Piece& piece) {
    const double count = double(piece.points.size());
    for (const Vec3& point : piece.points) piece.centre += point / count;
    double distances = 0, squares = 0, edges = 0;
    for (const Vec3& point : piece.points) {
        const double distance = glm::distance(point, piece.centre);
        distances += distance;
        squares += distance * distance;
    }
    for (size_t face = 0; face < piece.face_count(); face++) {
        uint32_t from = piece.face_starts[face + 1] - 1;
        for (uint32_t to = piece.face_starts[face]; to < piece.face_starts[face + 1]; from = to++) {
            edges += glm::distance(piece.points[piece.vertices[from]], piece.points[piece.vertices[to]]);
        }
    }
    piece.radius = std::sqrt(squares / count);
    if (piece.radius > 0) piece.form = (distances / count + edges / double(piece.vertices.size())) / piece.radius;
}

}  // namespace

std::vector<Piece> find_pieces(const Batch& batch) {
    std::vector<Piece> pieces;
    const Numbering components = connect_points(batch);
    const std::vector<uint32_t> places = choose_components(batch, components, pieces);
    std::vector<uint32_t> own_points(batch.points.size(), pk::none);
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        const uint32_t place = places[components.numbers[batch.point_of_vertex[face.front()]]];
        if (place == pk::none) return;
        Piece& piece = pieces[place];
        if (piece.points.empty()) {
            piece.traits = batch.sources[batch.source_of(face.front())].traits;
            piece.step = batch.points[batch.point_of_vertex[face.front()]].step;
            piece.leads = !batch.leads.empty() && batch.leads[batch.point_of_vertex[face.front()]];
            piece.reach = std::numeric_limits<double>::infinity();
        }
        for (const uint32_t& vertex : face) {
            const uint32_t point = batch.point_of_vertex[vertex];
            if (own_points[point] == pk::none) {
                own_points[point] = uint32_t(piece.points.size());
                piece.points.push_back(batch.points[point].exact);
                piece.batch_points.push_back(point);
                piece.reach = std::min(piece.reach, batch.points[point].reach);
            }
            piece.vertices.push_back(own_points[point]);
            piece.batch_corners.push_back(uint32_t(&vertex - batch.whole.indices.data()));
        }
        piece.face_starts.push_back(uint32_t(piece.vertices.size()));
    });
    for (Piece& piece : pieces) measure_piece(piece);
    return pieces;
}

}  // namespace packer
