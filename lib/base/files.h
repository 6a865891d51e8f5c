#pragma once

#include <filesystem>

#include "lib/base/bytes.h"

namespace packer {

using Path = std::filesystem::path;

// Throws an Error that names the file and the system's reason.
Bytes read_file(const Path& path);

struct OutputFile {
    Path path;
    Bytes bytes;
};

// Writes all to temporary files, and only then renames them, so a failure leaves the old files as they were.
// Throws an Error if two have one path, or if one would replace any of `inputs`.
void write_files(const std::vector<OutputFile>& files, const std::vector<Path>& inputs = {});
void write_file(const Path& path, ByteView bytes);

// A path that a model holds, as any system may have written it: in any encoding, and with either kind of slash.
Path path_in_model(std::string_view text);

// The extension in lower case, with its dot.
std::string extension_of(const Path& path);

}  // namespace packer
