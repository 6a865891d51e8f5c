// Small scenes made by hand.
#pragma once

#include <cmath>

#include "lib/scene/scene.h"

namespace packer {

// A rippled sheet of `side` by `side` quads over the unit square in X and Z, with normals and UVs.
inline Primitive rippled_sheet(uint32_t side) {
    Primitive sheet{.attributes = {{Semantic::normal, 3}, {Semantic::uv, 2}}};
    for (uint32_t row = 0; row <= side; row++) {
        for (uint32_t column = 0; column <= side; column++) {
            const double x = double(column) / side, z = double(row) / side, phase = 7 * x + 3 * z * z;
            const Vec3 normal = glm::normalize(Vec3(-0.7 * std::cos(phase), 1, -0.6 * z * std::cos(phase)));
            sheet.positions.emplace_back(x, 0.1 * std::sin(phase), z);
            sheet.attributes[0].values.insert(sheet.attributes[0].values.end(), {normal.x, normal.y, normal.z});
            sheet.attributes[1].values.insert(sheet.attributes[1].values.end(), {x, z});
            if (row == side || column == side) continue;
            const uint32_t corner = row * (side + 1) + column;
            sheet.indices.insert(sheet.indices.end(), {corner, corner + side + 1, corner + side + 2, corner + 1});
            sheet.face_sizes.push_back(4);
        }
    }
    return sheet;
}

// One node that shows one such sheet, in metres.
inline Scene sheet_scene(uint32_t side) {
    return {.nodes = {{.name = "sheet", .mesh = 0}}, .meshes = {{"ripples", {rippled_sheet(side)}}}, .unit = 1};
}

// The sheet at the end of an arm that swings for two seconds.
inline Scene swinging_sheet_scene(uint32_t side) {
    Scene scene = sheet_scene(side);
    scene.nodes = {{.name = "arm"}, {.name = "sheet", .parent = 0, .rest = {Vec3(1, 0, 0)}, .mesh = 0}};
    Channel swing{0, Property::rotation}, lift{1, Property::translation};
    for (int key = 0; key <= 60; key++) {
        const double time = key / 30.0, half_angle = 0.4 * std::sin(3 * time);
        swing.times.push_back(time);
        swing.values.insert(swing.values.end(), {0, 0, std::sin(half_angle), std::cos(half_angle)});
        lift.values.insert(lift.values.end(), {1, 0.2 * std::sin(5 * time), 0});
    }
    lift.times = swing.times;
    scene.clips = {{"swing", {swing, lift}}};
    return scene;
}

}  // namespace packer
