// The formats without nodes. Each writer adds its files to `exported`.
#pragma once

#include "lib/export/export.h"

namespace packer {

void write_obj(const Scene& scene, const Path& path, Exported& exported);
void write_ply(const Scene& scene, const Path& path, Exported& exported);

}  // namespace packer
