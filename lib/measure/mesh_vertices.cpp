#include <cmath>

#include "lib/measure/mesh_tally.h"
#include "lib/measure/nearest_points.h"
#include "lib/scene/faces.h"
#include "lib/scene/vectors.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

// A vertex's attributes are sought at no more than this many places, which keeps coarse grids from taking square time.
constexpr size_t max_candidate_sites = 64;

struct UsedVertex {
    uint32_t piece = 0, vertex = 0;
    bool shows = false;
};

// The vertices that faces use, gathered by position.
struct Sites {
    std::vector<Placed> pieces;
    std::vector<UsedVertex> vertices;  // those of one site follow each other
    std::vector<Vec3> positions;
    std::vector<size_t> starts;  // of each site in `vertices`, and then their count

    std::span<const UsedVertex> at(size_t site) const {
        return {&vertices[starts[site]], starts[site + 1] - starts[site]};
    }
    const Primitive& primitive_of(UsedVertex used) const { return pieces[used.piece].primitive; }
    const Vec3& position_of(UsedVertex used) const { return primitive_of(used).positions[used.vertex]; }
};

Sites gather_sites(const Scene& scene) {
    Sites sites{place_in_world(scene)};
    for (uint32_t piece = 0; piece < sites.pieces.size(); piece++) {
        const Primitive& primitive = sites.pieces[piece].primitive;
        std::vector<bool> used(primitive.positions.size()), shown(used.size());
        for_each_face(primitive, [&](std::span<const uint32_t> corners) {
            const bool shows = face_shows(primitive, corners);
            for (const uint32_t vertex : corners) {
                used[vertex] = true;
                if (shows) shown[vertex] = true;
            }
        });
        for (uint32_t vertex = 0; vertex < used.size(); vertex++) {
            if (used[vertex]) sites.vertices.push_back({piece, vertex, shown[vertex]});
        }
    }
    std::ranges::sort(sites.vertices, {}, [&](UsedVertex used) {
        const Vec3& position = sites.position_of(used);
        return std::array{position.x, position.y, position.z};
    });
    for (size_t at = 0; at < sites.vertices.size(); at++) {
        const Vec3& position = sites.position_of(sites.vertices[at]);
        if (at > 0 && position == sites.positions.back()) continue;
        sites.positions.push_back(position);
        sites.starts.push_back(at);
    }
    sites.starts.push_back(sites.vertices.size());
    return sites;
}

double nearest_distance(const NearestPoints& finder, const Vec3& point) {
    const std::vector<NearestPoints::Found> found = finder.around(point, 1);
    return found.empty() ? unbounded : found.front().distance;
}

// The nearest few. Most vertices have only one within reach, so the search starts small.
std::vector<NearestPoints::Found> sites_within(const NearestPoints& finder, const Vec3& point, double reach) {
    for (size_t count = 4;; count *= 4) {
        std::vector<NearestPoints::Found> found = finder.around(point, count);
        std::erase_if(found, [&](const NearestPoints::Found& site) { return site.distance > reach; });
        if (found.size() < count || count >= max_candidate_sites) return found;
    }
}

struct VertexOf {
    const Primitive& primitive;
    uint32_t vertex;
};

// The gap in one kind of attribute; nothing if the two cannot be compared. `position` stands for morph targets.
std::optional<double> attribute_gap(Semantic semantic, VertexOf source, VertexOf decoded) {
    std::optional<double> worst;
    for (const Attribute& ours : source.primitive.attributes) {
        if (ours.semantic != semantic || (ours.target >= 0) != (semantic == Semantic::position)) continue;
        const Attribute* theirs = decoded.primitive.find(semantic, ours.set, ours.target);
        if (!theirs) continue;
        double gap = 0;
        if (semantic == Semantic::position) {
            gap = glm::distance(source.primitive.positions[source.vertex] + vec3_at(ours, source.vertex),
                                decoded.primitive.positions[decoded.vertex] + vec3_at(*theirs, decoded.vertex));
        } else if (semantic == Semantic::normal) {
            const Vec3 a = vec3_at(ours, source.vertex), b = vec3_at(*theirs, decoded.vertex);
            if (a != Vec3(0)) gap = glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
        } else {
            for (size_t i = 0; i < std::min(ours.width, theirs->width); i++) {
                gap = std::max(gap, std::abs(ours.row(source.vertex)[i] - theirs->row(decoded.vertex)[i]));
            }
        }
        worst = std::max(worst.value_or(0), gap);
    }
    return worst;
}

bool has_any(const Sites& sites, Semantic semantic) {
    return std::ranges::any_of(sites.pieces, [&](const Placed& piece) {
        return std::ranges::count(piece.primitive.attributes, semantic, &Attribute::semantic) > 0;
    });
}

std::optional<Deviation> measure_attribute(Semantic semantic, const Sites& source, const Sites& decoded,
                                           const NearestPoints& finder, double reach) {
    if (!has_any(source, semantic) || !has_any(decoded, semantic)) return std::nullopt;
    DeviationTally tally;
    for (size_t site = 0; site < source.positions.size(); site++) {
        const std::vector<NearestPoints::Found> candidates = sites_within(finder, source.positions[site], reach);
        for (const UsedVertex ours : source.at(site)) {
            if (!ours.shows) continue;
            double best = unbounded;
            for (const auto& [other, distance] : candidates) {
                for (const UsedVertex theirs : decoded.at(other)) {
                    const auto gap = attribute_gap(semantic, {source.primitive_of(ours), ours.vertex},
                                                   {decoded.primitive_of(theirs), theirs.vertex});
                    best = std::min(best, gap.value_or(unbounded));
                }
            }
            if (best < unbounded) tally.add(best);
        }
    }
    return tally.result();
}

// The distance from each site to the nearest of the other scene. Those that show count in the tally.
std::vector<double> site_distances(const Sites& sites, const NearestPoints& other, DeviationTally& tally) {
    std::vector<double> distances;
    for (size_t site = 0; site < sites.positions.size(); site++) {
        const bool shows = std::ranges::any_of(sites.at(site), &UsedVertex::shows);
        distances.push_back(shows ? nearest_distance(other, sites.positions[site]) : 0);
        if (shows) tally.add(distances.back());
    }
    return distances;
}

}  // namespace

VertexError measure_vertices(const Scene& source, const Scene& decoded) {
    const Sites ours = gather_sites(source), theirs = gather_sites(decoded);
    const NearestPoints finder(theirs.positions);
    DeviationTally tally;
    const std::vector<double> distances = site_distances(ours, finder, tally);
    site_distances(theirs, NearestPoints(ours.positions), tally);

    VertexError error{tally.result().value_or(Deviation{})};
    for (const Placed& piece : ours.pieces) error.of_vertices.emplace_back(piece.primitive.positions.size());
    for (size_t site = 0; site < distances.size(); site++) {
        for (const UsedVertex used : ours.at(site)) error.of_vertices[used.piece][used.vertex] = distances[site];
    }
    // A vertex may have moved further than the worst nearest neighbour shows, though not by much.
    const double reach = 1.5 * error.position.worst;
    error.normal = measure_attribute(Semantic::normal, ours, theirs, finder, reach);
    error.uv = measure_attribute(Semantic::uv, ours, theirs, finder, reach);
    error.color = measure_attribute(Semantic::color, ours, theirs, finder, reach);
    error.morph = measure_attribute(Semantic::position, ours, theirs, finder, reach);
    return error;
}

}  // namespace packer
