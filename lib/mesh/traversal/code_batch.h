// The codec that grows a surface face by face. formats/runtime/load_mesh.cpp reads what it writes.
#pragma once

#include "lib/mesh/seam/seam.h"

namespace packer {

// Tries the batch with and without instances, where the effort allows, and keeps the smaller.
CodedBatch code_by_traversal(const PreparedBatch& prepared, const Encoding& encoding);

}  // namespace packer
