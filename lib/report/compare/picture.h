// A small software rasteriser, for reports and documentation.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// An orthographic view that fits the scene, with Y up. At angles of 0 it looks down the Z axis.
struct PictureOptions {
    int width = 480, height = 480;
    double yaw = 30, pitch = 20;  // degrees to the right of the scene, and above it
    bool edges = false;           // outline each polygon
};

// The scene at rest as a PNG with a clear background. It shows normals, vertex colours, and base colours and their
// textures.
Bytes draw_picture(const Scene& scene, const PictureOptions& options = {});

// From a colour as a screen shows it to the linear one that a scene holds.
Vec3 linear_from_srgb(const Vec3& color);

}  // namespace packer
