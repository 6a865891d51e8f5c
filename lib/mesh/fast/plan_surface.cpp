#include "lib/mesh/fast/plan_surface.h"

#include <algorithm>
#include <map>

#include "/tmp/f/knob.h"
#include "lib/mesh/fast/halves.h"
#include "lib/mesh/fast/write_crafted.h"
#include "lib/mesh/fast/write_smooth.h"
#include "lib/mesh/traversal/surface/quads.h"
#include "lib/mesh/traversal/surface/sample.h"

namespace packer::fast {
namespace {

using pk::MeshStage;

struct Settings {
    Pairing pairing = Pairing::none;
    bool is_crafted = false;
    bool uses_halves = true;  // if there are any
};

// A mesh with its triangles paired in one way.
struct Paired {
    HalfEdges mesh;
    std::vector<uint32_t> seeds;
    std::optional<Halves> halves;
};

struct Attempt {
    Settings settings;
    SurfaceCode code;
    pk::Stages stages;
    double price = INFINITY;  // its bits, with a toll for the decoder's time
};

class SurfaceSearch {
public:
    SurfaceSearch(const GridPolygons& polygons, const Encoding& encoding)
        : polygons_(polygons), encoding_(encoding), unpaired_(connect_simple_faces(polygons)) {}

    Attempt best;

    const HalfEdges& mesh(Pairing pairing) { return paired(pairing).mesh; }
    bool has_halves(Pairing pairing) { return paired(pairing).halves.has_value(); }

    // Keeps it if it is the best so far.
    void attempt(const Settings& settings, uint32_t training_rounds) {
        const Paired& own = paired(settings.pairing);
        const Halves* const halves = settings.uses_halves && own.halves ? &*own.halves : nullptr;
        Script script = halves ? trace_spiral(own.mesh, halves->twins, halves->seeds, !settings.is_crafted)
                               : trace_spiral(own.mesh, own.mesh.twins, own.seeds, !settings.is_crafted);
        pk::Stages stages;
        if (script.has_diagonals()) stages.add(MeshStage::quads);
        Recording out;
        if (settings.is_crafted) {
            const uint32_t effort = encoding_.effort;
            write_crafted(
                out, script, halves,
                {uint32_t(KNOB(CANDS, 4) + effort * effort * KNOB(CE, 2)), uint32_t(KNOB(FOLLOW, 24) * (1 + effort))});
            stages.add(MeshStage::patches);
        } else {
            const bool trains = encoding_.allowed.has(MeshStage::neighbour_fit);
            write_smooth(out, script, halves,
                         {trains ? training_rounds : 0, size_t{2000} << (encoding_.effort + 1) / 2});
        }
        if (halves) {
            write_mirror_image(out, own.mesh, *halves, script);
            stages.add(MeshStage::mirrors);
        }
        const double price = out.bits() * (settings.is_crafted ? KNOB(TOLL, 1.1) : 1) *
                             (halves ? 1 - KNOB(HT, 0.2) * halves->corner_count / own.mesh.corner_count() : 1);
        if (KNOB(V, 0))
            fprintf(stderr, "  faces %u pairing %d crafted %d halves %zu: %.0f\n", own.mesh.face_count(),
                    int(settings.pairing), settings.is_crafted, halves ? halves->corner_count : 0, out.bits() / 8);
        if (price >= best.price) return;
        for (uint32_t& corner : script.corners) corner = own.mesh.source(corner);
        best = {settings, {std::move(script), out.take_events()}, stages, price};
    }

private:
    const Paired& paired(Pairing pairing) {
        const auto [entry, is_new] = paired_.try_emplace(pairing);
        Paired& result = entry->second;
        if (!is_new) return result;
        result.mesh = pairing == Pairing::none ? unpaired_ : pair_triangles(unpaired_, polygons_.corner_keys, pairing);
        const Components components = find_components(result.mesh);
        result.seeds = choose_seeds(result.mesh, components, KNOB(SEED, 0));
        if (encoding_.allowed.has(MeshStage::mirrors) && !polygons_.keeps_components)
            result.halves = find_halves(result.mesh, components, result.seeds);
        return result;
    }

    const GridPolygons& polygons_;
    const Encoding& encoding_;
    HalfEdges unpaired_;
    std::map<Pairing, Paired> paired_;
};

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    SurfaceSearch search(polygons, encoding);
    for (const Pairing pairing : {Pairing::none, Pairing::by_order, Pairing::by_shape}) {
        search.attempt({pairing, false}, 1);
    }
    if (!search.best.settings.is_crafted) search.attempt(search.best.settings, KNOB(ROUNDS, 3));
    if (polygons.face_starts.size() < 20000) {
        for (const Pairing pairing : {Pairing::by_order, Pairing::by_shape}) {
            search.attempt({pairing, true, false}, 0);
            if (search.has_halves(pairing)) search.attempt({pairing, true, true}, 0);
        }
    }
    if (KNOB(V, 0))
        fprintf(stderr, " chose %d crafted %d halves %d\n", int(search.best.settings.pairing),
                search.best.settings.is_crafted, search.best.stages.has(MeshStage::mirrors));
    const auto code = std::make_shared<const SurfaceCode>(std::move(search.best.code));
    return {.surface = code->script.surface,
            .source_corners = code->script.corners.data(),
            .stages = search.best.stages,
            .choices = code};
}

}  // namespace packer::fast
