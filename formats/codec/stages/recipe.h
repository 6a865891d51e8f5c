#pragma once

namespace pk {

enum class RecipeStage {
    recipes,
    shapes,  // any recipe that makes a mesh
    normals,
    transform,
    subdivide,
    inline_seeds,
    noise,
    displace,
    paint,
    revolve,
    mirror,
    extrude,
    occlusion,
    textures,
    rotate,
    clone,
    collage,
    uv_maps,
    remove,
    relax,
    weld,
    variants,
    mesh_seeds,
    skinning,
    hair,
    cloth,
    vertex_animation,
    cameras,
    copies,  // that differ: by the input `copy`, or by being scattered
    terrains,
    particles,
    count
};

constexpr const char* recipe_stage_names[int(RecipeStage::count)] = {"recipes",   "shapes",        "recipe-normals",
                                                                     "transform", "subdivide",     "inline-seeds",
                                                                     "noise",     "displace",      "paint",
                                                                     "revolve",   "recipe-mirror", "extrude",
                                                                     "occlusion", "textures",      "rotate",
                                                                     "clone",     "collage",       "uv-maps",
                                                                     "remove",    "relax",         "weld",
                                                                     "variants",  "mesh-seeds",    "auto-skinning",
                                                                     "hair",      "cloth",         "vertex-animation",
                                                                     "cameras",   "recipe-copies", "terrains",
                                                                     "particles"};

}  // namespace pk
