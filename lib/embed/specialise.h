// What `embed --trusted` knows of its one file: the description that formats/embed/specialised.h is compiled with.
#pragma once

#include <string>

#include "lib/decode/loaded_file.h"
#include "lib/embed/decoder_size.h"

namespace packer {

// It must be `min` or `raw`, in one block.
bool can_specialise(const pk_file& file);

struct KnownFile {
    std::string configuration;  // macros, to come before the runtime
    std::string definitions;    // C++, to follow it: any recipes that became code, and namespace `pk::known`
};

KnownFile describe_known_file(const LoadedFile& file);

// A bit for each pk_property that some clip has a track of.
uint32_t animated_properties(const pk_scene& scene);

struct EmbeddedSize {
    TotalSize size;
    RecipeParts recipe_parts;  // only if the recipes are code
};

// What the header of `embed --trusted` adds to a compressed executable.
EmbeddedSize estimate_embedded_size(const LoadedFile& file);

// The same for a decoder that is not specialised, but for its checks.
EmbeddedSize estimate_general_size(const LoadedFile& file);

}  // namespace packer
