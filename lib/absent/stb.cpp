#include "lib/absent/absent.h"
#include "lib/pixels/codecs.h"
#include "lib/pixels/image_files.h"

namespace packer {
namespace {

[[noreturn]] void lack_stb(ByteView file) {
    if (image_type(file).name != "other") throw Error("stb would not read it either");
    throw MissingLibrary(built_without("stb", "TGA, BMP, GIF and the like"));
}

}  // namespace

ImageSize other_size(ByteView file) { lack_stb(file); }
Pixels decode_other(ByteView file) { lack_stb(file); }

Bytes resized_plane(ByteView /*plane*/, ImageSize /*from*/, ImageSize /*to*/) {
    throw MissingLibrary(built_without("stb", "merging maps of different sizes"));
}

}  // namespace packer
