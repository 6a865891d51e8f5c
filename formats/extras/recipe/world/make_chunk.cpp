// A terrain's vertices and copies. Each is found from whole numbers that name its place in the world, and not in the
// chunk, so every chunk that has it gives it the same bits.
#include "formats/extras/recipe/batch.h"
#include "formats/extras/recipe/terrain.h"

namespace pk::recipe {
namespace {

// Gives places that have an x and a z the height and the normal of the ground, as ground_at does.
void settle(const Terrain& terrain, BatchInputs& places) {
    for (uint32_t place = 0; place < batch_size; place++) {
        places.position[1][place] = 0;
        for (Lane& lane : places.normal) lane[place] = 0;
    }
    BatchResult relief;
    evaluate_batch(*terrain.relief, places, relief);
    for (uint32_t place = 0; place < batch_size; place++) {
        places.position[1][place] = relief[0][place];
        const Float3 normal = ground_normal(relief[1][place], relief[3][place]);
        for (uint32_t axis = 0; axis < 3; axis++) places.normal[axis][place] = normal[axis];
    }
}

void make_chunk_vertices(const Terrain& terrain, const pk_chunk_place& chunk, pk_terrain_vertex* vertices) {
    constexpr uint32_t row = PK_CHUNK_CELLS + 1;
    const auto coordinate = [&](int32_t chunks, uint32_t cells) {
        return float(int32_t((uint32_t(chunks) * PK_CHUNK_CELLS + cells) << chunk.level)) * terrain.cell;
    };
    BatchInputs places = {};
    BatchResult weights;
    for (uint32_t first = 0; first < PK_CHUNK_VERTICES; first += batch_size) {
        for (uint32_t place = 0; place < batch_size; place++) {
            places.position[0][place] = coordinate(chunk.x, (first + place) % row);
            places.position[2][place] = coordinate(chunk.z, (first + place) / row);
        }
        settle(terrain, places);
        evaluate_batch(*terrain.weights, places, weights);
        for (uint32_t place = 0; place < batch_size && first + place < PK_CHUNK_VERTICES; place++) {
            const Inputs ground = places.at(place);
            vertices[first + place] =
                terrain_vertex(ground.position, ground.normal,
                               {weights[0][place], weights[1][place], weights[2][place], weights[3][place]});
        }
    }
}

// One axis of a scatter's grid of sites, where a chunk lies in it. That chunk is part of one at the scatter's coarsest
// level, in which a site's place is a fraction of 20 bits.
class SiteAxis {
public:
    SiteAxis(int32_t chunk, uint32_t levels_finer, uint32_t across)
        : whole_(chunk >> levels_finer),
          part_(uint32_t(chunk) & ((1u << levels_finer) - 1)),
          levels_finer_(levels_finer),
          across_(across) {}

    // The cells whose sites may be in the chunk.
    uint32_t first() const { return part_ * across_ >> levels_finer_; }
    uint32_t end() const { return (((part_ + 1) * across_ - 1) >> levels_finer_) + 1; }

    uint32_t key(uint32_t seed, uint32_t cell) const { return hash(seed, uint32_t(whole_) * across_ + cell); }

    // A site keeps an eighth of its cell free on each side, so that no two copies stand in one place.
    uint32_t fraction(uint32_t cell, uint8_t jitter) const {
        return ((256 * cell + 32 + jitter * 3u / 4) << (bits - 8)) / across_;
    }
    bool holds(uint32_t fraction) const { return fraction >> (bits - levels_finer_) == part_; }
    float in_sides(uint32_t fraction) const { return float(whole_) + real(fraction) * power_of_two(-int32_t(bits)); }

private:
    static constexpr uint32_t bits = PK_MAX_CHUNK_LEVEL;

    int32_t whole_;
    uint32_t part_, levels_finer_, across_;
};

// Gathers sites into batches, and writes a copy for each that takes one.
class Planter {
public:
    Planter(const Terrain& terrain, const Command& scatter, float site_area, pk_transform* copies)
        : terrain_(terrain), scatter_(scatter), site_area_(site_area), copies_(copies) {}

    void add_site(float x, float z, uint32_t key) {
        sites_.position[0][waiting_] = x, sites_.position[2][waiting_] = z;
        keys_[waiting_++] = key;
        if (waiting_ == batch_size) plant();
    }

    // Returns how many copies there are.
    uint32_t finish() {
        if (waiting_) plant();
        return count_;
    }

private:
    void plant() {
        BatchResult density;
        settle(terrain_, sites_);
        evaluate_batch(scatter_.formulas[0], sites_, density);
        for (uint32_t place = 0; place < waiting_; place++) {
            if (!takes_copy(density[0][place], site_area_, keys_[place])) continue;
            Inputs site = sites_.at(place);
            site.copy = real(hash(keys_[place], 1) >> 16);
            copies_[count_++] = stand_copy(scatter_, site);
        }
        waiting_ = 0;
    }

    const Terrain& terrain_;
    const Command& scatter_;
    float site_area_;
    pk_transform* copies_;
    BatchInputs sites_ = {};
    uint32_t keys_[batch_size] = {};
    uint32_t waiting_ = 0, count_ = 0;
};

}  // namespace

uint32_t strew_chunk(const Terrain& terrain, const Scatter& scatter, const pk_chunk_place& chunk,
                     pk_transform* copies) {
    const uint32_t level = coarsest_level(*scatter.command), across = sites_across(*scatter.command);
    if (chunk.level > level) return 0;
    const SiteAxis along_x(chunk.x, level - chunk.level, across), along_z(chunk.z, level - chunk.level, across);
    const float side = chunk_side(terrain, level), spacing = side / real(across);
    Planter planter(terrain, *scatter.command, spacing * spacing, copies);
    for (uint32_t row = along_z.first(); row < along_z.end(); row++) {
        for (uint32_t column = along_x.first(); column < along_x.end(); column++) {
            const uint32_t key = along_x.key(along_z.key(scatter.seed, row), column), draw = hash(key, 0);
            const uint32_t x = along_x.fraction(column, uint8_t(draw >> 24));
            const uint32_t z = along_z.fraction(row, uint8_t(draw >> 16));
            if (along_x.holds(x) && along_z.holds(z))
                planter.add_site(along_x.in_sides(x) * side, along_z.in_sides(z) * side, key);
        }
    }
    return planter.finish();
}

}  // namespace pk::recipe

extern "C" const pk_terrain* pk_terrain_of(const pk_recipe* recipe) { return pk::recipe::terrain_in(recipe); }

extern "C" pk_status pk_sample_terrain(const pk_recipe* recipe, float x, float z, pk_terrain_vertex* ground) {
    using namespace pk::recipe;
    const Terrain* terrain = terrain_in(recipe);
    if (!terrain) return PK_BAD_ARGUMENT;
    const Inputs point = ground_at(*terrain, x, z);
    const Result weights = evaluate(*terrain->weights, point);
    *ground = terrain_vertex(point.position, point.normal,
                             {weights.vector[0], weights.vector[1], weights.vector[2], tame(weights.fourth)});
    return PK_OK;
}

extern "C" pk_status pk_make_chunk(const pk_recipe* recipe, const pk_chunk_place* place, void* memory,
                                   pk_chunk* chunk) {
    using namespace pk::recipe;
    const Terrain* terrain = terrain_in(recipe);
    if (!terrain || !exists(*place)) return PK_BAD_ARGUMENT;
    pk_instances* scatters = static_cast<pk_instances*>(memory);
    pk_terrain_vertex* vertices =
        static_cast<pk_terrain_vertex*>(static_cast<void*>(scatters + terrain->scatter_count));
    make_chunk_vertices(*terrain, *place, vertices);
    *chunk = {vertices, scatters, largest_number, -largest_number};
    for (uint32_t vertex = 0; vertex < PK_CHUNK_VERTICES; vertex++) {
        chunk->lowest = least(chunk->lowest, vertices[vertex].position[1]);
        chunk->highest = most(chunk->highest, vertices[vertex].position[1]);
    }
    pk_transform* copies = static_cast<pk_transform*>(static_cast<void*>(vertices + PK_CHUNK_VERTICES));
    for (uint32_t i = 0; pk::built<pk::RecipeStage::copies> && i < terrain->scatter_count; i++) {
        scatters[i] = {copies, strew_chunk(*terrain, terrain->sources[i], *place, copies), terrain->scatters[i].item};
        copies += scatters[i].count;
    }
    return PK_OK;
}
