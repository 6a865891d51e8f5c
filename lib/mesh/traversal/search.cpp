#include "lib/mesh/traversal/search.h"

#include <algorithm>
#include <map>

#include "formats/codec/surface/header.h"
#include "lib/mesh/polygons/looks.h"
#include "lib/mesh/polygons/sample.h"
#include "lib/mesh/polygons/seeds.h"

namespace packer {
namespace {

using pk::MeshStage;

// At the default effort; each step of effort doubles or halves them.
constexpr size_t sampled_faces = 3000, faces_per_sampled_face = 4;
constexpr size_t whole_faces = 12000;   // the most to search in full, where a sample cannot stand for the rest
constexpr size_t budget_faces = 24000;  // that one descent may price
constexpr size_t seed_budget_faces = 2000;
constexpr size_t usual_trials = 4;       // of a whole surface
constexpr size_t trials_of_smooth = 10;  // the first guess suits it less

// Setting up a trial takes about as long as coding so many faces.
constexpr size_t faces_of_setting_up = 100;

// No sample is smaller, and no smaller surface is smooth for long enough to train `neighbour_fit`.
constexpr size_t fewest_telling_faces = 750;

// On a large surface, a stage must save this share of the bytes to be worth the decoder's time. Dearest first.
constexpr std::pair<MeshStage, double> tolls[] = {
    {MeshStage::dictionaries, 0.1}, {MeshStage::patches, 0.04}, {MeshStage::mirrors, 0.005}};

// Small surfaces are mostly made by hand, and gain from these.
constexpr MeshStage hand_made_stages[] = {MeshStage::mirrors, MeshStage::dictionaries, MeshStage::patches};

double toll_of(const SurfaceSettings& settings) {
    for (const auto& [stage, toll] : tolls) {
        if (settings.has(stage)) return toll;
    }
    return 0;
}

size_t by_effort(size_t amount, const Encoding& encoding) {
    return (amount << encoding.effort) >> Encoding::default_effort;
}

// A surface's faces, joined in each way that has been asked for.
class PairedFaces {
public:
    explicit PairedFaces(const GridPolygons& polygons) : polygons_(polygons) {
        meshes_[Pairing::none] = std::make_shared<HalfEdges>(connect_faces(polygons));
    }

    const GridPolygons& polygons() const { return polygons_; }
    size_t count() const { return polygons_.face_starts.size() - 1; }

    // Pairings with one result share it.
    const std::shared_ptr<const HalfEdges>& as(Pairing pairing) {
        if (const auto known = meshes_.find(pairing); known != meshes_.end()) return known->second;
        HalfEdges mesh = pair_triangles(*meshes_[Pairing::none], polygons_.corner_keys, pairing);
        const auto same = std::ranges::find(
            meshes_, mesh.sources, [](const auto& each) -> const auto& { return each.second->sources; });
        return meshes_[pairing] = same != meshes_.end() ? same->second : std::make_shared<HalfEdges>(std::move(mesh));
    }

    Route route(const SurfaceSettings& settings) { return make_route(as(settings.pairing), settings); }

private:
    const GridPolygons& polygons_;
    std::map<Pairing, std::shared_ptr<const HalfEdges>> meshes_;
};

// Changes one setting at a time, and keeps each change that makes the surface smaller.
class Descent {
public:
    // The start counts among the trials, but is priced only if there is another.
    Descent(PairedFaces& faces, const Encoding& encoding, const SurfaceSettings& start, size_t most_trials,
            bool pays_tolls)
        : faces_(faces), encoding_(encoding), most_trials_(most_trials), pays_tolls_(pays_tolls), best_(start) {}

    const SurfaceSettings& best() const { return best_; }
    size_t tried_faces() const { return tried_.size() * faces_.count(); }

    void allow(size_t most_trials) { most_trials_ = most_trials; }

    bool attempt(const SurfaceSettings& settings) {
        if (std::max<size_t>(tried_.size(), 1) >= most_trials_ || settings == best_) return false;
        if (tried_.empty()) best_bits_ = price(best_);
        const double bits = price(settings);
        if (bits >= best_bits_) return false;
        best_ = settings;
        best_bits_ = bits;
        return true;
    }

    bool try_stage(MeshStage stage) { return encoding_.allowed.has(stage) && attempt(best_.toggled(stage)); }

    void try_pairing(Pairing pairing) {
        if (encoding_.allowed.has(MeshStage::quads)) attempt(with(&SurfaceSettings::pairing, pairing));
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

    void try_seeds(uint32_t first, size_t end) {
        for (uint32_t variant = first; variant < end; variant++) attempt(with(&SurfaceSettings::seed_variant, variant));
    }

private:
    template <class Value>
    SurfaceSettings with(Value SurfaceSettings::*setting, Value value) const {
        SurfaceSettings settings = best_;
        settings.*setting = value;
        return settings;
    }

    // Infinite if other settings have led to the same route.
    double price(const SurfaceSettings& settings) {
        Route route = faces_.route(settings);
        if (std::ranges::find(tried_, route) != tried_.end()) return INFINITY;
        RangeWriter writer;
        write_route(writer, route);
        double bits = writer.bits();
        if (pays_tolls_) bits *= 1 + toll_of(settings);
        tried_.push_back(std::move(route));
        return bits;
    }

    PairedFaces& faces_;
    const Encoding& encoding_;
    size_t most_trials_;
    bool pays_tolls_;
    std::vector<Route> tried_;
    SurfaceSettings best_;
    double best_bits_ = 0;
};

bool is_hand_made(const SurfaceSettings& settings) {
    return settings.has(MeshStage::dictionaries) || settings.has(MeshStage::patches);
}

class RouteSearch {
public:
    RouteSearch(const GridPolygons& polygons, const Encoding& encoding) : faces_(polygons), encoding_(encoding) {}

    SearchedRoute run() {
        const SurfaceSettings settings = search();
        return {faces_.route(settings), tried_faces_};
    }

private:
    SurfaceSettings search() {
        const bool is_boxy = looks_boxy(*faces_.as(Pairing::none));
        if (!is_boxy && faces_.count() > std::max(by_effort(sampled_faces, encoding_), sampled_faces)) {
            if (const SurfaceSettings settings = search_sample(); !is_hand_made(settings))
                return confirm_scan(settings);
        }
        const SurfaceSettings start = likely_hand_made();
        if (!fits_whole()) return faces_.count() > whole_faces ? try_fit_on_sample(start) : start;

        // The changes that tend to save most come first.
        const bool may_be_smooth = faces_.count() >= fewest_telling_faces;
        const size_t trials = std::max<size_t>(whole_trials(usual_trials), may_be_smooth ? 2 : 0);
        Descent descent(faces_, encoding_, start, trials, false);
        if (may_be_smooth && descent.try_stage(MeshStage::neighbour_fit)) {
            descent.allow(whole_trials(trials_of_smooth));
            descent.try_pairing(Pairing::none);
            descent.try_tolerances();
            descent.try_stage(MeshStage::patches);
        }
        descent.try_seeds(2, 3);
        descent.try_seeds(0, 4);
        descent.try_pairing(start.pairing == Pairing::by_order ? Pairing::by_shape : Pairing::by_order);
        descent.try_stage(MeshStage::mirrors);
        descent.try_tolerances();
        descent.try_stage(MeshStage::neighbour_fit);
        descent.try_stage(MeshStage::patches);
        descent.try_pairing(Pairing::none);
        descent.try_stage(MeshStage::dictionaries);
        descent.try_seeds(4, seed_tries());
        return finish(descent);
    }

    // A sample hides much of what repeats.
    SurfaceSettings confirm_scan(SurfaceSettings settings) {
        if (may_have_copies(*faces_.as(Pairing::none))) settings = with(settings, {{MeshStage::patches}});
        if (!fits_whole()) return settings;
        Descent descent(faces_, encoding_, settings, 2, true);
        descent.attempt(likely_hand_made());
        return finish(descent);
    }

    GridPolygons take_sample() const {
        const size_t size = by_effort(std::min(sampled_faces, faces_.count() / faces_per_sampled_face), encoding_);
        return sample_faces(faces_.polygons(), std::max(size, fewest_telling_faces));
    }

    // A terrain repeats its coordinates, and is smooth too.
    SurfaceSettings try_fit_on_sample(const SurfaceSettings& start) {
        const GridPolygons sample = take_sample();
        PairedFaces sampled(sample);
        Descent descent(sampled, encoding_, start, 2, false);
        descent.try_stage(MeshStage::neighbour_fit);
        return finish(descent);
    }

    // Starts from what suits a scan, which is also the quickest to try.
    SurfaceSettings search_sample() {
        const SurfaceSettings start = with({}, {{MeshStage::neighbour_fit}});
        const GridPolygons sample = take_sample();
        PairedFaces sampled(sample);
        Descent descent(sampled, encoding_, start, SIZE_MAX, true);
        if (fits_whole()) {
            descent.try_pairing(likely_pairing());
        } else {
            descent.try_pairing(Pairing::by_order);
            descent.try_pairing(Pairing::by_shape);
        }
        descent.try_stage(MeshStage::mirrors);
        if (!descent.try_stage(MeshStage::patches)) descent.try_stage(MeshStage::dictionaries);
        if (!is_hand_made(descent.best())) descent.try_tolerances();
        return finish(descent);
    }

    SurfaceSettings likely_hand_made() { return with({.pairing = likely_pairing(), .tolerance = 1}, hand_made_stages); }

    Pairing likely_pairing() {
        if (!encoding_.allowed.has(MeshStage::quads)) return Pairing::none;
        const HalfEdges &unpaired = *faces_.as(Pairing::none), &paired = *faces_.as(Pairing::by_order);
        if (paired.face_count() == unpaired.face_count() || has_polygons(unpaired)) return Pairing::none;
        return were_split_in_order(unpaired, paired) ? Pairing::by_order : Pairing::by_shape;
    }

    SurfaceSettings with(SurfaceSettings settings, std::span<const MeshStage> stages) const {
        for (const MeshStage stage : stages) {
            if (encoding_.allowed.has(stage)) settings.stages |= pk::surface::option_of(stage);
        }
        return settings;
    }

    bool fits_whole() const { return faces_.count() <= by_effort(whole_faces, encoding_); }

    size_t whole_trials(size_t usual) const {
        const size_t faces = std::min(usual * (faces_.count() + faces_of_setting_up / 4), budget_faces);
        return by_effort(faces, encoding_) / (faces_.count() + faces_of_setting_up);
    }

    size_t seed_tries() const {
        return std::clamp<size_t>(by_effort(seed_budget_faces, encoding_) / (faces_.count() + 200), 2, 256);
    }

    SurfaceSettings finish(const Descent& descent) {
        tried_faces_ += descent.tried_faces();
        return descent.best();
    }

    PairedFaces faces_;
    const Encoding& encoding_;
    size_t tried_faces_ = 0;
};

}  // namespace

SearchedRoute search_route(const GridPolygons& polygons, const Encoding& encoding) {
    return RouteSearch(polygons, encoding).run();
}

}  // namespace packer
