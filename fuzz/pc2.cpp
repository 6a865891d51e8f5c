#include "fuzz/cache.h"

using namespace packer;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    return fuzz::try_parser(data, size, [](const Bytes& bytes, Source& source) {
        return fuzz::scene_moved_by(caches::read_pc2(bytes, source.path(), source), source);
    });
}
