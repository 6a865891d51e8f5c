#pragma once

#include "lib/base/error.h"

namespace packer {

// A limit that 32-bit floats cannot hold. `excess` is how many times looser the limits would have to be.
class TooFine : public Error {
public:
    TooFine(const std::string& cause, double times) : Error(cause), excess(times) {}
    double excess;
};

}  // namespace packer
