#pragma once

#include "lib/base/files.h"
#include "lib/scene/scene.h"

namespace packer {

enum class UpAxis { y, z, x };

struct ImportOptions {
    std::optional<double> unit;  // metres per unit of the file, before `scale`
    double scale = 1;
    UpAxis up = UpAxis::y;       // the source's up axis, which is turned to Y
    bool left_handed = false;    // mirror Z and reverse the winding
    bool allow_outside = false;  // follow references to files outside the input's folder tree
};

struct Imported {
    Scene scene;
    std::vector<Path> files;  // every file that was read, the input first
    std::vector<std::string> warnings;
    std::vector<std::string> not_stored;  // what the scene model has no place for, as short phrases
};

// Reads any supported file. The scene is valid: numbers are finite, indices are in range and arrays agree in length.
// Otherwise it throws an Error that names the file, the place and the cause.
Imported import_file(const Path& path, const ImportOptions& options = {});

// Whether the extension is one that import_file reads, for walking folders.
bool is_importable(const Path& path);

}  // namespace packer
