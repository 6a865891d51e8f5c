// Our profiles beside other compressors, at equal precision.
#pragma once

#include <array>

#include "lib/anim/shell_limits.h"
#include "lib/container/item.h"
#include "lib/decode/byte_shares.h"
#include "lib/measure/clip_error.h"
#include "lib/measure/mesh_error.h"
#include "lib/mesh/prepare/options.h"

namespace packer {

struct CompareOptions {
    // Of `mesh`, what the baselines can follow: `bits` or `error`, the precision of normals, UVs and colours, whether
    // each of those is kept, and `remesh`.
    MeshOptions mesh;
    AnimOptions anim;       // its error and its choice of clips hold for caches too
    bool as_cache = false;  // morph animation is compared as a cache, and not with the clips
    int effort = Encoding::default_effort;
    std::vector<std::string> methods;  // globs; none means all
    bool illustrated = false;          // also make what only the page shows
};

// One method at one precision. Lengths are in the file's units.
struct Trial {
    std::string method;
    size_t bytes = 0;
    Deviation error;
    double decode_seconds = 0;
    std::optional<double> normal_error, uv_error;  // the worst
};

struct ClipTrace {
    std::string name;
    std::vector<ErrorAtTime> errors;
};

// Of our smallest profile that was run, but for the curves.
struct Illustrations {
    std::vector<Trial> curves;  // methods that lose precision, from coarse to fine
    std::string method;
    ByteShare tree;
    size_t parts = 0;
    Bytes parts_picture, error_picture;  // PNG
    std::vector<ClipTrace> clips;
};

enum class Subject { mesh, clips, cache };
constexpr Subject all_subjects[] = {Subject::mesh, Subject::clips, Subject::cache};

struct Comparison {
    std::string name;  // left to the caller
    Subject subject = Subject::mesh;
    std::optional<double> unit;
    size_t count = 0;  // triangles, points, clips or frames
    std::string counted_noun;
    size_t raw_bytes = 0;  // as floats and 32-bit indices, which ratios and speeds refer to
    double error_asked = 0;
    bool bounds_surface = false;  // and not each vertex
    std::vector<Trial> trials;
    std::vector<std::string> refusals;  // why each other method that has no trial could not code it
    Illustrations illustrations;
};

// Ours are "packer-min", "packer-raw" and "packer-fast".
std::vector<std::string> method_names();

// Each gives nothing if the scene has nothing of its kind.
std::optional<Comparison> compare_mesh(Scene scene, const CompareOptions& options);
std::optional<Comparison> compare_clips(Scene scene, const CompareOptions& options);
std::optional<Comparison> compare_cache(Scene scene, const CompareOptions& options);

// For each subject of which there are several, the sums of the bytes and times of each method that coded them all.
// Errors are left at zero.
std::vector<Comparison> totals_of(const std::vector<Comparison>& comparisons);

inline const char* name_of(Subject subject) { return std::array{"mesh", "clips", "cache"}[size_t(subject)]; }

inline double ratio_of(const Comparison& comparison, const Trial& trial) {
    return double(comparison.raw_bytes) / double(trial.bytes);
}

}  // namespace packer
