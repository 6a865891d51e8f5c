#include "lib/mesh/prepare/precision.h"

#include <algorithm>
#include <cmath>

#include "formats/codec/mesh/surface.h"
#include "lib/mesh/prepare/regions.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

// Without a precision option, a part keeps its shape by having at least this many cells along its median edge and
// across its longest side. Ordinary models have more at 12 bits.
constexpr double cells_per_edge = 8, cells_per_part = 64;

// The error of a primitive that has none of its own.
double general_error(const Family& family, const Selection& selection, const MeshOptions& options) {
    const double side = selection.longest_side;
    if (options.error) return options.error->resolve(side, selection.scene.unit);
    if (options.grid) return options.grid->resolve(side, selection.scene.unit) * half_diagonal;
    // A pose that spreads a skinned mesh out does not take bits from the mesh as it is stored.
    const bool is_skinned = std::ranges::any_of(family.carriers, [](const Carrier& each) { return each.skin >= 0; });
    return error_of_bits(options.bits.value_or(default_bits),
                         is_skinned ? std::min(side, selection.unskinned_side * family.stretch) : side);
}

// For each point, the error that the edges of its region ask for; none where no edge has a length.
std::vector<std::optional<double>> local_errors(const Family& family, std::optional<double> detail, double least) {
    const Regions regions = find_regions(family);
    std::vector<std::optional<double>> errors(family.points.size());
    for (size_t point = 0; point < errors.size(); point++) {
        const Region& region = regions.list[regions.of_point[point]];
        if (region.median_edge == 0) continue;
        const double shapely_cell = std::min(region.median_edge / cells_per_edge, region.size / cells_per_part);
        const double local = detail ? region.median_edge * *detail / 100 : shapely_cell * half_diagonal;
        errors[point] = std::max(local * family.stretch, least);
    }
    return errors;
}

// For each point, the least of `value(traits, point)` over the primitives at it.
template <class Value>
std::vector<double> least_at_points(const Family& family, Value value) {
    std::vector<double> least(family.points.size(), std::numeric_limits<double>::infinity());
    for (const Member& member : family.members) {
        for (const uint32_t point : member.point_of_vertex) {
            if (point != pk::none) least[point] = std::min(least[point], value(member.traits, point));
        }
    }
    return least;
}

}  // namespace

double least_own_error(const Family& family, double node_noise) {
    constexpr double epsilon = std::numeric_limits<float>::epsilon(), room = 8;
    const double farthest = glm::length(glm::max(-family.box.low, family.box.high));
    const double span = family.exact_as_floats ? farthest / 4 : family.box.longest_side() + room * family.morph_reach;
    return span * family.stretch * epsilon + room * node_noise;
}

std::vector<double> point_errors(const Family& family, const Selection& selection, const MeshOptions& options,
                                 double least_own) {
    const double general = general_error(family, selection, options);
    const bool follows_edges = options.guards_looks() || (options.detail && options.mesh_errors.empty());
    const std::vector<std::optional<double>> local =
        follows_edges ? local_errors(family, options.detail, least_own) : std::vector<std::optional<double>>();
    return least_at_points(family, [&](const PrimitiveTraits& traits, uint32_t point) {
        double error = traits.error.value_or(general);
        if (traits.is_named) return error;
        if (follows_edges && local[point]) error = options.detail ? *local[point] : std::min(error, *local[point]);
        return std::max(error, options.float_room * least_own);
    });
}

std::vector<double> position_errors(const Family& family, std::span<const double> errors, double spent) {
    return least_at_points(family, [&](const PrimitiveTraits& traits, uint32_t point) {
        const double left = errors[point] - spent, aim = std::min(left * traits.aim.share, traits.aim.most);
        return aim < left ? spent + aim : errors[point];
    });
}

}  // namespace packer
