#pragma once

#include <span>
#include <vector>

#include "formats/codec/attributes/layer.h"
#include "lib/container/writer.h"
#include "lib/mesh/prepare/quantise.h"

namespace packer {

struct WedgeChoice {
    uint32_t source = pk::attributes::no_seams;
    pk::attributes::Wedges wedges = {};  // they last as long as the chooser
    std::vector<uint8_t> seams;          // if they are the layer's own
};

// Chooses each layer's wedges in turn. Seams cost bits and finding wedges costs time, so a layer takes those of earlier
// ones if they are hardly more than it needs.
class WedgeChooser {
public:
    // The attributes that must not change within a wedge.
    using Tied = std::vector<const QuantisedAttribute*>;

    WedgeChooser(const pk::attributes::Corners& corners, std::span<const uint32_t> corner_sources);

    WedgeChoice choose(const Tied& tied, bool by_island);

    // The source of the wedges that become vertices, once every layer has its own.
    uint32_t vertex_source();

private:
    using Wedges = pk::attributes::Wedges;

    WedgeChoice cheapest(const Tied& tied, bool by_island);
    Wedges wedges_between(const uint8_t* seams, bool by_island);
    std::vector<uint8_t> seams_of(const Tied& tied) const;
    bool are_equal_at(const Tied& tied, uint32_t corner, uint32_t other) const;
    bool are_constant_on(const Tied& tied, const Wedges& wedges) const;
    bool is_seamless(const Wedges& wedges) const { return wedges.of_corners == seamless_.of_corners; }

    const pk::attributes::Corners& corners_;
    std::span<const uint32_t> sources_;
    Writer memory_{pk::all_stages};
    Wedges seamless_;
    std::vector<uint8_t> seams_so_far_;
    std::vector<Wedges> chosen_;
};

}  // namespace packer
