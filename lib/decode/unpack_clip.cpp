#include "lib/decode/unpack_clip.h"

#include <algorithm>

#include "lib/scene/extend_channel.h"

namespace packer {
namespace {

Channel unpack_track(const pk_node* nodes, const pk_clip& clip, uint32_t index) {
    const pk_track track = pk_clip_track(&clip, index);
    std::vector<float> times(track.key_count), values(size_t{track.key_count} * track.width);
    pk_read_keys(&clip, index, times.data(), values.data());
    Channel channel = {int(track.node),
                       Property(track.property),
                       track.interpolation == PK_STEP ? Interpolation::step : Interpolation::linear,
                       {times.begin(), times.end()},
                       {values.begin(), values.end()}};
    if (track.property == PK_TRANSLATION) {
        for (size_t i = 0; i < values.size(); i++) {
            channel.values[i] += nodes[track.node].fine_translation[i % 3];
        }
    }
    return channel;
}

// For a clip that moves nothing: the rest rotation of a node that may be animated.
std::optional<Channel> resting_channel(const pk_scene& scene, const pk_clip& clip) {
    for (uint32_t node = 0; node < scene.node_count; node++) {
        if (scene.nodes[node].matrix) continue;
        const float* rotation = scene.nodes[node].rest.rotation;
        return Channel{int(node), Property::rotation, Interpolation::linear, {clip.start}, {rotation, rotation + 4}};
    }
    return std::nullopt;
}

}  // namespace

Clip unpack_clip(const pk_scene& scene, const pk_item& item) {
    const pk_clip& loaded = *item.clip;
    Clip clip = {item.name, {}, item.extras};
    for (uint32_t track = 0; track < loaded.track_count; track++) {
        clip.channels.push_back(unpack_track(scene.nodes, loaded, track));
    }
    if (clip.channels.empty()) {
        if (const std::optional<Channel> resting = resting_channel(scene, loaded)) clip.channels.push_back(*resting);
    }
    const auto spans = [&](const Channel& channel) {
        return channel.times.front() <= loaded.start && channel.times.back() >= loaded.end;
    };
    if (!clip.channels.empty() && std::ranges::none_of(clip.channels, spans)) {
        extend_channel(clip.channels.front(), loaded.start, loaded.end);
    }
    return clip;
}

}  // namespace packer
