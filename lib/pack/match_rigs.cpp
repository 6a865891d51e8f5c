#include "lib/pack/match_rigs.h"

#include <algorithm>
#include <functional>
#include <map>

namespace packer {
namespace {

// Gives the nodes of `from` that have no match yet those of `offered` with their names, and takes these from it. Nodes
// that share a name pair up in order.
void match_names(const std::vector<Node>& from, const std::vector<Node>& to, std::set<int>& offered,
                 RigMatch& matches) {
    for (const bool whole_name : {true, false}) {
        std::map<std::string, std::pair<std::vector<int>, std::vector<int>>> namesakes;
        const auto key = [&](const Node& node) { return whole_name ? node.name : without_namespace(node.name); };
        for (size_t node = 0; node < from.size(); node++) {
            if (matches[node] < 0) namesakes[key(from[node])].first.push_back(int(node));
        }
        for (const int node : offered) namesakes[key(to[node])].second.push_back(node);
        for (const auto& [name, lists] : namesakes) {
            const auto& [ours, theirs] = lists;
            if (name.empty() && !(ours.size() == theirs.size() && from.size() == to.size())) continue;
            for (size_t i = 0; i < ours.size() && i < theirs.size(); i++) {
                matches[ours[i]] = theirs[i];
                offered.erase(theirs[i]);
            }
        }
    }
}

// A node in each copy of the rig: those with the name of an animated joint. A name or two may repeat within one rig,
// so there are only as many copies as a third of the names have.
std::vector<int> node_of_each_copy(const std::vector<Node>& nodes, const std::set<int>& animated, const Scene& model) {
    std::map<std::string, int> own_uses;
    for (const Node& node : nodes) own_uses[without_namespace(node.name)]++;
    std::map<std::string, std::vector<int>> namesakes;
    for (size_t node = 0; node < model.nodes.size(); node++)
        namesakes[without_namespace(model.nodes[node].name)].push_back(int(node));
    std::set<int> joints;
    for (const Skin& skin : model.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    const auto is_joint = [&](int node) { return joints.contains(node); };

    std::vector<std::vector<int>> lists;
    for (const int node : animated) {
        const std::string name = without_namespace(nodes[node].name);
        if (name.empty() || own_uses[name] > 1 || !namesakes.contains(name)) continue;
        std::vector<int>& list = lists.emplace_back(namesakes[name]);
        if (std::ranges::any_of(list, is_joint)) std::erase_if(list, std::not_fn(is_joint));  // a mesh called "Head"
    }
    if (lists.empty()) return {};
    const auto size_of = [](const std::vector<int>& list) { return list.size(); };
    std::ranges::stable_sort(lists, std::greater{}, size_of);
    return *std::ranges::find(lists, lists[(lists.size() - 1) / 3].size(), size_of);
}

struct RigCopies {
    std::vector<std::set<int>> own;  // the largest subtree around each copy that has no other
    std::set<int> loose;             // what is neither in nor above any, such as meshes beside their armatures
};

RigCopies split_into_copies(const std::vector<Node>& nodes, const std::vector<int>& members) {
    std::vector<int> members_below(nodes.size()), copy_of(nodes.size(), -1);
    for (const int member : members) {
        for (int node = member; node >= 0; node = nodes[node].parent) members_below[node]++;
    }
    for (size_t copy = 0; copy < members.size(); copy++) {
        int top = members[copy];
        while (nodes[top].parent >= 0 && members_below[nodes[top].parent] == members_below[top])
            top = nodes[top].parent;
        copy_of[top] = int(copy);
    }
    RigCopies copies{std::vector<std::set<int>>(members.size())};
    for (size_t node = 0; node < nodes.size(); node++) {
        if (copy_of[node] < 0 && nodes[node].parent >= 0) copy_of[node] = copy_of[nodes[node].parent];
        if (copy_of[node] >= 0) {
            copies.own[copy_of[node]].insert(int(node));
        } else if (members_below[node] == 0) {
            copies.loose.insert(int(node));
        }
    }
    return copies;
}

}  // namespace

std::vector<RigMatch> match_rigs(const std::vector<Node>& nodes, const std::set<int>& animated, const Scene& model) {
    const std::vector<int> members = node_of_each_copy(nodes, animated, model);
    RigCopies copies = split_into_copies(model.nodes, members.size() > 1 ? members : std::vector<int>());
    if (copies.own.empty()) copies.own.emplace_back();
    std::vector<RigMatch> rigs;
    for (std::set<int>& own : copies.own) {
        RigMatch& matches = rigs.emplace_back(nodes.size(), -1);
        match_names(nodes, model.nodes, own, matches);
        match_names(nodes, model.nodes, copies.loose, matches);
    }
    return rigs;
}

}  // namespace packer
