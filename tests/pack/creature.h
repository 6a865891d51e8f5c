// A skinned, morphing worm with clips, and files of it.
#pragma once

#include <cmath>
#include <random>

#include "lib/export/export.h"
#include "lib/pack/pack.h"
#include "lib/pack/settings/manifest.h"
#include "tests/support/places.h"
#include "tests/support/sheets.h"

namespace packer {

inline Clip wriggle(const std::string& name, unsigned seed, int joints) {
    std::mt19937 random(seed);
    std::uniform_real_distribution speed(1.0, 6.0);
    Clip clip{name};
    for (int joint = 0; joint < joints; joint++) {
        Channel& channel = clip.channels.emplace_back(Channel{joint, Property::rotation});
        const double pitch = speed(random), yaw = speed(random);
        for (int key = 0; key <= 30; key++) {
            const double time = channel.times.emplace_back(key / 30.0);
            const Quat turn(Vec3(0, 0.4 * std::sin(yaw * time), 0.6 * std::sin(pitch * time)));
            channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
    }
    return clip;
}

// A chain of four joints along a sheet, with a fifth that moves nothing, then the node that shows the sheet.
inline Scene worm(unsigned seed, uint32_t side = 8) {
    constexpr int joints = 4;
    Scene scene = sheet_scene(side);
    scene.nodes.clear();
    Skin& skin = scene.skins.emplace_back();
    for (int joint = 0; joint <= joints; joint++) {
        scene.nodes.push_back({.name = joint < joints ? "bone" + std::to_string(joint) : "handle",
                               .parent = joint - 1,
                               .rest = {Vec3(joint ? 0.3 : 0, 0, 0)}});
        skin.joints.push_back(joint);
        skin.inverse_binds.push_back(to_matrix({Vec3(-0.3 * joint, 0, 0)}));
    }
    scene.nodes.push_back({.name = "hide", .mesh = 0, .skin = 0});

    Primitive& sheet = scene.meshes[0].primitives[0];
    Attribute links{Semantic::joints, 2}, weights{Semantic::weights, 2},
        bulge{.semantic = Semantic::position, .width = 3, .target = 0};
    for (const Vec3& position : sheet.positions) {
        const double along = position.x * 2.9, blend = along - std::floor(along);
        links.values.insert(links.values.end(), {std::floor(along), std::floor(along) + 1});
        weights.values.insert(weights.values.end(), {1 - blend, blend});
        bulge.values.insert(bulge.values.end(), {0, 0.3 * std::sin(3 * position.z + seed), 0});
    }
    sheet.attributes.insert(sheet.attributes.end(), {links, weights, bulge});
    scene.meshes[0].targets = {{"bulge"}};
    scene.clips = {wriggle("crawl", seed, joints + 1), wriggle("swell", seed + 100, joints)};
    scene.clips[1].channels.push_back(
        {joints + 1, Property::weights, Interpolation::linear, {0, 0.37, 1}, {0, 1.5, 0.2}});
    return scene;
}

// Only the skeleton, with one clip.
inline Scene worm_take(const std::string& clip_name, unsigned seed) {
    Scene scene{.nodes = worm(0).nodes, .clips = {wriggle(clip_name, seed, 5)}};
    scene.nodes.pop_back();
    return scene;
}

inline Path save(const Scene& scene, const Path& path) {
    std::filesystem::create_directories(path.parent_path());
    write_files(export_scene(scene, path).files);
    return path;
}

struct PackRun {
    PackNotes notes;
    Packed packed;
    Scene decoded;

    PackRun(const std::vector<Path>& paths, Layer settings) {
        settings.insert(settings.begin(), {"--effort", "0"});
        const PackJob job = plan_job(paths, settings);
        packed = pack(job.inputs, job.options, notes);
        decoded = unpack(LoadedFile(packed.file.bytes));
    }

    size_t size() const { return packed.file.bytes.size(); }
};

template <class Named>
std::vector<std::string> listed_names(const std::vector<Named>& list) {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const Named& named : list) names.push_back(named.name);
    return names;
}

// The message of the Error that packing throws, or nothing.
inline std::string refusal_of(const std::vector<Path>& paths, const Layer& settings = {}) {
    try {
        PackRun(paths, settings).size();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace packer
