#pragma once

#include "lib/base/files.h"
#include "lib/scene/scene.h"

namespace packer {

struct Exported {
    std::vector<OutputFile> files;        // `path` last, after those that it refers to
    std::vector<std::string> not_stored;  // what the format has no place for, as short phrases
    std::vector<std::string> warnings;
};

// The scene as .glb, .gltf, .obj or .ply, by the extension of `path`. It writes nothing itself.
Exported export_scene(const Scene& scene, const Path& path);

}  // namespace packer
