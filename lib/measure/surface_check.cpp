#include "lib/measure/surface_check.h"

#include "lib/scene/faces.h"

namespace packer {

SurfaceGap check_surface(const SurfaceTrace& trace, std::span<const Primitive> decoded) {
    std::vector<Vec3> corners;
    std::vector<double> limits;
    for_each_fan_triangle(trace.source, [&](const Triangle& triangle, std::span<const uint32_t> face) {
        corners.insert(corners.end(), triangle.begin(), triangle.end());
        const uint32_t loosest = std::ranges::max(face, {}, [&](uint32_t vertex) { return trace.errors[vertex]; });
        limits.push_back(trace.errors[loosest] / trace.stretch);
    });
    const LinkedTriangles source = weld_triangles(corners);
    corners.clear();
    for (const Primitive& primitive : decoded) {
        for_each_fan_triangle(primitive, [&](const Triangle& triangle, auto) {
            corners.insert(corners.end(), triangle.begin(), triangle.end());
        });
    }
    const LinkedTriangles result = weld_triangles(corners);

    const SurfaceGap forth = prove_gap(source, limits, result);
    const SurfaceGap back = prove_gap(result, std::vector(result.face_count(), std::ranges::max(limits)), source);
    return {std::max(forth.distance, back.distance) * trace.stretch, std::max(forth.share, back.share),
            forth.mean_square * trace.stretch * trace.stretch};
}

}  // namespace packer
