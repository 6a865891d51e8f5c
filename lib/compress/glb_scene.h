// What a GLB shows, in the model that posing and measuring work on.
#pragma once

#include "lib/compress/glb.h"
#include "lib/scene/scene.h"

namespace packer::compress {

// Meshes, primitives, vertices, skins and clips have the GLB's indices. Of a vertex there is only what places it: its
// position, joints, weights and morph offsets.
struct GlbScene {
    Scene scene;
    std::vector<int> places;  // for each of the GLB's nodes, its index in `scene`
};

GlbScene scene_of(const Glb& glb);

// Nothing for a channel that points to anything but a node's transform or weights.
std::optional<Property> property_of(const Json& channel);

}  // namespace packer::compress
