// Each file here is linked in place of the sources that use one optional library, where a build is without that.
#pragma once

#include "lib/base/error.h"

namespace packer {

inline std::string built_without(const std::string& library, const std::string& purpose) {
    return "this packer was built without " + library + ", which it needs for " + purpose;
}

}  // namespace packer
