// The codec that grows a surface face by face. formats/runtime/load_mesh.cpp reads what it writes.
#pragma once

#include <optional>

#include "lib/mesh/seam/seam.h"

namespace packer {

// Tries the batch with and without instances, where the effort allows, and keeps the smaller.
CodedBatch code_by_traversal(const PreparedBatch& prepared, const Encoding& encoding);

// The same for the batch's cage. Nothing if its subdivision would then leave a point out of reach.
std::optional<CodedBatch> code_by_traversal(const PreparedBatch& prepared, const Subdivision& subdivision,
                                            const Encoding& encoding);

}  // namespace packer
