#include "lib/pack/pack.h"

#include "lib/base/notes.h"
#include "lib/pack/budget.h"
#include "lib/pack/prepare_caches.h"

namespace packer {
namespace {

// Stages are weighed on drafts, at an effort that tries them all.
Encoding choose_encoding(ProductionEncoder& encoder, std::optional<double> error, const Encoding& start) {
    constexpr int weighing_effort = 3;
    Encoding quick = start;
    quick.effort = std::min(start.effort, weighing_effort);
    Encoding chosen = minimize_total([&](const Encoding& encoding) { return encoder.draft(error, encoding); }, quick);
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

}  // namespace

Packed pack(const std::vector<PackInput>& inputs, const PackOptions& options, PackNotes& notes) {
    Production production = gather(inputs, options.encoding, notes);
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
        packed.encoding = choose_encoding(encoder, error, packed.encoding);
    }
    packed.images = images.put(fitter && images.follows_budget() ? fitter->fit_images(images, packed.encoding)
                                                                 : images.code(std::nullopt, packed.encoding.effort));
    packed.file = fitter ? fitter->fit(packed.encoding, fitter->rough_error(packed.encoding))
                         : encoder.encode(std::nullopt, packed.encoding);
    if (options.minimize_total) packed.total = total_size(packed.file.bytes);
    add_notes(notes.not_stored, packed.file.not_stored);
    return packed;
}

}  // namespace packer
