#include "lib/reduce/retarget/links.h"

#include <cmath>

namespace packer::retargeting {
namespace {

// For each bone of a chain, where its middle is, as a share of the way to `end`.
std::vector<double> middles_along(const std::vector<int>& chain, const Pose& pose, const Vec3& end) {
    std::vector<double> middles;
    double length = 0;
    for (size_t joint = 0; joint < chain.size(); joint++) {
        const Vec3 next = joint + 1 < chain.size() ? pose[chain[joint + 1]].position : end;
        const double bone = glm::distance(pose[chain[joint]].position, next);
        middles.push_back(length + bone / 2);
        length += bone;
    }
    for (double& middle : middles) middle = length > 0 ? middle / length : 0;
    return middles;
}

class Linker {
public:
    explicit Linker(const Skeleton& target) : target_(target) {
        for (const Node& node : target.scene.nodes) hangs_from_.push_back(node.parent);
    }

    void add(const Link& link) {
        if (link.source >= 0 && link.target >= 0) links_[link.target] = link;
    }

    void add_limb(const Limb& from, const Limb& to) {
        add({.source = from.upper, .target = to.upper, .source_tip = from.lower, .target_tip = to.lower});
        add({.source = from.lower, .target = to.lower, .source_tip = from.end, .target_tip = to.end});
    }

    void add_finger(const std::vector<int>& from, const std::vector<int>& to) {
        constexpr size_t joints = 3;  // a fourth is its tip
        const auto at = [](const std::vector<int>& finger, size_t joint) {
            return joint < finger.size() ? finger[joint] : -1;
        };
        for (size_t joint = 0; joint < joints; joint++) {
            add({.source = at(from, joint),
                 .target = at(to, joint),
                 .source_tip = at(from, joint + 1),
                 .target_tip = at(to, joint + 1)});
        }
    }

    // Each bone turns as the source does at the same share of the way.
    void add_chain(const std::vector<int>& from, const std::vector<double>& from_middles, const std::vector<int>& to,
                   const std::vector<double>& to_middles) {
        for (size_t joint = 0; joint < to.size() && !from.empty(); joint++) {
            const size_t after =
                size_t(std::ranges::upper_bound(from_middles, to_middles[joint]) - from_middles.begin());
            if (from.size() == to.size()) {
                add({from[joint], to[joint]});
            } else if (after == 0 || after == from.size()) {
                add({after == 0 ? from.front() : from.back(), to[joint]});
            } else {
                const double share =
                    (to_middles[joint] - from_middles[after - 1]) / (from_middles[after] - from_middles[after - 1]);
                add(share < 0.5 ? Link{from[after - 1], to[joint], from[after], share}
                                : Link{from[after], to[joint], from[after - 1], 1 - share});
            }
        }
    }

    // Fixes each part to the one before it, wherever the tree has it.
    void hang_chain(std::initializer_list<int> chain) {
        int carrier = -1;
        for (const int node : chain) {
            if (node < 0) continue;
            if (carrier >= 0 && !carries(carrier, node)) hang(node, carrier);
            carrier = node;
        }
    }

    void hang(int node, int carrier) {
        if (!carries(node, carrier)) hangs_from_[node] = carrier;
    }

    // Such as a tail or a jaw: what has the same name in both, and is beside the body's own joints.
    void add_namesakes(const std::vector<int>& namesakes) {
        const std::map<int, Link> body = links_;
        for (size_t source = 0; source < namesakes.size(); source++) {
            const int node = namesakes[source];
            const auto is_in_the_way = [&](const auto& entry) {
                return entry.second.source == int(source) || carries(node, entry.first);
            };
            if (node >= 0 && carrier_of(node) >= 0 && std::ranges::none_of(body, is_in_the_way))
                add({int(source), node});
        }
    }

    void apply(const ChosenPairs& chosen) {
        for (const auto& [node, source] : chosen.source_of) {
            const auto own = links_.find(node);
            if (own == links_.end() || own->second.source != source || own->second.other_source >= 0)
                add({source, node});
        }
        std::erase_if(links_, [&](const auto& entry) {
            const auto has_its_source = [&](const auto& pair) { return pair.second == entry.second.source; };
            return std::ranges::count(chosen.unfollowed, entry.second.source) > 0 ||
                   (!chosen.source_of.contains(entry.first) && std::ranges::any_of(chosen.source_of, has_its_source));
        });
    }

    // A joint that moves vertices and hangs from no part of the body, as those of Rigify's face, rides on the nearest.
    void add_strays(int top) {
        const std::map<int, Link> body = links_;
        for (int node = std::max(top, 0); node < target_.end_of(top) && !body.empty(); node++) {
            const auto is_below = [&](const auto& entry) { return target_.holds(node, entry.first); };
            if (!target_.weighted[node] || carrier_of(node) >= 0 || std::ranges::any_of(body, is_below)) continue;
            const auto distance = [&](const auto& entry) {
                return glm::distance(target_.rest[entry.first].position, target_.rest[node].position);
            };
            hang(node, std::ranges::min_element(body, {}, distance)->first);
            links_[node] = {.target = node};
        }
    }

    // A joint with one other below it is a bone.
    void aim_at_only_children() {
        std::map<int, std::vector<int>> children;
        for (const auto& [node, link] : links_) children[carrier_of(node)].push_back(node);
        for (auto& [node, link] : links_) {
            if (children[node].size() != 1) continue;
            link.target_tip = children[node][0];
            link.source_tip = links_.at(link.target_tip).source;
        }
    }

    std::vector<Link> in_order() {
        std::erase_if(links_, [&](const auto& entry) { return target_.scene.nodes[entry.first].matrix.has_value(); });
        std::multimap<int, int> carried;
        for (const auto& [node, link] : links_) carried.emplace(carrier_of(node), node);
        std::vector<Link> ordered;
        for (std::vector<std::pair<int, int>> open = {{-1, -1}}; !open.empty();) {
            const auto [node, carrier] = open.back();
            open.pop_back();
            if (node >= 0) ordered.emplace_back(links_.at(node)).carrier = carrier;
            const auto [first, last] = carried.equal_range(node);
            for (auto child = last; child != first;) open.emplace_back((--child)->second, int(ordered.size()) - 1);
        }
        return ordered;
    }

private:
    bool carries(int carrier, int node) const {
        while (node >= 0 && node != carrier) node = hangs_from_[node];
        return node >= 0;
    }

    int carrier_of(int node) const {
        node = hangs_from_[node];
        while (node >= 0 && !links_.contains(node)) node = hangs_from_[node];
        return node;
    }

    const Skeleton& target_;
    std::vector<int> hangs_from_;  // each node's parent, but for parts that the tree has elsewhere
    std::map<int, Link> links_;    // by their targets
};

std::vector<double> middles_of_spine(const Figure& figure) {
    const auto shoulder = [&](int side) { return figure.neutral[figure.joints.sides[side].arm.upper].position; };
    return middles_along(figure.joints.spine, figure.neutral, (shoulder(left_side) + shoulder(right_side)) / 2.0);
}

std::vector<double> middles_of_neck(const Figure& figure) {
    return middles_along(figure.joints.neck, figure.neutral, figure.neutral[figure.joints.head].position);
}

void link_trunk(const Figure& source, const Figure& target, Linker& linker) {
    const Humanoid &from = source.joints, &to = target.joints;
    linker.add_chain(from.spine, middles_of_spine(source), to.spine, middles_of_spine(target));
    linker.add({from.chest(), to.chest()});
    linker.add({to.pelvis == to.hips ? from.pelvis : from.hips, to.hips});
    if (from.pelvis != from.hips) linker.add({from.pelvis, to.pelvis});
    if (from.head < 0 || to.head < 0) return;
    linker.add_chain(from.neck, middles_of_neck(source), to.neck, middles_of_neck(target));
    linker.add({from.head, to.head});
}

}  // namespace

void override_joints(Humanoid source, const ChosenPairs& chosen, Humanoid& target) {
    const std::vector<int*> from = source.single_joints(), to = target.single_joints();
    const bool has_own_pelvis = target.pelvis != target.hips;
    for (const auto& [node, followed] : chosen.source_of) {
        for (size_t part = 0; part < from.size(); part++) {
            if (*from[part] == followed) *to[part] = node;
        }
    }
    if (!has_own_pelvis) target.pelvis = target.hips;
}

std::vector<Link> link_humanoids(const Figure& source, const Figure& target, const Skeleton& target_skeleton,
                                 const std::vector<int>& namesakes, const ChosenPairs& chosen) {
    Linker linker(target_skeleton);
    link_trunk(source, target, linker);
    for (const int side : {left_side, right_side}) {
        const Humanoid::Side &from = source.joints.sides[side], &to = target.joints.sides[side];
        for (size_t finger = 0; finger < finger_count; finger++)
            linker.add_finger(from.fingers[finger], to.fingers[finger]);
        linker.add({from.clavicle, to.clavicle});
        linker.add_limb(from.arm, to.arm);
        linker.add({from.arm.end, to.arm.end});
        linker.add_limb(from.leg, to.leg);
        linker.add({.source = from.leg.end, .target = to.leg.end, .is_level = true});

        // Toes that the source lacks still bend on the ground.
        linker.add({.source = from.toes < 0 ? from.leg.end : from.toes, .target = to.toes, .is_level = true});
        linker.hang(to.leg.upper, target.joints.pelvis);
        linker.hang_chain({to.leg.upper, to.leg.lower, to.leg.end, to.toes});
        linker.hang_chain({target.joints.chest(), to.clavicle, to.arm.upper, to.arm.lower, to.arm.end});
    }
    linker.add_namesakes(namesakes);
    linker.apply(chosen);
    linker.add_strays(target.joints.top);
    return linker.in_order();
}

std::vector<Link> link_creatures(const Skeleton& target, const std::vector<int>& namesakes, const ChosenPairs& chosen) {
    Linker linker(target);
    for (size_t source = 0; source < namesakes.size(); source++) linker.add({int(source), namesakes[source]});
    linker.apply(chosen);
    linker.aim_at_only_children();
    return linker.in_order();
}

}  // namespace packer::retargeting
