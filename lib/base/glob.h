#pragma once

#include <fnmatch.h>

#include <string>

namespace packer {

// Shell patterns: * ? and [abc]. A name always matches itself, whatever characters it has.
inline bool matches_glob(const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace packer
