// A terrain's layers as colours of its vertices.
#pragma once

#include "formats/extras/glb/document/arena.h"
#include "packer_world.h"

namespace pk::glb {

// Null unless the terrain has patterns that can be drawn.
inline const pk_recipe* patterns_of(const pk_scene& scene, const pk_terrain& terrain) {
    const pk_recipe* recipe = terrain.patterns < 0 ? nullptr : scene.items[terrain.patterns].recipe;
    return recipe && recipe->kind == PK_TEXTURE && recipe->width > 0 && recipe->height > 0 ? recipe : nullptr;
}

// The ground as it looks from so far that each pattern is its mean.
class GroundColors {
public:
    // `pixels` are those of its patterns, if it has any.
    GroundColors(const pk_terrain& terrain, const uint8_t* pixels, uint32_t pixel_count) : terrain_(terrain) {
        for (uint32_t layer = 0; layer < PK_TERRAIN_LAYERS; layer++) {
            double sum = 0;
            for (size_t pixel = 0; pixel < pixel_count; pixel++) sum += pixels[PK_TERRAIN_LAYERS * pixel + layer];
            means_[layer] = pixel_count ? float(sum / 255 / int32_t(pixel_count)) : 1;
        }
    }

    float mean(uint32_t layer) const { return means_[layer]; }

    float at(const pk_terrain_vertex& ground, uint32_t lane) const {
        float sum = 0;
        for (uint32_t layer = 0; layer < PK_TERRAIN_LAYERS; layer++)
            sum += ground.weights[layer] * terrain_.colors[layer][lane] * means_[layer];
        return sum;
    }

private:
    const pk_terrain& terrain_;
    float means_[PK_TERRAIN_LAYERS];
};

}  // namespace pk::glb
