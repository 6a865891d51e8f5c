// Where tests find and put files.
#pragma once

#include <string_view>

#include "lib/base/files.h"

namespace packer {

Path source_path(const Path& relative);

// A new folder that is removed with all its contents.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return path_; }
    Path operator/(const Path& name) const { return path_ / name; }

    // Writes a file, and the folders above it, and returns its path.
    Path write(const Path& name, std::string_view contents) const;

private:
    Path path_;
};

}  // namespace packer
