#include "lib/mesh/traversal/surface/search.h"

#include <algorithm>
#include <map>

#include "formats/codec/surface/header.h"
#include "lib/mesh/traversal/surface/sample.h"
#include "lib/mesh/traversal/surface/seeds.h"

namespace packer {
namespace {

using pk::MeshStage;

// At the default effort; each step of effort doubles or halves them.
constexpr size_t sampled_faces = 3000;
constexpr size_t whole_faces = 12000;   // the most to search in full, where a sample cannot stand for the rest
constexpr size_t budget_faces = 24000;  // that one descent may price
constexpr size_t seed_budget_faces = 2000;

// On a large surface, a stage must save this share of the bytes to be worth the decoder's time.
constexpr std::pair<MeshStage, double> tolls[] = {
    {MeshStage::dictionaries, 0.1}, {MeshStage::patches, 0.04}, {MeshStage::mirrors, 0.005}};

// Small surfaces are mostly made by hand, and gain from these.
constexpr MeshStage hand_made_stages[] = {MeshStage::mirrors, MeshStage::dictionaries, MeshStage::patches};

size_t by_effort(size_t amount, const Encoding& encoding) {
    return (amount << encoding.effort) >> Encoding::default_effort;
}
size_t face_count(const GridPolygons& polygons) { return polygons.face_starts.size() - 1; }

// Changes one setting at a time, and keeps each change that makes the surface smaller.
class Descent {
public:
    Descent(const GridPolygons& polygons, const Encoding& encoding, const SurfaceSettings& start, bool pays_tolls)
        : polygons_(polygons), encoding_(encoding), pays_tolls_(pays_tolls), best_(start) {
        meshes_[Pairing::none] = std::make_shared<HalfEdges>(connect_faces(polygons));
        best_bits_ = price(start);
    }

    const SurfaceSettings& best() const { return best_; }

    bool try_stage(MeshStage stage) { return encoding_.allowed.has(stage) && attempt(best_.toggled(stage)); }

    void try_pairings() {
        if (!encoding_.allowed.has(MeshStage::quads)) return;
        for (const Pairing pairing : {Pairing::by_order, Pairing::by_shape, Pairing::none}) {
            attempt(with(&SurfaceSettings::pairing, pairing));
        }
    }

    void try_tolerances() {
        if (!best_.has(MeshStage::mirrors) && !best_.has(MeshStage::patches)) return;
        const uint32_t start = best_.tolerance;
        for (uint32_t looser = start + 1; looser <= pk::surface::Header::greatest_tolerance; looser++) {
            if (!attempt(with(&SurfaceSettings::tolerance, looser))) break;
        }
        if (best_.tolerance > start) return;
        while (best_.tolerance > 0) {
            if (!attempt(with(&SurfaceSettings::tolerance, best_.tolerance - 1))) break;
        }
    }

    void try_seeds(size_t count) {
        for (uint32_t variant = 0; variant < count; variant++) attempt(with(&SurfaceSettings::seed_variant, variant));
    }

private:
    template <class Value>
    SurfaceSettings with(Value SurfaceSettings::*setting, Value value) const {
        SurfaceSettings settings = best_;
        settings.*setting = value;
        return settings;
    }

    bool attempt(const SurfaceSettings& settings) {
        if (tried_.size() * face_count(polygons_) > by_effort(budget_faces, encoding_)) return false;
        if (std::ranges::find(tried_, settings) != tried_.end()) return false;
        const double bits = price(settings);
        if (bits >= best_bits_) return false;
        best_ = settings;
        best_bits_ = bits;
        return true;
    }

    double price(const SurfaceSettings& settings) {
        tried_.push_back(settings);
        const HalfEdges& unpaired = *meshes_[Pairing::none];
        std::shared_ptr<const HalfEdges>& mesh = meshes_[settings.pairing];
        if (!mesh)
            mesh = std::make_shared<HalfEdges>(pair_triangles(unpaired, polygons_.corner_keys, settings.pairing));
        const auto bits_with = [&](auto&& writer) {
            write_route(writer, make_route(mesh, settings));
            return writer.bits();
        };
        double bits = encoding_.profile == Profile::min ? bits_with(RangeWriter()) : bits_with(StreamWriter());
        for (const auto& [stage, toll] : tolls) bits *= pays_tolls_ && settings.has(stage) ? 1 + toll : 1;
        return bits;
    }

    const GridPolygons& polygons_;
    const Encoding& encoding_;
    bool pays_tolls_;
    std::map<Pairing, std::shared_ptr<const HalfEdges>> meshes_;
    std::vector<SurfaceSettings> tried_;
    SurfaceSettings best_;
    double best_bits_;
};

SurfaceSettings with_stages(SurfaceSettings settings, std::span<const MeshStage> stages, const Encoding& encoding) {
    for (const MeshStage stage : stages) {
        if (encoding.allowed.has(stage)) settings.stages |= pk::surface::option_of(stage);
    }
    return settings;
}

size_t seed_tries(const GridPolygons& polygons, const Encoding& encoding) {
    return std::clamp<size_t>(by_effort(seed_budget_faces, encoding) / (face_count(polygons) + 200), 2, 256);
}

SurfaceSettings search_streams(const GridPolygons& polygons, const Encoding& encoding, bool is_whole) {
    Descent descent(polygons, encoding, {.tolerance = 0}, !is_whole);
    descent.try_pairings();
    descent.try_stage(MeshStage::mirrors);
    if (is_whole) descent.try_seeds(seed_tries(polygons, encoding));
    return descent.best();
}

SurfaceSettings search_whole(const GridPolygons& polygons, const Encoding& encoding, const SurfaceSettings& start) {
    Descent descent(polygons, encoding, start, false);
    descent.try_pairings();
    descent.try_stage(MeshStage::neighbour_fit);
    descent.try_tolerances();
    descent.try_seeds(seed_tries(polygons, encoding));
    for (const MeshStage stage : hand_made_stages) descent.try_stage(stage);
    return descent.best();
}

bool is_hand_made(const SurfaceSettings& settings) {
    return settings.has(MeshStage::dictionaries) || settings.has(MeshStage::patches);
}

// Starts from what suits a scan, which is also the quickest to try.
SurfaceSettings search_sample(const GridPolygons& sample, const Encoding& encoding) {
    Descent descent(sample, encoding, with_stages({}, {{MeshStage::neighbour_fit}}, encoding), true);
    descent.try_pairings();
    descent.try_stage(MeshStage::mirrors);
    if (!descent.try_stage(MeshStage::patches)) descent.try_stage(MeshStage::dictionaries);
    if (!is_hand_made(descent.best())) descent.try_tolerances();
    return descent.best();
}

// Whether a tenth of the corners are in components of the same size as another, which a sample could not show.
bool may_have_copies(const GridPolygons& polygons) {
    const Components components = find_components(connect_faces(polygons));
    size_t repeated = 0;
    for (size_t i = 1; i < components.size(); i++) {
        if (components[i].size() == components[i - 1].size()) repeated += components[i].size();
    }
    return repeated > polygons.vertices.size() / 10;
}

}  // namespace

SurfaceSettings search_settings(const GridPolygons& polygons, const Encoding& encoding) {
    const size_t sample_size = std::max(by_effort(sampled_faces, encoding), sampled_faces / 4);
    const bool fits_whole = face_count(polygons) <= by_effort(whole_faces, encoding);
    if (encoding.profile != Profile::min) {
        return fits_whole ? search_streams(polygons, encoding, true)
                          : search_streams(sample_faces(polygons, 2 * sample_size), encoding, false);
    }
    SurfaceSettings settings;
    if (face_count(polygons) > sample_size) {
        settings = search_sample(sample_faces(polygons, sample_size), encoding);
        if (!is_hand_made(settings)) {
            return may_have_copies(polygons) ? with_stages(settings, {{MeshStage::patches}}, encoding) : settings;
        }
    }
    settings = with_stages(settings, hand_made_stages, encoding);
    const bool all_triangles = polygons.vertices.size() == 3 * face_count(polygons);
    if (fits_whole && all_triangles && encoding.allowed.has(MeshStage::quads)) settings.pairing = Pairing::by_order;
    return fits_whole ? search_whole(polygons, encoding, settings) : settings;
}

}  // namespace packer
