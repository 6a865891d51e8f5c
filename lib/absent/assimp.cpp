#include "lib/absent/absent.h"
#include "lib/import/assimp/read.h"

namespace packer {

// Such files still count as models, so that a folder's are not passed over in silence, and no output replaces one.
bool assimp_knows(const std::string& extension) {
    constexpr std::string_view of_assimp_5 =
        ".3d .3ds .ac .ac3d .acc .amf .ase .ask .assbin .b3d .blend .bsp .cob .csm .dxf .enff .hmp .ifc .ifczip .iqm "
        ".irr .irrmesh .lwo .lws .lxo .md2 .md3 .md5anim .md5camera .md5mesh .mdc .mdl .mesh .mot .ms3d .ndo .nff .off "
        ".ogex .pk3 .pmx .prj .q3o .q3s .raw .scn .sib .smd .step .stp .ter .uc .vta .x .x3d .x3db .xgl .xml .zgl ";
    return !extension.empty() && of_assimp_5.find(extension + " ") != std::string_view::npos;
}

Scene read_with_assimp(Source& /*source*/) {
    throw Error(built_without("Assimp", "any format but glTF 2, OBJ, PLY, STL, BVH, FBX, Collada and 3MF"));
}

}  // namespace packer
