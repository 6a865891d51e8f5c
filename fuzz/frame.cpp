// One of numbered OBJ or PLY frames.
#include "fuzz/cache.h"
#include "lib/import/cache/frame_file.h"

using namespace packer;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    return fuzz::try_parser(data, size, [](Bytes bytes, Source& source) {
        const auto read = text_of(bytes).starts_with("ply") ? caches::read_ply_frame : caches::read_obj_frame;
        caches::FrameFile file = read(std::move(bytes), source);
        file.wiring.sort();
        return fuzz::scene_moved_by({.times = {0}, .positions = {file.positions}, .wiring = file.wiring}, source);
    });
}
