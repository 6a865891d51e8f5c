// What an encoder hands to the container.
#pragma once

#include <functional>
#include <string>

#include "formats/codec/stages.h"
#include "lib/container/range_writer.h"
#include "lib/container/stream_writer.h"
#include "lib/decode/profile.h"
#include "lib/scene/scene.h"

namespace packer {

// The options that every encoder takes.
struct Encoding {
    static constexpr int default_effort = 5, max_effort = 9;

    Profile profile = Profile::min;
    int effort = default_effort;
    pk::Stages allowed = pk::all_stages;  // an encoder leaves out each optional stage that is not here
    uint32_t mesh_model_slots = 0;        // above 0, `raw` has the stage `modelled-meshes`, with a table of so many
    bool fits_raw_curves = false;         // `raw` clips may have every stage, as those of `min` may
    bool may_remesh = true;               // the inputs that ask for it

    bool operator==(const Encoding&) const = default;

    // Whether both give the same meshes and nodes.
    bool differs_only_in_clips(Encoding other) const {
        constexpr uint32_t clips = family_of(pk::ClipStage::clips);
        other.allowed.masks[clips] = allowed.masks[clips];
        other.fits_raw_curves = fits_raw_curves;
        return other == *this;
    }
};

// A mesh, clip or recipe with every choice made, ready to be written.
struct Item {
    pk_kind kind = PK_MESH;
    std::string name;
    std::string extras;
    std::vector<MorphTarget> targets;
    pk::Stages stages;                       // those that it uses
    std::vector<std::vector<int>> variants;  // of each primitive of a mesh
    LevelLink level;                         // its `finer` is an item

    // Whether it starts a block, and so learns nothing from the items before it. Blocks are written in parallel. In a
    // `fast` file every item starts one.
    bool starts_block = false;
    uint32_t reach = 0;  // how many of the items right before it must be in its block

    double work = 0;  // its triangles or joint-seconds, or fewer: what the tables of `min` may grow with

    std::function<void(RangeWriter&)> write_min;
    std::function<void(StreamWriter&)> write_streams;

    // `write` is a generic lambda that takes either writer. It may be called more than once.
    template <class Write>
    void set_writer(const Write& write) {
        write_min = write;
        write_streams = write;
    }
};

}  // namespace packer
