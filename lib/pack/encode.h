#pragma once

#include "lib/pack/judge.h"

namespace packer {

struct Encoded {
    Bytes bytes;
    std::vector<AssetResult> assets;
    std::vector<std::string> not_stored;
    std::vector<Item> items;
    std::shared_ptr<const LoadedFile> loaded;
};

// The one driver: divides the error, codes each item, writes, decodes and measures. It encodes one production, as often
// as a search needs.
class ProductionEncoder {
public:
    explicit ProductionEncoder(const Production& production)
        : production_(production), shares_(production.assets.size()) {}

    // `common_error` is for the assets without a precision of their own: in metres, or in an asset's own units if those
    // are unknown. The file is measured, and made again with tighter limits until it is within the error.
    Encoded encode(std::optional<double> common_error, const Encoding& encoding);

    // The same file before it is measured, for its size.
    Bytes draft(std::optional<double> common_error, const Encoding& encoding);

private:
    std::vector<Division> divide(std::optional<double> common_error, const std::vector<Tightening>& tightenings,
                                 const Encoding& encoding);
    std::vector<Tightening> no_tightenings() const;

    const Production& production_;
    std::vector<std::optional<Shares>> shares_;  // chosen at the first error, as they change little
};

}  // namespace packer
