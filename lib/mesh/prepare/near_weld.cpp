#include "lib/mesh/prepare/near_weld.h"

#include <algorithm>
#include <numeric>

#include "lib/mesh/prepare/borders.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

constexpr size_t most_neighbours = 64;

// Points further apart than this share of the family's size were meant to be apart, however loose the error is. Welding
// them would tangle pieces that are copies of each other.
constexpr double share_of_size = 1.0 / (1 << 15);

// All points pay for the shift with a finer grid, so it must buy something.
constexpr size_t most_points_per_weld = 200;

using PointPairs = std::vector<std::pair<uint32_t, uint32_t>>;

// Those within `reach` of each other that one transform placed, in the order of a sweep.
PointPairs find_near_pairs(const Family& family, double reach) {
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

    PointPairs pairs;
    for (size_t i = 0; i < sweep.size(); i++) {
        for (size_t j = i + 1; j < std::min(sweep.size(), i + most_neighbours); j++) {
            if (sweep[j].first - sweep[i].first > reach) break;
            const uint32_t a = sweep[i].second, b = sweep[j].second;
            if (transforms[a] == transforms[b] && glm::distance(family.points[a], family.points[b]) <= reach)
                pairs.emplace_back(a, b);
        }
    }
    return pairs;
}

// For each point, the one that it joins, which is itself or one that joins no other. Seams within a component close
// first. Components are then joined only along the borders that are left, so that parts which touch stay apart.
std::vector<uint32_t> find_hosts(const Family& family, const PointPairs& pairs) {
    std::vector<uint32_t> hosts(family.points.size());
    std::iota(hosts.begin(), hosts.end(), 0);
    std::vector<bool> has_guests(hosts.size());
    const auto join_where = [&](auto may_join) {
        for (const auto& [host, guest] : pairs) {
            if (hosts[host] != host || hosts[guest] != guest || has_guests[guest] || !may_join(host, guest)) continue;
            hosts[guest] = host;
            has_guests[host] = true;
        }
    };
    DisjointSets components(hosts.size());
    for_each_edge(family, [&](uint32_t a, uint32_t b) { components.join(a, b); });
    join_where([&](uint32_t a, uint32_t b) { return components.find(a) == components.find(b); });

    std::vector<uint64_t> edges;
    for_each_edge(family, [&](uint32_t a, uint32_t b) { edges.push_back(edge_key(hosts[a], hosts[b])); });
    const std::vector<bool> on_border = points_on_borders(hosts.size(), edges);
    join_where([&](uint32_t a, uint32_t b) { return on_border[a] && on_border[b]; });
    return hosts;
}

}  // namespace

void weld_near_points(Family& family, std::vector<double>& errors, double least_error) {
    const double reach =
        std::min(least_error * welded_share_of_error / family.stretch, family.box.longest_side() * share_of_size);
    const PointPairs pairs = find_near_pairs(family, reach);
    if (pairs.size() * most_points_per_weld < family.points.size()) return;
    const std::vector<uint32_t> hosts = find_hosts(family, pairs);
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
