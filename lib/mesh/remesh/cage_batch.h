// A smooth batch as a cage that is subdivided and displaced.
#pragma once

#include <optional>

#include "lib/mesh/remesh/remeshed.h"
#include "lib/mesh/subdivide/subdivision.h"

namespace packer {

// The cage's grid has cells this many times as large as rounding the surface itself could have.
constexpr double cage_coarseness = 3.5;

struct CagedBatch {
    Remeshed remeshed;  // the subdivided surface
    Subdivision subdivision;
};

// Whether a cage can carry its attributes: it has none, or only normals without creases.
bool may_have_cage(const Batch& batch);

// About how many the subdivided cage will have.
double subdivided_faces(const Batch& simplified, double looseness);

// `simplified` is the same batch with fewer faces, and takes `bytes`. The cage starts as that simplified
// further, to `looseness` times the error. Nothing if no cage was found that may take fewer.
std::optional<CagedBatch> cage_batch(const RemeshTask& task, const Batch& simplified, double looseness, size_t bytes);

}  // namespace packer
