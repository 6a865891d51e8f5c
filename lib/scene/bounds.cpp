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

Box bounds_under(const Scene& scene, const std::vector<Mat4>& world) {
    Box box;
    for (const Instance& instance : instances_of(scene))
        add_posed_vertices(scene.meshes[instance.mesh], stance_of(scene, instance, world), box);
    return box;
}

}  // namespace

std::vector<Node> unhidden(std::vector<Node> nodes) {
    for (Node& node : nodes) {
        if (Mat3(node.local_matrix()) != Mat3(0)) continue;
        node.rest = {Vec3(node.local_matrix()[3]), node.rest.rotation};
        node.matrix.reset();
    }
    return nodes;
}

Box mesh_bounds(const Mesh& mesh) {
    Box box;
    add_posed_vertices(mesh, {}, box);
    return box;
}

Box geometry_bounds(const Scene& scene) { return bounds_under(scene, world_matrices(scene.nodes)); }

Box unskinned_bounds(const Scene& scene) {
    Box box;
    for (const Instance& instance : instances_of(scene))
        add_posed_vertices(scene.meshes[instance.mesh], {instance.world}, box);
    return box;
}

double longest_side(const Scene& scene) {
    constexpr double noise = 1e-12;  // of blending joints that are all at one place
    Box box = geometry_bounds(scene);
    if (box.empty()) {
        for (const Mat4& world : world_matrices(scene.nodes)) box.add(Vec3(world[3]));
    } else if (box.longest_side() <= noise * glm::length(box.low)) {
        box = bounds_under(scene, world_matrices(unhidden(scene.nodes)));
    }
    return box.longest_side();
}

}  // namespace packer
