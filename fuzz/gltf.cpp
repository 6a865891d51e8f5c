#include "fuzz/parser.h"

using namespace packer;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    return fuzz::try_parser(
        data, size, [](Bytes bytes, Source& source) { return read_gltf(std::move(bytes), source).value_or(Scene()); });
}
