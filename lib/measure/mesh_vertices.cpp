#include <cmath>
#include <map>

#include "lib/measure/box_tree.h"
#include "lib/measure/mesh_tally.h"
#include "lib/measure/nearest_points.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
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

// `position` stands for morph targets.
bool is_compared(const Attribute& attribute, Semantic semantic) {
    return attribute.semantic == semantic && (attribute.target >= 0) == (semantic == Semantic::position);
}

// The gap in one kind of attribute; nothing if the two cannot be compared.
std::optional<double> attribute_gap(Semantic semantic, VertexOf source, VertexOf decoded) {
    std::optional<double> worst;
    for (const Attribute& ours : source.primitive.attributes) {
        if (!is_compared(ours, semantic)) continue;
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

// The decoded vertices of a crowded site, such as the apex of a cone that is shaded flat, sorted by the values of one
// of their attributes. Vertices that differ only in other kinds of attribute count once.
class Crowd {
public:
    static constexpr size_t fewest_vertices = 32;

    Crowd(Semantic semantic, const Sites& sites, std::span<const UsedVertex> all) : semantic_(semantic), sites_(sites) {
        const Numbering distinct = number_distinct(all.size(), [&](uint32_t index) { return hash_of(all[index]); });
        std::vector<Box> boxes;
        for (const uint32_t first : distinct.firsts) {
            const VertexOf vertex{sites.primitive_of(all[first]), all[first].vertex};
            if (!sorter_) sorter_ = first_compared(vertex.primitive);
            const std::optional<Vec3> place = place_of(vertex);
            (place ? sorted_ : others_).push_back(all[first]);
            if (place) boxes.emplace_back().add(*place);
        }
        tree_.emplace(boxes);
    }

    // Calls `visit` for at least those whose gap to `source` is under `best`, which `visit` may lower.
    template <class Visit>
    void search(VertexOf source, const double& best, Visit visit) const {
        std::ranges::for_each(others_, visit);
        const std::optional<Vec3> place = place_of(source);
        if (!place) {
            std::ranges::for_each(sorted_, visit);
            return;
        }
        double reach_squared = squared_reach_of(best);
        tree_->search(*place, reach_squared, [&](uint32_t index) {
            visit(sorted_[index]);
            reach_squared = squared_reach_of(best);
        });
    }

private:
    const Attribute* first_compared(const Primitive& primitive) const {
        const auto found = std::ranges::find_if(primitive.attributes,
                                                [&](const Attribute& each) { return is_compared(each, semantic_); });
        return found == primitive.attributes.end() ? nullptr : &*found;
    }

    uint64_t hash_of(UsedVertex used) const {
        uint64_t hash = 0;
        for (const Attribute& attribute : sites_.primitive_of(used).attributes) {
            if (!is_compared(attribute, semantic_)) continue;
            hash = hash_into(hash_into(hash + 1, attribute.set), uint32_t(attribute.target));
            for (const double value : attribute.row(used.vertex)) hash = hash_into(hash + 1, value);
        }
        return hash;
    }

    // Vertices whose gap is small have places near each other.
    std::optional<Vec3> place_of(VertexOf of) const {
        const Attribute* attribute = sorter_ ? of.primitive.find(semantic_, sorter_->set, sorter_->target) : nullptr;
        if (!attribute || std::min(attribute->width, 3u) != std::min(sorter_->width, 3u)) return std::nullopt;
        Vec3 place(0);
        for (uint32_t i = 0; i < std::min(attribute->width, 3u); i++) place[int(i)] = attribute->row(of.vertex)[i];
        if (semantic_ == Semantic::normal) place = glm::normalize(place);
        if (semantic_ == Semantic::position) place += of.primitive.positions[of.vertex];
        return std::isfinite(place.x + place.y + place.z) ? std::optional(place) : std::nullopt;
    }

    // How far apart two places with this gap can be, squared.
    double squared_reach_of(double gap) const {
        if (semantic_ == Semantic::normal) return glm::radians(gap) * glm::radians(gap);
        return semantic_ == Semantic::position ? gap * gap : 3 * gap * gap;
    }

    Semantic semantic_;
    const Sites& sites_;
    const Attribute* sorter_ = nullptr;
    std::vector<UsedVertex> sorted_, others_;
    std::optional<BoxTree> tree_;  // of `sorted_`
};

std::optional<Deviation> measure_attribute(Semantic semantic, const Sites& source, const Sites& decoded,
                                           const NearestPoints& finder, double reach) {
    if (!has_any(source, semantic) || !has_any(decoded, semantic)) return std::nullopt;
    DeviationTally tally;
    std::map<uint32_t, Crowd> crowds;  // by site
    for (size_t site = 0; site < source.positions.size(); site++) {
        const std::vector<NearestPoints::Found> candidates = sites_within(finder, source.positions[site], reach);
        for (const UsedVertex ours : source.at(site)) {
            if (!ours.shows) continue;
            double best = unbounded;
            const VertexOf own{source.primitive_of(ours), ours.vertex};
            const auto compare = [&](UsedVertex theirs) {
                const auto gap = attribute_gap(semantic, own, {decoded.primitive_of(theirs), theirs.vertex});
                best = std::min(best, gap.value_or(unbounded));
            };
            for (const auto& [other, distance] : candidates) {
                const std::span<const UsedVertex> theirs = decoded.at(other);
                if (theirs.size() < Crowd::fewest_vertices) {
                    std::ranges::for_each(theirs, compare);
                } else {
                    crowds.try_emplace(other, semantic, decoded, theirs).first->second.search(own, best, compare);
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
