// The steps that every kind of load is made of.
#pragma once

#include "packer.h"

namespace pk {

// A load in progress.
struct Load {
    const pk_file& file;
    const pk_scene* scene;  // null until the first block has been read
    const uint8_t* block;
    uint32_t next_item, end_item;
    pk_item* destination;  // null: the scene's own items
    uint8_t* kept = nullptr;
    uint8_t* scratch = nullptr;
    size_t work_left = 0;
};

// Checks the caller's memory against `need`, and gives it to the load.
pk_status take_memory(Load& load, const pk_memory& memory, const pk_need& need);

// Loads what is wanted of one block, and moves on to the next.
pk_status load_block(Load& load);

}  // namespace pk
