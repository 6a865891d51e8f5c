#pragma once

namespace pk {

// docs/mesh-codec.md says what each saves and weighs.
enum class MeshStage {
    meshes,
    quads,          // pairs of triangles coded as one face
    dictionaries,   // coordinates and edges seen before
    patches,        // faces that are a moved copy of earlier ones
    mirrors,        // faces that are the mirror image of earlier ones
    polygons,       // faces that do not have three corners
    neighbour_fit,  // positions from a learned sum of their neighbours
    instances,      // whole components that are moved or copied
    anchors,        // a grid that has no point on the origin
    attributes,
    normals,
    affine_fit,
    primitives,       // several primitives in a mesh, and materials
    shared_surfaces,  // several primitives coded as one surface
    parts,            // several sizes of cell in one surface
    skins,
    tangents,
    morphs,
    custom_attributes,
    groups,           // the names and extras of primitives
    repeats,          // a mesh with the geometry of an earlier one
    lists,            // points, lines, and polygons in the source's order
    far_meshes,       // origins that need doubles
    srgb_colors,      // colours in even steps on the screen's scale
    subdivision,      // a cage, smoothed and displaced
    lean_meshes,      // the `min` model with vector arithmetic, and with tables sized to the work
    fast_meshes,      // the codec of the `fast` profile
    tiny_meshes,      // the codec of the `raw` profile
    modelled_meshes,  // its faces and points through a small model, in place of bytes
    weighted_faces,   // in `raw`, a choice of the weights by which faces give normals and tangents
    count
};

constexpr const char* mesh_stage_names[int(MeshStage::count)] = {
    "meshes",       "quads",         "dictionaries", "patches",           "mirrors",
    "polygons",     "neighbour-fit", "instances",    "anchors",           "attributes",
    "normals",      "affine-fit",    "primitives",   "shared-surfaces",   "parts",
    "skin-weights", "tangents",      "morphs",       "custom-attributes", "groups",
    "repeats",      "lists",         "far-meshes",   "srgb-colors",       "subdivision",
    "lean-meshes",  "fast-meshes",   "tiny-meshes",  "modelled-meshes",   "weighted-faces"};

}  // namespace pk
