// Fits the weights of a smooth surface, by least squares in which large misses count for less.
#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "formats/codec/fast/smooth_points.h"

namespace packer::fast {

using namespace pk::fast;

using WeightRows = std::array<WeightRow, row::count>;

class WeightTrainer {
public:
    WeightTrainer(const SmoothFront& front, std::span<const pk::GridPoint> truth) : front_(front), truth_(truth) {}

    // `guess` is that of the weights so far. The vertex stands for `count` of them.
    void add(uint32_t vertex, const SmoothGuess& guess, const SmoothMisses& misses, float count);

    // Refits one row after another. A weight stays as usual unless it saves more bits than it costs.
    void improve(WeightRows& rows) const;

private:
    static constexpr size_t size = Stencil::neighbour_count;

    // The normal equations of the vertices that sum the same rows.
    struct Group {
        std::vector<uint32_t> rows;
        std::array<double, size* size> products = {};
        std::array<double, size> targets = {};
    };

    const SmoothFront& front_;
    std::span<const pk::GridPoint> truth_;
    std::vector<Group> groups_;
    std::unordered_map<uint64_t, size_t> group_of_rows_;
};

}  // namespace packer::fast
