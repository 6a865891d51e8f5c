// Terrain and scattered copies for the formats that the runtime does not write.
#pragma once

#include "lib/export/export.h"

namespace packer {

// Whether it has a terrain, a `scatter` or an emitter.
bool has_worlds(const pk_scene& scene);

// Throws an Error if chunks do not cover the patch of one of the scene's terrains.
void require_patches(const pk_scene& scene, const pk_glb_options& options);

// Gives what `unpack` made of the file the patch of each terrain, and a node for each copy, as its GLB has them. Each
// pattern is its mean. Throws an Error if they are too much to be written out one by one.
void add_worlds(const pk_scene& stored, const pk_glb_options& options, Scene& scene, Exported& exported);

}  // namespace packer
