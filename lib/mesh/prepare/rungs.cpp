#include "lib/mesh/prepare/rungs.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "lib/mesh/prepare/near_weld.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// How many cells a short edge has on the cheapest grid, at most. Measured on scans, cages, props and turned shapes.
constexpr double cells_for_a_scan = 3, cells_for_repeats = 24, cells_for_attributes = 16;

// Mirror images alone make two faces of a shape.
constexpr double most_repeats_of_a_scan = 2.5;

// In a small file luck in rounding outweighs a bit of precision, and trying takes little time. A scan without
// attributes pays more for each bit.
constexpr size_t corners_of_a_tiny_file = 1500, corners_of_a_small_file = 20'000, corners_of_a_small_scan = 5000;

// How many cells the first rung has along the largest family.
constexpr double least_cells_of_a_tiny_file = 16'000, least_cells_of_a_small_file = 4000, most_cells = 1 << 16;

// Where a rung is finer than the points need by no more bits than this, the error gets no grid of its own.
constexpr double as_good_as_none = 0.015;

// Past the cheapest grid attributes get dearer for good, but positions get cheaper again as the faces collapse.
constexpr double hopeless_with_attributes = 1.1, hopeless_without = 1.5;

// What tells how fine the cheapest grid is. Lengths are in the world.
struct Survey {
    double size = 0;        // of the largest family
    double short_edge = 0;  // the median of the polygons' shortest; 0 if there are none
    double repeats = 1;     // how many polygons there are for each shape that they have
    double directions = 0;  // normals and tangents for each point, which has several on hard edges
    double normal_error = std::numeric_limits<double>::infinity();
    bool has_attributes = false;

    bool is_bare_scan() const { return !has_attributes && repeats <= most_repeats_of_a_scan; }
};

// Calls `visit` with the sorted sides of the triangle of each polygon's first corners, unless one is 0.
template <class Visit>
void for_each_triangle(const Family& family, Visit visit) {
    for (const Member& member : family.members) {
        for_each_face(*member.primitive, [&](std::span<const uint32_t> face) {
            if (face.size() < 3) return;
            const auto corner = [&](size_t index) { return family.points[member.point_of_vertex[face[index % 3]]]; };
            std::array<double, 3> sides;
            for (size_t i = 0; i < 3; i++) sides[i] = glm::distance(corner(i), corner(i + 1)) * family.stretch;
            std::ranges::sort(sides);
            if (sides.front() > 0) visit(sides);
        });
    }
}

void survey_faces(Survey& survey, std::span<SnappedFamily* const> families) {
    constexpr int ignored_bits = 39;  // of a double, which leaves 13 of its mantissa
    std::vector<double> shortest;
    std::vector<uint64_t> shapes;
    for (const SnappedFamily* snapped : families) {
        for_each_triangle(snapped->family, [&](const std::array<double, 3>& sides) {
            shortest.push_back(sides.front());
            uint64_t& shape = shapes.emplace_back();
            for (const double side : sides) shape = hash_into(shape, std::bit_cast<uint64_t>(side) >> ignored_bits);
        });
    }
    if (shortest.empty()) return;
    const auto median = shortest.begin() + std::ssize(shortest) / 2;
    std::ranges::nth_element(shortest, median);
    survey.short_edge = *median;
    const Numbering distinct = number_distinct(shapes.size(), [&](uint32_t face) { return shapes[face]; });
    survey.repeats = double(shapes.size()) / double(distinct.count());
}

Survey survey_of(std::span<SnappedFamily* const> families) {
    Survey survey;
    size_t points = 0, directions = 0;
    for (const SnappedFamily* snapped : families) {
        const Family& family = snapped->family;
        survey.size = std::max(survey.size, family.box.longest_side() * family.stretch);
        survey.normal_error = std::min(survey.normal_error, snapped->precision.normal_error);
        points += family.points.size();
        for (const Member& member : family.members) {
            for (const Attribute& attribute : member.primitive->attributes) {
                survey.has_attributes = true;
                if (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent)
                    directions += member.primitive->positions.size();
            }
        }
    }
    survey.directions = double(directions) / double(points);
    survey_faces(survey, families);
    return survey;
}

// The more faces repeat, the less a finer grid costs, and the more a coarse one spoils.
double cells_per_short_edge(const Survey& survey) {
    if (survey.is_bare_scan()) return cells_for_a_scan;
    double cells = std::min(cells_for_a_scan * survey.repeats, cells_for_repeats);
    if (survey.has_attributes) cells = std::max(cells, cells_for_attributes);

    // Rounding tilts a face by about a cell over its short edge. Once that is more than the normals' error, halving the
    // cell saves two bits on each direction, and costs three on each point that is no repeat.
    const bool directions_outweigh_points = 2 * survey.directions > 3 / survey.repeats;
    return directions_outweigh_points ? std::max(cells, 1 / glm::radians(survey.normal_error)) : cells;
}

// In the world.
double coarsest_first_cell(const Survey& survey, size_t file_corners) {
    double cell = survey.short_edge / cells_per_short_edge(survey);
    if (file_corners <= (survey.is_bare_scan() ? corners_of_a_small_scan : corners_of_a_small_file))
        cell = std::min(cell, survey.size / least_cells_of_a_small_file);
    if (file_corners <= corners_of_a_tiny_file) cell = std::min(cell, survey.size / least_cells_of_a_tiny_file);
    return std::max(cell, survey.size / most_cells);
}

// From here on, reaches are in the family's space.
double reach_of(const LatticePoint& point, const Lattice& lattice) { return point.reach * lattice.grid.cell(); }

// The least for which the grid's integers can count the points and morph offsets, and its exponent holds the cell.
double least_reach(const SnappedFamily& snapped) {
    constexpr int room_for_a_mantissa = 24;
    const Family& family = snapped.family;
    const Vec3 origin = snapped.lattice.origin();
    const double farthest = glm::length(glm::max(origin - family.box.low, family.box.high - origin));
    return std::max(4 * (farthest + family.morph_reach) / pk::grid_limit,
                    std::ldexp(1, room_for_a_mantissa - pk::MeshGrid::exponent_limit));
}

// The most that is of use: one cell then spans the family.
double most_reach(const Family& family) {
    return std::min(family.box.longest_side(), std::ldexp(1, pk::MeshGrid::exponent_limit - 1));
}

// A welded family's rungs leave room for that, as the grid of `--bits` does.
double reach_on_rung(const SnappedFamily& snapped, double error) {
    const double welded = std::min(snapped.family.weld_shift * snapped.family.stretch, error * welded_share_of_error);
    return std::clamp(reach_of_error(snapped.family, snapped.lattice, error - welded), least_reach(snapped),
                      most_reach(snapped.family));
}

// How often `reach` must be halved to be within `allowed`.
int halvings_to_fit(double reach, double allowed) {
    constexpr double rounding_noise = 1e-12;
    return std::max(0, -std::ilogb(allowed * (1 + rounding_noise) / reach));
}

// Whether some point may take the rung, and the family is larger than its cell.
bool allows_rung(const SnappedFamily& snapped, double error) {
    const Lattice& asked = snapped.lattice;
    const double reach = reach_on_rung(snapped, error);
    const double loosest = reach_of(std::ranges::max(asked.points, {}, &LatticePoint::reach), asked);
    return reach < most_reach(snapped.family) && halvings_to_fit(reach, loosest) == 0;
}

// For each point, how often the rung's reach must be halved.
std::vector<int> halvings_on_rung(const SnappedFamily& snapped, double error) {
    const double reach = reach_on_rung(snapped, error);
    std::vector<int> halvings;
    halvings.reserve(snapped.lattice.points.size());
    for (const LatticePoint& point : snapped.lattice.points)
        halvings.push_back(halvings_to_fit(reach, reach_of(point, snapped.lattice)));
    return halvings;
}

// By how many bits the rung is finer than the families' points need, on average.
double spare_bits(std::span<SnappedFamily* const> families, double error) {
    double sum = 0, count = 0;
    for (const SnappedFamily* snapped : families) {
        const double reach = reach_on_rung(*snapped, error);
        for (const LatticePoint& point : snapped->lattice.points) {
            const double own = reach_of(point, snapped->lattice);
            sum += std::log2(own / reach) + halvings_to_fit(reach, own);
        }
        count += double(snapped->lattice.points.size());
    }
    return sum / count;
}

}  // namespace

bool can_take_rungs(const SnappedFamily& snapped) {
    const Lattice& asked = snapped.lattice;
    if (asked.is_binding) return false;
    const double tightest = reach_of(std::ranges::min(asked.points, {}, &LatticePoint::reach), asked);
    return 2 * least_reach(snapped) <= std::min(tightest, most_reach(snapped.family));
}

Rungs rungs_worth_trying(std::span<SnappedFamily* const> families, const FileExtent& file) {
    if (!std::ranges::all_of(families, [](const SnappedFamily* snapped) { return can_take_rungs(*snapped); }))
        return {};
    const Survey survey = survey_of(families);
    if (survey.short_edge == 0) return {};

    const double side = file.longest_side > 0 ? file.longest_side : survey.size;
    Rungs rungs{.hopeless_ratio = survey.has_attributes ? hopeless_with_attributes : hopeless_without};
    int bits = std::ilogb(side / coarsest_first_cell(survey, file.corners)) + 1;
    for (; bits > 1; bits--) {
        const auto allows = [&](const SnappedFamily* snapped) {
            return allows_rung(*snapped, error_of_bits(bits, side));
        };
        if (std::ranges::none_of(families, allows)) break;
        rungs.errors.push_back(error_of_bits(bits, side));
    }
    if (rungs.errors.empty()) return rungs;

    const double last = rungs.errors.back();
    rungs.ends_as_asked = spare_bits(families, last) <= as_good_as_none;
    if (rungs.ends_as_asked && rungs.errors.size() == 1) return {};  // there is nothing to choose
    const auto is_even = [&](const SnappedFamily* snapped) {
        return std::ranges::max(halvings_on_rung(*snapped, last)) == 0;
    };
    if (std::ranges::all_of(families, is_even)) rungs.next_error = error_of_bits(bits, side);
    return rungs;
}

Lattice take_rung(const SnappedFamily& snapped, double error, bool may_anchor) {
    return refine_lattice(snapped.family, snapped.lattice, reach_on_rung(snapped, error),
                          halvings_on_rung(snapped, error), may_anchor);
}

Lattice preview_rung(const SnappedFamily& snapped, double error, bool may_anchor) {
    const std::vector<int> no_halvings(snapped.lattice.points.size());
    return refine_lattice(snapped.family, snapped.lattice, reach_on_rung(snapped, error), no_halvings, may_anchor);
}

}  // namespace packer
