// What stands behind a pk_terrain, and its ground at one point.
#pragma once

#include "formats/extras/recipe/scatter.h"

namespace pk::recipe {

struct Terrain : pk_terrain {
    const Formula *relief, *weights;  // the first gives the height, and then its gradient
    const Scatter* sources;           // of `scatters`
};

// A scatter's sites are one in each cell of a grid, which has so many cells along a chunk of its coarsest level.
constexpr uint32_t max_sites_across = 2048;
inline uint32_t sites_across(const Command& scatter) { return scatter.numbers[1]; }
inline uint32_t coarsest_level(const Command& scatter) { return uint32_t(scatter.tables[0].digits[0]); }

inline const Terrain* terrain_in(const pk_recipe* recipe) {
    const Loaded* loaded = loaded_as<RecipeStage::terrains>(recipe, PK_TERRAIN);
    return loaded ? loaded->terrain : nullptr;
}

inline float chunk_side(const pk_terrain& terrain, uint32_t level) {
    return terrain.cell * real(PK_CHUNK_CELLS << level);
}

// Whether its cells can be counted in 31 bits.
inline bool exists(const pk_chunk_place& place) {
    if (place.level > PK_MAX_CHUNK_LEVEL) return false;
    const int32_t reach = (1 << 30) / PK_CHUNK_CELLS >> place.level;
    return place.x >= -reach && place.x < reach && place.z >= -reach && place.z < reach;
}

inline Float3 ground_normal(float rise_along_x, float rise_along_z) {
    return unit(Float3{-rise_along_x, 1, -rise_along_z});
}

inline Inputs ground_at(const Terrain& terrain, float x, float z) {
    const Result relief = evaluate(*terrain.relief, Inputs{Float3{x, 0, z}});
    return Inputs{Float3{x, relief.vector[0], z}, ground_normal(relief.vector[1], tame(relief.fourth))};
}

// `weights` are as the formula gave them.
inline pk_terrain_vertex terrain_vertex(Float3 position, Float3 normal, const float (&weights)[PK_TERRAIN_LAYERS]) {
    pk_terrain_vertex vertex = {};
    store(position, vertex.position);
    store(normal, vertex.normal);
    float sum = 0;
    for (const float weight : weights) sum += most(weight, 0);
    vertex.weights[0] = 1;
    for (uint32_t layer = 0; layer < PK_TERRAIN_LAYERS && sum > 0; layer++)
        vertex.weights[layer] = most(weights[layer], 0) / sum;
    return vertex;
}

// Writes the copies of one scatter in a chunk, and returns their number.
uint32_t strew_chunk(const Terrain& terrain, const Scatter& scatter, const pk_chunk_place& chunk, pk_transform* copies);

inline bool is_sound_scatter(const Command& scatter) {
    return scatter.verb == Verb::terrain_scatter && scatter.tables[0].rows == 1 &&
           coarsest_level(scatter) <= PK_MAX_CHUNK_LEVEL && sites_across(scatter) - 1 < max_sites_across;
}

// A chunk's memory has a pk_instances for each scatter, the vertices, and then the copies.
inline const Terrain* make_terrain(Memory& memory, const Command& command, const Scatters& scatters) {
    const auto& [cell, tile, patch, colors] = command.tables;
    Terrain* terrain = memory.keep<Terrain>(1);
    if (!memory.require(cell.rows == 1 && tile.rows == 1 && patch.rows == 1 && colors.rows <= PK_TERRAIN_LAYERS &&
                        cell[0] > 0 && tile[0] > 0 && patch[2] > 0 && command.numbers[0] <= memory.scene->item_count)) {
        return nullptr;
    }
    terrain->cell = cell[0];
    terrain->tile = tile[0];
    terrain->patch_center[0] = patch[0], terrain->patch_center[1] = patch[1];
    terrain->patch_size = patch[2];
    for (uint32_t layer = 0; layer < colors.rows; layer++)
        store(most(least(vector_in(colors, 3 * layer), each(1)), each(0)), terrain->colors[layer]);
    terrain->patterns = int32_t(command.numbers[0]) - 1;
    terrain->relief = &command.formulas[0];
    terrain->weights = &command.formulas[1];
    terrain->chunk_size = PK_CHUNK_VERTICES * sizeof(pk_terrain_vertex);
    if constexpr (built<RecipeStage::copies>) {
        pk_terrain_scatter* described = memory.keep<pk_terrain_scatter>(scatters.count);
        terrain->sources = scatters.list;
        terrain->scatters = described;
        terrain->scatter_count = scatters.count;
        for (uint32_t i = 0; i < scatters.count && memory.require(is_sound_scatter(*scatters.list[i].command)); i++) {
            const Command& scatter = *scatters.list[i].command;
            described[i] = {scatter.numbers[0], coarsest_level(scatter) + 1};
            const size_t across = sites_across(scatter);
            terrain->chunk_size += sizeof(pk_instances) + across * across * sizeof(pk_transform);
        }
    }
    return terrain;
}

}  // namespace pk::recipe
