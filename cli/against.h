#pragma once

#include "cli/command.h"
#include "lib/import/import.h"
#include "lib/report/compare/against.h"

namespace packer {

// `packer compare SOURCE --against PACKED`.
Report report_against(const Path& source, const ImportOptions& import, const Path& packed,
                      const AgainstOptions& options);

}  // namespace packer
