// Other ways to store a mesh, each given the same precision and each really decoded.
//
// Only Draco's bytes hold the counts, origins and steps that its decoder needs. The others get them for free.
#pragma once

#include <string>

#include "lib/scene/keep.h"
#include "lib/scene/scene.h"

namespace packer {

// Baselines take a scene's polygons, or if it has none, its points.
bool suits_baselines(const Primitive& primitive, bool scene_has_polygons);

// What a baseline is given: all instances as one welded primitive in world space. It has triangles or points,
// and those of normals, first UVs and first colours that `keep` names.
Primitive merge_for_baselines(const Scene& scene, KeepSet keep);

// A scene that shows one primitive.
Scene scene_of(Primitive primitive);

struct BaselinePrecision {
    double cell = 1;      // of the grid of positions
    int normal_bits = 8;  // octahedral; 8 keep within 1 degree
    int uv_bits = 12, color_bits = 8;
};

struct CodedMesh {
    size_t bytes = 0;
    double decode_seconds = 0;  // to arrays that a GPU can read, be they floats or integers
    Primitive decoded;
    double encode_seconds = 0;  // of Draco alone: at the level that it kept
};

CodedMesh raw_mesh(const Primitive& mesh, const BaselinePrecision& precision);   // floats and 32-bit indices
CodedMesh zstd_mesh(const Primitive& mesh, const BaselinePrecision& precision);  // those through zstd

// Integers on the grids, less their predecessors, a byte plane at a time through zstd.
CodedMesh delta_mesh(const Primitive& mesh, const BaselinePrecision& precision);

// Reordered for meshoptimizer's vertex and index codecs, as gltfpack does, then through zstd.
CodedMesh meshopt_mesh(const Primitive& mesh, const BaselinePrecision& precision);

// The smaller of compression levels 7 and 10. Throws an Error unless has_draco().
CodedMesh draco_mesh(const Primitive& mesh, const BaselinePrecision& precision);
bool has_draco();

}  // namespace packer
