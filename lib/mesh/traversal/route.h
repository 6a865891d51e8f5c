// One way of coding a surface: the encoder's settings, and what follows from them.
#pragma once

#include <memory>

#include "lib/mesh/polygons/quads.h"
#include "lib/mesh/traversal/plan.h"

namespace packer {

struct SurfaceSettings {
    Pairing pairing = Pairing::none;
    uint32_t seed_variant = 1;  // for choose_seeds
    uint32_t stages = 0;        // each as pk::surface::option_of gives it; the pairing decides on quads
    uint32_t tolerance = 2;     // as in pk::surface::Header

    bool has(pk::MeshStage stage) const;
    SurfaceSettings toggled(pk::MeshStage stage) const;
    bool operator==(const SurfaceSettings&) const = default;
};

struct Route {
    std::shared_ptr<const HalfEdges> mesh;
    std::vector<uint32_t> seeds;
    uint32_t options = 0;  // as in pk::surface::Header

    bool operator==(const Route&) const = default;
};

Route make_route(const GridPolygons& polygons, const SurfaceSettings& settings);

// The same, where `mesh` is already paired as the settings say.
Route make_route(std::shared_ptr<const HalfEdges> mesh, const SurfaceSettings& settings);

// The surface is left in the writer's scratch memory.
pk::Surface write_route(RangeWriter& writer, const Route& route);

// The same surface in a fraction of the time, but not its bytes, for it leaves out the model of the points. `origins`
// gets the mesh's corner for each of its.
pk::Surface rehearse_route(RangeWriter& writer, const Route& route, std::vector<uint32_t>& origins);

}  // namespace packer
