#include "lib/import/common/merge_maps.h"

#include <algorithm>

#include "lib/pixels/codecs.h"

namespace packer {
namespace {

Bytes plane_of(const MapChannel& source, int width, int height) {
    if (!source.image) return Bytes(size_t(width) * height, 255);
    const Pixels& image = *source.image;
    Bytes plane(image.rgba.size() / 4);
    for (size_t texel = 0; texel < plane.size(); texel++) {
        plane[texel] = image.rgba[4 * texel + source.channel] ^ (source.inverted ? 255 : 0);
    }
    if (image.width == width && image.height == height) return plane;
    return resized_plane(plane, image.size(), {width, height});
}

}  // namespace

Bytes merge_maps(std::span<const MapChannel> channels) {
    const auto area = [](const MapChannel& source) { return source.image ? source.image->rgba.size() : 0; };
    const Pixels* largest = std::ranges::max(channels, {}, area).image;
    const int width = largest ? largest->width : 1, height = largest ? largest->height : 1;
    Bytes texels(size_t(width) * height * channels.size());
    for (size_t channel = 0; channel < channels.size(); channel++) {
        const Bytes plane = plane_of(channels[channel], width, height);
        for (size_t texel = 0; texel < plane.size(); texel++) texels[texel * channels.size() + channel] = plane[texel];
    }
    return encode_png(texels, width, height, int(channels.size()));
}

}  // namespace packer
