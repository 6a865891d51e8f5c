#include "lib/pack/bind.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

// "mixamorig:Hips" and "Armature|Hips" are both "Hips".
std::string without_namespace(const std::string& name) { return name.substr(name.find_last_of(":|") + 1); }

// For each node of `from`, the node of `to` with its name, or -1. Nodes that share a name pair up in order.
std::vector<int> match_names(const std::vector<Node>& from, const std::vector<Node>& to) {
    std::vector<int> matches(from.size(), -1);
    std::vector<bool> taken(to.size());
    for (const bool whole_name : {true, false}) {
        std::map<std::string, std::pair<std::vector<int>, std::vector<int>>> namesakes;
        const auto key = [&](const Node& node) { return whole_name ? node.name : without_namespace(node.name); };
        for (size_t node = 0; node < from.size(); node++) {
            if (matches[node] < 0) namesakes[key(from[node])].first.push_back(int(node));
        }
        for (size_t node = 0; node < to.size(); node++) {
            if (!taken[node]) namesakes[key(to[node])].second.push_back(int(node));
        }
        for (const auto& [name, lists] : namesakes) {
            const auto& [ours, theirs] = lists;
            if (name.empty() && !(ours.size() == theirs.size() && from.size() == to.size())) continue;
            for (size_t i = 0; i < ours.size() && i < theirs.size(); i++) taken[matches[ours[i]] = theirs[i]] = true;
        }
    }
    return matches;
}

std::set<int> animated_nodes(const Scene& scene) {
    std::set<int> nodes;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) nodes.insert(channel.node);
    }
    return nodes;
}

bool can_drive(const Channel& channel, const Scene& scene, int node) {
    if (node < 0) return false;
    return channel.property == Property::weights ? channel.width() == weight_count(scene, scene.nodes[node])
                                                 : !scene.nodes[node].matrix;
}

// A clip file's own error becomes a weight on its clips.
void carry_own_error(Asset& clips, const Asset& model, PackNotes& notes) {
    if (clips.options.geometry_key == model.options.geometry_key || !clips.options.mesh.error) return;
    if (!model.options.mesh.error) {
        notes.warnings.push_back(fmt::format("{}: its error applies only if {} has one too; give it a weight instead",
                                             clips.path.string(), model.path.string()));
        return;
    }
    const auto resolved = [&](const Asset& asset) {
        return asset.options.mesh.error->resolve(longest_side(model.scene), model.scene.unit);
    };
    const double ratio = about_file(model.path, [&] { return resolved(model) / resolved(clips); });
    for (double& weight : clips.clip_weights) weight *= ratio;
}

// Returns the names of the nodes whose channels were left behind.
std::set<std::string> move_clips(Asset& from, Asset& to, const std::vector<int>& matches) {
    const double unit_ratio = from.scene.unit && to.scene.unit ? *from.scene.unit / *to.scene.unit : 1;
    std::set<std::string> unmatched;
    for (size_t index = 0; index < from.scene.clips.size(); index++) {
        Clip& clip = from.scene.clips[index];
        std::vector<Channel> bound;
        for (Channel& channel : clip.channels) {
            if (!can_drive(channel, to.scene, matches[channel.node])) {
                unmatched.insert(in_quotes(from.scene.nodes[channel.node].name));
                continue;
            }
            channel.node = matches[channel.node];
            for (double& value : channel.values) value *= channel.property == Property::translation ? unit_ratio : 1;
            bound.push_back(std::move(channel));
        }
        clip.channels = std::move(bound);
        if (clip.channels.empty()) {
            unmatched.insert("and so all of the clip " + in_quotes(clip.name));
            continue;
        }
        to.scene.clips.push_back(std::move(clip));
        to.clip_weights.push_back(from.clip_weights[index]);
    }
    return unmatched;
}

}  // namespace

void bind_clips_by_name(std::vector<Asset>& assets, PackNotes& notes) {
    std::vector<Asset*> models;
    for (Asset& asset : assets) {
        if (asset.has_geometry()) models.push_back(&asset);
    }
    for (Asset& asset : assets) {
        if (models.empty() || asset.scene.clips.empty() || asset.recipe_items || asset.has_geometry()) continue;
        const std::set<int> animated = animated_nodes(asset.scene);
        const auto fit = [&](const Asset* model) {
            const std::vector<int> matches = match_names(asset.scene.nodes, model->scene.nodes);
            return size_t(std::ranges::count_if(animated, [&](int node) { return matches[node] >= 0; }));
        };
        Asset& model = **std::ranges::max_element(models, {}, fit);
        const std::string file = asset.path.string(), model_file = model.path.string();
        const std::vector<int> matches = match_names(asset.scene.nodes, model.scene.nodes);

        // A "Head" or a "root" in common does not make two rigs one.
        if (3 * fit(&model) < std::min(animated.size(), model.scene.nodes.size()) || fit(&model) == 0) {
            std::vector<std::string> names;
            for (const int node : animated) {
                if (matches[node] < 0) names.push_back(in_quotes(asset.scene.nodes[node].name));
            }
            notes.warnings.push_back(fmt::format("{}: it keeps its own skeleton, as {} has no joint {}", file,
                                                 model_file, fmt::join(names, ", ")));
            continue;
        }
        notes.remarks.push_back(
            fmt::format("{}: {} bound to {}", file, counted(asset.scene.clips.size(), "clip"), model_file));
        carry_own_error(asset, model, notes);
        const std::set<std::string> unmatched = move_clips(asset, model, matches);
        if (!unmatched.empty()) {
            notes.warnings.push_back(fmt::format("{}: left out the motion of what matches no joint of {}: {}", file,
                                                 model_file, fmt::join(unmatched, ", ")));
        }
        asset.path.clear();
    }
    std::erase_if(assets, [](const Asset& asset) { return asset.path.empty(); });
}

}  // namespace packer
