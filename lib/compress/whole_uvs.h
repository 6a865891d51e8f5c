// UVs as the whole numbers that the file has, which KHR_texture_transform scales back.
#pragma once

#include <set>

#include "lib/compress/glb.h"
#include "lib/compress/told_steps.h"

namespace packer::compress {

// By material and UV set, the step that its primitives count in.
using UvScales = std::map<std::pair<int, uint32_t>, double>;

// Scales the textures of each material whose primitives all have one step, and use no other material. A set that no
// texture reads has no such transform, and keeps its true values.
UvScales scale_textures(Json& json, std::span<const MeshSteps> steps);

// By how much the first texture of a material that reads a set scales it along u and v; 1 if there is none.
std::array<double, 2> texture_scale(const Json& json, int material, uint32_t set);

}  // namespace packer::compress
