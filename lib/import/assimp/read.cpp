#include "lib/import/assimp/read.h"

#include <assimp/cimport.h>
#include <assimp/commonMetaData.h>

#include "lib/base/error.h"
#include "lib/import/assimp/loader.h"
#include "lib/import/assimp/logged_losses.h"
#include "lib/import/assimp/parts.h"
#include "lib/import/common/child_process.h"
#include "lib/import/common/colors.h"
#include "lib/import/common/readers.h"

namespace packer {
namespace assimp {
namespace {

Scene read_gltf_2(Bytes bytes, Source& source) {
    std::optional<Scene> scene = read_gltf(std::move(bytes), source);
    if (!scene) throw Error("it is partly glTF 1 and partly glTF 2");
    return std::move(*scene);
}

struct OwnFormat {
    std::string_view importer;  // part of its name
    Scene (*read)(Bytes, Source&);
};

// Assimp goes by contents where the extension tells nothing, and would read these worse than we do.
constexpr OwnFormat own_formats[] = {{"FBX", read_fbx},       {"Collada", read_collada}, {"3mf", read_3mf},
                                     {"Wavefront", read_obj}, {"(PLY)", read_ply},       {"(STL)", read_stl},
                                     {"BVH", read_bvh},       {"glTF2", read_gltf_2}};

Scene convert_scene(const aiScene& input, Source& source) {
    Conversion conversion{input, source};
    convert_nodes(conversion);
    if (conversion.scene.nodes.size() == 1 && !input.HasMeshes() && !input.HasAnimations()) {
        throw Error(nothing_found_cause);
    }
    convert_meshes(conversion);
    convert_materials(conversion);
    reveal_if_invisible(conversion.scene, source);
    convert_clips(conversion);
    convert_vertex_frames(conversion);
    settle_placement(conversion);
    name_silent_losses(conversion);
    if (input.HasCameras()) source.not_stored("cameras, but for their nodes");
    if (input.HasLights()) source.not_stored("lights, but for their nodes");
    return std::move(conversion.scene);
}

Scene convert_file(Source& source) {
    const Source without_remarks = source;
    const LoggedLosses logged_losses(source);
    std::unique_ptr<aiScene> input = load(source);
    for (const OwnFormat& format : own_formats) {
        if (!was_read_by(*input, format.importer)) continue;
        input.reset();
        source = without_remarks;
        return format.read(source.read(source.path()), source);
    }
    return convert_scene(*input, source);
}

}  // namespace

bool was_read_by(const aiScene& input, std::string_view words) {
    aiString importer;
    if (input.mMetaData) input.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, importer);
    return std::string_view(importer.C_Str()).find(words) != std::string_view::npos;
}

}  // namespace assimp

bool assimp_knows(const std::string& extension) {
    return !extension.empty() && aiIsExtensionSupported(extension.c_str()) == AI_TRUE;
}

Scene read_with_assimp(Source& source) {
    std::error_code unknown_size;
    const size_t size = std::filesystem::file_size(source.path(), unknown_size);
    return read_in_child<assimp::convert_file>("Assimp", limits_for_input(unknown_size ? 0 : size), source);
}

}  // namespace packer
