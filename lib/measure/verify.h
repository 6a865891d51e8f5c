// The one verifier: an asset in a finished file, as the shipped runtime decodes it, against what it was made from.
#pragma once

#include "lib/decode/loaded_file.h"
#include "lib/measure/mesh_check.h"
#include "lib/measure/posed_error.h"

namespace packer {

// A file, decoded once for all its assets.
struct DecodedFile {
    explicit DecodedFile(const LoadedFile& file)
        : loaded(file.scene()), scene(unpack(file)), world(world_matrices(scene.nodes)) {}

    const pk_scene& loaded;
    Scene scene;
    std::vector<Mat4> world;
};

// Where an asset is in its file.
struct AssetOffsets {
    size_t first_item = 0, first_clip_item = 0;
    int first_node = 0;
};

struct Verification {
    const Scene& source;
    AssetOffsets offsets;
    const MeshTrace* trace;  // null if the asset stores no meshes
    Scene clips;             // the source's, on all the file's nodes
    ClipLimits shells;       // likewise
};

struct Measurement {
    MeshReport meshes;                  // at rest
    std::vector<PosedErrors> vertices;  // for each clip, if the asset stores meshes
    std::vector<ClipError> shells;      // for each clip
};

// Throws an Error if faces or attributes did not come back.
Measurement verify(const Verification& subject, const DecodedFile& file);

}  // namespace packer
