#include "lib/scene/bounds.h"

#include <algorithm>

#include "lib/scene/faces.h"
#include "lib/scene/posing.h"

namespace packer {
namespace {

void add_posed_vertices(const Mesh& mesh, const Stance& stance, Box& box) {
    for (const Primitive& primitive : mesh.primitives) {
        const std::vector<bool> used = vertices_in_faces(primitive);
        for (size_t vertex = 0; vertex < used.size(); vertex++) {
            if (used[vertex])
                box.add(transform_point(stance.matrix_of(primitive, vertex), primitive.positions[vertex]));
        }
    }
}

}  // namespace

Box mesh_bounds(const Mesh& mesh) {
    Box box;
    add_posed_vertices(mesh, {}, box);
    return box;
}

Box geometry_bounds(const Scene& scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    Box box;
    for (const Instance& instance : instances_of(scene))
        add_posed_vertices(scene.meshes[instance.mesh], stance_of(scene, instance, world), box);
    return box;
}

Box unskinned_bounds(const Scene& scene) {
    Box box;
    for (const Instance& instance : instances_of(scene))
        add_posed_vertices(scene.meshes[instance.mesh], {instance.world}, box);
    return box;
}

double longest_side(const Scene& scene) {
    Box box = geometry_bounds(scene);
    if (box.empty()) {
        for (const Mat4& world : world_matrices(scene.nodes)) box.add(Vec3(world[3]));
    }
    double side = box.longest_side();
    if (side > 0) return side;
    for (const Mesh& mesh : scene.meshes) side = std::max(side, mesh_bounds(mesh).longest_side());
    return side;
}

}  // namespace packer
