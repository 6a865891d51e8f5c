#pragma once

#include <set>
#include <string>

#include "lib/base/files.h"

namespace packer {

// Names the files that go beside a model. Each starts with the model's name, so that models can share a folder. No name
// leads out of the folder, needs quoting in an OBJ, or equals another on a disk that ignores case.
class SidecarNames {
public:
    explicit SidecarNames(const Path& model);

    // `wish` is any text, or none.
    Path take(const std::string& wish, std::string_view extension);

private:
    Path folder_;
    std::string stem_;
    std::set<std::string> taken_;
};

}  // namespace packer
