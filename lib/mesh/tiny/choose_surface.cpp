#include "lib/mesh/tiny/choose_surface.h"

#include <algorithm>

#include "lib/base/xz.h"

namespace packer::tiny {
namespace {

using pk::MeshStage;

// Tuned on low-polygon props. The model makes like faces cheap by itself.
constexpr CopyPrices usual_prices = {.copy = 64, .patch = 32, .edge = 1};
constexpr CopyPrices other_prices[] = {{.copy = 32, .patch = 16, .edge = 0}, {.copy = 128, .patch = 64, .edge = 4}};
constexpr CopyPrices modelled_prices = {.copy = 256, .patch = 64, .edge = 4};
constexpr uint32_t fewest_copied_faces = 5;

// In bytes. A surface that is spelled unlike the others of its file has less to learn from them.
constexpr size_t price_of_uniform = 64;

// From this effort on, a small surface gets trials. At the default effort they have up to so many corners in all, and
// each step of effort doubles their number.
constexpr int effort_of_trials = 3;
constexpr size_t most_tried_corners = 30'000, most_trials = 12, corners_per_trial = 32;

// A long stream is priced by a few stretches of it.
size_t sampled_size(ByteView stream) {
    constexpr size_t stretch_count = 8, stretch_bytes = 2048;
    if (stream.size() <= stretch_count * stretch_bytes) return lzma_size(stream, 0);
    Bytes sample;
    for (size_t index = 0; index < stretch_count; index++)
        append(sample, stream.subspan(stream.size() / stretch_count * index, stretch_bytes));
    return lzma_size(sample, 0) * stream.size() / sample.size();
}

size_t compressed_size(const Script& script, Spelling spelling) {
    constexpr size_t small_block = 1 << 13;
    StreamWriter writer(script.stages);
    write_bytes(writer, script, spelling);
    const Bytes block = writer.finish();
    if (block.size() <= small_block) return lzma_size(block, 0);
    size_t size = 0;
    for (const StreamWriter::Stretch& stream : writer.stretches())
        size += sampled_size(ByteView(block).subspan(stream.start, stream.end - stream.start));
    return size;
}

// The faces of one pairing, and their symmetries.
struct Layout {
    PlacedFaces faces;
    Symmetries symmetries;
};

Layout lay_out(const GridPolygons& polygons, Pairing pairing, const pk::Stages& allowed) {
    Layout layout = {place_faces(polygons, allowed.has(MeshStage::quads) ? pairing : Pairing::none)};
    layout.symmetries.images.resize(layout.faces.mesh.face_count());
    if (allowed.has(MeshStage::patches) && !polygons.keeps_components)
        layout.symmetries = find_symmetries(layout.faces, fewest_copied_faces, allowed.has(MeshStage::mirrors));
    return layout;
}

// Changes one thing at a time, and keeps each change that pays.
class ByteSearch {
public:
    ByteSearch(const GridPolygons& polygons, const Encoding& encoding) : polygons_(polygons), encoding_(encoding) {}

    SurfaceChoices run() {
        const size_t trials = count_trials();
        try_pairing(Pairing::by_order);
        const bool has_pairs = best_.script.stages.has(MeshStage::quads);
        if (has_pairs && (trials > 0 || looks_scanned())) try_pairing(Pairing::none);
        if (has_pairs && trials > 0) try_pairing(Pairing::by_shape);
        if (trials > 0 && !layout_.symmetries.motions.empty()) {
            for (const CopyPrices& prices : other_prices) {
                std::vector<Run> runs = plan_runs(layout_.faces, layout_.symmetries, prices);
                if (offer(write_script(layout_.faces, runs), {best_.spelling})) runs_ = std::move(runs);
            }
        }
        try_starts(trials);
        return std::move(best_);
    }

private:
    size_t count_trials() const {
        if (encoding_.effort < effort_of_trials) return 0;
        const size_t corners = polygons_.vertices.size();
        const size_t usual = std::min({most_tried_corners / corners, most_trials, corners / corners_per_trial + 1});
        return usual ? std::max<size_t>((usual << encoding_.effort) >> Encoding::default_effort, 1) : 0;
    }

    // Whether pairing has left many triangles over.
    bool looks_scanned() const {
        constexpr size_t faces_per_triangle = 16;
        const std::vector<uint32_t>& sizes = best_.script.sizes;
        return size_t(std::ranges::count(sizes, 3)) * faces_per_triangle > sizes.size();
    }

    // On a fine mesh, faces are often alike by chance, and copying them only cuts it up.
    void try_pairing(Pairing pairing) {
        Layout layout = lay_out(polygons_, pairing, encoding_.allowed);
        std::vector<std::vector<Run>> plans = {plan_runs(layout.faces, layout.symmetries, usual_prices)};
        if (plans.front().size() > 1) plans.push_back(plan_one_run(layout.faces));
        const size_t before = least_;
        for (std::vector<Run>& runs : plans) {
            if (offer(write_script(layout.faces, runs), {Spelling::shortest, Spelling::uniform}))
                runs_ = std::move(runs);
        }
        if (least_ < before) layout_ = std::move(layout);
    }

    // Moves the start of each piece in turn.
    void try_starts(size_t trials) {
        std::vector<uint32_t> seeds(best_.script.piece_count);
        for (uint32_t trial = 0; trial < trials; trial++) {
            std::vector<uint32_t> moved = seeds;
            moved[trial % moved.size()] = trial + 1;
            if (offer(write_script(layout_.faces, runs_, moved), {best_.spelling})) seeds = std::move(moved);
        }
    }

    // Returns whether it is the best so far.
    bool offer(Script script, std::initializer_list<Spelling> spellings) {
        const size_t before = least_;
        for (const Spelling spelling : spellings) {
            const size_t size =
                compressed_size(script, spelling) + (spelling == Spelling::uniform ? price_of_uniform : 0);
            if (size >= least_) continue;
            least_ = size;
            best_.spelling = spelling;
        }
        if (least_ < before) best_.script = std::move(script);
        return least_ < before;
    }

    const GridPolygons& polygons_;
    const Encoding& encoding_;
    size_t least_ = SIZE_MAX;
    SurfaceChoices best_;
    Layout layout_;  // of the best
    std::vector<Run> runs_;
};

}  // namespace

// What is smaller in bytes is no smaller in the model, which is too slow to search with.
SurfaceChoices choose_surface(const GridPolygons& polygons, const Encoding& encoding) {
    if (!encoding.mesh_model_slots) return ByteSearch(polygons, encoding).run();
    const Layout layout = lay_out(polygons, Pairing::by_order, encoding.allowed);
    return {.script = write_script(layout.faces, plan_runs(layout.faces, layout.symmetries, modelled_prices)),
            .model_slots = encoding.mesh_model_slots};
}

}  // namespace packer::tiny
