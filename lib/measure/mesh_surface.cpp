// A sampled Hausdorff distance, after Cignoni, Rocchini and Scopigno, "Metro: measuring error on simplified surfaces".
#include <cmath>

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
    for_each_fan_triangle(primitive, [&](const Triangle& triangle, auto) { surface.facets.push_back(triangle); });
    std::vector<bool> sampled(primitive.positions.size());
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        if (!face_shows(primitive, face)) return;
        if (face.size() > 1) surface.samples.push_back(face_centre(primitive, face));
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
