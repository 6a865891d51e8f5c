#include "lib/pack/read_inputs.h"

#include <algorithm>
#include <set>

#include "lib/base/notes.h"
#include "lib/base/progress.h"
#include "lib/base/system.h"
#include "lib/pack/presets.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

// Each folder is noted too, as a file that is added to it changes the pack.
void list_folder(const Path& folder, std::vector<Path>& models, PackNotes& notes) {
    notes.files.push_back(folder);
    std::error_code problem;
    const std::set<fs::directory_entry> entries(fs::directory_iterator(folder, problem), {});
    if (problem) throw Error(folder, "cannot read: " + problem.message());
    for (const fs::directory_entry& entry : entries) {
        if (entry.path().filename().string().starts_with('.')) continue;
        if (!entry.is_directory()) {
            if (is_importable(entry.path()) || is_recipe(entry.path())) models.push_back(entry.path());
        } else if (entry.is_symlink()) {
            notes.warnings.push_back(entry.path().string() +
                                     ": a link to a folder is not followed; give it as an input");
        } else {
            list_folder(entry.path(), models, notes);
        }
    }
}

// Makes the seeds that state no precision finer, until they take at most half of the user's error; the rest is for
// clips.
CompiledRecipe compile_within_error(const Path& path, const InputOptions& input, const Encoding& encoding) {
    constexpr double margin = 0.8, finest = 1.0 / 512;  // 21 bits
    RecipeOptions options{
        .encoding = encoding, .pack_seed = compress_seed, .allow_outside = input.import.allow_outside};
    for (;;) {
        CompiledRecipe recipe = compile_recipe(path, options);
        if (!input.mesh.error || options.seed_fineness == finest) return recipe;
        const double unit = recipe.scene.unit.value_or(input.import.unit.value_or(1));
        const double limit = input.mesh.error->resolve(clip_scene_size(recipe.scene), unit) / 2;
        if (recipe.seeds.of_free_seeds <= limit) return recipe;
        options.seed_fineness =
            std::max(finest, options.seed_fineness * std::min(0.5, margin * limit / recipe.seeds.of_free_seeds));
    }
}

// `files` gets those that were read.
Asset read_asset(const Path& path, const InputOptions& options, const Encoding& encoding, std::vector<Path>& files,
                 PackNotes& notes) {
    notes.files.push_back(path);
    Asset asset{path, options};
    if (is_recipe(path)) {
        CompiledRecipe recipe = compile_within_error(path, options, encoding);
        asset.scene = std::move(recipe.scene);
        asset.recipe_items = std::move(recipe.items);
        asset.seeds = recipe.seeds;
        if (!asset.scene.unit) asset.scene.unit = options.import.unit.value_or(1);
        files = recipe.files;
        add_notes(notes.warnings, recipe.warnings);
        add_notes(notes.remarks, recipe.report);
    } else {
        Imported imported = import_within(path, options.import, options.mesh.error);
        asset.scene = std::move(imported.scene);
        files = imported.files;
        add_notes(notes.warnings, imported.warnings);
        add_notes(notes.not_stored, imported.not_stored);
    }
    notes.files.insert(notes.files.end(), files.begin(), files.end());
    return asset;
}

void read_folder(const PackInput& input, const Encoding& encoding, std::vector<Asset>& assets, PackNotes& notes) {
    if (input.options.import.cache)
        throw Error(input.path, "--cache needs one mesh, not a folder; the first of its frames will do");
    std::vector<Path> models;
    list_folder(input.path, models, notes);
    if (models.empty()) throw Error(input.path, "the folder has no model or recipe");
    Progress progress("reading", models.size());
    std::vector<Asset> found;
    std::set<Path> referred_to;
    for (const Path& model : models) {
        std::vector<Path> files;
        found.push_back(read_asset(model, input.options, encoding, files, notes));
        for (size_t i = 1; i < files.size(); i++) referred_to.insert(resolved_path(files[i]));
        progress.advance();
    }
    for (Asset& asset : found) {
        if (!referred_to.contains(resolved_path(asset.path))) assets.push_back(std::move(asset));
    }
}

}  // namespace

Imported import_within(const Path& path, const ImportOptions& options, const std::optional<Length>& error) {
    Imported imported = import_file(path, options);
    if (options.cache && !imported.scene.unit && error && error->unit == Length::Unit::metres) {
        imported.scene.unit = 1;
        imported.warnings.push_back(path.string() +
                                    ": it has no unit, so it is taken to be in metres; --unit gives another");
    }
    return imported;
}

std::vector<Asset> read_inputs(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes) {
    std::vector<Asset> assets;
    for (const PackInput& input : inputs) {
        std::vector<Path> files;
        std::error_code ignored;
        if (fs::is_directory(input.path, ignored)) {
            read_folder(input, encoding, assets, notes);
        } else {
            assets.push_back(read_asset(input.path, input.options, encoding, files, notes));
        }
    }
    return assets;
}

}  // namespace packer
