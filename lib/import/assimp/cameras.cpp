#include <cmath>
#include <nlohmann/json.hpp>

#include "lib/base/text.h"
#include "lib/import/assimp/parts.h"
#include "lib/scene/hierarchy.h"

namespace packer::assimp {
namespace {

// Assimp has the whole horizontal angle, and glTF the vertical one. Empty unless it is a valid perspective.
std::string perspective_of(const aiCamera& camera) {
    const double aspect = camera.mAspect > 0 ? camera.mAspect : 1;
    const double angle = 2 * std::atan(std::tan(camera.mHorizontalFOV / 2.0) / aspect);
    if (!(angle > 0) || !std::isfinite(aspect) || camera.mOrthographicWidth != 0) return "";
    const nlohmann::json perspective = {
        {"aspectRatio", as_typed(float(aspect))}, {"yfov", as_typed(float(angle))}, {"znear", 0.01}};
    return nlohmann::json{{"camera", {{"perspective", perspective}, {"type", "perspective"}}}}.dump();
}

}  // namespace

void convert_cameras(Conversion& conversion) {
    const std::string extension = extension_of(conversion.source.path());
    const bool is_fbx = extension == ".fbx";
    Scene& scene = conversion.scene;
    for (const aiCamera* camera : std::span(conversion.input.mCameras, conversion.input.mNumCameras)) {
        const int node = conversion.find_node(text_from(camera->mName));
        const std::string perspective = perspective_of(*camera);
        if (node < 0 || perspective.empty() || !(is_fbx || extension == ".dae")) {
            conversion.source.not_stored("cameras, but for their nodes");
        } else if (is_fbx) {
            // It looks along its node's X, and glTF's along -Z.
            const Quat aim = glm::angleAxis(glm::radians(-90.0), Vec3(0, 1, 0));
            scene.nodes.push_back({.parent = node, .rest = {.rotation = aim}, .gltf = perspective});
        } else {
            scene.nodes[node].gltf = perspective;
        }
    }
    if (is_fbx && conversion.input.HasCameras()) sort_depth_first(scene);
}

}  // namespace packer::assimp
