#include "lib/absent/absent.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

[[noreturn]] void lack_avif() { throw MissingLibrary(built_without("libavif", "AVIF images")); }

}  // namespace

ImageSize avif_size(ByteView /*file*/) { lack_avif(); }
Pixels decode_avif(ByteView /*file*/) { lack_avif(); }
Bytes encode_avif(const Pixels& /*image*/, const AvifSettings& /*settings*/) { lack_avif(); }

}  // namespace packer
