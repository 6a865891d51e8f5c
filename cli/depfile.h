#pragma once

#include "lib/base/files.h"

namespace packer {

// The rule by which Make, Ninja and CMake know when `output` is out of date.
class Depfile {
public:
    // `sources` are the files and folders that were read, and the files that were looked for in vain.
    Depfile(Path path, Path output, const std::vector<Path>& sources);

    OutputFile file() const;

    // Call it once the output and the depfile are in place.
    void settle() const;

private:
    std::string word_for(const Path& source);

    Path path_, output_;
    std::vector<std::string> words_;
    std::vector<std::pair<Path, Path>> links_;  // each with what it leads to
    bool has_folder_ = false;
};

}  // namespace packer
