// A sampled Hausdorff distance, after Cignoni, Rocchini and Scopigno, "Metro: measuring error on simplified surfaces".
#include <cmath>

#include "lib/measure/mesh_tally.h"
#include "lib/measure/nearest_facets.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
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

// Each place is measured once: the apex of a cone that is shaded flat has a vertex for each facet, and is as near to
// all.
std::vector<double> distances_to_facets(const std::vector<Vec3>& samples, const std::vector<Triangle>& facets) {
    const NearestFacets finder(facets);
    const Numbering places = number_distinct(samples.size(), [&](uint32_t sample) { return samples[sample]; });
    std::vector<double> distances(samples.size());
    for (size_t sample = 0; sample < samples.size(); sample++) {
        const size_t first = places.firsts[places.numbers[sample]];
        distances[sample] = first < sample ? distances[first] : finder.nearest(samples[sample]).distance;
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
