#include "lib/mesh/fast/plan_surface.h"

#include <algorithm>
#include <map>

#include "lib/mesh/fast/halves.h"
#include "lib/mesh/fast/write_crafted.h"
#include "lib/mesh/fast/write_smooth.h"
#include "lib/mesh/polygons/looks.h"
#include "lib/mesh/polygons/quads.h"
#include "lib/mesh/polygons/sample.h"

namespace packer::fast {
namespace {

using pk::MeshStage;

// A crafted face takes about twice as long to read as a smooth one, and a mirror image's far less than either.
constexpr double crafted_toll = 1.3, mirrored_share = 0.9;

// At the default effort; each two steps of effort double or halve them.
constexpr size_t most_searched_faces = 12'000, sampled_faces = 3000, training_samples = 12'000;

size_t by_effort(size_t amount, int effort) {
    return (amount << (effort + 1) / 2) >> (Encoding::default_effort + 1) / 2;
}

struct Settings {
    Pairing pairing = Pairing::none;
    bool is_crafted = false;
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
    Attempt best;

    SurfaceSearch(const GridPolygons& polygons, const Encoding& encoding)
        : polygons_(polygons), encoding_(encoding), unpaired_(connect_simple_faces(polygons)) {}

    const HalfEdges& unpaired() const { return unpaired_; }

    // The pairing that suits a mesh that was made by hand, if the effort allows only one.
    Pairing usual_pairing() const {
        return encoding_.allowed.has(MeshStage::quads) && !has_polygons(unpaired_) ? Pairing::by_order : Pairing::none;
    }

    void try_smooth(Pairing pairing, uint32_t training_rounds) {
        const SmoothEffort effort = {encoding_.allowed.has(MeshStage::neighbour_fit) ? training_rounds : 0,
                                     by_effort(training_samples, encoding_.effort)};
        attempt({pairing, false},
                [&](Recording& out, Script& script, bool has_image) { write_smooth(out, script, has_image, effort); });
    }

    void try_crafted(Pairing pairing) {
        const auto level = uint32_t(encoding_.effort);
        const CraftedEffort effort = {4 + level * level, 12 * (1 + level)};
        attempt({pairing, true},
                [&](Recording& out, Script& script, bool has_image) { write_crafted(out, script, has_image, effort); });
    }

    // Both kinds, with the pairings that are worth their time. A smooth best is not yet trained in full.
    void try_kinds() {
        const Pairing usual = usual_pairing();
        const bool may_craft = encoding_.allowed.has(MeshStage::patches), is_boxy = may_craft && looks_boxy(unpaired_);
        if (may_craft) try_crafted(usual);
        const bool has_triangles = unpaired_.corner_count() < 4 * unpaired_.face_count();
        const bool tries_shapes =
            encoding_.allowed.has(MeshStage::quads) && has_triangles && encoding_.effort >= 3 &&
            (encoding_.effort >= 7 || usual == Pairing::none || !were_split_in_order(unpaired_, paired(usual).mesh));
        if (!is_boxy || encoding_.effort >= 3) try_smooth(usual, 1);
        if ((!is_boxy || !best.settings.is_crafted) && usual != Pairing::none) try_smooth(Pairing::none, 1);
        if (tries_shapes && best.settings.is_crafted) try_crafted(Pairing::by_shape);
        if (tries_shapes && !best.settings.is_crafted) try_smooth(Pairing::by_shape, 1);
    }

private:
    // Keeps it if it is the best so far.
    template <class Write>
    void attempt(const Settings& settings, Write write) {
        const Paired& own = paired(settings.pairing);
        const std::optional<Halves>& halves = own.halves;
        Script script = halves ? trace_spiral(own.mesh, halves->twins, halves->seeds, !settings.is_crafted)
                               : trace_spiral(own.mesh, own.mesh.twins, own.seeds, !settings.is_crafted);
        pk::Stages stages;
        if (script.has_diagonals()) stages.add(MeshStage::quads);
        if (settings.is_crafted) stages.add(MeshStage::patches);
        if (halves) stages.add(MeshStage::mirrors);
        Recording out;
        write(out, script, halves.has_value());
        if (halves) write_mirror_image(out, own.mesh, *halves, script);
        const double price = out.bits() * (settings.is_crafted ? crafted_toll : 1) * (halves ? mirrored_share : 1);
        if (price >= best.price) return;
        for (uint32_t& corner : script.corners) corner = own.mesh.source(corner);
        best = {settings, {std::move(script), out.take_events()}, stages, price};
    }

    const Paired& paired(Pairing pairing) {
        const auto [entry, is_new] = paired_.try_emplace(pairing);
        Paired& result = entry->second;
        if (!is_new) return result;
        result.mesh = pairing == Pairing::none ? unpaired_ : pair_triangles(unpaired_, polygons_.corner_keys, pairing);
        const Components components = find_components(result.mesh);
        result.seeds = choose_seeds(result.mesh, components, 1);
        if (encoding_.allowed.has(MeshStage::mirrors) && !polygons_.keeps_components)
            result.halves = find_halves(result.mesh, components, result.seeds);
        return result;
    }

    const GridPolygons& polygons_;
    const Encoding& encoding_;
    HalfEdges unpaired_;
    std::map<Pairing, Paired> paired_;
};

// A sample shows the copies that lie near each other, but not those of whole components.
void search_large(SurfaceSearch& search, const GridPolygons& polygons, const Encoding& encoding,
                  uint32_t training_rounds) {
    const GridPolygons sample = sample_faces(polygons, by_effort(sampled_faces, encoding.effort));
    SurfaceSearch trial(sample, encoding);
    trial.try_kinds();
    const Settings& found = trial.best.settings;
    if (found.is_crafted) return search.try_crafted(found.pairing);
    search.try_smooth(found.pairing, training_rounds);
    // The many weights of triangles pay only over the whole.
    if (found.pairing != Pairing::none && encoding.effort >= 3) search.try_smooth(Pairing::none, training_rounds);
    if (encoding.allowed.has(MeshStage::patches) && may_have_copies(search.unpaired()))
        search.try_crafted(found.pairing);
}

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    const auto training_rounds = uint32_t(1 + (encoding.effort + 1) / 3);
    SurfaceSearch search(polygons, encoding);
    if (search.unpaired().face_count() >
        std::max(by_effort(most_searched_faces, encoding.effort), most_searched_faces / 2)) {
        search_large(search, polygons, encoding, training_rounds);
    } else {
        search.try_kinds();
        if (!search.best.settings.is_crafted && training_rounds > 1)
            search.try_smooth(search.best.settings.pairing, training_rounds);
    }
    const auto code = std::make_shared<const SurfaceCode>(std::move(search.best.code));
    return {.surface = code->script.surface,
            .source_corners = code->script.corners.data(),
            .stages = search.best.stages,
            .choices = code};
}

}  // namespace packer::fast
