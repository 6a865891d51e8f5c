#pragma once

#include <span>
#include <string_view>

namespace packer {

struct SourceFile {
    std::string_view path;  // from the project's root
    std::string_view text;
};

// The runtime as it was when this tool was built, sorted by path. cmake/write_runtime_sources.cmake defines it.
std::span<const SourceFile> runtime_sources();

}  // namespace packer
