#include "lib/mesh/prepare/instances/pieces.h"

#include <cmath>
#include <utility>

#include "lib/mesh/prepare/borders.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

std::vector<bool> borders_of(const Batch& batch) {
    std::vector<uint64_t> edges;
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        uint32_t from = face.back();
        for (const uint32_t to : face)
            edges.push_back(edge_key(batch.point_of_vertex[std::exchange(from, to)], batch.point_of_vertex[to]));
    });
    return points_on_borders(batch.points.size(), edges);
}

// Border points of one primitive that all but coincide are joined too, as moving them apart would open a visible seam.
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
    if (places.count() == batch.points.size()) return sets.number();
    const std::vector<bool> on_border = borders_of(batch);
    std::vector<uint32_t> first_on_border(places.count(), pk::none);
    for (uint32_t point = 0; point < batch.points.size(); point++) {
        if (!on_border[point]) continue;
        uint32_t& first = first_on_border[places.numbers[point]];
        first = std::min(first, point);
        sets.join(point, first);
    }
    return sets.number();
}

// For each component, its place among the pieces, or pk::none.
std::vector<uint32_t> choose_components(const Batch& batch, const Numbering& components, std::vector<Piece>& pieces) {
    std::vector<uint32_t> faces(components.count());
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        faces[components.numbers[batch.point_of_vertex[face.front()]]]++;
    });
    for (uint32_t point = 0; point < batch.points.size(); point++) {
        if (batch.pinned[point]) faces[components.numbers[point]] = 0;
    }
    std::vector<uint32_t> places;
    for (const uint32_t count : faces) {
        places.push_back(count > 1 ? uint32_t(pieces.size()) : pk::none);
        if (count > 1) pieces.emplace_back();
    }
    return places;
}

void find_step(Piece& piece, const Batch& batch) {
    std::vector<uint32_t> steps(piece.points.size());
    std::ranges::transform(piece.batch_points, steps.begin(), [&](uint32_t point) { return batch.points[point].step; });
    const auto median = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, median);
    piece.step = *median;
    piece.has_one_step = std::ranges::count(steps, piece.step) == std::ssize(steps);
}

void mark_points(Piece& piece) {
    std::vector<uint32_t> valences(piece.points.size());
    for (const uint32_t point : piece.vertices) valences[point]++;
    piece.marks.resize(piece.points.size());
    for (size_t face = 0; face < piece.face_count(); face++) {
        const std::span corners =
            std::span(piece.vertices)
                .subspan(piece.face_starts[face], piece.face_starts[face + 1] - piece.face_starts[face]);
        uint64_t around = 0;
        for (const uint32_t point : corners) around += hash_into(1, valences[point]);
        for (const uint32_t point : corners) piece.marks[point] += hash_into(around, valences[point]);
    }
}

void measure_piece(Piece& piece) {
    const double count = double(piece.points.size());
    for (const Vec3& point : piece.points) piece.centre += point / count;
    double distances = 0;
    Mat3& spread = piece.spread;
    for (const Vec3& point : piece.points) {
        distances += glm::distance(point, piece.centre) / count;
        spread += glm::outerProduct(point - piece.centre, point - piece.centre) / count;
    }
    const double square = spread[0][0] + spread[1][1] + spread[2][2];
    const double slenderness =
        std::sqrt(squared_length(spread[0]) + squared_length(spread[1]) + squared_length(spread[2]));
    piece.radius = std::sqrt(square);
    if (piece.radius > 0) piece.form = distances / piece.radius + slenderness / square;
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
            piece.reach = std::numeric_limits<double>::infinity();
            piece.leads = !batch.leads.empty() && batch.leads[batch.point_of_vertex[face.front()]];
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
    for (Piece& piece : pieces) {
        find_step(piece, batch);
        mark_points(piece);
        measure_piece(piece);
    }
    return pieces;
}

}  // namespace packer
