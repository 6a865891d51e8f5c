#include "lib/report/compare/surface_peer.h"

#include <meshoptimizer.h>

#include "lib/base/parallel.h"
#include "lib/measure/surface_check.h"
#include "lib/mesh/prepare/precision.h"
#include "lib/report/compare/vertex_streams.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

LinkedTriangles linked_triangles_of(const Primitive& mesh) {
    std::vector<Vec3> corners;
    corners.reserve(mesh.indices.size());
    for (const uint32_t vertex : mesh.indices) corners.push_back(mesh.positions[vertex]);
    return weld_triangles(corners);
}

bool stays_near(const LinkedTriangles& from, const TriangleIndex& to, double limit) {
    uint32_t hint = 0;
    for (uint32_t face = 0; face < from.face_count(); face++) {
        if (find_stray_point(from.triangle(face), to, limit, hint)) return false;
    }
    return true;
}

Primitive simplified_by_meshopt(const Primitive& mesh, size_t triangle_count) {
    std::vector<glm::vec3> positions;  // from one of them, as floats are too coarse far from zero
    for (const Vec3& position : mesh.positions) positions.emplace_back(position - mesh.positions.front());
    constexpr float any_error = 1;
    std::vector<uint32_t> vertices(mesh.indices.size());
    vertices.resize(meshopt_simplify(vertices.data(), mesh.indices.data(), vertices.size(), &positions.front().x,
                                     positions.size(), sizeof(glm::vec3), 3 * triangle_count, any_error, 0, nullptr));
    Numbering used = number_distinct(vertices.size(), [&](uint32_t corner) { return vertices[corner]; });
    Primitive result{.indices = std::move(used.numbers), .face_sizes = std::vector<uint32_t>(vertices.size() / 3, 3)};
    for (const uint32_t corner : used.firsts) result.positions.push_back(mesh.positions[vertices[corner]]);
    return result;
}

}  // namespace

CodedMesh simplified_draco_mesh(const Primitive& mesh, const BaselinePrecision& precision) {
    constexpr std::array cell_shares = {0.25, 0.4, 0.6, 0.85};
    constexpr double closeness = 1.03;
    const LinkedTriangles source = linked_triangles_of(mesh);
    const TriangleIndex source_index(source);
    const double limit = precision.cell * half_diagonal;
    std::array<Primitive, cell_shares.size()> found;
    parallel_for(found.size(), [&](size_t index) {
        for (double failing = 1, holding = source.face_count(); holding > closeness * failing;) {
            const double count = std::sqrt(failing * holding);
            Primitive tried = simplified_by_meshopt(mesh, size_t(count));
            bool holds = !tried.indices.empty();
            if (holds) {
                const auto streams = dequantise_streams(quantise_streams(tried, {cell_shares[index] * precision.cell}));
                const LinkedTriangles rounded = linked_triangles_of(mesh_of(streams, tried.indices));
                holds = stays_near(rounded, source_index, limit) && stays_near(source, TriangleIndex(rounded), limit);
            }
            (holds ? holding : failing) = count;
            if (holds) found[index] = std::move(tried);
        }
    });
    CodedMesh best = draco_mesh(mesh, precision);
    for (size_t index = 0; index < found.size(); index++) {
        if (found[index].indices.empty()) continue;
        CodedMesh coded = draco_mesh(found[index], {cell_shares[index] * precision.cell});
        if (coded.bytes < best.bytes) best = std::move(coded);
    }
    return best;
}

VertexError measure_as_surfaces(const Primitive& source, const Scene& decoded, double error_asked) {
    const Primitive result = merge_for_baselines(decoded, KeepSet::parse("position"));
    VertexError error{.of_vertices = {{}}};
    error.position.worst =
        check_surface({source, std::vector(source.positions.size(), error_asked)}, {&result, 1}).distance;
    const LinkedTriangles surface = linked_triangles_of(result);
    const TriangleIndex index(surface);
    SurfacePoint near{0};
    for (const Vec3& position : source.positions) {
        near = index.find(position, near.face);
        error.position.mean +=
            error.of_vertices.front().emplace_back(std::sqrt(near.squared_distance)) / double(source.positions.size());
    }
    return error;
}

}  // namespace packer
