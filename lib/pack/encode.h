#pragma once

#include "lib/container/blocks.h"
#include "lib/pack/judge.h"

namespace packer {

struct Encoded {
    Bytes bytes;
    std::vector<AssetResult> assets;
    std::vector<std::string> not_stored;
    std::vector<Item> items;
    std::shared_ptr<const LoadedFile> loaded;
    std::vector<std::shared_ptr<const MeshTrace>> traces;  // for each asset
    size_t saved_bytes = 0;                                // about how many remeshing has saved
};

// The one driver: divides the error, codes each item, writes, decodes and measures. It encodes one production, as often
// as a search needs.
class ProductionEncoder {
public:
    explicit ProductionEncoder(const Production& production, Blocks blocks = Blocks::for_threads)
        : production_(production),
          blocks_(blocks),
          shares_(production.assets.size()),
          last_geometry_(production.assets.size()) {}

    // `budget_error` is as target_of takes it. The file is measured, and made again with tighter limits until every
    // promise holds. Only an error that the user named can be too fine; any other gives way to what floats can hold.
    Encoded encode(std::optional<double> budget_error, const Encoding& encoding);

    // The same file before it is measured, for its size and stages.
    Bytes draft(std::optional<double> budget_error, const Encoding& encoding);

private:
    struct Attempt;
    struct Written;
    struct Geometry {
        MeshOptions options;
        Encoding encoding;
        MeshPlan plan;
    };

    const MeshPlan& geometry_of(size_t asset, const MeshOptions& options, const Encoding& encoding);
    Attempt first_attempt(std::optional<double> budget_error, const Encoding& encoding) const;
    Encoded encode_until_it_holds(Attempt attempt, Encoding encoding);
    Assembly assemble_attempt(Attempt& attempt, const Encoding& encoding);
    Written write(const Attempt& attempt, const Assembly& assembly, const Encoding& encoding) const;
    Encoded measure(Attempt& attempt, Assembly assembly, const Encoding& encoding) const;

    const Production& production_;
    Blocks blocks_;
    std::vector<std::optional<Shares>> shares_;           // chosen at the first error
    std::vector<std::optional<Geometry>> last_geometry_;  // most corrections touch only clips, or only one asset
};

}  // namespace packer
