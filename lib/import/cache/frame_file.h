// One frame that is an OBJ or PLY file. No mesh is built of it.
#pragma once

#include "lib/import/cache/frames.h"

namespace packer::caches {

struct FrameFile {
    std::vector<Vec3> positions;  // at least one, and all finite
    Wiring wiring;                // in the order of the file
    bool ends_in_vertex = false;  // with no line end, so its last number may be cut
};

// `source` is the frame's own.
FrameFile read_obj_frame(Bytes bytes, Source& source);
FrameFile read_ply_frame(Bytes bytes, Source& source);

}  // namespace packer::caches
