#include "lib/view/polygon_starts.h"

#include <algorithm>
#include <set>

#include "lib/measure/nearest_points.h"

namespace packer {
namespace {

// Calls `visit(corners, places)` for each face of more than three corners, with those in world space.
template <class AnyMesh, class Visit>
void for_each_polygon(AnyMesh& mesh, const Mat4& world, Visit visit) {
    std::vector<Vec3> places;
    for (auto& primitive : mesh.primitives) {
        size_t first = 0;
        for (const uint32_t size : primitive.face_sizes) {
            const auto corners = std::span(primitive.indices).subspan(first, size);
            first += size;
            if (size <= 3) continue;
            places.clear();
            for (const uint32_t vertex : corners) places.push_back(transform_point(world, primitive.positions[vertex]));
            visit(corners, places);
        }
    }
}

Vec3 centre_of_corners(const std::vector<Vec3>& places) {
    Vec3 sum(0);
    for (const Vec3& place : places) sum += place;
    return sum / double(places.size());
}

}  // namespace

bool has_larger_polygons(const Scene& scene) {
    const auto has_one = [](const Primitive& primitive) {
        return std::ranges::any_of(primitive.face_sizes, [](uint32_t size) { return size > 3; });
    };
    return std::ranges::any_of(scene.meshes,
                               [&](const Mesh& mesh) { return std::ranges::any_of(mesh.primitives, has_one); });
}

void start_polygons_alike(Scene& source, const Scene& result) {
    std::vector<Vec3> centres, starts;
    for (const Instance& instance : instances_of(result)) {
        for_each_polygon(result.meshes[instance.mesh], instance.world, [&](auto, const std::vector<Vec3>& places) {
            centres.push_back(centre_of_corners(places));
            starts.push_back(places.front());
        });
    }
    if (centres.empty()) return;

    const NearestPoints twins(centres);
    const auto turn = [&](std::span<uint32_t> corners, const std::vector<Vec3>& places) {
        const Vec3 centre = centre_of_corners(places);
        const NearestPoints::Found twin = twins.around(centre, 1).front();
        const auto start = std::ranges::min_element(
            places, {}, [&](const Vec3& place) { return glm::distance(place, starts[twin.index]); });
        if (2 * twin.distance < glm::distance(*start, centre))
            std::rotate(corners.begin(), corners.begin() + (start - places.begin()), corners.end());
    };
    std::set<int> turned;
    for (const Instance& instance : instances_of(source)) {
        if (turned.insert(instance.mesh).second) for_each_polygon(source.meshes[instance.mesh], instance.world, turn);
    }
}

}  // namespace packer
