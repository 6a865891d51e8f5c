// What the indices mean in the glTF extensions that a scene carries as JSON. There are three kinds:
//   - a node is named by its place among the scene's nodes;
//   - a texture is named by its place in its material's `textures`;
//   - an element of one of glTF's top-level lists is written out in place of its index.
// An extension that may hold any other index never gets into a scene.
#pragma once

#include "formats/extras/glb/json/text.h"

namespace pk::glb {

// An index in an extension.
struct ExtensionLink {
    const char* extension;
    const char* path;             // a JSON pointer within the extension; there may be an array of nodes there
    const char* owner = nullptr;  // the extension at the top of the file that has the list; null for a node
    const char* list = nullptr;
};

// The elements of a list may link only to the lists above it.
constexpr ExtensionLink extension_links[] = {
    {"KHR_xmp_json_ld", "/packet", "KHR_xmp_json_ld", "packets"},
    {"VRMC_node_constraint", "/constraint/aim/source"},
    {"VRMC_node_constraint", "/constraint/roll/source"},
    {"VRMC_node_constraint", "/constraint/rotation/source"},
    {"KHR_physics_rigid_bodies", "/collider/geometry/node"},
    {"KHR_physics_rigid_bodies", "/collider/geometry/shape", "KHR_implicit_shapes", "shapes"},
    {"KHR_physics_rigid_bodies", "/collider/physicsMaterial", "KHR_physics_rigid_bodies", "physicsMaterials"},
    {"KHR_physics_rigid_bodies", "/collider/collisionFilter", "KHR_physics_rigid_bodies", "collisionFilters"},
    {"KHR_physics_rigid_bodies", "/trigger/nodes"},
    {"KHR_physics_rigid_bodies", "/trigger/geometry/node"},
    {"KHR_physics_rigid_bodies", "/trigger/geometry/shape", "KHR_implicit_shapes", "shapes"},
    {"KHR_physics_rigid_bodies", "/trigger/collisionFilter", "KHR_physics_rigid_bodies", "collisionFilters"},
    {"KHR_physics_rigid_bodies", "/joint/connectedNode"},
    {"KHR_physics_rigid_bodies", "/joint/joint", "KHR_physics_rigid_bodies", "physicsJoints"},
    {"OMI_physics_body", "/collider/shape", "OMI_physics_shape", "shapes"},
    {"OMI_physics_body", "/collider/physicsMaterial", "OMI_physics_body", "physicsMaterials"},
    {"OMI_physics_body", "/collider/collisionFilter", "OMI_physics_body", "collisionFilters"},
    {"OMI_physics_body", "/trigger/nodes"},
    {"OMI_physics_body", "/trigger/shape", "OMI_physics_shape", "shapes"},
    {"OMI_physics_body", "/trigger/collisionFilter", "OMI_physics_body", "collisionFilters"},
};
constexpr uint32_t link_count = sizeof extension_links / sizeof *extension_links;

// In any letter case. The ending is in lower-case letters.
inline bool ends_with(Text key, Text ending) {
    if (key.size() < ending.size()) return false;
    for (const char *at = key.end - ending.size(), *letter = ending.begin; at != key.end; at++, letter++) {
        if ((*at | ('a' - 'A')) != *letter) return false;
    }
    return true;
}

// Whether objects under this key are pictures, as under "sheenColorTexture" or "MOZ_lightmap".
inline bool names_textures(Text key) {
    constexpr char endings[][12] = {"texture", "textures", "textureinfo", "map", "maps"};
    for (const char* ending : endings) {
        if (ends_with(key, text_of(ending))) return true;
    }
    return false;
}

}  // namespace pk::glb
