// Time and memory to import a terrain of 5 million triangles, in each mesh format that we read ourselves.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "lib/base/timing.h"
#include "lib/export/export.h"
#include "lib/import/import.h"

namespace packer {
namespace {

Scene large_terrain() {
    constexpr uint32_t side = 1583;
    Scene scene;
    Primitive& terrain = scene.meshes.emplace_back().primitives.emplace_back();
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            terrain.positions.emplace_back(
                glm::vec3(column * 0.01, std::sin(column * 0.03) * std::cos(row * 0.02), row * 0.01));
            const uint32_t at = row * side + column;
            if (row == 0 || column == 0) continue;
            terrain.indices.insert(terrain.indices.end(), {at, at - side, at - 1, at - 1, at - side, at - side - 1});
        }
    }
    terrain.face_sizes.assign(terrain.indices.size() / 3, 3);
    return scene;
}

Bytes as_binary_stl(const Primitive& primitive) {
    Bytes bytes(80);
    const auto add = [&](auto value) { append(bytes, {reinterpret_cast<const uint8_t*>(&value), sizeof value}); };
    add(uint32_t(primitive.face_sizes.size()));
    for (size_t corner = 0; corner < primitive.indices.size(); corner++) {
        if (corner % 3 == 0) add(glm::vec3(0));
        add(glm::vec3(primitive.positions[primitive.indices[corner]]));
        if (corner % 3 == 2) add(uint16_t(0));
    }
    return bytes;
}

void write_terrain(const Path& path) {
    const Scene scene = large_terrain();
    if (path.extension() == ".stl") return write_file(path, as_binary_stl(scene.meshes[0].primitives[0]));
    write_files(export_scene(scene, path).files);
}

void time_import(const Path& path) {
    const double start = processor_seconds();
    const Imported imported = import_file(path);
    const double seconds = processor_seconds() - start;
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    fmt::print("{}  {} triangles  {:4.0f} MB file  {:.1f} s  {:4.0f} MB peak\n", path.extension().string(),
               triangle_count(imported.scene), double(file_size(path)) / 1e6, seconds,
               double(usage.ru_maxrss) * 1024 / 1e6);
}

// Each step has a process of its own, so that the peak is that step's.
bool in_own_process(void (*step)(const Path&), const Path& path) {
    if (::fork() == 0) {
        step(path);
        std::exit(0);
    }
    int status = 0;
    return ::wait(&status) > 0 && status == 0;
}

}  // namespace
}  // namespace packer

int main() {
    using namespace packer;
    for (const char* extension : {".glb", ".ply", ".stl", ".obj"}) {
        const Path path = std::filesystem::temp_directory_path() / fmt::format("terrain-{}{}", ::getpid(), extension);
        const bool done = in_own_process(write_terrain, path) && in_own_process(time_import, path);
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
        if (!done) return 1;
    }
}
