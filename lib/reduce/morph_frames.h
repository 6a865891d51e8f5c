// Turns morph animation into geometry caches.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Cubic weights are sampled until straight lines between keys are within this share of the mesh's longest side.
constexpr double cubic_morph_tolerance = 5e-5;

// Each channel of weights becomes one of vertices, which poses the mesh as it did. A mesh that any clip morphs takes
// the shape of its rest weights, loses its targets and keeps its skin; nodes with other rest weights get copies of it,
// after the last mesh. Meshes that no clip reshapes stay as they are. Returns whether there was any such channel.
// Players rebuild normals. What else the targets changed is added to `not_stored`.
bool morph_frames_to_caches(Scene& scene, std::vector<std::string>* not_stored = nullptr);

}  // namespace packer
