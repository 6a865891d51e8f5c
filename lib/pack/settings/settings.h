// The options of `packer pack`. They come in layers: a manifest's top, the command line, and a manifest's [[input]].
// A later layer wins.
#pragma once

#include "lib/pack/options.h"
#include "lib/pack/settings/option.h"

namespace packer {

// An option as it was given, by its long name with the dashes.
struct Setting {
    std::string name, value;
    Path file;          // the manifest, if any
    std::string place;  // in it
};

using Layer = std::vector<Setting>;

// Every option, checking its value and adding it to `layer`.
Options recording_table(Layer& layer);

// Each throws an Error that gives the place of a bad setting. An `own` layer belongs to one input.
PackOptions pack_options(const std::vector<Layer>& layers);
InputOptions input_options(const std::vector<Layer>& layers, const Layer& own);

}  // namespace packer
