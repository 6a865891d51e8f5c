// The seam behind which a mesh codec lives. A codec is one function, from a PreparedBatch to a CodedBatch, in a folder
// of its own; ../code_batch.cpp chooses it, and nothing else knows it. It may be asked for one batch on several grids.
#pragma once

#include <functional>

#include "lib/container/item.h"
#include "lib/mesh/prepare/quantise.h"
#include "lib/mesh/subdivide/subdivision.h"

namespace packer {

// Faces and values, with every bound already turned into integers. A codec may order faces and vertices as it likes,
// unless the batch keeps its order. It may end each point anywhere within its reach, unless the lattice is binding.
struct PreparedBatch {
    const Batch& batch;
    const Lattice& lattice;
    QuantisedAttributes attributes;  // for each vertex of `batch.whole`
};

struct CodedBatch {
    pk::Stages stages;  // those that it uses
    size_t part_count = 1;

    // The trace: for each of the batch's primitives, the batch's vertex at each index that the runtime will give it.
    std::vector<std::vector<uint32_t>> vertices;

    // Either may be called more than once.
    std::function<void(RangeWriter&)> write_min;
    std::function<void(StreamWriter&)> write_streams;

    void write(RangeWriter& writer) const { write_min(writer); }
    void write(StreamWriter& writer) const { write_streams(writer); }
};

}  // namespace packer
