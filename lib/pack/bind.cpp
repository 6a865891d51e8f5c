#include "lib/pack/bind.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/pack/match_rigs.h"
#include "lib/reduce/transfer_clips.h"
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

std::vector<Suitor> suitors_of(const Scene& clips, const std::set<int>& animated, const std::vector<Asset*>& models) {
    std::vector<Suitor> suitors;
    for (Asset* model : models) {
        for (const RigMatch& matches : match_rigs(clips.nodes, animated, model->scene)) {
            const auto is_matched = [&](int node) { return matches[node] >= 0; };
            suitors.push_back({model, matches, size_t(std::ranges::count_if(animated, is_matched))});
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

// `first_origin` is the number of the file's first clip among all that are bound.
void bind_to_model(const Asset& from, size_t first_origin, Asset& model, const std::vector<Suitor>& suitors,
                   PackNotes& notes) {
    std::vector<Clip> clips;
    for (const Clip& clip : from.scene.clips) clips.push_back({.name = clip.name, .extras = clip.extras});
    std::set<std::string> unmatched;
    size_t rigs = 0;
    for (const Suitor& suitor : suitors) {
        if (suitor.model != &model) continue;
        rigs++;
        TransferredClips moved = transfer_clips(from.scene, model.scene, suitor.matches);
        for (const int node : moved.left_out) unmatched.insert(in_quotes(from.scene.nodes[node].name));
        for (size_t clip = 0; clip < clips.size(); clip++)
            std::ranges::move(moved.clips[clip].channels, std::back_inserter(clips[clip].channels));
    }
    if (rigs == 0) return;

    const std::string file = from.path.string(), model_file = model.path.string();
    notes.remarks.push_back(fmt::format("{}: {} bound to {}{}", file, counted(clips.size(), "clip"),
                                        rigs > 1 ? counted(rigs, "rig") + " of " : "", model_file));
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

// Tells whether the clips fit any model.
bool bind_to_models(const Asset& from, size_t first_origin, const std::vector<Asset*>& models, PackNotes& notes) {
    const std::set<int> animated = animated_nodes(from.scene);
    std::vector<Suitor> suitors = suitors_of(from.scene, animated, models);
    const Suitor best = std::ranges::max(suitors, {}, &Suitor::matched);
    if (!fits_at_all(best, animated.size())) {
        std::vector<std::string> names;
        for (const int node : animated) {
            if (best.matches[node] < 0) names.push_back(in_quotes(from.scene.nodes[node].name));
        }
        notes.warnings.push_back(fmt::format("{}: it keeps its own skeleton, as {} has no joint {}", from.path.string(),
                                             best.model->path.string(), fmt::join(names, ", ")));
        return false;
    }
    std::erase_if(suitors, [&](const Suitor& suitor) { return !fits_too(suitor, best); });
    for (Asset* model : models) bind_to_model(from, first_origin, *model, suitors, notes);
    return true;
}

}  // namespace

void bind_clips_by_name(std::vector<Asset>& assets, PackNotes& notes) {
    std::vector<Asset*> models;
    for (Asset& asset : assets) {
        if (asset.has_geometry()) models.push_back(&asset);
    }
    if (models.empty()) return;
    std::vector<bool> bound;
    size_t origins = 0;
    for (const Asset& asset : assets) {
        const bool only_clips = !asset.scene.clips.empty() && !asset.recipe_items && !asset.has_geometry();
        bound.push_back(only_clips && bind_to_models(asset, origins, models, notes));
        origins += asset.scene.clips.size();
    }
    for (size_t index = assets.size(); index-- > 0;) {
        if (bound[index]) assets.erase(assets.begin() + std::ptrdiff_t(index));
    }
}

}  // namespace packer
