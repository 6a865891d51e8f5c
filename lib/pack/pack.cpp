#include "lib/pack/pack.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/pack/budget.h"
#include "lib/pack/minimize.h"
#include "lib/pack/prepare_caches.h"

namespace packer {
namespace {

// Stages are weighed on drafts, at an effort that tries them all.
Encoding choose_encoding(ProductionEncoder& encoder, std::optional<double> error, const Encoding& start,
                         std::span<const Profile> profiles) {
    constexpr int weighing_effort = 3;
    Encoding quick = start;
    quick.effort = std::min(start.effort, weighing_effort);
    Encoding chosen =
        minimize_total([&](const Encoding& encoding) { return encoder.draft(error, encoding); }, quick, profiles);
    chosen.effort = start.effort;
    return chosen;
}

// A file has room for one of each.
void note_lost_properties(const Production& production, PackNotes& notes) {
    for (const auto& [field, words] :
         {std::pair(&Scene::extras, "the scene's extras of "), {&Scene::gltf, "the copyright or asset extras of "}}) {
        std::string first;
        for (const Asset& asset : production.assets) {
            const std::string& own = asset.scene.*field;
            if (first.empty()) first = own;
            if (!own.empty() && own != first) notes.not_stored.push_back(words + asset.path.string());
        }
    }
}

// `--minimize total` chooses among `profiles`.
Packed pack_production(Production production, const PackOptions& options, std::span<const Profile> profiles,
                       PackNotes& notes) {
    note_lost_properties(production, notes);
    prepare_caches(production, options.encoding, notes);
    ProductionEncoder encoder(production,
                              options.budget || options.minimize_total ? Blocks::fewest : Blocks::for_threads);
    ProductionImages images(production, options);
    std::optional<BudgetFitter> fitter;
    if (options.budget) fitter.emplace(production, encoder, options);

    Packed packed{.encoding = options.encoding};
    if (options.minimize_total) {
        images.put(images.code(std::nullopt, 0));
        const auto error = fitter ? std::optional(fitter->rough_error(packed.encoding)) : std::nullopt;
        packed.encoding = choose_encoding(encoder, error, packed.encoding, profiles);
    }
    packed.images = images.put(fitter && images.follows_budget() ? fitter->fit_images(images, packed.encoding)
                                                                 : images.code(std::nullopt, packed.encoding.effort));
    packed.file = fitter ? fitter->fit(packed.encoding, fitter->rough_error(packed.encoding))
                         : encoder.encode(std::nullopt, packed.encoding);
    if (options.minimize_total) packed.total = total_size(packed.file.bytes);
    add_notes(notes.not_stored, packed.file.not_stored);
    return packed;
}

bool has_seeds(const Asset& asset) {
    const auto is_seeded = [](const Item& item) { return item.stages.has(pk::RecipeStage::mesh_seeds); };
    return asset.recipe_items && std::ranges::any_of(asset.recipe_items({}), is_seeded);
}

// A seed is coded as its recipe is read, and for one profile. So the inputs are read again for each.
Packed least_total_with_seeds(const std::vector<PackInput>& inputs, PackOptions options, PackNotes& notes) {
    options.encoding.allowed.remove(pk::MeshStage::modelled_meshes);
    const PackNotes earlier = notes;
    std::optional<Packed> best;
    for (const Profile& profile : small_profiles) {
        options.encoding.profile = profile;
        PackNotes own = earlier;
        try {
            Packed packed = pack_production(gather(inputs, options.encoding, own), options, {&profile, 1}, own);
            if (!best || packed.total->sum() < best->total->sum()) best = std::move(packed), notes = own;
        } catch (const Error&) {
            if (!options.budget || (!best && &profile + 1 == std::end(small_profiles))) throw;  // one may fit alone
        }
    }
    return std::move(*best);
}

}  // namespace

Packed pack(const std::vector<PackInput>& inputs, const PackOptions& options, PackNotes& notes) {
    PackNotes earlier = notes;
    Production production = gather(inputs, options.encoding, notes);
    if (!options.minimize_total || std::ranges::none_of(production.assets, has_seeds))
        return pack_production(std::move(production), options, small_profiles, notes);
    notes = std::move(earlier);
    return least_total_with_seeds(inputs, options, notes);
}

}  // namespace packer
