#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/import/gltf/parts.h"
#include "lib/scene/hierarchy.h"

namespace packer::gltf {
namespace {

struct ChannelTarget {
    size_t node;
    Property property;
};

std::optional<Property> property_named(std::string_view name) {
    if (name == "translation") return Property::translation;
    if (name == "rotation") return Property::rotation;
    if (name == "scale") return Property::scale;
    if (name == "weights") return Property::weights;
    return std::nullopt;
}

// Nothing for what is not a property of a node. KHR_animation_pointer spells those as "/nodes/3/rotation".
std::optional<ChannelTarget> read_target(const Json& target, const Json& nodes) {
    constexpr std::string_view prefix = "/nodes/";
    if (const std::optional<Property> property = property_named(target["path"].text()); property && target["node"]) {
        return ChannelTarget{target["node"].index_in(nodes), *property};
    }
    std::string_view pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].text();
    if (!pointer.starts_with(prefix)) return std::nullopt;
    pointer.remove_prefix(prefix.size());
    const size_t slash = pointer.find('/');
    const double node = parse_number(pointer.substr(0, slash)).value_or(-1);
    const std::optional<Property> property = property_named(pointer.substr(slash + 1));
    if (!property || !(node >= 0 && node < double(nodes.size()))) return std::nullopt;
    return ChannelTarget{size_t(node), *property};
}

Interpolation read_interpolation(const Json& name) {
    if (name.text() == "STEP") return Interpolation::step;
    if (name.text() == "CUBICSPLINE") return Interpolation::cubic;
    if (name && name.text() != "LINEAR") name.fail(in_quotes(name.text()) + " is not an interpolation");
    return Interpolation::linear;
}

void read_keys(Document& document, const Json& sampler, size_t width, Channel& channel) {
    channel.interpolation = read_interpolation(sampler["interpolation"]);
    const Accessor times(document, sampler["input"]), values(document, sampler["output"]);
    times.require_width(1, 1, "key times");
    const size_t needed = times.count() * channel.rows_per_key() * width, found = values.count() * values.width();
    if (found != needed) {
        sampler.fail("its output has " + counted(found, "number") + ", but its keys need " + std::to_string(needed));
    }
    channel.times = times.read_all();
    channel.values = values.read_all();
}

Clip read_clip(Document& document, const Json& spec, const Places& nodes, const Scene& scene) {
    Source& source = document.source();
    Clip clip{.name = spec["name"].text(), .extras = spec["extras"].dump()};
    std::map<std::pair<int, Property>, size_t> places;
    for (const Json& channel_spec : spec["channels"].items()) {
        const std::optional<ChannelTarget> target = read_target(channel_spec["target"], document.root()["nodes"]);
        if (!target) source.not_stored("animation of other things than nodes");
        if (!target || nodes[target->node] < 0) continue;
        Channel channel{nodes[target->node], target->property};
        const size_t width = channel.property == Property::weights    ? weight_count(scene, scene.nodes[channel.node])
                             : channel.property == Property::rotation ? 4
                                                                      : 3;
        if (width > 0) read_keys(document, spec["samplers"].at(channel_spec["sampler"].count()), width, channel);
        if (channel.times.empty()) {
            source.not_stored("channels with no keys or no morph targets");
            continue;
        }
        const auto [place, added] = places.try_emplace({channel.node, channel.property}, clip.channels.size());
        if (added) {
            clip.channels.push_back(std::move(channel));
        } else {
            source.warn("clip " + in_quotes(clip.name) + " drives a property twice; the last channel counts");
            clip.channels[place->second] = std::move(channel);
        }
    }
    document.skip_extensions(spec);
    return clip;
}

}  // namespace

void read_clips(Document& document, const Places& nodes, Scene& scene) {
    for (const Json& spec : document.root()["animations"].items()) {
        Clip clip = read_clip(document, spec, nodes, scene);
        if (clip.channels.empty()) {
            document.source().not_stored("clips that move no node of the scene");
        } else {
            scene.clips.push_back(std::move(clip));
        }
    }
    if (drop_animated_shear(scene)) document.source().not_stored("the shear of animated nodes");
}

}  // namespace packer::gltf
