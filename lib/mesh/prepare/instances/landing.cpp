#include "lib/mesh/prepare/instances/landing.h"

#include <algorithm>

#include "formats/codec/mesh/assembly.h"

namespace packer {

GridPoints Landing::rounded_in(const Similarity& frame) const {
    GridPoints coded(piece_.points.size());
    for (size_t point = 0; point < coded.size(); point++) coded[point] = rounded_in(frame, point);
    return coded;
}

std::optional<GridPoints> Landing::of_coded(const GridPoints& coded, const pk::GridTransform& motion) const {
    const auto fits_the_grid = [](const pk::GridPoint& point) {
        return std::ranges::all_of(point.axis,
                                   [](int32_t value) { return value > -pk::grid_limit && value < pk::grid_limit; });
    };
    return std::ranges::all_of(coded, fits_the_grid) ? of_placed(in_fractions(coded), motion) : std::nullopt;
}

std::optional<GridPoints> Landing::of_placed(GridPoints placed, const pk::GridTransform& motion) const {
    pk::move_points(motion, placed.data(), uint32_t(placed.size()));
    for (size_t point = 0; point < placed.size(); point++) {
        if (!is_within_reach(placed[point], point)) return std::nullopt;
    }
    return placed;
}

size_t Landing::round_strays(GridPoints& coded, const Similarity& frame, const pk::GridTransform& motion) const {
    GridPoints placed = in_fractions(coded);
    pk::move_points(motion, placed.data(), uint32_t(placed.size()));
    size_t strays = 0;
    for (size_t point = 0; point < coded.size(); point++) {
        const auto is_on_step = [&](int32_t value) { return value % int32_t(wanted(point).step) == 0; };
        if (std::ranges::all_of(coded[point].axis, is_on_step) && is_within_reach(placed[point], point)) continue;
        coded[point] = rounded_in(frame, point);
        strays++;
    }
    return strays;
}

pk::GridPoint Landing::rounded_in(const Similarity& frame, size_t point) const {
    const double step = wanted(point).step;
    return grid_point_of(glm::round(frame.undo(piece_.points[point]) / step) * step);
}

GridPoints Landing::in_fractions(GridPoints coded) const {
    pk::scale_points(coded.data(), uint32_t(coded.size()), 1u << fraction_bits_);
    return coded;
}

bool Landing::is_within_reach(const pk::GridPoint& placed, size_t point) const {
    return glm::distance(vector_of(placed) / double(1u << fraction_bits_), piece_.points[point]) <= wanted(point).reach;
}

}  // namespace packer
