// A sampled Hausdorff distance, after Cignoni, Rocchini and Scopigno, "Metro: measuring error on simplified surfaces".
#include <cmath>

#include "lib/measure/mesh_tally.h"
#include "lib/measure/nearest_facets.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
#include "lib/scene/triangulate.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

// A bent polygon has two surfaces: the fan around its centre, which its twin has whichever corner comes first, and the
// triangles that it is drawn as, which a remeshed one follows. The nearer counts.
struct SampledSurface {
    std::vector<Triangle> facets;
    std::vector<Vec3> samples;
    std::vector<std::pair<size_t, Vec3>> drawn_samples;  // each may stand in for a polygon's centre, among `samples`
};

void add_drawn_facets(const Primitive& primitive, SampledSurface& surface) {
    if (std::ranges::none_of(primitive.face_sizes, [](uint32_t size) { return size > 3; })) return;
    const std::vector<uint32_t> corners = triangulate(primitive);
    for (size_t first = 0; first < corners.size(); first += 3) {
        const auto corner = [&](size_t index) { return primitive.positions[corners[first + index]]; };
        surface.facets.push_back({corner(0), corner(1), corner(2)});
    }
}

Vec3 nearest_on(std::span<const Triangle> triangles, const Vec3& point) {
    Vec3 best(INFINITY);
    for (const Triangle& triangle : triangles) {
        const Vec3 place = point_at(triangle, nearest_weights(triangle, point));
        if (glm::distance(place, point) < glm::distance(best, point)) best = place;
    }
    return best;
}

void add_facets(const Primitive& primitive, SampledSurface& surface) {
    for_each_fan_triangle(primitive, [&](const Triangle& triangle, auto) { surface.facets.push_back(triangle); });
    size_t next_drawn = surface.facets.size();
    add_drawn_facets(primitive, surface);
    std::vector<bool> sampled(primitive.positions.size());
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        const size_t drawn = next_drawn;
        if (face.size() >= 3) next_drawn += face.size() - 2;
        if (!face_shows(primitive, face)) return;
        if (face.size() > 3) {
            const auto own = std::span(surface.facets).subspan(drawn, face.size() - 2);
            surface.drawn_samples.emplace_back(surface.samples.size(), nearest_on(own, face_centre(primitive, face)));
        }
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
std::vector<double> distances_to_facets(const SampledSurface& from, const std::vector<Triangle>& facets) {
    const std::vector<Vec3>& samples = from.samples;
    const NearestFacets finder(facets);
    const Numbering places = number_distinct(samples.size(), [&](uint32_t sample) { return samples[sample]; });
    std::vector<double> distances(samples.size());
    for (size_t sample = 0; sample < samples.size(); sample++) {
        const size_t first = places.firsts[places.numbers[sample]];
        distances[sample] = first < sample ? distances[first] : finder.nearest(samples[sample]).distance;
    }
    for (const auto& [sample, place] : from.drawn_samples)
        distances[sample] = std::min(distances[sample], finder.nearest(place).distance);
    return distances;
}

}  // namespace

Deviation measure_surface(const Scene& source, const Scene& decoded) {
    const SampledSurface ours = sample_surface(source), theirs = sample_surface(decoded);
    DeviationTally tally;
    for (const double distance : distances_to_facets(ours, theirs.facets)) tally.add(distance);
    for (const double distance : distances_to_facets(theirs, ours.facets)) tally.add(distance);
    return tally.result().value_or(Deviation{});
}

double nearest_approach(const Scene& scene, const std::vector<Vec3>& points) {
    const std::vector<double> distances = distances_to_facets({.samples = points}, sample_surface(scene).facets);
    return distances.empty() ? INFINITY : std::ranges::min(distances);
}

}  // namespace packer
