#include "lib/mesh/prepare/lattice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/too_fine.h"
#include "lib/mesh/prepare/mirror_plane.h"

namespace packer {
namespace {

double largest_coordinate(const Box& box, const Vec3& from) {
    const Vec3 farthest = glm::max(glm::abs(box.low - from), glm::abs(box.high - from));
    return std::max({farthest.x, farthest.y, farthest.z});
}

Vec3 centre_of(const Box& box) { return (box.low + box.high) / 2.0; }

// Turns an error in world space into the distance that rounding to the grid may move a point.
class Allowance {
public:
    Allowance(const Family& family, double spent) : family_(family), spent_(spent) {}

    // How far the runtime's floats can move a point that they hold relative to `origin`.
    double float_error(const Vec3& origin) const {
        constexpr double roundings_of_an_offset = 4;
        const double largest = largest_coordinate(family_.box, origin) + roundings_of_an_offset * family_.morph_reach;
        return largest * std::numeric_limits<float>::epsilon() * half_diagonal;
    }

    double reach(double error, const Vec3& origin) const {
        const double whole = (error - spent_) / family_.stretch;
        if (!family_.exact_as_floats) return whole - float_error(origin);
        // The source's float is itself a candidate, so the nearest one is at most twice as far as the grid point.
        return std::max(whole - float_error(Vec3(0)), whole / 2) - (origin == Vec3(0) ? 0 : float_error(origin));
    }

    // Whether the points are too far from zero for floats, or for the grid's integers.
    bool needs_origin(double least_error) const {
        constexpr double largest_float_share = 1.0 / 16;
        const double whole = (least_error - spent_) / family_.stretch;
        if (largest_coordinate(family_.box, Vec3(0)) > whole * pk::grid_limit / 4) return true;
        return !family_.exact_as_floats && float_error(Vec3(0)) > whole * largest_float_share &&
               (float_error(Vec3(0)) > whole / 2 || float_error(Vec3(0)) > 4 * float_error(centre_of(family_.box)));
    }

private:
    const Family& family_;
    double spent_;
};

// For each error that some point has, the step of its grid in cells.
struct Ladder {
    std::map<double, double> steps;
    double cell = 0;
};

// `wanted` has the largest cell that each error allows. That of `main_error` is met exactly.
Ladder build_ladder(const std::map<double, double>& wanted, double main_error) {
    constexpr double rounding_noise = 1e-9;
    const auto main = wanted.find(main_error);
    Ladder ladder;
    ladder.cell = main->second;
    for (auto finer = std::make_reverse_iterator(main); finer != wanted.rend(); ++finer) {
        ladder.cell /= std::ceil(ladder.cell / finer->second - rounding_noise);
        ladder.steps[finer->first] = ladder.cell;
    }
    double step = main->second;
    for (auto coarser = main; coarser != wanted.end(); ++coarser) {
        const double factor = std::max(1.0, std::floor(coarser->second / step + rounding_noise));
        if (step * factor < ladder.cell * pk::grid_limit / 4) step *= factor;
        ladder.steps[coarser->first] = step;
    }
    for (auto& [error, length] : ladder.steps) length = std::round(length / ladder.cell);
    return ladder;
}

// Rounds down to the mantissa that costs least: each of its bits costs two, and what it falls short costs a little on
// each coordinate that has no mirror image or copy to predict it.
void set_cell(pk::MeshGrid& grid, double cell, size_t point_count) {
    constexpr int most_bits = 20;
    constexpr double paid_coordinates_per_point = 1.5;
    double least_cost = std::numeric_limits<double>::infinity();
    for (int bits = 1; bits <= most_bits; bits++) {
        const int exponent = std::ilogb(cell) + 1 - bits;
        const double mantissa = std::floor(std::ldexp(cell, -exponent));
        const double cost = 2 * bits + paid_coordinates_per_point * double(point_count) *
                                           std::log2(cell / std::ldexp(mantissa, exponent));
        if (cost >= least_cost) continue;
        least_cost = cost;
        grid.mantissa = int32_t(mantissa);
        grid.exponent = exponent;
    }
}

void set_exact_cell(pk::MeshGrid& grid, double cell) {
    constexpr int bits = 30;
    grid.exponent = std::ilogb(cell) + 1 - bits;
    grid.mantissa = int32_t(std::lround(std::ldexp(cell, -grid.exponent)));
    for (; grid.mantissa % 2 == 0; grid.mantissa /= 2) grid.exponent++;
}

// A point near the middle of the box whose doubles end in many zeros.
Vec3 round_centre(const Box& box) {
    if (box.longest_side() == 0) return box.low;
    const double unit = std::exp2(std::ilogb(box.longest_side()) - 3);
    return glm::round(centre_of(box) / unit) * unit;
}

// Where the world's origin is in the meshes' space, if one grid there can be the world's.
Vec3 world_zero(const Family& family, double cell) {
    const Mat4& world = family.instances.front().world;
    if (glm::determinant(Mat3(world)) == 0) return Vec3(0);
    const Vec3 zero = -(glm::inverse(Mat3(world)) * Vec3(world[3]));
    constexpr double unnoticed = 1e-6;
    return glm::distance(zero / cell, glm::round(zero / cell)) < unnoticed ? Vec3(0) : zero;
}

void set_origin(pk::MeshGrid& grid, const Vec3& origin) {
    for (int axis = 0; axis < 3; axis++) grid.origin[axis] = origin[axis] + 0.0;
}

TooFine too_fine(double error) {
    return {fmt::format("an error of {:.3g} is finer than 32-bit floats can hold in a scene of this size", error), 2};
}

// How points are rounded: to `cell` from `zero`, halves away from it, and then counted from `skipped` cells further on.
struct Rounding {
    Vec3 zero;
    double cell;
    Vec3 skipped{0};
};

// Each file rounds from the world's origin with the cell as the user gave it, so that all agree on every point.
Rounding place_binding_grid(pk::MeshGrid& grid, const Family& family, const Ladder& ladder, bool is_far) {
    set_exact_cell(grid, ladder.cell);
    const double coarsest = ladder.steps.rbegin()->second;
    Rounding rounding{world_zero(family, ladder.cell * coarsest), ladder.cell};
    if (is_far || rounding.zero != Vec3(0)) {
        const Vec3 near = is_far ? centre_of(family.box) : Vec3(0);
        rounding.skipped = glm::round((near - rounding.zero) / (ladder.cell * coarsest)) * coarsest;
    }
    set_origin(grid, rounding.zero + rounding.skipped * ladder.cell);
    return rounding;
}

// The grid has its cell.
Rounding place_free_grid(pk::MeshGrid& grid, const Family& family, const Vec3& origin, bool may_anchor) {
    set_origin(grid, origin);
    const double cell = std::ldexp(grid.mantissa, grid.exponent);
    if (may_anchor) set_anchor(grid, (find_mirror_planes(family.points, cell, origin) - origin) / cell);
    return {origin + anchor_of(grid) * cell, cell};
}

LatticePoint round_point(const Vec3& point, const Rounding& rounding, double step, double reach, double error) {
    const Vec3 exact = (point - rounding.zero) / rounding.cell;
    const Vec3 rounded = glm::round(exact / step) * step - rounding.skipped;
    return {exact - rounding.skipped,
            {{int32_t(rounded.x), int32_t(rounded.y), int32_t(rounded.z)}},
            uint32_t(step),
            reach / rounding.cell,
            error};
}

// All points are at one place, and no error is allowed.
Lattice single_point_lattice(const Family& family, double error) {
    Lattice lattice{.grid = {.mantissa = 1, .exponent = pk::MeshGrid::usual_exponent}, .is_binding = true};
    set_origin(lattice.grid, family.box.low);
    lattice.points.assign(family.points.size(), {Vec3(0), {}, 1, 0, error});
    return lattice;
}

}  // namespace

void set_anchor(pk::MeshGrid& grid, const Vec3& cells) {
    for (int axis = 0; axis < 3; axis++) {
        const double steps = std::round(cells[axis] * pk::MeshGrid::anchor_steps);
        grid.anchor_cells[axis] = int32_t(std::floor(steps / pk::MeshGrid::anchor_steps));
        grid.anchor_fraction[axis] = int32_t(steps - double(grid.anchor_cells[axis]) * pk::MeshGrid::anchor_steps);
    }
}

Vec3 Lattice::position_of(const pk::GridPoint& point, uint32_t fraction_bits) const {
    const Vec3 cells = Vec3(point.axis[0], point.axis[1], point.axis[2]) / double(1 << fraction_bits);
    return origin() + Vec3(glm::vec3(cells * grid.cell() + anchor_of(grid) * grid.cell()));
}

Lattice choose_lattice(const Family& family, std::span<const double> errors, const LatticeRequest& request) {
    std::map<double, size_t> counts;
    for (const double error : errors) counts[error]++;
    const double least_error = counts.begin()->first;
    if (least_error == 0 && family.box.longest_side() == 0) return single_point_lattice(family, least_error);

    const Allowance allowance(family, request.spent);
    const bool is_far = allowance.needs_origin(least_error);
    const Vec3 origin = is_far ? round_centre(family.box) : Vec3(0);
    std::map<double, double> reaches, wanted;
    for (const auto& [error, count] : counts) {
        reaches[error] = allowance.reach(error, origin);
        if (!(reaches[error] > 0)) throw too_fine(error);
        wanted[error] = reaches[error] / half_diagonal;
    }
    double main_error = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    if (request.grid_cell) {
        main_error = *request.grid_cell * half_diagonal;
        wanted[main_error] = *request.grid_cell / family.stretch;
    }
    const Ladder ladder = build_ladder(wanted, main_error);

    Lattice lattice{.is_binding = request.grid_cell.has_value(), .file_points = request.file_points};
    if (largest_coordinate(family.box, origin) > ladder.cell * pk::grid_limit / 2) throw too_fine(least_error);
    if (!lattice.is_binding) set_cell(lattice.grid, ladder.cell, request.file_points);
    const Rounding rounding = lattice.is_binding ? place_binding_grid(lattice.grid, family, ladder, is_far)
                                                 : place_free_grid(lattice.grid, family, origin, request.may_anchor);
    if (std::abs(lattice.grid.exponent) > pk::MeshGrid::exponent_limit)
        throw Error("the coordinates are too large or too small for 32-bit floats");
    lattice.points.reserve(errors.size());
    for (size_t point = 0; point < errors.size(); point++) {
        const double error = errors[point];
        lattice.points.push_back(
            round_point(family.points[point], rounding, ladder.steps.at(error), reaches.at(error), error));
    }
    return lattice;
}

double reach_of_error(const Family& family, const Lattice& asked, double error) {
    // Where floats would take more than half, the error that was asked has paid for them.
    return std::max(Allowance(family, 0).reach(error, asked.origin()), error / family.stretch / 2);
}

Lattice refine_lattice(const Family& family, const Lattice& asked, double reach, std::span<const int> halvings,
                       bool may_anchor) {
    const int most_halvings = std::ranges::max(halvings);
    Lattice lattice{.file_points = asked.file_points};
    set_cell(lattice.grid, std::ldexp(reach / half_diagonal, -most_halvings), asked.file_points);
    const Rounding rounding = place_free_grid(lattice.grid, family, asked.origin(), may_anchor);
    lattice.points.reserve(asked.points.size());
    for (size_t point = 0; point < asked.points.size(); point++) {
        const double step = std::ldexp(1, most_halvings - halvings[point]);
        lattice.points.push_back(round_point(family.points[point], rounding, step, std::ldexp(reach, -halvings[point]),
                                             asked.points[point].error));
    }
    return lattice;
}

}  // namespace packer
