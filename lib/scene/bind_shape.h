#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Whether a decoder can invert a node's world matrix at rest: nothing above it has shear or a scale of zero.
std::vector<bool> invertible_nodes(const std::vector<Node>& nodes);

// The one matrix that each joint's world matrix times its inverse bind matrix comes to, if there is one.
std::optional<Mat4> find_bind_shape(const Skin& skin, const std::vector<Mat4>& world,
                                    const std::vector<bool>& invertible);

}  // namespace packer
