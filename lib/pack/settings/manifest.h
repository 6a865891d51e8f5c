// A TOML file with the inputs and options of a whole production. docs/pack.md describes it.
#pragma once

#include "lib/pack/settings/settings.h"

namespace packer {

struct PackJob {
    std::vector<PackInput> inputs;
    PackOptions options;
};

inline bool is_manifest(const Path& path) { return extension_of(path) == ".toml"; }

// What `packer pack` is to do with these paths, of which one may be a manifest.
PackJob plan_job(const std::vector<Path>& paths, const Layer& command_line);

}  // namespace packer
