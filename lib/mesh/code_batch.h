// The one place that knows the codecs, and what their work costs.
#pragma once

#include "lib/mesh/mesh_item.h"

namespace packer {

PreparedBatch prepare_batch(const Batch& batch, const Lattice& lattice, const AttributePrecision& precision);

// As it is, or as the subdivision that it turns out to be, if that is smaller.
CodedBatch code_batch(const Batch& batch, const Lattice& lattice, const AttributePrecision& precision,
                      const Encoding& encoding);

// As this subdivision; nothing if the codec cannot.
std::optional<CodedBatch> code_subdivided(const Batch& batch, const Subdivision& subdivision, const Lattice& lattice,
                                          const AttributePrecision& precision, const Encoding& encoding);

// The bytes of a file that holds some shapes alone. The two differ only in `raw`, which is stored as it is but shipped
// compressed, and must not grow in either form.
struct Price {
    size_t stored = 0, compressed = 0;

    bool is_below(const Price& other) const { return compressed < other.compressed && stored <= other.stored; }
};

Price price_of(std::span<const std::shared_ptr<ShapePlan>> plans, const Encoding& encoding);
Price price_of(const ShapePlan& plan, const Encoding& encoding);

}  // namespace packer
