#pragma once

#include "lib/import/common/imported.h"

namespace packer {

// Reads any supported file. The scene is valid: numbers are finite, indices are in range and arrays agree in length.
// Otherwise it throws an Error that names the file, the place and the cause.
Imported import_file(const Path& path, const ImportOptions& options = {});

// Whether the extension is one that import_file reads, for walking folders.
bool is_importable(const Path& path);

}  // namespace packer
