#include "lib/mesh/remesh/cage_batch.h"

#include "lib/measure/surface_proof.h"
#include "lib/mesh/subdivide/fit_cage.h"
#include "lib/remesh/mirrors.h"
#include "lib/remesh/simplify.h"
#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// With two levels the faces are too flat to follow a surface, and a fourth saves less than it costs to load.
constexpr uint32_t cage_levels = 3;

// The result has at most so many times the source's triangles.
constexpr double most_growth = 2.5;

LinkedTriangles linked_source(const Batch& batch) {
    LinkedTriangles source;
    for (const LatticePoint& point : batch.points) source.points.push_back(point.exact);
    for (const uint32_t vertex : proper_triangles(batch)) source.corners.push_back(batch.point_of_vertex[vertex]);
    source.twins = find_twins(source.corners);
    return source;
}

// Fills the problem's cage, places and mirrors.
void find_base(const RemeshTask& task, const Batch& simplified, double looseness, CageProblem& problem) {
    const Mat4 to_cells = glm::inverse(task.to_mesh());
    SheetSource source{.points = std::vector<Vec3>(simplified.points.size()),
                       .replicas = {{Mat4(1), proper_triangles(simplified)}}};
    for (size_t vertex = 0; vertex < simplified.point_of_vertex.size(); vertex++)
        source.points[simplified.point_of_vertex[vertex]] =
            transform_point(to_cells, simplified.whole.positions[vertex]);
    for (const uint32_t vertex : source.replicas.front().vertices)
        source.corners.push_back(simplified.point_of_vertex[vertex]);
    source.rules.assign(source.points.size(), {looseness * problem.reach});
    halve_at_mirrors(source, {problem.reach, 1, true});

    const Primitive bare;
    const Sheet sheet(bare, source, task.poses, 0);
    Overlay overlay(sheet);
    simplify_to_cage(overlay, task.limits);
    Primitive base;
    std::vector<uint32_t> origins;
    for (size_t replica = 0; replica < source.replicas.size(); replica++)
        std::ranges::copy(append_replica(overlay, replica, base), std::back_inserter(origins));
    const Numbering points =
        number_distinct(origins.size(), [&](uint32_t vertex) { return Vec4(base.positions[vertex], origins[vertex]); });
    problem.cage = {uint32_t(points.count()), base.face_sizes};
    for (const uint32_t vertex : base.indices) problem.cage.corners.push_back(points.numbers[vertex]);
    for (const uint32_t first : points.firsts) problem.places.push_back(base.positions[first]);
    for (int axis = 0; axis < 3; axis++) {
        if (source.mirrors >> axis & 1) problem.mirrors[axis] = source.replicas.front().to_mesh[3][axis];
    }
}

std::vector<Vec3> normals_of_points(const Batch& batch) {
    std::vector<Vec3> normals(batch.points.size());
    for (size_t vertex = 0; vertex < batch.point_of_vertex.size(); vertex++)
        normals[batch.point_of_vertex[vertex]] = unit_or_zero(vec3_at(batch.whole.attributes.front(), vertex));
    return normals;
}

// The normals of `to` at its nearest points to those of `from`.
class NearestNormals {
public:
    NearestNormals(const LinkedTriangles& from, const LinkedTriangles& to) : to_(to) {
        const TriangleIndex index(to);
        for (const Vec3& point : from.points)
            nearest_.push_back(index.find(point, nearest_.empty() ? 0 : nearest_.back().face));
    }

    Vec3 at(size_t point, std::span<const Vec3> normals) const {
        const uint32_t* corners = &to_.corners[3 * nearest_[point].face];
        return unit_or_zero(
            point_at({normals[corners[0]], normals[corners[1]], normals[corners[2]]}, nearest_[point].weights));
    }

private:
    const LinkedTriangles& to_;
    std::vector<SurfacePoint> nearest_;
};

// Those that the decoder rebuilds cost next to nothing. Where they are too far from the source's, it gets those.
// Returns the worst turn at the points of either surface.
double add_normals(const RemeshTask& task, const LinkedTriangles& source, const LinkedTriangles& surface,
                   Attribute& attribute) {
    const std::vector<Vec3> wanted = normals_of_points(task.batch);
    const NearestNormals of_source(surface, source), of_surface(source, surface);
    std::vector<Vec3> normals = surface.point_normals();
    double worst = INFINITY;
    for (double share = 0.9; share > 0.3 && worst > task.limits.normal; share -= 0.25) {
        worst = 0;
        for (size_t point = 0; point < normals.size(); point++) {
            const Vec3 own = of_source.at(point, wanted);
            if (degrees_between(normals[point], own) > share * task.limits.normal) normals[point] = own;
            worst = std::max(worst, degrees_between(normals[point], own));
        }
        for (size_t point = 0; point < wanted.size(); point++)
            worst = std::max(worst, degrees_between(wanted[point], of_surface.at(point, normals)));
    }
    for (const Vec3& normal : normals) attribute.values.insert(attribute.values.end(), {normal.x, normal.y, normal.z});
    return worst;
}

}  // namespace

bool may_have_cage(const Batch& batch) {
    const std::vector<Attribute>& attributes = batch.whole.attributes;
    if (attributes.empty()) return true;
    if (attributes.size() > 1 || attributes.front().semantic != Semantic::normal || attributes.front().target >= 0)
        return false;
    const std::vector<Vec3> normals = normals_of_points(batch);
    for (size_t vertex = 0; vertex < batch.point_of_vertex.size(); vertex++) {
        if (!(degrees_between(normals[batch.point_of_vertex[vertex]], vec3_at(attributes.front(), vertex)) < 0.1))
            return false;
    }
    return true;
}

// The number of faces falls about as the error rises.
double subdivided_faces(const Batch& simplified, double looseness) {
    return double(simplified.whole.face_sizes.size() << 2 * cage_levels) / looseness;
}

std::optional<CagedBatch> cage_batch(const RemeshTask& task, const Batch& simplified, double looseness, size_t bytes) {
    constexpr double bits_per_vertex = 17;
    const Batch& batch = task.batch;
    const double most_faces = most_growth * double(triangle_count(batch.whole));
    if (subdivided_faces(simplified, looseness) > most_faces) return std::nullopt;
    const LinkedTriangles source = linked_source(batch);
    const LatticePoint& finest = *std::ranges::min_element(batch.points, {}, &LatticePoint::reach);
    CageProblem problem{.source = source, .reach = share_of_reach * finest.reach, .levels = cage_levels};
    find_base(task, simplified, looseness, problem);
    const double images =
        std::exp2(std::ranges::count_if(problem.mirrors, [](const auto& plane) { return plane.has_value(); }));
    problem.most_bits = 8 * double(bytes) - bits_per_vertex * double(problem.places.size()) / images;
    if (double(problem.cage.face_sizes.size() << 2 * cage_levels) > most_faces || problem.most_bits < double(bytes))
        return std::nullopt;
    std::optional<FittedCage> fitted = fit_cage(problem);
    if (!fitted) return std::nullopt;

    const LinkedTriangles& surface = fitted->surface;
    CagedBatch caged{
        {.batch = {.shape = batch.shape, .whole = without_vertices(batch.whole), .sources = {batch.sources.front()}},
         .source = {.positions = batch.whole.positions,
                    .indices = proper_triangles(batch),
                    .face_sizes = std::vector<uint32_t>(source.face_count(), 3)}},
        std::move(fitted->subdivision)};
    Remeshed& result = caged.remeshed;
    Primitive& whole = result.batch.whole;
    whole.indices = surface.corners;
    whole.face_sizes.assign(surface.face_count(), 3);
    for (const Vec3& place : surface.points) {
        result.batch.point_of_vertex.push_back(uint32_t(result.points.size()));
        result.points.push_back({place, glm::round(place), 1, 1e-6, problem.reach, finest.error});
        whole.positions.push_back(transform_point(task.to_mesh(), place));
    }
    if (!whole.attributes.empty()) result.errors.normal = add_normals(task, source, surface, whole.attributes.front());
    return result.errors.normal <= task.limits.normal ? std::optional(std::move(caged)) : std::nullopt;
}

}  // namespace packer
