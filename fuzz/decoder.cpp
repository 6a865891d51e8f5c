// The runtime on arbitrary bytes, with the checksum mended so that it is no obstacle.
#include <vector>

#include "tests/support/use_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    packer::use_unchecked_file({data, data + size});
    return 0;
}
