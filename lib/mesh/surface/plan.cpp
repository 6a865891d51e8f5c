#include "lib/mesh/surface/plan.h"

#include "formats/codec/surface/read_surface.h"
#include "lib/mesh/surface/guide.h"
#include "lib/mesh/surface/quads.h"

namespace packer {

struct SurfaceChoices {
    HalfEdges mesh;
    uint32_t options = 0, vertex_shift = 0;
    std::vector<pk::GridPoint> points;
    std::vector<uint32_t> face_starts, vertices, twins, matches, source_corners;
    std::vector<uint8_t> diagonals;
};

namespace {

template <class Writer>
void write_choices(Writer& writer, const SurfaceChoices& choices) {
    Guide guide(choices.mesh, choices.vertex_shift, choices.options);
    const auto mark = writer.mark();
    pk::code_surface(writer, guide);
    writer.release(mark);
}

template <class Writer>
SurfacePlan rehearse(HalfEdges mesh, uint32_t options) {
    const auto choices = std::make_shared<SurfaceChoices>();
    SurfaceChoices& c = *choices;
    c.mesh = std::move(mesh);
    c.options = options;
    Writer writer;
    Guide guide(c.mesh, 0, options);
    pk::Surface s = pk::code_surface(writer, guide);
    while (c.vertex_shift < 3 && s.vertex_count <= s.corner_count >> (c.vertex_shift + 1)) c.vertex_shift++;
    const auto own = [](auto& store, auto*& array, size_t count) {
        store.assign(array, array + count);
        array = store.data();
    };
    own(c.points, s.points, s.vertex_count);
    own(c.face_starts, s.face_starts, s.face_count + 1);
    own(c.diagonals, s.diagonals, s.face_count);
    own(c.vertices, s.vertices, s.corner_count);
    own(c.twins, s.twins, s.corner_count);
    if (s.matches) own(c.matches, s.matches, s.corner_count);
    for (const uint32_t origin : guide.origins()) c.source_corners.push_back(c.mesh.sources[origin]);
    return {s, c.source_corners.data(), {}, writer.bits(), choices};
}

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    const auto run = encoding.profile == Profile::min ? rehearse<RangeWriter> : rehearse<StreamWriter>;
    const HalfEdges mesh = connect_faces(polygons);
    SurfacePlan plain = run(mesh, 0);
    if (!encoding.allowed.has(pk::MeshStage::quads)) return plain;
    SurfacePlan paired = run(pair_triangles(mesh, polygons.corner_keys, Pairing::by_order), 1);
    paired.stages.add(pk::MeshStage::quads);
    return paired.bits < plain.bits ? paired : plain;
}

void write_surface(RangeWriter& writer, const SurfacePlan& plan) { write_choices(writer, *plan.choices); }
void write_surface(StreamWriter& writer, const SurfacePlan& plan) { write_choices(writer, *plan.choices); }

}  // namespace packer
