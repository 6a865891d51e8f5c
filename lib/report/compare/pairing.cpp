#include "lib/report/compare/pairing.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {
namespace {

struct InstanceLooks {
    Instance instance;
    std::string name;
    Box box;
};

std::vector<InstanceLooks> looks_of(const Scene& scene) {
    std::vector<InstanceLooks> all;
    for (const Instance& instance : instances_of(scene)) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        InstanceLooks looks{instance, instance.node >= 0 ? scene.nodes[instance.node].name : mesh.name};
        for (const Primitive& primitive : mesh.primitives) {
            for (const uint32_t vertex : primitive.indices)
                looks.box.add(transform_point(instance.world, primitive.positions[vertex]));
        }
        if (!looks.box.empty()) all.push_back(std::move(looks));
    }
    return all;
}

}  // namespace

std::optional<std::vector<InstancePair>> pair_instances(const Scene& source, const Scene& decoded) {
    const std::vector<InstanceLooks> ours = looks_of(source);
    std::vector<InstanceLooks> theirs = looks_of(decoded);
    if (theirs.size() < ours.size()) return std::nullopt;
    const bool in_order = theirs.size() == ours.size();
    std::vector<InstancePair> pairs;
    for (const InstanceLooks& own : ours) {
        if (in_order) {
            pairs.push_back({own.instance, theirs[pairs.size()].instance});
            continue;
        }
        const auto best = std::ranges::min_element(theirs, {}, [&](const InstanceLooks& other) {
            return std::tuple(other.name != own.name,
                              glm::distance(other.box.low, own.box.low) + glm::distance(other.box.high, own.box.high));
        });
        pairs.push_back({own.instance, best->instance});
        theirs.erase(best);
    }
    return pairs;
}

std::vector<size_t> pair_clips(const Scene& source, const Scene& decoded) {
    std::vector<size_t> free(decoded.clips.size()), partners;
    std::iota(free.begin(), free.end(), 0);
    const bool names_were_dropped = std::ranges::all_of(decoded.clips, &std::string::empty, &Clip::name);
    if (names_were_dropped && free.size() == source.clips.size()) return free;
    for (const Clip& clip : source.clips) {
        const auto named = std::ranges::find(free, clip.name, [&](size_t index) { return decoded.clips[index].name; });
        if (named == free.end())
            throw Error("it has no clip " + in_quotes(clip.name) +
                        "; give the --clip or --range that it was made with");
        partners.push_back(*named);
        free.erase(named);
    }
    return partners;
}

}  // namespace packer
