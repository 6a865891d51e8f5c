#pragma once

#include "lib/measure/mesh_error.h"

namespace packer {

// Evenly spaced from no error to the whole limit, as 0xRRGGBB.
constexpr uint32_t error_ramp[] = {0x2c4f9e, 0x3fa7c4, 0xe8e6c8, 0xf2a13b, 0xc62d2d};

// A PNG with a colour for each part that the encoder finds, by connectivity and density.
Bytes draw_parts(const Scene& scene, size_t& part_count);

// A PNG with each vertex coloured by its error.
Bytes draw_errors(const Scene& scene, const VertexError& error, double limit);

}  // namespace packer
