// What a surface of the `fast` codec says before its faces.
#pragma once

#include "formats/codec/fast/front.h"

namespace pk::fast {

// The batch's rANS bytes, after their number.
constexpr Stream symbol_stream = first_mesh_stream + 14;

struct SurfaceHeader {
    bool is_crafted;
    bool has_diagonals;
    bool prefers_quads;  // in a smooth surface
    bool has_mirror_image;

    // A smooth surface stores so many low bits of each coordinate raw. A crafted one drops them where it needs only
    // the rough way between two points.
    uint32_t shift;

    SurfaceSize size;  // without the mirror image
};

// Room for so much, and nothing in it.
template <class Memory>
Surface start_surface(Memory& memory, const SurfaceHeader& header, const SurfaceSize& size) {
    const size_t corners = size.corners + 2 * Front::slack, faces = corners / 3;
    Surface surface = {};
    surface.points = memory.template uncleared<GridPoint>(size.vertices);
    surface.face_starts = memory.template uncleared<uint32_t>(faces + 1);
    surface.vertices = memory.template uncleared<uint32_t>(corners);
    surface.twins = memory.template uncleared<uint32_t>(corners);
    surface.diagonals = memory.template scratch<uint8_t>(faces);
    if (header.is_crafted || header.has_mirror_image) surface.matches = memory.template uncleared<uint32_t>(corners);
    if (memory.failed()) return {};
    surface.face_starts[0] = 0;
    for (uint32_t corner = 0; corner < header.size.corners && surface.matches && !header.is_crafted; corner++)
        surface.matches[corner] = none;
    return surface;
}

}  // namespace pk::fast
