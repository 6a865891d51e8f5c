// Times the load of a packed recipe or mesh, and draws it for the docs, at a moment of its first clip if it has one.
// A moment after 0 is drawn from a GLB, which is left beside the picture.
//
//     recipe_picture_bench IN.pk OUT.png YAW PITCH SECONDS [edges]
#include <fmt/core.h>

#include "lib/base/files.h"
#include "lib/base/timing.h"
#include "lib/decode/recipe_images.h"
#include "lib/export/export.h"
#include "lib/import/import.h"
#include "lib/report/compare/picture.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

void apply_morphs(Primitive& primitive, const std::vector<double>& weights) {
    for (const Attribute& offsets : primitive.attributes) {
        if (offsets.target < 0 || size_t(offsets.target) >= weights.size()) continue;
        double* values =
            offsets.semantic == Semantic::position ? &primitive.positions[0].x : primitive.attributes[0].values.data();
        for (size_t i = 0; i < offsets.values.size(); i++) values[i] += offsets.values[i] * weights[offsets.target];
    }
}

void apply_skin(Primitive& primitive, const std::vector<Mat4>& matrices) {
    const Attribute *joints = primitive.find(Semantic::joints), *weights = primitive.find(Semantic::weights);
    if (!joints || !weights) return;
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        Mat4 matrix(0);
        for (size_t i = 0; i < joints->width; i++)
            matrix += matrices[size_t(joints->row(vertex)[i])] * weights->row(vertex)[i];
        primitive.positions[vertex] = transform_point(matrix, primitive.positions[vertex]);
        Attribute& normals = primitive.attributes[0];
        const Vec3 normal = Mat3(matrix) * vec3_at(normals, vertex);
        for (int axis = 0; axis < 3; axis++) normals.values[3 * vertex + axis] = normal[axis];
    }
}

// A recipe's meshes are each shown once, and their first attribute is the normals.
void freeze(Scene& scene, const Clip& clip, double time) {
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, clip, time));
    for (const Instance& instance : instances_of(scene)) {
        std::vector<double> weights;
        for (const Channel& channel : clip.channels) {
            if (channel.node != instance.node || channel.property != Property::weights) continue;
            weights.resize(channel.width());
            sample_channel(channel, time, weights);
        }
        for (Primitive& primitive : scene.meshes[instance.mesh].primitives) {
            apply_morphs(primitive, weights);
            apply_skin(primitive, stance_of(scene, instance, world).joints);
        }
    }
}

}  // namespace
}  // namespace packer

int main(int count, char** words) try {
    using namespace packer;
    constexpr int side = 360;
    if (count != 6 && count != 7)
        throw std::runtime_error("usage: recipe_picture_bench IN.pk OUT.png YAW PITCH SECONDS [edges]");
    const Bytes bytes = read_file(words[1]);
    fmt::print("{}: {} bytes, loads in {:.1f} ms\n", words[1], bytes.size(),
               1000 * best_seconds([&] { const LoadedFile again(bytes); }));
    const LoadedFile file(bytes);
    Scene scene = unpack(file);
    draw_recipe_images(file, scene.images);
    const Path glb = Path(words[2]).replace_extension(".glb");
    if (std::stod(words[5]) > 0) {  // only the GLB has the motion of recipes, but it has no polygons
        write_files(export_file(file, scene, glb).files);
        scene = import_file(glb).scene;
    }
    if (!scene.clips.empty()) freeze(scene, scene.clips[0], std::stod(words[5]));
    write_file(words[2], draw_picture(scene, {side, side, std::stod(words[3]), std::stod(words[4]), count == 7}));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
