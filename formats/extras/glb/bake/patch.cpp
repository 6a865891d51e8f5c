#include "formats/extras/glb/bake/patch.h"

#include "formats/extras/glb/bake/limits.h"
#include "formats/extras/recipe/terrain.h"

namespace pk::glb {
namespace {

constexpr uint32_t chunk_cell_bits = 6;
static_assert(1 << chunk_cell_bits == PK_CHUNK_CELLS);

int32_t whole_below(double number) {
    const int32_t whole = int32_t(number);
    return whole - (whole > number);
}

const recipe::Terrain& own_data_of(const pk_terrain& terrain) { return static_cast<const recipe::Terrain&>(terrain); }

}  // namespace

Patch::Patch(const pk_recipe& recipe, const pk_glb_options& options)
    : recipe_(recipe), terrain_(*pk_terrain_of(&recipe)) {
    constexpr double farthest_cell = 1 << 30;
    constexpr double slack = 1e-3;  // of a cell, as a float such as 0.1 divides no side exactly
    const bool is_stated = options.patch_size != 0;
    const float* center = is_stated ? options.patch_center : terrain_.patch_center;
    const double side = double(is_stated ? options.patch_size : terrain_.patch_size) / terrain_.cell;
    while (level_ <= PK_MAX_CHUNK_LEVEL && side / (1 << level_) > most_patch_cells + slack) level_++;
    if (level_ > PK_MAX_CHUNK_LEVEL || !(side > 0)) return;

    double lows[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        lows[axis] = double(center[axis]) / terrain_.cell - side / 2;
        if (!(lows[axis] > -farthest_cell && lows[axis] + side < farthest_cell - 1)) return;
    }
    for (uint32_t axis = 0; axis < 2; axis++) {
        first_[axis] = whole_below(lows[axis] / (1 << level_) + slack);
        const int32_t end = -whole_below(slack - (lows[axis] + side) / (1 << level_));
        cells_[axis] = uint32_t(greatest(end - first_[axis], 1));
    }
}

float Patch::coordinate(uint32_t axis, uint32_t cell) const {
    return float((first_[axis] + int32_t(cell)) * (1 << level_)) * terrain_.cell;
}

pk_terrain_vertex Patch::vertex(uint32_t index) const {
    const uint32_t row = cells_[0] + 1;
    pk_terrain_vertex ground = {};
    pk_sample_terrain(&recipe_, coordinate(0, index % row), coordinate(1, index / row), &ground);
    return ground;
}

// The diagonals alternate, as those of pk_chunk_indices do.
void Patch::triangle(uint32_t index, uint32_t* corners) const {
    const uint32_t x = index / 2 % cells_[0], z = index / 2 / cells_[0];
    const uint32_t first_turn = index % 2 * 2 + (x + z + uint32_t(first_[0]) + uint32_t(first_[1])) % 2;
    for (uint32_t turn = first_turn; turn < first_turn + 3; turn++)
        *corners++ = (z + (turn + 1) / 2 % 2) * (cells_[0] + 1) + x + turn / 2 % 2;
}

Patch::Chunks Patch::chunks_for(uint32_t scatter) const {
    const recipe::Command& command = *own_data_of(terrain_).sources[scatter].command;
    const uint32_t coarsest = recipe::coarsest_level(command), level = least(level_, coarsest);
    const uint32_t all_across = recipe::sites_across(command);
    const uint32_t across = least(all_across, (all_across >> (coarsest - level)) + 2);
    Chunks chunks = {level, greatest(across * across, recipe::widest_batch)};  // fewer take as long
    for (uint32_t axis = 0; axis < 2; axis++) {
        const int32_t finer_cells = 1 << (level_ - level);
        chunks.first[axis] = first_[axis] * finer_cells >> chunk_cell_bits;
        chunks.last[axis] = ((first_[axis] + int32_t(cells_[axis])) * finer_cells - 1) >> chunk_cell_bits;
    }
    return chunks;
}

uint32_t Patch::site_count(uint32_t scatter) const {
    constexpr double most_inside = 1 << 22, most_sites = 4 * most_inside;  // a small patch may touch four chunks
    const Chunks chunks = chunks_for(scatter);
    double sites = int32_t(chunks.sites), inside = sites;
    for (uint32_t axis = 0; axis < 2; axis++) {
        sites *= chunks.last[axis] - chunks.first[axis] + 1;
        inside *= double(int32_t(cells_[axis])) * (1 << (level_ - chunks.level)) / PK_CHUNK_CELLS;
    }
    return inside > most_inside || sites > most_sites ? 0 : uint32_t(int32_t(sites));
}

uint64_t Patch::room_for_copies(uint32_t scatter, uint32_t most) const {
    return site_count(scatter) ? uint64_t(least(site_count(scatter), most)) + chunks_for(scatter).sites : 0;
}

// Patches that meet share no copy.
bool Patch::holds(const pk_transform& copy) const {
    const float x = copy.translation[0], z = copy.translation[2];
    return x >= coordinate(0, 0) && x < coordinate(0, cells_[0]) && z >= coordinate(1, 0) &&
           z < coordinate(1, cells_[1]);
}

template <class Visit>
void Patch::for_each_copy(uint32_t scatter, pk_transform* room, Visit visit) const {
    const recipe::Terrain& terrain = own_data_of(terrain_);
    const Chunks chunks = chunks_for(scatter);
    for (int32_t z = chunks.first[1]; z <= chunks.last[1]; z++) {
        for (int32_t x = chunks.first[0]; x <= chunks.last[0]; x++) {
            const uint32_t count = recipe::strew_chunk(terrain, terrain.sources[scatter], {x, z, chunks.level}, room);
            for (const pk_transform& copy : Span(room, count)) {
                if (holds(copy)) visit(copy);
            }
        }
    }
}

uint32_t Patch::find_copies(uint32_t scatter, uint32_t most, pk_transform* room) const {
    if (!built<RecipeStage::copies> || site_count(scatter) == 0) return 0;
    pk_transform* chunk_room = room + least(site_count(scatter), most);
    uint32_t count = 0;
    for_each_copy(scatter, chunk_room, [&](const pk_transform& copy) {
        if (count < most) room[count] = copy;
        count++;
    });
    if (count <= most) return count;
    Thinner thinner(most, count);
    for_each_copy(scatter, chunk_room, [&](const pk_transform& copy) {
        if (thinner.keeps_next()) *room++ = copy;
    });
    return count;
}

double Patch::steps() const {
    constexpr double numbers_in_a_vertex = 20, passes = 2;
    const recipe::Terrain& terrain = own_data_of(terrain_);
    const double per_place = recipe::steps_per_place + recipe::steps_of(*terrain.relief);
    double steps =
        vertex_count() * (per_place + recipe::steps_of(*terrain.weights) + numbers_in_a_vertex * steps_to_store);
    for (uint32_t scatter = 0; scatter < terrain.scatter_count; scatter++)
        steps += passes * site_count(scatter) * (per_place + recipe::steps_of(*terrain.sources[scatter].command));
    return steps;
}

}  // namespace pk::glb
