// Which items share a block.
#pragma once

#include "lib/container/item.h"

namespace packer {

// Block i has the items from cuts[i] to before cuts[i + 1]. The first also has the scene, and may have no item.
using Cuts = std::vector<size_t>;

enum class Blocks {
    fewest,
    for_threads,  // more in a large `min` file, where that adds at most 1% to it
};

struct ItemCost {
    double bytes = 0;
    double work = 0;  // in proportion to its time to load
};

struct WrittenBlock {
    Bytes payload;
    std::vector<ItemCost> items;  // only in `min`
};

// Writes one of the blocks that `cuts` makes. It is called from several threads.
using BlockWriter = std::function<WrittenBlock(const Cuts& cuts, size_t block)>;

// The cuts that the profile and the items ask for.
Cuts required_cuts(const std::vector<Item>& items, const Encoding& encoding);

// Adds to `cuts` those that let threads share the load of a `min` file, and brings `written` up to date.
void cut_for_threads(const std::vector<Item>& items, const BlockWriter& write, Cuts& cuts,
                     std::vector<WrittenBlock>& written);

}  // namespace packer
