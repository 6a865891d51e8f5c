#include "lib/pack/move_clips.h"

#include <fmt/format.h>

#include "lib/base/text.h"
#include "lib/reduce/retarget/kinship.h"

namespace packer {
namespace {

using retargeting::Cast;
using retargeting::ChosenPairs;
using retargeting::Kinship;
using retargeting::Rig;

// The first from `first` to before `end` with this name, else with it after a namespace, or -1.
int joint_called(const std::string& name, const std::vector<Node>& nodes, int first, int end) {
    int found = -1;
    for (int node = end; node-- > first;) {
        if (label_of(nodes, node) == name) found = node;
    }
    for (int node = first; node < end && found < 0; node++) {
        if (without_namespace(nodes[node].name) == name) found = node;
    }
    return found;
}

int joint_called(const std::string& name, const std::vector<Node>& nodes) {
    return joint_called(name, nodes, 0, int(nodes.size()));
}

// A pair of the map, as nodes. The target is -1 if no joint is to follow.
struct MappedPair {
    int source, target;
    const JointNames* names;
};

// A joint may lead several, but it follows only one.
bool contradict(const MappedPair& a, const MappedPair& b) {
    return a.source == b.source ? (a.target < 0) != (b.target < 0) : a.target >= 0 && a.target == b.target;
}

std::string quoted_pair(const JointNames& names) { return in_quotes(names.source + "=" + names.target); }

// It takes the place of what earlier layers said of either joint.
void add_mapped_pair(const MappedPair& pair, std::vector<MappedPair>& pairs) {
    std::erase_if(pairs, [&](const MappedPair& other) {
        return other.names->later_layers > pair.names->later_layers &&
               (other.source == pair.source || contradict(other, pair));
    });
    for (const MappedPair& other : pairs) {
        if (!contradict(other, pair)) continue;
        throw Error(fmt::format("--map {} clashes with {}: {}", quoted_pair(*pair.names), quoted_pair(*other.names),
                                other.source == pair.source ? "a joint cannot be both followed and left out"
                                                            : "a joint can follow only one other"));
    }
    pairs.push_back(pair);
}

// A map may serve several files and characters, so each takes the pairs that it has. The rig is at and below `top`.
ChosenPairs chosen_pairs(const Asset& from, const retargeting::Skeleton& target, int top) {
    std::vector<MappedPair> pairs;
    for (const JointNames& names : from.options.joint_map) {
        const int source = joint_called(names.source, from.scene.nodes);
        const int node = names.target.empty()
                             ? -1
                             : joint_called(names.target, target.scene.nodes, std::max(top, 0), target.end_of(top));
        if (source >= 0 && (node >= 0 || names.target.empty())) add_mapped_pair({source, node, &names}, pairs);
    }
    ChosenPairs chosen;
    for (const MappedPair& pair : pairs) {
        if (pair.target < 0) {
            chosen.unfollowed.push_back(pair.source);
        } else {
            chosen.source_of[pair.target] = pair.source;
        }
    }
    return chosen;
}

// Where only one of two is seen to be a humanoid, the map may tell which joints of the other are its limbs.
void learn_from_map(const ChosenPairs& chosen, Performer& from, Performer& model) {
    const bool knows_source = !from.cast->figures.empty();
    if (chosen.source_of.empty() || knows_source != model.cast->figures.empty()) return;
    const retargeting::KnownParts parts = parts_of((knows_source ? from : model).cast->figures.front().joints);
    retargeting::KnownParts learned;
    for (const auto& [target, source] : chosen.source_of) {
        if (const auto part = parts.find(knows_source ? source : target); part != parts.end())
            learned[knows_source ? target : source] = part->second;
    }
    if (knows_source) {
        model.cast = std::make_shared<Cast>(retargeting::target_cast(model.asset->scene, learned));
    } else {
        from.cast = std::make_shared<Cast>(retargeting::source_cast(from.asset->scene, learned));
    }
}

struct OfferedRig {
    Rig rig;
    bool has_names = false;
};

// Each humanoid, with the names that lie in it; then the other rigs that have the names; or else what the map names.
std::vector<OfferedRig> candidates_in(const Performer& from, const Performer& model, std::vector<RigMatch> by_name) {
    const retargeting::Skeleton& target = model.cast->skeleton;
    const RigMatch no_names(from.asset->scene.nodes.size(), -1);
    std::vector<OfferedRig> candidates;
    for (const retargeting::Figure& figure : model.cast->figures) {
        if (from.cast->figures.empty()) break;
        const auto lies_within = [&](const RigMatch& matches) {
            const auto is_within = [&](int node) { return node >= 0 && target.holds(figure.joints.hips, node); };
            return std::ranges::any_of(matches, is_within);
        };
        const auto names = std::ranges::find_if(by_name, lies_within);
        const bool has_names = names != by_name.end();
        candidates.push_back(
            {{&figure, has_names ? *names : no_names, chosen_pairs(*from.asset, target, figure.joints.top)},
             has_names});
        if (has_names) by_name.erase(names);
    }
    for (const RigMatch& matches : by_name) {
        int top = -1;
        if (by_name.size() + model.cast->figures.size() > 1) {
            top = std::ranges::max(matches);
            for (const int node : matches) top = node < 0 ? top : target.common_ancestor(top, node);
        }
        candidates.push_back({{nullptr, matches, chosen_pairs(*from.asset, target, top)}, true});
    }
    if (ChosenPairs chosen = chosen_pairs(*from.asset, target, -1); candidates.empty() && !chosen.source_of.empty()) {
        const std::vector<RigMatch> few_names = match_rigs(from.asset->scene.nodes, {}, target.scene);
        candidates.push_back({{nullptr, few_names.front(), std::move(chosen)}});
    }
    return candidates;
}

bool takes_keys(const Performer& from, const Performer& model, const OfferedRig& candidate) {
    const ChosenPairs& chosen = candidate.rig.chosen;
    if (!candidate.has_names || !chosen.source_of.empty() || !chosen.unfollowed.empty()) return false;
    const Kinship kinship = kinship_of(*from.cast, *model.cast, candidate.rig);
    return kinship == Kinship::same_rig || (kinship == Kinship::other_proportions && !asks_to_retarget(*from.asset));
}

}  // namespace

std::string label_of(const std::vector<Node>& nodes, int node) {
    return nodes[node].name.empty() ? fmt::format("#{}", node) : nodes[node].name;
}

bool is_character(const Asset& asset) {
    return asset.has_geometry() &&
           (!asset.scene.skins.empty() || !retargeting::target_cast(asset.scene).figures.empty());
}

std::vector<MovedClips> move_clips(Performer& from, Performer& model, const std::vector<RigMatch>& by_name) {
    const bool asked = asks_to_retarget(*from.asset);
    if (!asked && by_name.empty()) return {};
    const Scene &source = from.asset->scene, &target = model.asset->scene;
    if (!from.cast) from.cast = std::make_shared<Cast>(retargeting::source_cast(source));
    if (!model.cast) model.cast = std::make_shared<Cast>(retargeting::target_cast(target));

    // What a map teaches holds for this pair alone.
    Performer giver = from, taker = model;
    learn_from_map(chosen_pairs(*from.asset, model.cast->skeleton, -1), giver, taker);

    std::vector<MovedClips> moved;
    for (const OfferedRig& candidate : candidates_in(giver, taker, by_name)) {
        if (takes_keys(giver, taker, candidate)) {
            moved.push_back({transfer_clips(source, target, candidate.rig.namesakes)});
        } else if (asked || candidate.has_names) {
            retargeting::Retargeted result = retarget(*giver.cast, *taker.cast, candidate.rig);
            moved.push_back({std::move(result.moved), {}, result.lost.translations, result.lost.scales});
            for (const auto& [ours, theirs] : result.map)
                moved.back().map.push_back({label_of(source.nodes, ours), label_of(target.nodes, theirs)});
        }
    }
    return moved;
}

void check_joint_maps(const std::vector<Asset>& assets) {
    const auto require = [&](const JointNames& names, const std::string& name, const char* owner, auto is_owner) {
        const auto has_it = [&](const Asset& asset) {
            return is_owner(asset) && joint_called(name, asset.scene.nodes) >= 0;
        };
        if (std::ranges::any_of(assets, has_it)) return;
        throw Error(fmt::format("--map {}: no {} has a joint {}", quoted_pair(names), owner, in_quotes(name)));
    };
    for (const Asset& asset : assets) {
        for (const JointNames& names : asset.options.joint_map) {
            require(names, names.source, "file with clips",
                    [](const Asset& each) { return !each.scene.clips.empty(); });
            if (!names.target.empty()) require(names, names.target, "character", std::mem_fn(&Asset::has_geometry));
        }
    }
}

}  // namespace packer
