#pragma once

namespace pk {

// docs/mesh-codec.md says what each saves and weighs.
enum class MeshStage {
    meshes,
    surfaces,      // polygons, by a traversal
    quads,         // pairs of triangles coded as one face
    polygons,      // faces with more than three corners in the source
    mirrors,       // faces that are the mirror image of earlier ones
    dictionaries,  // coordinates and edges seen before
    patches,       // faces that are a moved copy of earlier ones
    learned_prediction,
    attributes,
    normals,
    affine_fit,
    primitives,  // several primitives, materials and groups
    instances,   // whole parts that are a moved copy of earlier ones
    parts,       // several grids in one primitive
    skins,
    tangents,
    morphs,
    custom_attributes,
    lists,       // points, lines and polygons in the source's order
    far_meshes,  // grids and origins that need doubles
    count
};

constexpr const char* mesh_stage_names[int(MeshStage::count)] = {"meshes",     "surfaces",
                                                                 "quads",      "polygons",
                                                                 "mirrors",    "dictionaries",
                                                                 "patches",    "learned-prediction",
                                                                 "attributes", "normals",
                                                                 "affine-fit", "primitives",
                                                                 "instances",  "parts",
                                                                 "skins",      "tangents",
                                                                 "morphs",     "custom-attributes",
                                                                 "lists",      "far-meshes"};

}  // namespace pk
