// The motion of followed joints that retargeting drops, as the target's bones keep their lengths and sizes.
#pragma once

#include <functional>
#include <set>

#include "lib/reduce/retarget/links.h"

namespace packer::retargeting {

// Nodes of the source.
struct LostKeys {
    std::set<int> translations, scales;
};

// `travels` tells the links whose places do follow the source's. Keys that only repeat a value are no loss.
LostKeys lost_keys_of(const Skeleton& source, std::span<const Link> links,
                      const std::function<bool(const Link&)>& travels);

}  // namespace packer::retargeting
