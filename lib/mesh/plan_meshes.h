// The mesh encoder: from a scene to items.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/container/item.h"
#include "lib/measure/trace.h"
#include "lib/mesh/prepare/options.h"

namespace packer {

// What write_pk needs.
struct MeshPlan {
    Scene scene;                             // without meshes or clips; its nodes are rounded, and refer to `items`
    std::vector<Item> items;                 // equal meshes have one between them
    std::vector<int> item_of_mesh;           // for each mesh of the source; -1 if it has no faces
    std::vector<std::string> not_stored;     // such as "tangents" and "2 vertices in no face"
    std::shared_ptr<const MeshTrace> trace;  // for the verifier
    size_t saved_bytes = 0;                  // about how many remeshing has saved
};

// Stores no clips, but remeshing keeps its bound in all poses of `clips`. If `nodes` are kept, each keeps its index.
// Throws an Error if a precision cannot be reached.
MeshPlan plan_meshes(Scene source, const MeshOptions& options, const Encoding& encoding,
                     std::span<const Clip> clips = {});

}  // namespace packer
