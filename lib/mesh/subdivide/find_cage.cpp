#include "lib/mesh/subdivide/find_cage.h"

#include "lib/mesh/subdivide/coarsen.h"
#include "lib/scene/linked_triangles.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Fewer faces save less than the stage's fields cost.
constexpr size_t fewest_subdivided_faces = 96;

// A level is undone if the points of the mesh are on average this near to where it puts them, as a share of their
// reach.
constexpr double plausible_miss = 0.4;

// Polygons that become the batch's when they are split so many times.
struct Control {
    Polygons polygons;
    std::vector<Vec3> places;
    std::vector<uint32_t> order;  // for each corner of the last level, that of the batch's polygons
};

// The batch's faces over its points. Pairs of triangles are the quads that they were made of.
struct FinePolygons {
    Polygons polygons;
    std::vector<uint32_t> vertices;  // the batch's, at each corner
    bool are_pairs = false;          // then each quad's diagonal starts at its first corner
};

FinePolygons with_points(const Batch& batch, std::vector<uint32_t> face_sizes, std::vector<uint32_t> vertices,
                         bool are_pairs) {
    FinePolygons fine{{uint32_t(batch.points.size()), std::move(face_sizes)}, std::move(vertices), are_pairs};
    for (const uint32_t vertex : fine.vertices) fine.polygons.corners.push_back(batch.point_of_vertex[vertex]);
    return fine;
}

// Exporters write the two triangles of a quad one after the other.
std::optional<FinePolygons> pair_triangles(const Batch& batch, std::span<const uint32_t> keys) {
    const std::vector<uint32_t>& indices = batch.whole.indices;
    if (indices.size() % 6 != 0 || indices.size() != 3 * batch.whole.face_sizes.size()) return std::nullopt;
    const auto are_one = [&](uint32_t a, uint32_t b) {
        return batch.point_of_vertex[indices[a]] == batch.point_of_vertex[indices[b]] &&
               keys[indices[a]] == keys[indices[b]];
    };
    std::vector<uint32_t> quads;
    for (uint32_t first = 0; first < indices.size(); first += 6) {
        const size_t before = quads.size();
        for (uint32_t pair = 0; pair < 9 && quads.size() == before; pair++) {
            const uint32_t a = first + pair / 3, b = first + 3 + pair % 3;
            if (!are_one(a, next_corner(b)) || !are_one(next_corner(a), b)) continue;
            for (const uint32_t corner : {b, previous_corner(a), a, previous_corner(b)})
                quads.push_back(indices[corner]);
        }
        if (quads.size() == before) return std::nullopt;
    }
    return with_points(batch, std::vector<uint32_t>(indices.size() / 6, 4), std::move(quads), true);
}

std::vector<Control> split_into_components(const Batch& batch, const Polygons& whole) {
    DisjointSets sets(whole.point_count);
    for (size_t face = 0, first = 0; face < whole.face_sizes.size(); first += whole.face_sizes[face++]) {
        for (uint32_t i = 1; i < whole.face_sizes[face]; i++) sets.join(whole.corners[first], whole.corners[first + i]);
    }
    const Numbering numbering = sets.number();
    std::vector<Control> components(numbering.count());
    std::vector<uint32_t> own_points;
    for (uint32_t point = 0; point < whole.point_count; point++) {
        Control& component = components[numbering.numbers[point]];
        own_points.push_back(component.polygons.point_count++);
        component.places.push_back(batch.points[point].exact);
    }
    uint32_t corner = 0;
    for (const uint32_t size : whole.face_sizes) {
        Control& component = components[numbering.numbers[whole.corners[corner]]];
        component.polygons.face_sizes.push_back(size);
        for (const uint32_t end = corner + size; corner < end; corner++) {
            component.polygons.corners.push_back(own_points[whole.corners[corner]]);
            component.order.push_back(corner);
        }
    }
    return components;
}

// Conjugate gradients on the normal equations. `places` come as a first guess. Returns the root mean square miss.
double solve_places(std::span<const Levels::Term> terms, std::span<const Vec3> wanted, std::vector<Vec3>& places,
                    double enough) {
    constexpr int most_steps = 80;
    const auto refined = [&](const std::vector<Vec3>& coarse) {
        std::vector<Vec3> fine(wanted.size(), Vec3(0));
        for (const auto& [to, from, weight] : terms) fine[to] += coarse[from] * weight;
        return fine;
    };
    const auto squares_of = [](const std::vector<Vec3>& list) {
        double sum = 0;
        for (const Vec3& vector : list) sum += squared_length(vector);
        return sum;
    };
    std::vector<Vec3> misses = refined(places), direction(places.size(), Vec3(0));
    for (size_t i = 0; i < misses.size(); i++) misses[i] = wanted[i] - misses[i];
    double last = INFINITY;
    for (int step = 0; step < most_steps; step++) {
        std::vector<Vec3> descent(places.size(), Vec3(0));
        for (const auto& [to, from, weight] : terms) descent[from] += misses[to] * weight;
        const double squares = squares_of(descent);
        if (squares <= 1e-6 * (enough * enough * double(places.size()) + squares_of(misses))) break;
        for (size_t i = 0; i < places.size(); i++) direction[i] = descent[i] + direction[i] * (squares / last);
        last = squares;
        const std::vector<Vec3> effect = refined(direction);
        const double length = squares / squares_of(effect);
        for (size_t i = 0; i < places.size(); i++) places[i] += direction[i] * length;
        for (size_t i = 0; i < misses.size(); i++) misses[i] -= effect[i] * length;
    }
    return std::sqrt(squares_of(misses) / double(misses.size()));
}

// `fine` is `levels` above the batch's polygons.
std::optional<Control> undo_level(const Control& fine, uint32_t levels, Scheme scheme, double reach) {
    std::optional<Control> best;
    double least_miss = plausible_miss * reach;
    for (Coarser& coarser : find_coarser(fine.polygons)) {
        Levels split(coarser.polygons, scheme, 1);
        std::vector<Vec3> wanted(split.last().vertex_count);
        for (size_t corner = 0; corner < coarser.order.size(); corner++)
            wanted[split.last().vertices[corner]] = fine.places[fine.polygons.corners[coarser.order[corner]]];
        std::vector<Vec3> places(wanted.begin(), wanted.begin() + coarser.polygons.point_count);
        const double miss = solve_places(split.terms(1, scheme), wanted, places, reach);
        if (!(miss < least_miss)) continue;
        least_miss = miss;
        for (uint32_t level = 0; level < levels; level++) coarser.order = refine_order(coarser.order, scheme);
        for (uint32_t& corner : coarser.order) corner = fine.order[corner];
        best = {std::move(coarser.polygons), std::move(places), std::move(coarser.order)};
    }
    return best;
}

// Goes up for as long as all can. Returns by how many levels.
uint32_t undo_levels(std::vector<Control>& components, Scheme scheme, double reach) {
    for (uint32_t levels = 0;; levels++) {
        std::vector<Control> coarser;
        for (const Control& component : components) {
            std::optional<Control> found = undo_level(component, levels, scheme, reach);
            if (!found || levels == pk::subdivision::Header::most_levels) return levels;
            coarser.push_back(std::move(*found));
        }
        components = std::move(coarser);
    }
}

Control join_components(const std::vector<Control>& components) {
    Control whole;
    for (const auto& [polygons, places, order] : components) {
        for (const uint32_t point : polygons.corners)
            whole.polygons.corners.push_back(whole.polygons.point_count + point);
        whole.polygons.point_count += polygons.point_count;
        std::ranges::copy(polygons.face_sizes, std::back_inserter(whole.polygons.face_sizes));
        std::ranges::copy(places, std::back_inserter(whole.places));
        std::ranges::copy(order, std::back_inserter(whole.order));
    }
    return whole;
}

// Gives the last level a detail wherever a point is out of reach.
void mend_misses(Subdivision& subdivision, const Batch& batch, uint32_t step) {
    pk::subdivision::Header& header = subdivision.header;
    const double fractions = std::exp2(header.fraction_bits);
    Levels levels(polygons_of(subdivision.cage), header.scheme, header.levels);
    std::ranges::transform(subdivision.cage.points, levels[0].points, &LatticePoint::rounded);
    pk::scale_points(levels[0].points, levels[0].vertex_count, 1u << header.fraction_bits);
    for (uint32_t level = 1; level <= header.levels; level++) levels.smooth(level, header.scheme);

    std::vector<uint32_t> points(levels.last().vertex_count);
    for (size_t corner = 0; corner < subdivision.vertices.size(); corner++)
        points[levels.last().vertices[corner]] = batch.point_of_vertex[subdivision.vertices[corner]];
    subdivision.details.resize(header.levels);
    for (uint32_t vertex = 0; vertex < points.size(); vertex++) {
        const LatticePoint& point = batch.points[points[vertex]];
        const Vec3 miss = point.exact - vector_of(levels.last().points[vertex]) / fractions;
        if (glm::length(miss) <= point.reach) continue;
        const pk::GridPoint shift = grid_point_of(glm::round(miss / double(step)));
        subdivision.details.back().push_back({vertex, 0, {shift.axis[0], shift.axis[1], shift.axis[2]}});
        header.detail_step = step << header.fraction_bits;
    }
}

std::optional<Subdivision> find_under(const Batch& batch, const FinePolygons& fine, Scheme scheme) {
    const LatticePoint& finest = *std::ranges::min_element(batch.points, {}, &LatticePoint::reach);
    std::vector<Control> components = split_into_components(batch, fine.polygons);
    const uint32_t levels = undo_levels(components, scheme, finest.reach);
    if (levels == 0) return std::nullopt;
    const Control control = join_components(components);
    const auto is_too_far = [](const Vec3& place) { return !(glm::length(place) < pk::grid_limit / 2.0); };
    if (std::ranges::any_of(control.places, is_too_far)) return std::nullopt;

    Subdivision subdivision{make_cage(control.polygons, control.places, finest.step)};
    subdivision.header = {levels, scheme, fraction_bits_of(subdivision.cage), 0, fine.are_pairs};
    for (const uint32_t corner : control.order) subdivision.vertices.push_back(fine.vertices[corner]);
    for (size_t first = 0; first < control.order.size() && fine.are_pairs; first += 4)
        subdivision.diagonals.push_back(uint8_t(1 + control.order[first] % 2));
    mend_misses(subdivision, batch, finest.step);
    return subdivision;
}

// Points at one place would part.
bool has_coinciding_points(const Batch& batch) {
    constexpr double places_per_cell = 64;
    const auto place_of = [&](uint32_t point) { return glm::round(batch.points[point].exact * places_per_cell); };
    return number_distinct(batch.points.size(), place_of).count() < batch.points.size();
}

}  // namespace

std::optional<Subdivision> find_cage(const Batch& batch, std::span<const uint32_t> vertex_keys) {
    const std::vector<uint32_t>& sizes = batch.whole.face_sizes;
    if (batch.is_list || sizes.size() < fewest_subdivided_faces) return std::nullopt;
    if (sizes.front() > 4 || std::ranges::count(sizes, sizes.front()) != std::ssize(sizes) ||
        std::ranges::count(batch.pinned, true) > 0)
        return std::nullopt;
    std::optional<Subdivision> best;
    const auto try_scheme = [&](const FinePolygons& fine, Scheme scheme) {
        const auto cost_of = [](const Subdivision& each) {
            return each.cage.points.size() + each.details.back().size();
        };
        std::optional<Subdivision> found = find_under(batch, fine, scheme);
        if (found && (!best || cost_of(*found) < cost_of(*best))) best = std::move(found);
    };
    const FinePolygons own = with_points(batch, sizes, batch.whole.indices, false);
    try_scheme(own, sizes.front() == 4 ? Scheme::catmull_clark : Scheme::warren);
    if (sizes.front() == 3) try_scheme(own, Scheme::loop);
    if (const std::optional<FinePolygons> quads = pair_triangles(batch, vertex_keys))
        try_scheme(*quads, Scheme::catmull_clark);
    return best && !has_coinciding_points(batch) ? best : std::nullopt;
}

}  // namespace packer
