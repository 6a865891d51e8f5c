// Chooses the reader of a geometry cache.
#include "lib/base/error.h"
#include "lib/import/cache/add_clip.h"
#include "lib/import/cache/sequence.h"
#include "lib/import/common/readers.h"

namespace packer {
namespace caches {
namespace {

Frames read_frames(const Path& path, Source& source) {
    std::error_code ignored;
    const std::string extension = extension_of(path);
    const bool is_pattern =
        !std::filesystem::exists(path, ignored) && path.filename().string().find_first_of("*#%$") != std::string::npos;
    if (is_pattern || is_frame_file(path) || std::filesystem::is_directory(path, ignored))
        return read_numbered_frames(path, source);
    const Bytes bytes = source.read(path);
    if (bytes.empty()) throw Error("it is empty");
    if (extension == ".pc2" || text_of(bytes).starts_with("POINTCACHE2")) return read_pc2(bytes, path, source);
    if (extension == ".mdd") return read_mdd(bytes, path, source);
    throw Error("it is not a geometry cache that packer reads: those are PC2, MDD, and numbered OBJ or PLY frames");
}

}  // namespace
}  // namespace caches

void add_cache(Scene& scene, Source& source) {
    const Path& path = *source.options().cache;
    if (scene.meshes.empty()) throw Error("it has no mesh for the cache " + path.string() + " to move");
    const caches::Frames frames = about_file(path, [&] { return caches::read_frames(path, source); });
    about_file(frames.first_file, [&] { caches::add_clip(frames, scene, source); });
}

}  // namespace packer
