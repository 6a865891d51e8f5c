#include "lib/mesh/traversal/plan.h"

#include "formats/codec/surface/header.h"
#include "lib/mesh/traversal/search.h"

namespace packer {

struct SurfaceChoices {
    Route route;
    Writer memory{pk::all_stages};  // holds the plan's surface
    std::vector<uint32_t> source_corners;
};

namespace {

pk::Surface copy_surface(pk::Surface surface, Writer& memory) {
    const auto copy = [&]<class T>(T*& array, size_t count) {
        if (array) array = std::copy_n(array, count, memory.keep<T>(count)) - count;
    };
    copy(surface.points, surface.vertex_count);
    copy(surface.face_starts, surface.face_count + 1);
    copy(surface.diagonals, surface.face_count);
    copy(surface.vertices, surface.corner_count);
    copy(surface.twins, surface.corner_count);
    copy(surface.matches, surface.corner_count);
    return surface;
}

// What the decoder will have.
pk::Surface rehearse(SurfaceChoices& choices) {
    RangeWriter writer;
    return copy_surface(rehearse_route(writer, choices.route, choices.source_corners), choices.memory);
}

// The largest by which the decoder can shift the number of corners, and still have room for the vertices.
uint32_t vertex_shift(const pk::Surface& surface) {
    uint32_t shift = pk::surface::Header::greatest_vertex_shift;
    while (surface.corner_count >> shift < surface.vertex_count) shift--;
    return shift;
}

SurfacePlan plan_route(Route route) {
    const auto choices = std::make_shared<SurfaceChoices>();
    choices->route = std::move(route);

    SurfacePlan plan = {.surface = rehearse(*choices), .choices = choices};
    for (uint32_t& corner : choices->source_corners) corner = choices->route.mesh->source(corner);
    plan.source_corners = choices->source_corners.data();
    choices->route.options |= vertex_shift(plan.surface);
    using enum pk::MeshStage;
    for (const pk::MeshStage stage : {quads, mirrors, dictionaries, patches, neighbour_fit}) {
        if (choices->route.options & pk::surface::option_of(stage)) plan.stages.add(stage);
    }
    return plan;
}

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    return plan_route(search_route(polygons, encoding).route);
}

SurfacePlan plan_surface(const GridPolygons& faces, const SurfaceSettings& settings) {
    return plan_route(make_route(faces, settings));
}

void write_surface(RangeWriter& writer, const SurfacePlan& plan) {
    const auto mark = writer.mark();
    write_route(writer, static_cast<const SurfaceChoices*>(plan.choices.get())->route);
    writer.release(mark);
}

}  // namespace packer
