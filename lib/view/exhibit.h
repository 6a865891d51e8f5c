// The two files on show, as the page takes them.
#pragma once

#include "lib/anim/options.h"
#include "lib/import/import.h"
#include "lib/view/resource.h"

namespace packer {

struct Exhibit {
    ViewJson description;  // viewer/tool.js has its fields
    Resources resources;
};

// Where the bytes of a file went. Throws an Error that says what to do about one that cannot be shown.
ViewJson describe_packed(const Path& name, const Bytes& bytes);

// A .pk file and the images that it stores apart. `heard` is told of each of those before it is read.
Exhibit exhibit_packed(const Path& path, const std::function<void(const Path&)>& heard);

struct SourceOptions {
    ImportOptions import;
    AnimOptions clips;  // which of them
};

// Any model that can be imported, as a GLB whose clips start at 0. Its polygons are cut as those of `packed` are.
// `heard` is told of each file that it depends on.
Exhibit exhibit_source(const Path& path, const Path& packed, const SourceOptions& options,
                       const std::function<void(const Path&)>& heard);

}  // namespace packer
