#include "lib/mesh/prepare/near_weld.h"

#include <algorithm>
#include <numeric>

#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Tuned on an assembly of engine parts, which it makes 4% smaller.
constexpr double share_of_error = 1.0 / 32;
constexpr size_t most_neighbours = 64;

// Points further apart than this share of the family's size were meant to be apart, however loose the error is. Welding
// them would tangle pieces that are copies of each other.
constexpr double share_of_size = 1.0 / (1 << 15);

// All points pay for the shift with a finer grid, so it must buy something.
constexpr size_t most_points_per_weld = 200;

// For each point, the one that it joins, which is itself or one that joins no other.
std::vector<uint32_t> find_hosts(const Family& family, double reach) {
    std::vector<bool> has_short_edge(family.points.size());
    for_each_edge(family, [&](uint32_t a, uint32_t b) {
        if (glm::distance(family.points[a], family.points[b]) <= 2 * reach)
            has_short_edge[a] = has_short_edge[b] = true;
    });
    std::vector<uint32_t> transforms(family.points.size());
    for (const Member& member : family.members) {
        for (const uint32_t point : member.point_of_vertex) {
            if (point != pk::none) transforms[point] = member.traits.transform;
        }
    }
    std::vector<std::pair<double, uint32_t>> sweep;
    for (uint32_t point = 0; point < family.points.size(); point++) {
        if (!has_short_edge[point]) sweep.emplace_back(along_skew_line(family.points[point]), point);
    }
    std::ranges::sort(sweep);

    std::vector<uint32_t> hosts(family.points.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    for (size_t i = 0; i < sweep.size(); i++) {
        const uint32_t host = sweep[i].second;
        if (hosts[host] != host) continue;
        for (size_t j = i + 1; j < std::min(sweep.size(), i + most_neighbours); j++) {
            if (sweep[j].first - sweep[i].first > reach) break;
            const uint32_t guest = sweep[j].second;
            if (transforms[guest] == transforms[host] &&
                glm::distance(family.points[host], family.points[guest]) <= reach)
                hosts[guest] = host;
        }
    }
    return hosts;
}

}  // namespace

void weld_near_points(Family& family, std::vector<double>& errors, double least_error) {
    const double reach =
        std::min(least_error * share_of_error / family.stretch, family.box.longest_side() * share_of_size);
    const std::vector<uint32_t> hosts = find_hosts(family, reach);
    const Numbering welded = number_distinct(hosts.size(), [&](uint32_t point) { return hosts[point]; });
    if ((hosts.size() - welded.count()) * most_points_per_weld < hosts.size()) return;

    std::vector<Vec3> points(welded.count());
    std::vector<double> least_errors(welded.count(), std::numeric_limits<double>::infinity());
    for (size_t point = 0; point < hosts.size(); point++) {
        const uint32_t number = welded.numbers[point];
        points[number] = family.points[hosts[point]];
        least_errors[number] = std::min(least_errors[number], errors[point]);
        family.weld_shift = std::max(family.weld_shift, glm::distance(points[number], family.points[point]));
    }
    for (Member& member : family.members) {
        for (uint32_t& point : member.point_of_vertex) point = point == pk::none ? point : welded.numbers[point];
    }
    family.points = std::move(points);
    errors = std::move(least_errors);
}

}  // namespace packer
