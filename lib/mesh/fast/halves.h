// Components that are symmetric, or mirror images of each other, so that only half need be coded.
#pragma once

#include <optional>

#include "formats/codec/fast/mirror_image.h"
#include "lib/mesh/fast/script.h"
#include "lib/mesh/polygons/seeds.h"

namespace packer::fast {

struct Halves {
    MirrorPlane plane;
    std::vector<uint32_t> images;  // for each edge of the mesh, its image, which runs the other way; or `none`
    std::vector<uint32_t> twins;   // the mesh's, but for the edges that are their own twins' images
    std::vector<uint32_t> seeds;   // of the other components, then of the halves
    size_t corner_count = 0;       // of the halves
};

// In the plane that has most. `seeds` has a corner of each component.
std::optional<Halves> find_halves(const HalfEdges& mesh, const Components& components, std::span<const uint32_t> seeds);

// Writes what pk::fast::read_mirror_image reads, and adds the image to the script's surface and corners.
void write_mirror_image(Recording& out, const HalfEdges& mesh, const Halves& halves, Script& script);

}  // namespace packer::fast
