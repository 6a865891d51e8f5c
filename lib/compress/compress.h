// `unpack --compress`: a GLB with KHR_mesh_quantization and EXT_meshopt_compression, for viewers without our decoder.
#pragma once

#include <array>

#include "lib/base/bytes.h"

namespace packer {

// The most that compressing adds to an error, as a share of it.
constexpr double most_added_share = 0.25;

struct AddedError {
    double added = 0;  // the farthest that the compressed file is from the plain one
    double error = 0;  // the largest that the .pk file has by its steps; 0 if it has none, or is exact
    double share = 0;  // the largest of the one over the other, for any one mesh or node

    void add(const AddedError& other);
    void add(double gap, double own_error) { add({gap, own_error, own_error > 0 ? gap / own_error : 0}); }
};

// Lengths are in world space.
struct AddedErrors {
    AddedError positions;  // at rest, and under each morph target
    AddedError normals;    // and tangents, in degrees
    AddedError uvs, colors, skin_weights;
    AddedError joints;  // in clips: nodes, and points around them
    AddedError morph_weights;
    AddedError posed;  // in clips: skinned and morphed vertices

    // Each with its name.
    std::array<std::pair<const char*, AddedError>, 8> list() const;
};

struct CompressedGlb {
    Bytes bytes;
    AddedErrors errors;
};

// `glb` is what `unpack` makes of the .pk file `packed`. Nodes, meshes, materials and all else keep their indices.
CompressedGlb compress_glb(ByteView glb, ByteView packed);

}  // namespace packer
