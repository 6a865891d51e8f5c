// What the tool works out about a skinned shape.
#pragma once

#include "lib/recipe/rehearse.h"

namespace packer::recipe {

// A radius for each joint, from 0 to 255 units, so that the spheres along the bones just hold most of `body`.
Decimals fit_radii(const Scene& scene, int skin, const Mesh& body);

struct SkinDifference {
    double mean = 0, worst = 0;
    size_t poses = 0;
};

// How far apart the two sets of weights put the vertices, through the scene's clips; or, without any, with every joint
// bent about each axis in turn. Vertices that had no weights before do not count.
SkinDifference compare_weights(const Scene& scene, int skin, const Reskinning& reskinning);

}  // namespace packer::recipe
