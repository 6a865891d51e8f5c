#include "lib/absent/absent.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

[[noreturn]] void lack_jpeg() { throw MissingLibrary(built_without("libjpeg", "JPEG images")); }

}  // namespace

ImageSize jpeg_size(ByteView /*file*/) { lack_jpeg(); }
Pixels decode_jpeg(ByteView /*file*/) { lack_jpeg(); }
Bytes encode_jpeg(const Pixels& /*image*/, const JpegSettings& /*settings*/) { lack_jpeg(); }

}  // namespace packer
