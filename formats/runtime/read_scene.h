// Reads the scene, and fills in what follows from it: where its items and images lie, and how many joints meshes have.
#pragma once

#include "formats/codec/scene/scene.h"
#include "formats/runtime/block.h"

namespace pk {

template <class Coder>
void place_items(Coder& coder, const pk_file& file, const pk_scene& scene) {
    const uint8_t* block = file.blocks;
    for (uint32_t index = 0; index < scene.item_count; index++) {
        if (code_starts_block(coder, false)) {
            const Block header = block_at(file, block);
            if (coder.require(header.more)) block = header.payload.end;
        }
        const_cast<pk_item&>(scene.items[index]).block = block;
    }
}

inline void place_images(Reader& reader, const pk_file& file, const pk_scene& scene) {
    ByteSpan bytes = {file.images, file.end};
    for (uint32_t index = 0; index < scene.image_count; index++) {
        pk_image& image = const_cast<pk_image&>(scene.images[index]);
        image.data = bytes.next;
        if (reader.require(image.size <= bytes.left())) bytes.next += image.size;
    }
}

inline void note_joint_counts(const pk_scene& scene) {
    for (uint32_t index = 0; index < scene.node_count; index++) {
        const pk_node& node = scene.nodes[index];
        if (node.item < 0 || node.skin < 0) continue;
        uint32_t& fewest = const_cast<pk_item&>(scene.items[node.item]).joint_count;
        const uint32_t joints = scene.skins[node.skin].joint_count;
        if (fewest == 0 || joints < fewest) fewest = joints;
    }
}

template <class Coder>
const pk_scene* read_scene(Coder& coder, const pk_file& file) {
    pk_scene* scene = coder.template keep<pk_scene>(1);
    if (coder.failed()) return nullptr;
    code_scene(coder, *scene, {});
    if (coder.failed()) return nullptr;
    place_items(coder, file, *scene);
    if constexpr (built<SceneStage::images>) place_images(coder, file, *scene);
    if constexpr (built<SceneStage::skins>) note_joint_counts(*scene);
    return scene;
}

}  // namespace pk
