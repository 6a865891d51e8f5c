// A material's height map is an ordinary grey texture, so drawing it takes no code of its own.
#include "packer_recipe.h"

// No other map of an extension is drawn by a recipe.
extern "C" const pk_texture* pk_find_height_map(const pk_scene* scene, const pk_material* material) {
    for (uint32_t index = 0; index < material->texture_count; index++) {
        const pk_texture& texture = material->textures[index];
        if (texture.slot == PK_EXTENSION_MAP && texture.image >= 0 && scene->images[texture.image].item >= 0)
            return &texture;
    }
    return nullptr;
}
