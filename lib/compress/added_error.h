// Decodes a compressed GLB, and measures it against the plain one.
#pragma once

#include "lib/compress/clip_errors.h"
#include "lib/compress/compress.h"
#include "lib/compress/glb_scene.h"

namespace packer::compress {

// The plain GLB, and what its .pk file tells of its error, by the indices of `scene`.
struct Plain {
    const Glb& glb;
    GlbScene shown;
    ToldSteps steps;
    std::vector<ClipErrors> clip_errors;
    size_t own_clip_count = 0;  // the others are the motion of recipes, and stay exact
};

// Where the encoder put things.
struct Trace {
    std::vector<size_t> holders;                             // for each node, the one that now shows its mesh
    std::vector<std::vector<std::vector<uint32_t>>> places;  // by mesh and primitive: see VertexOrder
};

// Throws an Error if faces, joints or custom attributes have changed.
AddedErrors measure_added(const Plain& plain, ByteView compressed, const Trace& trace);

}  // namespace packer::compress
