// A batch's faces and positions with every choice made.
#pragma once

#include <memory>
#include <optional>

#include "formats/codec/mesh/placements.h"
#include "lib/container/item.h"
#include "lib/mesh/polygons/grid_polygons.h"
#include "lib/mesh/prepare/instances/instancing.h"

namespace packer {

struct PlannedPart {
    uint32_t step = 1;
    SurfacePlan plan;  // of a list, only the surface is set
};

struct GeometryPlan {
    bool is_list = false;
    std::vector<PlannedPart> parts;
    pk::Placements placements = {};
    pk::Stages stages;

    pk::Surface surface = {};               // what the decoder will make of the parts and placements
    std::vector<uint32_t> corner_vertices;  // for each of its corners, the batch's vertex
    std::shared_ptr<Writer> memory = std::make_shared<Writer>(pk::all_stages);  // holds the arrays
};

using SurfacePlanner = SurfacePlan (*)(const GridPolygons&, const Encoding&);

// `corner_keys` are empty, or equal where corners have equal attributes. `keeps_points` is as in GridPolygons. The
// result is empty if the surface codec left pieces of `instancing` entangled, so that they cannot be placed.
std::optional<GeometryPlan> plan_polygons(const Batch& batch, std::span<const uint32_t> corner_keys, bool keeps_points,
                                          const Instancing& instancing, const Encoding& encoding,
                                          SurfacePlanner plan_part);

// Unless the batch keeps its order, vertices with one `first_equal` are welded, and points are sorted in space.
GeometryPlan plan_list(const Batch& batch, std::span<const uint32_t> first_equal);

}  // namespace packer
