// What `unpack --compress` adds to the report.
#pragma once

#include "cli/command.h"
#include "lib/compress/compress.h"

namespace packer {

void report_added_errors(const AddedErrors& errors, Report& report);

}  // namespace packer
