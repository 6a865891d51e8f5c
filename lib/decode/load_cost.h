// What loading a file takes, told without loading it.
#pragma once

#include "packer.h"

namespace packer {

// The seconds that pk_load takes on one core of a server or desktop processor, within a factor of about two. It follows
// from the file's stages and the sizes of its blocks, so it is the same on every machine. Running recipes and decoding
// images are not included.
double estimate_load_seconds(const pk_file& file);

}  // namespace packer
