#include "lib/absent/absent.h"
#include "lib/import/gltf/parts.h"
#include "lib/report/compare/mesh_baselines.h"

namespace packer {

bool has_draco() { return false; }
bool gltf::has_draco() { return false; }

CodedMesh draco_mesh(const Primitive& /*mesh*/, const BaselinePrecision& /*precision*/) {
    throw Error(built_without("Draco", "this comparison"));
}

std::vector<uint32_t> gltf::decode_draco(Document& /*document*/, const Json& extension,
                                         NamedAccessors& /*attributes*/) {
    extension.fail(built_without("Draco", "this mesh"));
}

}  // namespace packer
