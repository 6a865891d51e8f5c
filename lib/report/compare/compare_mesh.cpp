#include <cmath>
#include <numbers>

#include "lib/pack/presets.h"
#include "lib/report/compare/mesh_pictures.h"
#include "lib/report/compare/methods.h"
#include "lib/report/compare/surface_peer.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

constexpr int default_grid_bits = 12;
constexpr double error_per_cell = std::numbers::sqrt3 / 2;

// Only what the baselines store too.
MeshOptions shared_options(const MeshOptions& asked) {
    MeshOptions options = asked;
    options.keep = KeepSet::parse("position");
    for (const Kept kept : {Kept::normal, Kept::uv0, Kept::color}) {
        if (asked.keep.has(kept) && !asked.remesh) options.keep = options.keep.with(kept);
    }
    options.fixed.colors = true;
    if (!options.error) options.bits = options.bits.value_or(default_grid_bits);
    return options;
}

MeshOptions coarsened(MeshOptions options, double coarseness) {
    if (options.error) options.error->value *= coarseness;
    if (options.bits) options.bits = std::max(1, *options.bits - int(std::log2(coarseness)));
    return options;
}

BaselinePrecision baseline_precision(const Scene& scene, const MeshOptions& options) {
    constexpr int bits_for_one_degree = 8;
    const double side = unskinned_bounds(scene).longest_side();
    const double cell = options.error ? options.error->resolve(side, scene.unit) / error_per_cell
                                      : side / (std::exp2(options.bits.value()) - 1);
    const int normal_bits = bits_for_one_degree + int(std::ceil(-std::log2(options.normal_error)));
    return {cell > 0 ? cell : 1, std::clamp(normal_bits, 2, 30), options.uv_bits, options.color_bits};
}

size_t float_bytes_of(const Primitive& mesh) {
    size_t values = 3 * mesh.positions.size() + (mesh.has_polygons() ? mesh.indices.size() : 0);
    for (const Attribute& attribute : mesh.attributes) values += attribute.values.size();
    return values * sizeof(float);
}

Trial mesh_trial(const Method& method, size_t bytes, double seconds, const VertexError& error) {
    Trial trial{method.name, bytes, error.position, seconds};
    if (error.normal) trial.normal_error = error.normal->worst;
    if (error.uv) trial.uv_error = error.uv->worst;
    return trial;
}

}  // namespace

std::optional<Comparison> compare_mesh(Scene scene, const CompareOptions& options) {
    const bool has_polygons = triangle_count(scene) > 0;
    for (Mesh& mesh : scene.meshes) {
        std::erase_if(mesh.primitives, [&](const Primitive& each) { return !suits_baselines(each, has_polygons); });
        for (Primitive& primitive : mesh.primitives) primitive.cache_points.clear();
    }
    scene.clips.clear();
    const MeshOptions asked = shared_options(options.mesh);
    const Primitive merged = merge_for_baselines(scene, asked.keep);
    if (merged.indices.empty()) return std::nullopt;

    Comparison comparison{.subject = Subject::mesh,
                          .unit = scene.unit,
                          .count = merged.face_sizes.size(),
                          .counted_noun = has_polygons ? "triangle" : "point",
                          .raw_bytes = float_bytes_of(merged),
                          .error_asked = baseline_precision(scene, asked).cell * error_per_cell,
                          .bounds_surface = asked.remesh && has_polygons};
    if (comparison.bounds_surface) scene.meshes = scene_of(merged).meshes, scene.nodes.clear(), scene.skins.clear();
    const auto measure = [&](const Scene& decoded) {
        return comparison.bounds_surface ? measure_as_surfaces(merged, decoded, comparison.error_asked)
                                         : measure_vertices(scene, decoded);
    };
    run_methods(comparison, options, [&](const Method& method, double coarseness, Illustrations* illustrations) {
        const MeshOptions precision = coarsened(asked, coarseness);
        if (!method.profile) {
            CodedMesh coded = method.code_mesh(merged, baseline_precision(scene, precision));
            return mesh_trial(method, coded.bytes, coded.decode_seconds, measure(scene_of(std::move(coded.decoded))));
        }
        const Bytes file = compress_mesh(scene, precision, {*method.profile, options.effort}).bytes;
        const VertexError error = measure(unpack(LoadedFile(file)));
        if (illustrations) {
            illustrations->tree = inspect_pk(file).tree;
            illustrations->parts_picture = draw_parts(scene, illustrations->parts);
            illustrations->error_picture = draw_errors(scene, error, comparison.error_asked);
        }
        return mesh_trial(method, file.size(), time_loading(file), error);
    });
    return comparison;
}

}  // namespace packer
