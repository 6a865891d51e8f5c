// From a limit on posed vertices to limits on curves.
//
// A joint's error is an affine function of the point that it carries, so it is largest on the hull of its vertices. And
// a skinned vertex's error is a weighted mean of its joints'. So a few probes around each joint's vertices stand for
// them all. They only steer the clip encoder: every vertex is measured afterwards.
#pragma once

#include "lib/measure/clip_limits.h"

namespace packer {

// A few points whose hull nearly holds all the given ones.
std::vector<Vec3> enclosing_points(const std::vector<Vec3>& points);

// The probes of `shells` that no vertex stands for: those of moving nodes with no geometry at or below them, and of all
// for which `wants_shell` is true.
ClipLimits needed_shells(const Scene& scene, ClipLimits shells, const std::vector<bool>& wants_shell);

// Adds limits under which curves move no vertex of mesh i by more than `allowances[i]`.
ClipLimits with_vertex_limits(const Scene& scene, const std::vector<double>& allowances, ClipLimits limits);

// For each mesh, the error in clips, up to `error`, that keeps it apart from rigid layers which move by other curves.
std::vector<double> errors_of_sliding_layers(const Scene& scene, double error);

// For each mesh, whether any clip moves or morphs any of its instances.
std::vector<bool> moving_meshes(const Scene& scene);

}  // namespace packer
