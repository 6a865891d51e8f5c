#pragma once

namespace pk {

enum class SceneStage {
    names,
    nodes,
    common_words,
    materials,
    images,
    blocks,
    skins,
    derived_binds,
    extras,
    morphs,
    matrices,
    far_nodes,
    inputs,  // which items came from which file
    hidden_nodes,
    image_facts,  // sizes and errors, and images that are stored apart
    texels,
    levels,  // meshes that are coarser levels of others
    caches,  // geometry caches, after the images
    count
};

constexpr const char* scene_stage_names[int(SceneStage::count)] = {
    "names",  "nodes",         "common-words", "materials",   "images",   "blocks",
    "skins",  "derived-binds", "extras",       "morph-names", "matrices", "far-nodes",
    "inputs", "hidden-nodes",  "image-facts",  "texels",      "levels",   "caches"};

}  // namespace pk
