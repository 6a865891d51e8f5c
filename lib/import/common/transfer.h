// An import as bytes, to pass between two processes of one program. It is no file format.
#pragma once

#include "lib/import/common/source.h"

namespace packer {

std::string serialise(const Imported& imported);

// Throws an Error if the bytes end early.
Imported deserialise(std::string bytes);

// The same for what is to be imported.
std::string serialise_request(const Source& source);
Source deserialise_request(const std::string& bytes);

}  // namespace packer
