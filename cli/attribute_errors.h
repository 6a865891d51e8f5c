#pragma once

#include "cli/command.h"
#include "lib/measure/mesh_check.h"

namespace packer {

// Adds the worst error of each kind of attribute to the report's last line, and to its JSON.
void report_attribute_errors(Report& report, const std::vector<MeshReport>& measured);

}  // namespace packer
