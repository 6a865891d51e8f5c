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
    std::optional<Path> cache;   // a PC2 or MDD file, or numbered OBJ or PLY frames, which become one more clip
    std::optional<double> fps;   // of the cache
};

// The vertices as the file's author saved them, before seams and materials split them: those that a geometry cache
// lists. A reader that is asked for a cache, and knows them, puts their numbers in `Primitive::cache_points`.
struct SavedVertices {
    struct Run {
        size_t first = 0, count = 0;
        Mat4 placement{1};  // what the reader did to this mesh alone, before `conversion`
    };

    size_t count = 0;       // 0 where the format has no such vertices
    std::vector<Run> runs;  // for each mesh
    Mat3 conversion{1};     // from the file's axes and unit to the reader's
};

struct Imported {
    Scene scene;
    std::vector<Path> files;  // every file that was read or missed, the input first
    std::vector<std::string> warnings;
    std::vector<std::string> not_stored;  // what the scene model has no place for, as short phrases
    SavedVertices saved_vertices;
};

}  // namespace packer
