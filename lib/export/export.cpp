#include "lib/export/export.h"

#include "lib/base/error.h"
#include "lib/export/writers.h"

namespace packer {

Exported export_scene(const Scene& scene, const Path& path) {
    const std::string extension = extension_of(path);
    Exported exported;
    about_file(path, [&] {
        if (extension == ".glb" || extension == ".gltf") {
            write_gltf(scene, path, exported);
        } else if (extension == ".obj") {
            write_obj(scene, path, exported);
        } else if (extension == ".ply") {
            write_ply(scene, path, exported);
        } else {
            throw Error("the name must end in .glb, .gltf, .obj or .ply");
        }
    });
    return exported;
}

}  // namespace packer
