#include "lib/import/gltf/parts.h"

namespace packer::gltf {

std::vector<uint32_t> decode_draco(Document&, const Json& extension, NamedAccessors&) {
    extension.fail("this build of packer has no Draco; install libdraco-dev and build it again");
}

}  // namespace packer::gltf
