// Which vertex of a cache moves which vertex of a scene.
#pragma once

#include "lib/import/cache/frames.h"

namespace packer::caches {

struct PairedMesh {
    size_t mesh;
    Mat4 from_file;  // from the cache's coordinates to the mesh's
};

// Returns all meshes, or those of the one object that has as many vertices as the cache. Their `cache_points` are then
// vertices of the cache, and no other mesh has any. Throws an Error with the counts if nothing fits.
std::vector<PairedMesh> pair_vertices(Scene& scene, const Frames& frames, Source& source);

}  // namespace packer::caches
