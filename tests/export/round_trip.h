#pragma once

#include "lib/export/export.h"
#include "lib/import/import.h"
#include "tests/support/places.h"

namespace packer {

inline Scene through_file(const Scene& scene, const Path& name) {
    const TemporaryFolder folder;
    write_files(export_scene(scene, folder / name).files);
    return import_file(folder / name).scene;
}

inline std::string exported_text(const Scene& scene, const Path& name) {
    return std::string(text_of(export_scene(scene, name).files.back().bytes));
}

}  // namespace packer
