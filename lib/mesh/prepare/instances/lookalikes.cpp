#include "lib/mesh/prepare/instances/lookalikes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "lib/mesh/prepare/instances/congruence.h"
#include "lib/mesh/prepare/instances/frames.h"

namespace packer {

std::vector<std::vector<uint32_t>> group_lookalikes(const std::vector<Piece>& pieces) {
    const auto counts = [&](uint32_t index) {
        return std::pair(pieces[index].points.size(), pieces[index].vertices.size());
    };
    std::vector<uint32_t> order(pieces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](uint32_t index) { return std::pair(counts(index), pieces[index].form); });

    std::vector<std::vector<uint32_t>> groups;
    for (size_t i = 0; i < order.size(); i++) {
        const Piece& piece = pieces[order[i]];
        const bool alike =
            i > 0 && counts(order[i]) == counts(order[i - 1]) &&
            (pieces[order[i - 1]].form - piece.form) * std::min(piece.radius, pieces[order[i - 1]].radius) <=
                congruence_tolerance * piece.step;
        (alike ? groups.back() : groups.emplace_back()).push_back(order[i]);
    }
    for (std::vector<uint32_t>& group : groups) {
        if (group.size() == 1) continue;
        constexpr double sizes_per_octave = 256;
        double largest = 0;
        for (const uint32_t index : group) largest = std::max(largest, pieces[index].radius / pieces[index].step);
        std::vector<std::tuple<double, size_t, uint32_t>> ranks;
        for (const uint32_t index : group) {
            const Piece& piece = pieces[index];
            const double smallness =
                std::round(std::log2((largest + 1) / (piece.radius / piece.step + 1)) * sizes_per_octave);
            ranks.emplace_back(piece.leads ? -1 : smallness, fit_frame(piece, Mat3(1)).coordinates, index);
        }
        std::ranges::sort(ranks);
        std::ranges::transform(ranks, group.begin(), [](const auto& rank) { return std::get<2>(rank); });
    }
    return groups;
}

}  // namespace packer
