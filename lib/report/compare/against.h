// An existing .pk file measured against its source.
#pragma once

#include "lib/anim/options.h"
#include "lib/decode/loaded_file.h"

namespace packer {

struct AgainstOptions {
    std::optional<Length> error;
    AnimOptions anim;         // which clips, and for a file without meshes, their shells and other limits
    bool simplified = false;  // the file's vertices are not the source's, so only the surfaces are measured
};

// One measure of the file.
struct Finding {
    // "vertices", "morphs", "surface", "posed", "cache", "joints", "morph_weights", "normals", "uvs" or "colors"
    std::string what;
    std::string where;  // the worst is, if that is known
    bool is_length = true;
    double worst = 0;  // infinite if something is missing altogether
    std::optional<double> mean;
    bool holds = true;  // only `error` and the limits of clips are checked
};

struct Verdict {
    std::optional<double> error_asked;  // in the source's units
    std::vector<Finding> findings;
    std::vector<std::string> warnings;
};

// Measures what the file holds: its meshes at rest, or its joints in each clip, or if it has both, its posed vertices
// in each clip. With a geometry cache on either side, it measures the meshes at rest and their vertices as played.
// Throws an Error if the two have nothing in common.
Verdict measure_against(Scene source, const LoadedFile& file, const AgainstOptions& options);

}  // namespace packer
