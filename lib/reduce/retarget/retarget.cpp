#include "lib/reduce/retarget/retarget.h"

#include <numbers>

#include "lib/reduce/retarget/ground.h"
#include "lib/reduce/retarget/neutral_pose.h"
#include "lib/reduce/retarget/walk.h"
#include "lib/reduce/skeleton_fit.h"

namespace packer::retargeting {
namespace {

// `place` puts the poses of a take where they belong.
template <class Place>
Retargeted play(const Cast& source, const Cast& target, const Rig& rig, const Puppet& puppet, Place place) {
    const Scene& scene = source.skeleton.scene;
    Retargeted result;
    std::vector<bool> followed(scene.nodes.size());
    for (const Link& link : puppet.links()) {
        const bool is_stand_in =
            link.is_level && link.carrier >= 0 && puppet.links()[link.carrier].source == link.source;
        if (link.source >= 0 && !is_stand_in) result.map.emplace_back(link.source, link.target);
        for (int node = link.source; node >= 0; node = scene.nodes[node].parent) followed[node] = true;
    }
    for (const int node : rig.chosen.unfollowed) followed[node] = true;  // it is no news that they are left out
    for (const Clip& clip : scene.clips) {
        const Take take = take_of(scene.nodes, clip);
        Clip& moved = result.moved.clips.emplace_back(Clip{.name = clip.name, .extras = clip.extras});
        std::vector<Pose> poses;
        for (size_t frame = 0; frame < take.times.size(); frame++) poses.push_back(puppet.follow(take, frame));
        if (!poses.empty()) {
            place(take, poses);
            moved.channels = puppet.channels(take.times, poses);
        }
        transfer_switches(clip, target.skeleton.scene, rig.namesakes, moved, result.moved.left_out);
    }
    for (int node = 0; node < source.skeleton.size(); node++) {
        if (source.skeleton.uses[node].moves && !followed[node]) result.moved.left_out.insert(node);
    }
    return result;
}

Retargeted retarget_humanoid(const Cast& source, const Cast& target, const Rig& rig) {
    const Figure& from = source.figures.front();
    Figure to = *rig.figure;
    override_joints(from.joints, rig.chosen, to.joints);
    const Puppet puppet(target.skeleton, link_humanoids(from, to, target.skeleton, rig.namesakes, rig.chosen),
                        {from.neutral, to.neutral, from.stage, to.stage});
    Retargeted result = play(source, target, rig, puppet, [&](const Take& take, std::vector<Pose>& poses) {
        Walkers walkers{from, to, from.home.value_or(Vec3(0))};
        walkers.source_origin.y = ground_under(from, take, source.floor);
        walk(walkers, take, puppet, poses);
    });
    const auto carries_legs = [&](const Link& link) { return source.skeleton.holds(link.source, from.joints.pelvis); };
    result.lost = lost_keys_of(source.skeleton, puppet.links(), carries_legs);
    return result;
}

// How a creature's world lies in that of another.
struct Resemblance {
    Quat turn = no_turn;
    double scale = 1;
};

// The turn is that of the armatures, and a quarter or half more about Y if the bones clearly ask for it.
Resemblance resemblance_of(const Skeleton& source, const Skeleton& target, const std::vector<Link>& links) {
    constexpr double clearly = 0.4;
    std::vector<int> matches(source.size(), -1);
    std::vector<std::pair<Vec3, Vec3>> bones;
    Vec2 lengths(0);
    for (const Link& link : links) {
        matches[link.source] = link.target;
        if (link.carrier < 0 || source.uses[link.source].slides) continue;
        const Link& above = links[link.carrier];
        bones.emplace_back(source.rest[link.source].position - source.rest[above.source].position,
                           target.rest[link.target].position - target.rest[above.target].position);
        lengths += Vec2(glm::length(bones.back().first), glm::length(bones.back().second));
    }
    const auto disagreement = [&](const Quat& turn) {
        double sum = 0;
        for (const auto& [from, to] : bones) sum += angle_between(turn * from, to) * glm::length(to);
        return sum;
    };
    const Mat3 placement(fit_skeletons(source.scene, target.scene, matches).placement);
    Resemblance found{rotation_of(placement), lengths[0] > 0 ? lengths[1] / lengths[0] : glm::length(placement[0])};
    const Quat of_armatures = found.turn;
    double least = clearly * disagreement(of_armatures);
    for (const int quarters : {1, 2, 3}) {
        const Quat turn = glm::angleAxis(quarters * std::numbers::pi / 2, upward) * of_armatures;
        if (disagreement(turn) >= least) continue;
        least = disagreement(turn);
        found.turn = turn;
    }
    return found;
}

// The stage is the target's world. The topmost joints travel from where they rest; those of motion capture,
// which rest at the origin, rise and sink from where they start.
Retargeted retarget_creature(const Cast& source, const Cast& target, const Rig& rig) {
    const std::vector<Link> links = link_creatures(target.skeleton, rig.namesakes, rig.chosen);
    const Resemblance like = resemblance_of(source.skeleton, target.skeleton, links);
    const Pose rest = turned(source.skeleton.rest, like.turn);
    const Puppet puppet(target.skeleton, links, {rest, target.skeleton.rest, glm::conjugate(like.turn)});
    const auto travel = [&](const Take& take, size_t frame, const Link& link) {
        Vec3 way = (like.turn * take.at(link.source, frame).position - rest[link.source].position) * like.scale;
        if (source.skeleton.uses[link.source].has_no_place)
            way.y =
                (like.turn * (take.at(link.source, frame).position - take.at(link.source, 0).position)).y * like.scale;
        return way;
    };
    const auto travels = [&](const Link& link) {
        return link.carrier < 0 || source.skeleton.uses[link.source].has_no_place;
    };
    Retargeted result = play(source, target, rig, puppet, [&](const Take& take, std::vector<Pose>& poses) {
        for (size_t frame = 0; frame < poses.size(); frame++) {
            std::vector<Vec3> ways(links.size());
            for (size_t index = 0; index < links.size(); index++) {
                const Link& link = links[index];
                ways[index] = link.carrier < 0 ? Vec3(0) : ways[link.carrier];
                if (travels(link)) ways[index] = travel(take, frame, link);
                poses[frame][index].position += ways[index];
            }
        }
    });
    result.lost = lost_keys_of(source.skeleton, links, travels);
    return result;
}

}  // namespace

Cast source_cast(const Scene& scene, const KnownParts& known) {
    Cast cast{Skeleton(scene)};
    const std::vector<Humanoid> bodies = find_humanoids(cast.skeleton, known);
    const auto moving_joints = [&](const Humanoid& body) {
        const auto uses = cast.skeleton.uses.begin();
        return std::count_if(uses + std::max(body.top, 0), uses + cast.skeleton.end_of(body.top),
                             [](const NodeUse& use) { return use.moves; });
    };
    if (bodies.empty()) return cast;
    std::vector<Take> takes;
    takes.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) takes.push_back(take_of(scene.nodes, clip));
    cast.figures.push_back(figure_of(cast.skeleton, std::ranges::max(bodies, {}, moving_joints), takes));
    cast.floor = floor_of(cast.skeleton, cast.figures.front(), takes);
    return cast;
}

Cast target_cast(const Scene& scene, const KnownParts& known) {
    Cast cast{Skeleton(scene)};
    for (const Humanoid& body : find_humanoids(cast.skeleton, known)) {
        const auto middle = [&](Limb Humanoid::Side::*limb, int Limb::*joint) {
            return middle_of(body, cast.skeleton.rest, limb, joint);
        };
        Figure figure = figure_of(cast.skeleton, body, {});

        // A dog's rig may call its forelegs arms.
        if (figure.neutral_is_known ||
            stands_upright(middle(&Humanoid::Side::leg, &Limb::end), middle(&Humanoid::Side::leg, &Limb::upper),
                           middle(&Humanoid::Side::arm, &Limb::upper)))
            cast.figures.push_back(std::move(figure));
    }
    return cast;
}

Retargeted retarget(const Cast& source, const Cast& target, const Rig& rig) {
    return rig.figure ? retarget_humanoid(source, target, rig) : retarget_creature(source, target, rig);
}

}  // namespace packer::retargeting
