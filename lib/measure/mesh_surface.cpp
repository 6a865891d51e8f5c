// A sampled Hausdorff distance, after Cignoni, Rocchini and Scopigno, "Metro: measuring error on simplified surfaces".
#include <cmath>

#include "lib/measure/box_tree.h"
#include "lib/measure/mesh_tally.h"
#include "lib/scene/faces.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

using Facet = std::array<Vec3, 3>;  // a point or a segment repeats a corner

struct SampledSurface {
    std::vector<Facet> facets;
    std::vector<Vec3> samples;
};

// A polygon becomes a fan around its centre, which is the same whichever corner comes first.
void add_facets(const Primitive& primitive, SampledSurface& surface) {
    const std::vector<Vec3>& positions = primitive.positions;
    std::vector<bool> sampled(positions.size());
    for_each_face(primitive, [&](std::span<const uint32_t> corners) {
        const bool shows = face_shows(primitive, corners);
        const size_t size = corners.size();
        const auto corner = [&](size_t index) { return positions[corners[index % size]]; };
        Vec3 centre(0);
        for (size_t i = 0; i < size; i++) centre += corner(i) - corner(0);
        centre = corner(0) + centre / double(size);
        if (size <= 3) {
            surface.facets.push_back({corner(0), corner(1), corner(2)});
        } else {
            for (size_t i = 0; i < size; i++) surface.facets.push_back({centre, corner(i), corner(i + 1)});
        }
        if (!shows) return;
        if (size > 1) surface.samples.push_back(centre);
        for (const uint32_t vertex : corners) {
            if (!sampled[vertex]) surface.samples.push_back(positions[vertex]);
            sampled[vertex] = true;
        }
    });
}

SampledSurface sample_surface(const Scene& scene) {
    SampledSurface surface;
    for (const Placed& piece : place_in_world(scene)) add_facets(piece.primitive, surface);
    return surface;
}

double squared_distance_to_facet(const Vec3& point, const Facet& facet) {
    const Vec3 normal = glm::cross(facet[1] - facet[0], facet[2] - facet[0]);
    bool is_over_facet = normal != Vec3(0);
    double nearest = std::numeric_limits<double>::infinity();
    for (size_t side = 0; side < 3; side++) {
        const Vec3 edge = facet[(side + 1) % 3] - facet[side], offset = point - facet[side];
        is_over_facet = is_over_facet && glm::dot(glm::cross(edge, offset), normal) > 0;
        const double along = edge == Vec3(0) ? 0 : std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
        nearest = std::min(nearest, glm::dot(offset - along * edge, offset - along * edge));
    }
    if (!is_over_facet) return nearest;
    const double height = glm::dot(point - facet[0], normal);
    return height * height / glm::dot(normal, normal);
}

std::vector<double> distances_to_facets(const std::vector<Vec3>& samples, const std::vector<Facet>& facets) {
    std::vector<Box> boxes(facets.size());
    for (size_t index = 0; index < facets.size(); index++) {
        for (const Vec3& corner : facets[index]) boxes[index].add(corner);
    }
    const BoxTree tree(boxes);
    std::vector<double> distances;
    distances.reserve(samples.size());
    for (const Vec3& sample : samples) {
        double best = std::numeric_limits<double>::infinity();
        tree.search(sample, best,
                    [&](uint32_t facet) { best = std::min(best, squared_distance_to_facet(sample, facets[facet])); });
        distances.push_back(std::sqrt(best));
    }
    return distances;
}

}  // namespace

Deviation measure_surface(const Scene& source, const Scene& decoded) {
    const SampledSurface ours = sample_surface(source), theirs = sample_surface(decoded);
    DeviationTally tally;
    for (const double distance : distances_to_facets(ours.samples, theirs.facets)) tally.add(distance);
    for (const double distance : distances_to_facets(theirs.samples, ours.facets)) tally.add(distance);
    return tally.result().value_or(Deviation{});
}

double nearest_approach(const Scene& scene, const std::vector<Vec3>& points) {
    const std::vector<double> distances = distances_to_facets(points, sample_surface(scene).facets);
    return distances.empty() ? INFINITY : std::ranges::min(distances);
}

}  // namespace packer
