#include "lib/mesh/fast/shapes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "formats/codec/mixer.h"

namespace packer::fast {
namespace {

// In cells. Rounding changes a length by less than the first, nearly always.
constexpr float length_tolerance = 1.5f, key_step = 6;

int32_t key_cell(float length) { return int32_t(length / key_step); }

}  // namespace

FaceShapes::FaceShapes(const pk::Surface& surface)
    : surface_(surface), corners_(surface.corner_count), latest_(std::bit_ceil(surface.corner_count), pk::none) {
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t first = surface.face_starts[face], degree = surface.face_starts[face + 1] - first;
        const auto point = [&](uint32_t i) {
            return surface.points[surface.vertices[first + (i < degree ? i : i - degree)]].axis;
        };
        const auto length = [&](uint32_t from, uint32_t to) {
            const auto square = [&](int axis) { return std::pow(double(point(to)[axis] - point(from)[axis]), 2); };
            return float(std::sqrt(square(0) + square(1) + square(2)));
        };
        for (uint32_t i = 0; i < degree; i++) {
            const uint32_t place = degree > 4 ? Trail::in_polygon : Trail::first_quad_place * (degree - 3) + i;
            corners_[first + i] = {{{point(i)[0], point(i)[1], point(i)[2], 0}},
                                   length(i, i + 1),
                                   length(i, i + 2),
                                   face,
                                   place,
                                   pk::none};
        }
    }
}

uint32_t& FaceShapes::latest_with(int32_t side_cell, int32_t next_side_cell, bool is_quad) {
    const uint32_t key = pk::hash(pk::hash(is_quad, uint32_t(side_cell)), uint32_t(next_side_cell));
    return latest_[uint64_t{key} * latest_.size() >> 32];
}

bool FaceShapes::is_alike(uint32_t first, const Likeness& likeness) const {
    const bool is_quad = place_of(first) != 0;
    if ((place_of(likeness.edge) >= Trail::first_quad_place) != is_quad) return false;
    const int8_t* const offsets = corners_of(likeness);
    for (uint32_t i = 0; i < 3u + is_quad; i++) {
        const Corner& own = corners_[first + i];
        if (std::abs(own.side - corners_[likeness.edge + uint32_t(offsets[i + likeness.mirrors])].side) >
            length_tolerance)
            return false;
        if (is_quad &&
            std::abs(own.diagonal - corners_[likeness.edge + uint32_t(offsets[i])].diagonal) > length_tolerance)
            return false;
    }
    return true;
}

void FaceShapes::find_alike(uint32_t face, uint32_t most, std::vector<Likeness>& found) {
    const auto next = [&](uint32_t corner) { return corner + uint32_t(corners_of({corner, false})[1]); };
    const uint32_t first = surface_.face_starts[face];
    for (; listed_ < first; listed_++) {
        Corner& corner = corners_[listed_];
        if (corner.place == Trail::in_polygon) continue;
        uint32_t& latest = latest_with(key_cell(corner.side), key_cell(corners_[next(listed_)].side),
                                       corner.place >= Trail::first_quad_place);
        corner.older = std::exchange(latest, listed_);
    }

    constexpr uint32_t looks_per_find = 6;
    found.clear();
    for (const bool mirrors : {false, true}) {
        const float side = corners_[first + mirrors].side, next_side = corners_[first + !mirrors].side;
        for (int32_t i = key_cell(side - length_tolerance); i <= key_cell(side + length_tolerance); i++) {
            for (int32_t j = key_cell(next_side - length_tolerance); j <= key_cell(next_side + length_tolerance); j++) {
                const size_t enough = found.size() + most;
                uint32_t corner = latest_with(i, j, place_of(first) != 0);
                for (uint32_t looks = looks_per_find * most; looks > 0 && corner != pk::none && found.size() < enough;
                     looks--) {
                    const Likeness likeness = {mirrors ? next(corner) : corner, mirrors};
                    if (is_alike(first, likeness)) found.push_back(likeness);
                    corner = corners_[corner].older;
                }
            }
        }
    }
    std::ranges::sort(found, std::greater(),
                      [](const Likeness& each) { return 2 * uint64_t{each.edge} + each.mirrors; });
    found.resize(std::min<size_t>(found.size(), most));
}

}  // namespace packer::fast
