// What code and data weigh in a compressed executable.
#pragma once

#include <cstddef>

#include "lib/container/item.h"
#include "lib/embed/recipe_parts.h"

namespace packer {

struct TotalSize {
    size_t data = 0;
    size_t decoder = 0;  // with the stages that the file uses, and no checks

    size_t sum() const { return data + decoder; }
};

// What a specialised decoder leaves out, beyond the stages that its file lacks.
struct Folded {
    bool scene = false;      // it is constants, and is not read
    bool binds = false;      // with the scene: so are the inverse bind matrices that it could derive
    bool meshes = false;     // with the scene: so are the meshes
    bool clips = false;      // with the scene: so are the clips
    bool vectors = false;    // no clip has translations or scales
    bool rotations = false;  // no clip has any
    bool recipes = false;    // they are code, which is weighed apart
};

// About how many bytes the decoder of `packer embed --trusted` adds. For `fast`, zstd's own decoder comes on top.
size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages, const Folded& folded = {});

// The same for recipes as code, with their operators. `parts` has their stages too.
size_t estimate_recipe_code_bytes(const RecipeParts& parts);

// As LZMA2 leaves them, without the header of xz, which an executable has anyway.
size_t size_after_xz(ByteView bytes);

}  // namespace packer
