#pragma once

#include <string>

#include "lib/base/files.h"

namespace packer {

// Shell patterns: * ? and [abc]. A name always matches itself, whatever characters it has.
bool matches_glob(const std::string& pattern, const std::string& name);

// The files and folders that * and ? match, in order of name, in any letter case, and without the hidden ones. A path
// that exists, or that matches nothing, stands for itself.
std::vector<Path> expand_wildcards(const Path& pattern);

}  // namespace packer
