// What the readers of geometry caches promise beyond parser.h.
#pragma once

#include "fuzz/parser.h"
#include "lib/import/cache/add_clip.h"

namespace packer::fuzz {

// A ribbon over the last frame, so that any frames find a mesh that fits them.
inline Scene scene_moved_by(const caches::Frames& frames, Source& source) {
    require(!frames.times.empty() && frames.times.size() == frames.positions.size() && frames.times.front() == 0);
    for (const std::vector<Vec3>& frame : frames.positions)
        require(!frame.empty() && frame.size() == frames.vertex_count());
    Primitive ribbon{frames.positions.back()};
    const auto count = uint32_t(frames.vertex_count());
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        ribbon.indices.insert(ribbon.indices.end(), {vertex, (vertex + 1) % count, (vertex + 2) % count});
        ribbon.face_sizes.push_back(3);
    }
    Scene scene{.meshes = {{.primitives = {ribbon}}}};
    caches::add_clip(frames, scene, source);
    return scene;
}

}  // namespace packer::fuzz
