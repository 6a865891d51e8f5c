#pragma once

#include <functional>

#include "lib/base/files.h"
#include "lib/decode/loaded_file.h"
#include "packer_glb.h"

namespace packer {

struct Exported {
    std::vector<OutputFile> files;        // `path` last, after those that it refers to
    std::vector<std::string> not_stored;  // what the format has no place for, as short phrases
    std::vector<std::string> warnings;
    size_t clip_count = 0;  // the scene's, and those that the motion of recipes became
    size_t mesh_count = 0, node_count = 0, triangle_count = 0;  // with terrain, copies and particles
};

// The scene as .glb, .gltf, .obj or .ply, by the extension of `path`. It writes nothing itself.
Exported export_scene(const Scene& scene, const Path& path);

// Changes a GLB before it is written, or split into a .gltf, which is then not indented.
using GlbEdit = std::function<void(Bytes&)>;

// The same for a file, with its terrain and scattered copies. Its glTF also has particles, and the motion of its
// recipes and caches. `scene` is what `unpack` gives of it, with the image files that are to be written.
Exported export_file(const LoadedFile& file, Scene scene, const Path& path, const GlbEdit& edit = {},
                     const pk_glb_options& options = {});

}  // namespace packer
