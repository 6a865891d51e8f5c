// A sampled Hausdorff distance, after Cignoni, Rocchini and Scopigno, "Metro: measuring error on simplified surfaces".
#include <cmath>
#include <utility>

#include "lib/measure/box_tree.h"
#include "lib/measure/mesh_tally.h"
#include "lib/scene/faces.h"
#include "lib/scene/triangle.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

struct SampledSurface {
    std::vector<Triangle> facets;
    std::vector<Vec3> samples;
};

void add_facets(const Primitive& primitive, SampledSurface& surface) {
    std::vector<bool> sampled(primitive.positions.size());
    const uint32_t* last_face = nullptr;
    for_each_fan_triangle(primitive, [&](const Triangle& triangle, std::span<const uint32_t> face) {
        surface.facets.push_back(triangle);
        if (std::exchange(last_face, face.data()) == face.data() || !face_shows(primitive, face)) return;
        const double third = face.size() == 3 ? 1.0 / 3 : 0, second = face.size() == 2 ? 0.5 : third;
        if (face.size() > 1)
            surface.samples.push_back(triangle[0] + (triangle[1] - triangle[0]) * second +
                                      (triangle[2] - triangle[0]) * third);
        for (const uint32_t vertex : face) {
            if (!sampled[vertex]) surface.samples.push_back(primitive.positions[vertex]);
            sampled[vertex] = true;
        }
    });
}

SampledSurface sample_surface(const Scene& scene) {
    SampledSurface surface;
    for (const Placed& piece : place_in_world(scene)) add_facets(piece.primitive, surface);
    return surface;
}

std::vector<double> distances_to_facets(const std::vector<Vec3>& samples, const std::vector<Triangle>& facets) {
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
                    [&](uint32_t facet) { best = std::min(best, squared_distance(facets[facet], sample)); });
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
