#pragma once

#include "lib/container/blocks.h"
#include "lib/decode/loaded_file.h"

namespace packer {

// A whole .pk file. Of `scene` it stores the names, nodes, skins, materials and images, which `round_nodes` has made
// cheap; meshes and clips come as items, and geometry caches as their bytes. A node's `mesh` is an index into `items`.
// It comes loaded, as only loading tells how much memory it must ask for.
LoadedFile write_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding,
                    Blocks blocks = Blocks::fewest, std::span<const Bytes> caches = {});

// The same file without that memory, for its size and its stages: it opens, but does not load.
Bytes draft_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding,
               Blocks blocks = Blocks::fewest, std::span<const Bytes> caches = {});

}  // namespace packer
