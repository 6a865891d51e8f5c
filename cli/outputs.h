// The files that a command line asks for, checked before any work starts.
#pragma once

#include "lib/base/files.h"

namespace packer {

struct Output {
    std::string option;  // as in "--csv"
    Path path;
    std::string format;  // the extension that suits what will be written, as in ".csv"
};

// Throws an Error if one cannot be written, or would replace a model, a recipe or the like of another format. That is
// what `packer pack -o *.obj` asks for, where the output's name was forgotten.
void check_outputs(const std::vector<Output>& outputs);

}  // namespace packer
