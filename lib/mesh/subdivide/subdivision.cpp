#include "lib/mesh/subdivide/subdivision.h"

#include <bit>
#include <numeric>

namespace packer {

Levels::Levels(const Polygons& cage, Scheme scheme, uint32_t count) {
    Level level = pk::subdivision::start_level(
        memory_, {cage.point_count, uint32_t(cage.face_sizes.size()), uint32_t(cage.corners.size())});
    for (const uint32_t size : cage.face_sizes)
        pk::subdivision::add_face(level, &cage.corners[level.corner_count], size);
    pk::connect(memory_, level);
    levels_.push_back(level);
    while (levels_.size() <= count) levels_.push_back(pk::subdivision::split_faces(memory_, levels_.back(), scheme));
}

void Levels::smooth(size_t level, Scheme scheme) {
    pk::subdivision::smooth_points(memory_, levels_[level - 1], levels_[level], scheme);
}

void Levels::add_details(size_t level, std::span<Detail> details, uint32_t step) {
    pk::subdivision::add_details(memory_, levels_[level], {uint32_t(details.size()), details.data()}, step);
}

std::vector<Levels::Term> Levels::terms(size_t level, Scheme scheme) {
    const Level& coarse = levels_[level - 1];
    std::vector<Term> terms;
    const auto share_of = [](pk::subdivision::Weight20 weight) {
        return double(weight) / pk::subdivision::whole_weight;
    };
    std::vector<Term> of_centres;  // one for each corner
    pk::subdivision::weigh_centres(coarse, [&](uint32_t to, uint32_t from, auto weight) {
        of_centres.push_back({to, from, share_of(weight)});
    });
    std::vector<double> own(coarse.vertex_count);
    pk::subdivision::weigh_vertices(
        memory_, coarse, levels_[level], scheme, [&](uint32_t to, uint32_t from, auto weight) {
            if (from >= coarse.vertex_count) {
                const uint32_t* starts = coarse.face_starts + (from - coarse.vertex_count);
                for (uint32_t corner = starts[0]; corner < starts[1]; corner++)
                    terms.push_back({to, of_centres[corner].from, of_centres[corner].weight * share_of(weight)});
            } else if (to == from) {
                own[to] += share_of(weight);
            } else {
                terms.push_back({to, from, share_of(weight)});
            }
        });
    for (uint32_t vertex = 0; vertex < own.size(); vertex++) terms.push_back({vertex, vertex, own[vertex]});
    return terms;
}

Polygons polygons_of(const Batch& cage) {
    return {uint32_t(cage.points.size()), cage.whole.face_sizes, cage.whole.indices};
}

Batch make_cage(const Polygons& polygons, std::span<const Vec3> places, uint32_t step) {
    Batch cage{.whole = {.indices = polygons.corners, .face_sizes = polygons.face_sizes},
               .point_of_vertex = std::vector<uint32_t>(places.size()),
               .pinned = std::vector<bool>(places.size()),
               .sources = {{0}}};
    std::iota(cage.point_of_vertex.begin(), cage.point_of_vertex.end(), 0);
    for (const Vec3& place : places)
        cage.points.push_back(
            {place, grid_point_of(glm::round(place / double(step)) * double(step)), step, step * half_diagonal});
    return cage;
}

uint32_t fraction_bits_of(const Batch& cage) {
    uint32_t largest = 1;
    for (const LatticePoint& point : cage.points) {
        for (const int32_t value : point.rounded.axis)
            largest = std::max(largest, uint32_t(std::abs(value)) + point.step);
    }
    const int room = int(std::bit_width(uint32_t(pk::grid_limit))) - 2 - int(std::bit_width(largest));
    return uint32_t(std::clamp<int>(room, 0, pk::subdivision::Header::usual_fraction_bits));
}

std::vector<uint32_t> refine_order(std::span<const uint32_t> order, Scheme scheme) {
    using pk::subdivision::child_of;
    std::vector<uint32_t> refined(4 * order.size());
    for (uint32_t corner = 0; corner < order.size(); corner++) {
        for (uint32_t i = 0; i < 4; i++) refined[child_of(scheme, corner, i)] = child_of(scheme, order[corner], i);
    }
    return refined;
}

}  // namespace packer
