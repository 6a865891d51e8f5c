#include "lib/absent/absent.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

[[noreturn]] void lack_png() { throw MissingLibrary(built_without("libpng", "PNG images")); }

}  // namespace

ImageSize png_size(ByteView /*file*/) { lack_png(); }
Pixels decode_png(ByteView /*file*/) { lack_png(); }
Bytes encode_png(const Pixels& /*image*/, const PngSettings& /*settings*/) { lack_png(); }

}  // namespace packer
