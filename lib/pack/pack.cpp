#include "lib/pack/pack.h"

#include <algorithm>

#include "lib/base/notes.h"
#include "lib/pack/budget.h"
#include "lib/pack/minimize.h"
#include "lib/pack/prepare_caches.h"

namespace packer {
namespace {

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

Production prepare_production(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes) {
    Production production = gather(inputs, encoding, notes);
    note_lost_properties(production, notes);
    prepare_caches(production, encoding, notes);
    return production;
}

bool has_seeds(const Asset& asset) {
    const auto is_seeded = [](const Item& item) { return item.stages.has(pk::RecipeStage::mesh_seeds); };
    return asset.recipe_items && std::ranges::any_of(asset.recipe_items({}), is_seeded);
}

// A production, and all that encodes it.
struct Workbench {
    Production production;
    ProductionEncoder encoder;
    ProductionImages images;
    std::optional<BudgetFitter> fitter;

    Workbench(Production prepared, const PackOptions& options)
        : production(std::move(prepared)),
          encoder(production, options.budget || options.minimize_total ? Blocks::fewest : Blocks::for_threads),
          images(production, options) {
        if (options.budget) fitter.emplace(production, encoder, options);
        if (options.minimize_total) images.put(images.code(std::nullopt, 0));  // for its drafts
    }
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
};

// A seed is coded as its recipe is read, and the commands after it depend on how it decodes. So inputs with seeds are
// read again for each way of coding meshes. Other inputs are read once.
class Workshop {
public:
    Workshop(const std::vector<PackInput>& inputs, const PackOptions& options, PackNotes& notes)
        : inputs_(inputs), options_(options), earlier_notes_(notes), notes_(notes) {
        read(options.encoding);
    }

    // It lasts until the next call.
    Workbench& bench_for(const Encoding& encoding) {
        if (!read_for_.differs_only_in_clips(encoding) && std::ranges::any_of(bench_->production.assets, has_seeds))
            read(encoding);
        return *bench_;
    }

private:
    void read(const Encoding& encoding) {
        read_for_ = encoding;
        notes_ = earlier_notes_;
        bench_.reset();
        bench_ = std::make_unique<Workbench>(prepare_production(inputs_, encoding, notes_), options_);
    }

    const std::vector<PackInput>& inputs_;
    const PackOptions& options_;
    PackNotes earlier_notes_;
    PackNotes& notes_;
    Encoding read_for_;
    std::unique_ptr<Workbench> bench_;
};

// Stages are weighed on drafts, at an effort that tries them all.
Encoding least_total_at(std::optional<double> budget_error, Workshop& workshop, const PackOptions& options,
                        bool remeshes) {
    constexpr int weighing_effort = 3;
    Encoding quick = options.encoding;
    quick.effort = std::min(quick.effort, weighing_effort);
    quick.may_remesh = remeshes;
    const auto draft = [&](const Encoding& tried) {
        return workshop.bench_for(tried).encoder.draft(budget_error, tried);
    };
    Encoding chosen = minimize_total(draft, quick);
    chosen.effort = options.encoding.effort;
    return chosen;
}

double rough_error_with(Workshop& workshop, const Encoding& encoding) {
    Workbench& bench = workshop.bench_for(encoding);
    Encoding quick = encoding;
    quick.effort = 0;
    if (bench.images.follows_budget()) bench.images.put(bench.fitter->fit_images(bench.images, quick));
    return bench.fitter->rough_error(quick);
}

// What a stage saves depends on the error, and a lighter decoder leaves a budget room for a finer one. So the two are
// found in turn, starting from the profile that fits better with all its stages.
Encoding least_total_within_budget(Workshop& workshop, const PackOptions& options, bool remeshes) {
    constexpr int most_rounds = 3;
    constexpr double like_error = 1.5;
    double error = INFINITY;
    for (const Profile profile : small_profiles) {
        Encoding encoding = options.encoding;
        encoding.profile = profile;
        error = std::min(error, rough_error_with(workshop, encoding));
    }
    for (int round = 1;; round++) {
        const Encoding chosen = least_total_at(error, workshop, options, remeshes);
        const double finer = round < most_rounds ? rough_error_with(workshop, chosen) : error;
        if (finer * like_error > error) return chosen;
        error = finer;
    }
}

Encoding choose_encoding(Workshop& workshop, const PackOptions& options, bool remeshes) {
    if (!options.minimize_total) return options.encoding;
    return options.budget ? least_total_within_budget(workshop, options, remeshes)
                          : least_total_at(std::nullopt, workshop, options, remeshes);
}

}  // namespace

Packed pack(const std::vector<PackInput>& inputs, const PackOptions& options, PackNotes& notes) {
    Workshop workshop(inputs, options, notes);
    const bool remeshes = std::ranges::any_of(inputs, [](const PackInput& input) { return input.options.mesh.remesh; });
    Packed packed{.encoding = choose_encoding(workshop, options, remeshes)};
    auto& [production, encoder, images, fitter] = workshop.bench_for(packed.encoding);
    packed.images = images.put(fitter && images.follows_budget() ? fitter->fit_images(images, packed.encoding)
                                                                 : images.code(std::nullopt, packed.encoding.effort));
    packed.file = fitter ? fitter->fit(packed.encoding, fitter->rough_error(packed.encoding))
                         : encoder.encode(std::nullopt, packed.encoding);
    if (options.minimize_total) packed.total = total_size(packed.file.bytes);
    add_notes(notes.not_stored, packed.file.not_stored);
    return packed;
}

}  // namespace packer
