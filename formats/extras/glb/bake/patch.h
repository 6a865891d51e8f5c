// The square of a terrain that is written, and the copies on it. The tool's OBJ and PLY have the same.
#pragma once

#include "formats/extras/glb/document/arena.h"
#include "packer_glb.h"
#include "packer_world.h"

namespace pk::glb {

constexpr uint32_t most_patch_cells = 512;  // along a side, and one more if its ends lie within cells

// Of one scatter. Engines take nodes less well than instances.
constexpr uint32_t most_copy_nodes = 100000, most_instances = 1000000;

// Whole cells of the finest level that has few enough, so that its vertices are those of the terrain's chunks.
class Patch {
public:
    Patch(const pk_recipe& recipe, const pk_glb_options& options);

    // False if chunks do not cover the square. Nothing else may be asked then.
    bool exists() const { return cells_[0] > 0; }

    const pk_terrain& terrain() const { return terrain_; }
    uint32_t level() const { return level_; }
    float cell() const { return terrain_.cell * float(1 << level_); }

    uint32_t vertex_count() const { return (cells_[0] + 1) * (cells_[1] + 1); }
    pk_terrain_vertex vertex(uint32_t index) const;
    uint32_t triangle_count() const { return 2 * cells_[0] * cells_[1]; }
    void triangle(uint32_t index, uint32_t* corners) const;

    // No fewer than its copies; but 0 if finding them would take too long.
    uint32_t site_count(uint32_t scatter) const;

    // Room for `most` of a scatter's copies, or as many as there can be, and for the work of finding them.
    uint64_t room_for_copies(uint32_t scatter, uint32_t most) const;

    // Puts up to `most` at the start of `room`, and returns how many there are in all.
    uint32_t find_copies(uint32_t scatter, uint32_t most, pk_transform* room) const;

    // Of its vertices and its copies, as PK_MAX_RECIPE_STEPS counts them.
    double steps() const;

private:
    // Those of the level at which a scatter's copies are sought.
    struct Chunks {
        uint32_t level, sites;  // the most that one has
        int32_t first[2], last[2];
    };

    float coordinate(uint32_t axis, uint32_t cell) const;
    bool holds(const pk_transform& copy) const;
    Chunks chunks_for(uint32_t scatter) const;
    template <class Visit>
    void for_each_copy(uint32_t scatter, pk_transform* room, Visit visit) const;

    const pk_recipe& recipe_;
    const pk_terrain& terrain_;
    uint32_t level_ = 0;
    int32_t first_[2] = {};  // along x and z
    uint32_t cells_[2] = {};
};

// Keeps `kept` of `count` things, evenly.
class Thinner {
public:
    Thinner(uint32_t kept, uint32_t count) : kept_(least(kept, count)), count_(count) {}

    bool keeps_next() {
        due_ += kept_;
        if (due_ < count_) return false;
        due_ -= count_;
        return true;
    }

private:
    uint32_t kept_, count_, due_ = 0;
};

}  // namespace pk::glb
