#include "lib/reduce/retarget/lost_keys.h"

#include "lib/scene/sampling.h"

namespace packer::retargeting {
namespace {

// Above what exporters leave when they bake keys, and below what is seen: 3 mm on a person, and 1% of a scale.
constexpr double least_slide = 0.002, least_growth = 0.01;

// For each node, the values that its translation or scale takes in all clips.
std::vector<Box> ranges_of(const Scene& scene, Property property, Vec3 Transform::*part) {
    std::vector<Box> ranges(scene.nodes.size());
    std::vector<size_t> keyed_clips(scene.nodes.size());
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != property) continue;
            keyed_clips[channel.node]++;
            for (size_t key = 0; key < channel.times.size(); key++) {
                const double time = channel.times[key], before = channel.times[std::max<size_t>(key, 1) - 1];
                for (const double at : {(before + time) / 2, time}) {  // a cubic curve may move between equal keys
                    Transform local;
                    apply_channel(channel, at, local);
                    ranges[channel.node].add(local.*part);
                }
            }
        }
    }

    // A translation that is the same throughout is only the length of the actor's bone.
    for (size_t node = 0; node < ranges.size(); node++) {
        if (property == Property::scale || keyed_clips[node] < scene.clips.size())
            ranges[node].add(scene.nodes[node].rest.*part);
    }
    return ranges;
}

// How far a joint strays from one place on its carrier. Of one that is not below it, only the distance counts.
double play_between(const Skeleton& source, std::span<const Take> takes, int carrier, int joint) {
    Box offsets;
    for (const Take& take : takes) {
        for (size_t frame = 0; frame < take.times.size(); frame++) {
            const Placement& above = take.at(carrier, frame);
            const Vec3 offset = glm::conjugate(above.rotation) * (take.at(joint, frame).position - above.position);
            offsets.add(source.holds(carrier, joint) ? offset : Vec3(glm::length(offset)));
        }
    }
    return offsets.longest_side();
}

}  // namespace

LostKeys lost_keys_of(const Skeleton& source, std::span<const Link> links,
                      const std::function<bool(const Link&)>& travels) {
    const Scene& scene = source.scene;
    const std::vector<Box> places = ranges_of(scene, Property::translation, &Transform::translation),
                           sizes = ranges_of(scene, Property::scale, &Transform::scale);
    const RestPose rest = rest_pose_of(scene.nodes);
    Box body;
    for (const Link& link : links) {
        if (link.source >= 0) body.add(source.rest[link.source].position);
    }
    const double least_way = least_slide * body.longest_side();
    const auto slides = [&](int node) {
        return places[node].longest_side() * glm::length(rest.world_of(source.parent(node))[0]) > least_way;
    };

    LostKeys lost;
    std::vector<Take> takes;
    for (const Link& link : links) {
        for (const int node : source.path(-1, link.source)) {
            const Vec3 least = least_growth * glm::abs(rest.local[node].scale);
            if (glm::any(glm::greaterThan(sizes[node].size(), least))) lost.scales.insert(node);
        }
        const int carrier = link.carrier < 0 ? -1 : links[link.carrier].source;
        if (link.source < 0 || carrier < 0 || travels(link)) continue;
        std::vector<int> sliding =
            source.holds(carrier, link.source) ? source.path(carrier, link.source) : std::vector{link.source};
        std::erase_if(sliding, std::not_fn(slides));
        if (sliding.empty()) continue;

        // A part that hangs elsewhere in the tree, as Biped's thighs do from the spine, has keys just to stay in place.
        for (size_t clip = takes.size(); clip < scene.clips.size(); clip++)
            takes.push_back(take_of(scene.nodes, scene.clips[clip]));
        if (play_between(source, takes, carrier, link.source) > least_way)
            lost.translations.insert(sliding.begin(), sliding.end());
    }
    return lost;
}

}  // namespace packer::retargeting
