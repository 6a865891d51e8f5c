#pragma once

#include "lib/container/item.h"

namespace packer {

// A whole .pk file. Of `scene` it stores the names, nodes, skins, materials and images, which `round_nodes` has made
// cheap; meshes and clips come as items. A node's `mesh` is an index into `items`.
Bytes write_pk(const Scene& scene, const std::vector<Item>& items, const Encoding& encoding);

}  // namespace packer
