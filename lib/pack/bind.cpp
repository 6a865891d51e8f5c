#include "lib/pack/bind.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lib/base/notes.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/pack/move_clips.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

// A rig that the clips of a file might move.
struct Suitor {
    Asset* model;
    RigMatch matches;
    size_t matched;  // how many of the animated nodes it has
};

std::set<int> animated_nodes(const Scene& scene) {
    std::set<int> nodes;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) nodes.insert(channel.node);
    }
    return nodes;
}

std::vector<Suitor> suitors_of(const Scene& clips, const std::set<int>& animated, std::span<const Performer> models) {
    std::vector<Suitor> suitors;
    for (const Performer& model : models) {
        for (const RigMatch& matches : match_rigs(clips.nodes, animated, model.asset->scene)) {
            const auto is_matched = [&](int node) { return matches[node] >= 0; };
            suitors.push_back({model.asset, matches, size_t(std::ranges::count_if(animated, is_matched))});
        }
    }
    return suitors;
}

// A "Head" or a "root" in common does not make two rigs one.
bool fits_at_all(const Suitor& suitor, size_t animated) {
    return suitor.matched > 0 && 3 * suitor.matched >= std::min(animated, suitor.model->scene.nodes.size());
}

// Beside the best, a rig needs most of what that one matches, or to be mostly matched itself, as one without fingers
// is.
bool fits_too(const Suitor& suitor, const Suitor& best) {
    if (2 * suitor.matched > best.matched) return true;
    const auto is_mostly_matched = [&](const Skin& skin) {
        const auto is_matched = [&](int joint) { return std::ranges::count(suitor.matches, joint) > 0; };
        return 2 * size_t(std::ranges::count_if(skin.joints, is_matched)) > skin.joints.size();
    };
    constexpr size_t fewest_joints = 3;
    return suitor.matched >= fewest_joints && std::ranges::any_of(suitor.model->scene.skins, is_mostly_matched);
}

// A clip file's own error becomes a weight on its clips.
double weight_of_own_error(const Asset& clips, const Asset& model, PackNotes& notes) {
    if (clips.options.geometry_key == model.options.geometry_key || !clips.options.mesh.error) return 1;
    if (!model.options.mesh.error) {
        notes.warnings.push_back(fmt::format("{}: its error applies only if {} has one too; give it a weight instead",
                                             clips.path.string(), model.path.string()));
        return 1;
    }
    const auto resolved = [&](const Asset& asset) {
        return asset.options.mesh.error->resolve(longest_side(model.scene), model.scene.unit);
    };
    return about_file(model.path, [&] { return resolved(model) / resolved(clips); });
}

// The first few, and how many more. The `conjunction` goes before that number.
std::string some_joints(const Scene& scene, const std::set<int>& nodes, const char* conjunction) {
    constexpr size_t most_named = 3;
    std::vector<std::string> names;
    for (const int node : nodes) {
        if (names.size() < most_named) names.push_back(in_quotes(label_of(scene.nodes, node)));
    }
    const size_t more = nodes.size() - names.size();
    return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" {} {} more", conjunction, more) : "");
}

void note_lost_keys(const Asset& from, const char* kind, const std::set<int>& nodes, PackNotes& notes) {
    if (nodes.empty()) return;
    note_once(notes.not_stored,
              fmt::format("the {} keys of {} in {}", kind, some_joints(from.scene, nodes, "and"), from.path.string()));
}

// `first_origin` is the number of the file's first clip among all that are bound.
void add_to_model(const Asset& from, size_t first_origin, Asset& model, std::vector<MovedClips> rigs,
                  PackNotes& notes) {
    std::vector<Clip> clips;
    for (const Clip& clip : from.scene.clips) clips.push_back({.name = clip.name, .extras = clip.extras});
    std::set<std::string> unmatched;
    for (MovedClips& moved : rigs) {
        if (!moved.map.empty()) notes.retargeted.push_back({from.path, model.path, moved.map});
        note_lost_keys(from, "translation", moved.lost_translations, notes);
        note_lost_keys(from, "scale", moved.lost_scales, notes);
        for (const int node : moved.left_out) unmatched.insert(in_quotes(label_of(from.scene.nodes, node)));
        for (size_t clip = 0; clip < clips.size(); clip++)
            std::ranges::move(moved.clips[clip].channels, std::back_inserter(clips[clip].channels));
    }

    const std::string file = from.path.string(), model_file = model.path.string();
    notes.remarks.push_back(fmt::format("{}: {} bound to {}{}", file, counted(clips.size(), "clip"),
                                        rigs.size() > 1 ? counted(rigs.size(), "rig") + " of " : "", model_file));
    const double weight = weight_of_own_error(from, model, notes);
    for (size_t clip = 0; clip < clips.size(); clip++) {
        if (clips[clip].channels.empty()) {
            unmatched.insert("and so all of the clip " + in_quotes(clips[clip].name));
            continue;
        }
        model.clip_origins[model.scene.clips.size()] = first_origin + clip;
        model.scene.clips.push_back(std::move(clips[clip]));
        model.clip_inputs.push_back(from.input);
        model.clip_weights.push_back(from.clip_weights[clip] * weight);
    }
    if (unmatched.empty()) return;
    notes.warnings.push_back(fmt::format("{}: left out the motion of what matches no joint of {}: {}", file, model_file,
                                         fmt::join(unmatched, ", ")));
}

// Names a few of the joints that the nearest rig lacks, and the option that would help.
std::string why_unbound(const Asset& from, const std::set<int>& animated, const Suitor& best) {
    std::set<int> lacking = animated;
    std::erase_if(lacking, [&](int node) { return best.matches[node] >= 0; });
    return fmt::format("{}: it keeps its own {}, as {} has no joint {}; {}", from.path.string(),
                       from.has_geometry() ? "clips" : "skeleton", best.model->path.string(),
                       some_joints(from.scene, lacking, "or"),
                       asks_to_retarget(from) ? "they are not both humanoids, so pair their joints with --map"
                                              : "--retarget fits it to another skeleton");
}

// Tells whether the clips fit any model.
bool bind_to_models(Asset& from, size_t first_origin, std::span<Performer> models, PackNotes& notes) {
    const std::set<int> animated = animated_nodes(from.scene);
    const std::vector<Suitor> suitors = suitors_of(from.scene, animated, models);
    const Suitor best = std::ranges::max(suitors, {}, &Suitor::matched);
    Performer source{&from};
    bool is_bound = false;
    for (Performer& model : models) {
        std::vector<RigMatch> by_name;
        for (const Suitor& suitor : suitors) {
            if (suitor.model == model.asset && fits_at_all(best, animated.size()) && fits_too(suitor, best))
                by_name.push_back(suitor.matches);
        }
        std::vector<MovedClips> rigs = move_clips(source, model, by_name);
        if (rigs.empty()) continue;
        add_to_model(from, first_origin, *model.asset, std::move(rigs), notes);
        is_bound = true;
    }
    if (!is_bound) notes.warnings.push_back(why_unbound(from, animated, best));
    return is_bound;
}

bool has_only_clips(const Asset& asset) {
    return !asset.scene.clips.empty() && !asset.recipe_items && !asset.has_geometry();
}

bool offers_clips(const Asset& asset) {
    return asks_to_retarget(asset) && !asset.scene.clips.empty() && !asset.recipe_items;
}

// The places of the files that are there for their clips. One with a mesh of its own is if retargeting is asked of it
// and not of a character, or if it follows the first model and there is nothing else to retarget.
std::vector<size_t> lenders_among(const std::vector<Asset>& assets) {
    const auto first_model = std::ranges::find_if(assets, &Asset::has_geometry);
    if (first_model == assets.end()) return {};
    const auto only_takes = [](const Asset& asset) { return !asks_to_retarget(asset) && is_character(asset); };
    const bool are_marked = std::ranges::any_of(assets, offers_clips) &&
                            (!asks_to_retarget(*first_model) || std::ranges::any_of(assets, only_takes));
    const bool has_clip_files = std::ranges::any_of(assets, has_only_clips);
    std::vector<size_t> lenders;
    for (size_t index = 0; index < assets.size(); index++) {
        const Asset& asset = assets[index];
        const bool may_lend = are_marked || (!has_clip_files && &asset != &*first_model);
        if (has_only_clips(asset) || (may_lend && offers_clips(asset))) lenders.push_back(index);
    }

    // The one file with clips is the source, even if it is listed first.
    if (lenders.empty() && offers_clips(*first_model) && std::any_of(first_model + 1, assets.end(), is_character))
        lenders.push_back(size_t(first_model - assets.begin()));
    return lenders;
}

// Warns if retargeting is asked for, and no file that asks has clips to lend.
void check_something_is_retargeted(const std::vector<Asset>& assets, const std::vector<size_t>& lenders,
                                   PackNotes& notes) {
    const auto asking = std::ranges::find_if(assets, asks_to_retarget);
    const auto asks = [&](size_t index) { return asks_to_retarget(assets[index]); };
    if (asking == assets.end() || std::ranges::any_of(lenders, asks)) return;
    const auto has_clips = [](const Asset& asset) { return !asset.scene.clips.empty(); };
    const auto offering = std::ranges::find_if(assets, offers_clips),
               animated = std::ranges::find_if(assets, has_clips);
    std::string cause = "no input has clips";
    if (offering != assets.end()) {
        cause = "no other input is a character that could take the clips of " + offering->path.string();
    } else if (animated != assets.end()) {
        cause = fmt::format("{} has no clips to give; set it on the source, such as {}", asking->path.string(),
                            animated->path.string());
    }
    notes.warnings.push_back("--retarget does nothing, as " + cause);
}

}  // namespace

void bind_clips(std::vector<Asset>& assets, PackNotes& notes) {
    check_joint_maps(assets);
    std::vector<size_t> first_origins = {0};
    for (const Asset& asset : assets) first_origins.push_back(first_origins.back() + asset.scene.clips.size());

    const std::vector<size_t> lenders = lenders_among(assets);
    check_something_is_retargeted(assets, lenders, notes);
    std::vector<Performer> models;
    for (size_t index = 0; index < assets.size(); index++) {
        if (assets[index].has_geometry() && !std::ranges::binary_search(lenders, index))
            models.push_back({&assets[index]});
    }
    std::vector<size_t> bound;
    for (const size_t index : lenders) {
        if (!bind_to_models(assets[index], first_origins[index], models, notes)) continue;
        bound.push_back(index);
        if (assets[index].has_geometry()) notes.not_stored.push_back("the meshes of " + assets[index].path.string());
    }
    for (size_t place = bound.size(); place-- > 0;) assets.erase(assets.begin() + std::ptrdiff_t(bound[place]));
}

}  // namespace packer
