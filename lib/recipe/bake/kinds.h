// The kinds of recipe that move. Each says what baking it will cost, and then bakes it.
#pragma once

#include <algorithm>
#include <cmath>

#include "lib/recipe/bake/allowance.h"
#include "lib/scene/scene.h"

namespace packer::baking {

using Warnings = std::vector<std::string>;

struct Subject {
    const pk_recipe& recipe;
    std::string name;
    int mesh;  // in the scene, if it makes one
};

double camera_steps(const Subject& camera);
void bake_camera(const Subject& camera, Scene& scene, Warnings& warnings);

double cloth_steps(const Subject& cloth, const Scene& scene);
void bake_cloth(const Subject& cloth, Scene& scene, Warnings& warnings);

// Fast motion takes more, which shows only on the way.
double least_animation_steps(const Subject& animated);
void bake_animation(const Subject& animated, Scene& scene, Allowance& allowance, Warnings& warnings);

// Both ends, and even steps between: `rate` of them a second, but `most_steps` at most.
inline std::vector<double> sample_times(double start, double end, double rate, double most_steps) {
    const size_t steps = size_t(std::clamp(std::round((end - start) * rate), 1.0, std::max(1.0, most_steps)));
    std::vector<double> times;
    for (size_t step = 0; step <= steps; step++)
        times.push_back(std::lerp(start, std::max(start, end), double(step) / double(steps)));
    return times;
}

// A scene without nodes shows each mesh once; with any, it needs a node for that.
inline void give_meshes_nodes(Scene& scene) {
    if (!scene.nodes.empty()) return;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++)
        scene.nodes.push_back({.name = scene.meshes[mesh].name, .mesh = int(mesh)});
}

}  // namespace packer::baking
