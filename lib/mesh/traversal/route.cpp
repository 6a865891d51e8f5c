#include "lib/mesh/traversal/route.h"

#include "formats/codec/surface/read_surface.h"
#include "lib/mesh/polygons/seeds.h"
#include "lib/mesh/traversal/guide.h"

namespace packer {
namespace {

// The order of the faces and their matches follow from the points, whatever those cost.
struct RehearsalGuide : Guide {
    using Guide::Guide;
    static constexpr bool skips_points = true;
};

}  // namespace

bool SurfaceSettings::has(pk::MeshStage stage) const { return stages & pk::surface::option_of(stage); }

SurfaceSettings SurfaceSettings::toggled(pk::MeshStage stage) const {
    SurfaceSettings result = *this;
    result.stages ^= pk::surface::option_of(stage);
    return result;
}

Route make_route(const GridPolygons& polygons, const SurfaceSettings& settings) {
    const auto mesh = std::make_shared<HalfEdges>(connect_faces(polygons));
    if (settings.pairing != Pairing::none) *mesh = pair_triangles(*mesh, polygons.corner_keys, settings.pairing);
    return make_route(mesh, settings);
}

Route make_route(std::shared_ptr<const HalfEdges> mesh, const SurfaceSettings& settings) {
    Route route = {std::move(mesh), {}, settings.stages};
    route.seeds = choose_seeds(*route.mesh, find_components(*route.mesh), settings.seed_variant);
    if (settings.pairing != Pairing::none) route.options |= pk::surface::option_of(pk::MeshStage::quads);
    if (settings.has(pk::MeshStage::mirrors) || settings.has(pk::MeshStage::patches)) {
        route.options |= settings.tolerance << pk::surface::Header::tolerance_shift;
    }
    return route;
}

pk::Surface write_route(RangeWriter& writer, const Route& route) {
    Guide guide(route);
    return pk::surface::code_surface(writer, guide);
}

pk::Surface rehearse_route(RangeWriter& writer, const Route& route, std::vector<uint32_t>& origins) {
    Route bare = route;
    bare.options &= ~pk::surface::option_of(pk::MeshStage::dictionaries);
    RehearsalGuide guide(bare);
    const pk::Surface surface = pk::surface::code_surface(writer, guide);
    origins = guide.take_origins();
    return surface;
}

}  // namespace packer
