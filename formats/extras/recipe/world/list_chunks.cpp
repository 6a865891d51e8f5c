// Nested squares of chunks about the eye. After Losasso and Hoppe, "Geometry clipmaps". A chunk is split into four if
// it is within `detail` chunks of the one that the eye is in, which leaves a level's square at least `detail` chunks
// wider than the next finer one on every side. So neighbours differ by at most one level.
#include "formats/extras/recipe/terrain.h"

namespace pk::recipe {
namespace {

// One axis of a level's square, in that level's chunks.
class Stretch {
public:
    Stretch(float eye, const Terrain& terrain, uint32_t level, int32_t detail)
        : eye_(eye), side_(chunk_side(terrain, level)), detail_(detail) {
        middle_ = int32_t(round_down(tame(eye / chunk_side(terrain, 0)))) >> level;
    }

    int32_t first() const { return 2 * ((middle_ >> 1) - detail_); }
    int32_t last() const { return 2 * ((middle_ >> 1) + detail_) + 1; }
    bool splits(int32_t chunk) const { return chunk >= middle_ - detail_ && chunk <= middle_ + detail_; }
    bool is_within(int32_t chunk, float distance) const {
        return float(chunk) * side_ - eye_ <= distance && eye_ - float(chunk + 1) * side_ <= distance;
    }

private:
    float eye_, side_;
    int32_t detail_, middle_;
};

// The finest level that reaches so far.
uint32_t level_reaching(const Terrain& terrain, uint32_t detail, float distance) {
    uint32_t level = 0;
    while (level < PK_MAX_CHUNK_LEVEL && real(2 * detail) * chunk_side(terrain, level) < distance) level++;
    return level;
}

}  // namespace
}  // namespace pk::recipe

extern "C" uint32_t pk_list_chunks(const pk_recipe* recipe, const float eye[3], float distance, uint32_t detail,
                                   pk_wanted_chunk* chunks, uint32_t capacity) {
    using namespace pk::recipe;
    constexpr uint32_t most_detail = 64;
    const Terrain* terrain = terrain_in(recipe);
    if (!terrain || detail - 1 >= most_detail) return 0;
    const Float3 from = tame(float3_at(eye));
    const float altitude = from[1] - ground_at(*terrain, from[0], from[2]).position[1];
    const uint32_t finest = level_reaching(*terrain, detail, altitude);
    const uint32_t coarsest = level_reaching(*terrain, detail, most(distance, altitude));
    uint32_t count = 0;
    for (uint32_t level = finest; level <= coarsest; level++) {
        const Stretch along_x(from[0], *terrain, level, int32_t(detail));
        const Stretch along_z(from[2], *terrain, level, int32_t(detail));
        for (int32_t z = along_z.first(); z <= along_z.last(); z++) {
            for (int32_t x = along_x.first(); x <= along_x.last(); x++) {
                if (level > finest && along_x.splits(x) && along_z.splits(z)) continue;
                if (!along_x.is_within(x, distance) || !along_z.is_within(z, distance)) continue;
                if (!exists({x, z, level})) continue;
                const auto seam = [&](bool is_outermost) { return uint8_t(is_outermost && level < coarsest); };
                if (count < capacity) {
                    chunks[count] = {{x, z, level},
                                     {seam(x == along_x.first()), seam(x == along_x.last()), seam(z == along_z.first()),
                                      seam(z == along_z.last())}};
                }
                count++;
            }
        }
    }
    return count;
}
