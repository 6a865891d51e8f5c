#include "lib/reduce/retarget/humanoid.h"

#include <set>

#include "lib/scene/sampling.h"

namespace packer::retargeting {
namespace {

// Names or shape give the limbs. The trunk is then what joins them, so its own names matter little.
class HumanoidFinder {
public:
    HumanoidFinder(const Skeleton& skeleton, const std::vector<JointName>& names, int top)
        : skeleton_(skeleton), names_(names), top_(top) {}

    // `poses` are those in which the rig may look like a body.
    std::optional<Humanoid> find(const std::vector<Pose>& poses) const {
        std::optional<Limbs> limbs = limbs_by_name();
        for (const Pose& pose : poses) {
            if (!limbs) limbs = limbs_by_shape(skeleton_, top_, pose);
        }
        if (!limbs) return std::nullopt;
        Humanoid body{.top = top_};
        for (const int side : {left_side, right_side}) body.sides[side] = {limbs->arms[side], limbs->legs[side]};
        find_trunk(body);
        if (body.hips < 0) return std::nullopt;
        find_head(body);
        for (const int side : {left_side, right_side}) complete_side(body, side);
        return body;
    }

private:
    const Vec3& place(int node) const { return skeleton_.rest[node].position; }
    bool is(int node, Part part) const { return node >= 0 && names_[node].part == part; }
    Vec3 middle(const Humanoid& body, Limb Humanoid::Side::*limb) const {
        return (place((body.sides[0].*limb).upper) + place((body.sides[1].*limb).upper)) / 2.0;
    }

    // Of namesakes the first, unless only a later one moves vertices.
    int named(Part part, int side, int top) const {
        const auto rank = [&](int node) { return std::pair(bool(skeleton_.weighted[node]), names_[node].deforms); };
        int best = -1;
        for (int node = std::max(top, 0); node < skeleton_.end_of(top); node++) {
            if (!is(node, part) || names_[node].side != side) continue;
            const bool carries_on =
                best >= 0 && skeleton_.holds(best, node) && names_[node].deforms == names_[best].deforms;
            if (best < 0 || (rank(node) > rank(best) && !carries_on)) best = node;
        }
        return best;
    }

    int first_named(std::initializer_list<Part> parts, int side) const {
        for (const Part part : parts) {
            if (const int node = named(part, side, top_); node >= 0) return node;
        }
        return -1;
    }

    // The child that is farthest away, and no mesh.
    int joint_after(int node) const {
        int best = -1;
        double farthest = 0;
        for (const int child : skeleton_.children(node)) {
            const double distance = glm::distance(place(child), place(node));
            if (skeleton_.scene.nodes[child].mesh >= 0 || distance <= farthest) continue;
            best = child;
            farthest = distance;
        }
        return best;
    }

    std::optional<Limbs> limbs_by_name() const {
        Limbs limbs;
        for (const int side : {left_side, right_side}) {
            Limb &arm = limbs.arms[side], &leg = limbs.legs[side];
            arm = {first_named({Part::upper_arm, Part::shoulder}, side), first_named({Part::forearm}, side),
                   first_named({Part::hand}, side)};
            leg.lower = first_named({Part::shin, Part::leg}, side);
            leg.upper = is(leg.lower, Part::shin) ? first_named({Part::thigh, Part::leg, Part::hips}, side)
                                                  : first_named({Part::thigh, Part::hips}, side);
            leg.end = first_named({Part::ankle, Part::foot}, side);
            for (Limb* limb : {&arm, &leg}) {
                if (limb->upper < 0 || limb->lower < 0 || place(limb->upper) == place(limb->lower)) return std::nullopt;
                if (limb->end < 0) limb->end = joint_after(limb->lower);
            }
            if (leg.end < 0) return std::nullopt;
        }
        const auto are_apart = [&](const std::array<Limb, 2>& pair) {
            return !skeleton_.holds(pair[0].upper, pair[1].upper) && !skeleton_.holds(pair[1].upper, pair[0].upper);
        };
        return are_apart(limbs.arms) && are_apart(limbs.legs) ? std::optional(limbs) : std::nullopt;
    }

    void find_trunk(Humanoid& body) const {
        const auto& [left, right] = body.sides;
        int chest = skeleton_.common_ancestor(left.arm.upper, right.arm.upper);
        body.pelvis = skeleton_.common_ancestor(left.leg.upper, right.leg.upper);
        body.hips = skeleton_.common_ancestor(body.pelvis, chest);
        const int spine = named(Part::spine, no_side, top_);
        if (spine >= 0 && !skeleton_.holds(spine, chest) && (chest == body.hips || names_[spine].deforms))
            return find_loose_trunk(body, spine);

        // Biped hangs the clavicles from the neck, and may hang the thighs from the spine.
        while (is(chest, Part::neck) && chest != body.hips) chest = skeleton_.parent(chest);
        if (is(body.hips, Part::spine) && is(skeleton_.parent(body.hips), Part::hips))
            body.hips = body.pelvis = skeleton_.parent(body.hips);
        body.spine = skeleton_.path(body.hips, chest);
    }

    // Rigify's limbs do not hang from its spine, which runs on through neck and head under the one name.
    void find_loose_trunk(Humanoid& body, int first) const {
        const Vec3 shoulders = middle(body, &Humanoid::Side::arm), up = shoulders - middle(body, &Humanoid::Side::leg);
        body.hips = body.pelvis = is(skeleton_.parent(first), Part::hips) ? skeleton_.parent(first) : first;
        int chest = first;
        for (int node = first; node < skeleton_.end_of(first); node++) {
            if (is(node, Part::spine) && glm::dot(place(node) - shoulders, up) < 0) chest = node;
        }
        body.spine = skeleton_.path(body.hips, chest);
    }

    // Without a name, the head is where the way up from the chest ends, forks or stops mattering.
    void find_head(Humanoid& body) const {
        constexpr size_t longest_neck = 2;
        const Vec3 up = middle(body, &Humanoid::Side::arm) - middle(body, &Humanoid::Side::leg);
        const auto leads_up = [&](int node) {
            const auto has_arm = [&](const Humanoid::Side& side) { return skeleton_.holds(node, side.arm.upper); };
            const bool matters =
                skeleton_.weighted[node] || skeleton_.uses[node].moves || !skeleton_.children(node).empty();
            return matters && !names_[node].is_helper && names_[node].side == no_side &&
                   std::ranges::count_if(body.sides, has_arm) != 1 &&
                   glm::dot(place(node) - place(skeleton_.parent(node)), up) >= 0;
        };
        body.head = named(Part::head, no_side, body.chest());
        if (body.head < 0) {
            for (size_t step = 0; step <= longest_neck; step++) {
                std::vector<int> ways = skeleton_.children(step == 0 ? body.chest() : body.head);
                std::erase_if(ways, [&](int node) { return !leads_up(node); });
                if (ways.empty() || (step > 0 && ways.size() > 1)) break;
                body.head = std::ranges::max(ways, {}, [&](int node) { return glm::dot(place(node), up); });
            }
        }
        if (body.head >= 0) body.neck = skeleton_.path(body.chest(), skeleton_.parent(body.head));
    }

    void complete_side(Humanoid& body, int side) const {
        Humanoid::Side& own = body.sides[side];
        const int fork = skeleton_.common_ancestor(own.arm.upper, body.sides[1 - side].arm.upper);
        own.clavicle = first_named({Part::clavicle, Part::shoulder}, side);
        if (own.clavicle < 0 || skeleton_.holds(own.arm.upper, own.clavicle)) {
            const std::vector<int> way = skeleton_.path(fork, own.arm.upper);
            own.clavicle = way.size() > 1 ? way[0] : -1;
        }
        own.toes = named(Part::toes, side, own.leg.end);
        if (own.toes < 0 || own.toes == own.leg.end) own.toes = joint_after(own.leg.end);
        if (own.arm.end < 0) return;
        for (int node = own.arm.end + 1; node < skeleton_.end_of(own.arm.end); node++) {
            if (names_[node].part < Part::thumb) continue;
            std::vector<int>& finger = own.fingers[size_t(names_[node].part) - size_t(Part::thumb)];
            if (!finger.empty() && names_[node].deforms && !names_[finger[0]].deforms) finger.clear();
            if (finger.empty() || skeleton_.holds(finger.back(), node)) finger.push_back(node);
        }
    }

    const Skeleton& skeleton_;
    const std::vector<JointName>& names_;
    int top_;
};

// The node above the joints of each skin. The skins of one character's parts lie within each other.
std::vector<int> tops_of_skins(const Skeleton& skeleton) {
    std::set<int> tops;
    for (const Skin& skin : skeleton.scene.skins) {
        if (skin.joints.empty()) continue;
        int top = skin.joints[0];
        for (const int joint : skin.joints) top = skeleton.common_ancestor(top, joint);
        tops.insert(top);
    }
    std::vector<int> outermost;
    for (const int top : tops) {
        if (outermost.empty() || !skeleton.holds(outermost.back(), top)) outermost.push_back(top);
    }
    return outermost;
}

}  // namespace

std::vector<int*> Humanoid::single_joints() {
    std::vector<int*> joints = {&hips, &head};
    for (Side& side : sides) {
        joints.insert(joints.end(), {&side.clavicle, &side.arm.upper, &side.arm.lower, &side.arm.end, &side.leg.upper,
                                     &side.leg.lower, &side.leg.end, &side.toes});
    }
    return joints;
}

std::vector<Humanoid> find_humanoids(const Skeleton& skeleton, const KnownParts& known) {
    const Scene& scene = skeleton.scene;
    std::vector<JointName> names;
    names.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) names.push_back(node.skin < 0 ? read_joint_name(node.name) : JointName());
    for (const auto& [node, name] : known) names[node] = name;

    // The zero pose of motion capture may be no body's.
    std::vector<Pose> poses = {skeleton.rest};
    if (!scene.clips.empty())
        poses.push_back(world_pose(scene.nodes, sample_pose(scene.nodes, scene.clips[0], scene.clips[0].start())));

    std::vector<Humanoid> found;
    for (const std::vector<int>& tops : {tops_of_skins(skeleton), skeleton.children(-1), {-1}}) {
        for (const int top : tops) {
            if (std::optional<Humanoid> body = HumanoidFinder(skeleton, names, top).find(poses))
                found.push_back(std::move(*body));
        }
        if (!found.empty()) break;
    }
    return found;
}

KnownParts parts_of(const Humanoid& body) {
    KnownParts parts = {{body.head, {Part::head}}};
    for (const int side : {left_side, right_side}) {
        const auto& [arm, leg, clavicle, toes, fingers] = body.sides[side];
        parts.insert({{clavicle, {Part::clavicle, side}},
                      {arm.upper, {Part::upper_arm, side}},
                      {arm.lower, {Part::forearm, side}},
                      {arm.end, {Part::hand, side}},
                      {leg.upper, {Part::thigh, side}},
                      {leg.lower, {Part::shin, side}},
                      {leg.end, {Part::ankle, side}},
                      {toes, {Part::toes, side}}});
    }
    parts.erase(-1);
    return parts;
}

}  // namespace packer::retargeting
