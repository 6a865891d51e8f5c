#include "lib/mesh/remesh/remesh_precision.h"

namespace packer {
namespace {

// Rounding gets one part in so many of an error.
constexpr uint32_t parts = 4, part_bits = 2;
constexpr double share_of_faces = 1 - 1.0 / parts;

// Rounded any further, normals show as blotches in highlights.
constexpr double most_rounded_turn = 2;  // degrees

}  // namespace

// An error that the user has fixed is divided. Any other is what suits the positions' error, and rounding is then never
// finer than without remeshing.
RemeshPrecision divide_attribute_errors(const Batch& batch, const AttributePrecision& rounding,
                                        const AttributeLimits& limits, const MeshOptions::Fixed& fixed, double size) {
    const SurfaceErrors usual = limits_beside(std::ranges::min(batch.points, {}, &LatticePoint::error).error / size);
    RemeshPrecision result{usual, rounding};
    SurfaceErrors& faces = result.of_faces;

    const double turn = fixed.normals ? limits.normal / parts
                                      : std::max(limits.normal, std::min(usual.normal / parts, most_rounded_turn));
    const double in_mesh = rounding.normal_error / limits.normal;  // what the nodes leave of a degree
    result.rounding.normal_error = turn * in_mesh;
    faces.normal = (fixed.normals ? limits.normal - turn : std::max(usual.normal - turn, usual.normal / 2)) * in_mesh;

    for (size_t set = 0; set < 2; set++) {
        double stretch = 1;
        for (const Batch::Source& source : batch.sources) stretch = std::max(stretch, source.traits.uv_stretches[set]);
        const double whole = fixed.uvs ? limits.uvs[set] : usual.uvs[set] / stretch;
        const double divisor = std::min(std::ceil(parts / (2 * whole)), double(1 << 28));
        uint32_t& own = result.rounding.uv_divisors[set];
        own = fixed.uvs ? uint32_t(divisor) : uint32_t(std::min<double>(own, divisor));
        faces.uvs[set] = std::max(whole - 0.5 / own, whole / 2);
    }

    if (fixed.colors) result.rounding.color_divisor *= parts;
    faces.color = fixed.colors ? share_of_faces * limits.color : std::max(usual.color - limits.color, usual.color / 2);
    constexpr int most_skin_bits = 16;
    if (fixed.skin) result.rounding.skin_bits = std::min<int>(most_skin_bits, rounding.skin_bits + part_bits);
    result.of_rounding = result.rounding.limits();
    result.of_rounding.normal = std::max(turn, limits.normal);
    faces.weight = fixed.skin ? std::max(limits.weight - result.of_rounding.weight, 1e-9)
                              : std::max(usual.weight - limits.weight, usual.weight / 2);
    return result;
}

}  // namespace packer
