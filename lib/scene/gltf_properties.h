// What the encoders need to know of the JSON that a scene carries.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

struct View {
    double field = 1;  // the height of the picture: an angle, or for an orthographic camera a length
    double near = 0;
    bool orthographic = false;
};

// Nothing unless the node is a camera.
std::optional<View> view_of(const Node& node);

struct UvUse {
    uint32_t set = 0;
    double stretch = 1;  // the most that an error in each of u and v grows in either
};

// With the texture's KHR_texture_transform.
UvUse uv_use_of(const Texture& texture);

}  // namespace packer
