// What every reader is given, and what an import yields.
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
    std::vector<Path> files;  // every file that was read or missed, the input first
    std::vector<std::string> warnings;
    std::vector<std::string> not_stored;  // what the scene model has no place for, as short phrases
};

}  // namespace packer
