#pragma once

#include <string>

#include "lib/decode/loaded_file.h"

namespace packer {

struct EmbedOptions {
    std::string name;      // any text; the identifiers start with what `identifier_prefix` makes of it
    bool trusted = false;  // leave the checks on input out of the decoder
};

// A header for C and C++ with the file's bytes, constants for what it holds, and a decoder of its stages.
std::string embed(const LoadedFile& file, const EmbedOptions& options);

}  // namespace packer
