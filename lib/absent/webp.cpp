#include "lib/absent/absent.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

[[noreturn]] void lack_webp() { throw MissingLibrary(built_without("libwebp", "WebP images")); }

}  // namespace

ImageSize webp_size(ByteView /*file*/) { lack_webp(); }
Pixels decode_webp(ByteView /*file*/) { lack_webp(); }
Bytes encode_webp(const Pixels& /*image*/, const WebpSettings& /*settings*/) { lack_webp(); }

}  // namespace packer
