// A skinned person of any build and convention, and a walk whose feet stand exactly still.
#pragma once

#include <cmath>
#include <numbers>
#include <sstream>

#include "lib/scene/hierarchy.h"
#include "lib/scene/sampling.h"

namespace packer {

inline Quat turn_about(const Vec3& axis, double degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
}

// The names of hips, spine and head, and of a side's clavicle, arm, forearm, hand, thigh, shin, foot and toes.
struct Convention {
    std::string joints, left, right;  // a side goes where the * is
};

inline const Convention mixamo = {"Hips,Spine,Head,*Shoulder,*Arm,*ForeArm,*Hand,*UpLeg,*Leg,*Foot,*ToeBase", "Left",
                                  "Right"};
inline const Convention unreal = {
    "pelvis,spine_0,head,clavicle_*,upperarm_*,lowerarm_*,hand_*,thigh_*,calf_*,foot_*,ball_*", "l", "r"};
inline const Convention nameless = {"a,b,c,d*,e*,f*,g*,h*,i*,j*,k*", "1", "2"};

struct Build {
    Convention names = mixamo;
    int spine = 2;
    double thigh = 0.45, shin = 0.45, half_hips = 0.1, ankle = 0.08;
    double arms_down = 0;     // in degrees, from a T pose
    bool other_axes = false;  // each joint's are turned some way of its own
};

struct Person {
    enum Joint { clavicle, arm, forearm, hand, thigh, shin, foot, toes };

    Scene scene;
    Build build;
    int hips = 1, chest = 0, head = 0;
    std::array<std::array<int, 8>, 2> sides{};

    explicit Person(Build given = {}) : build(std::move(given)) {
        std::istringstream list(build.names.joints);
        for (std::string name; std::getline(list, name, ',');) names_.push_back(name);
        const double height = build.ankle + build.shin + build.thigh;
        scene.unit = 1;
        scene.nodes.push_back({.name = "Armature"});
        chest = add(names_[0], 0, {0, height + 0.05, 0});
        for (int joint = 1; joint <= build.spine; joint++)
            chest = add(names_[1] + std::to_string(joint), chest, {0, 0.3 / build.spine, 0});
        head = add(names_[2], chest, {0, 0.25, 0});
        const Vec3 along = turn_about({0, 0, -1}, build.arms_down) * Vec3(1, 0, 0);
        add_limb(chest, clavicle, {{0.04, 0.12, 0}, {0.13, 0, 0}, 0.28 * along, 0.25 * along});
        add_limb(hips, thigh,
                 {{build.half_hips, -0.05, 0}, {0, -build.thigh, 0}, {0, -build.shin, 0}, {0, -build.ankle, 0.14}});
        if (build.other_axes) turn_axes();
        add_skin();
    }

    // The skeleton alone, with a walk that swings and twists the arms.
    Scene walk() const {
        Scene take{.nodes = scene.nodes, .clips = {{"walk"}}, .unit = 1};
        take.nodes.pop_back();
        std::vector<Channel>& channels = take.clips[0].channels;
        for (int node = hips; node < int(take.nodes.size()); node++) channels.push_back({node, Property::rotation});
        channels.push_back({hips, Property::translation});
        const std::vector<Mat4> rest = world_matrices(take.nodes);
        for (int key = 0; key <= 60; key++) {
            const double time = key / 30.0;
            const std::vector<Quat> turns = turns_at(time);
            const auto world = [&](int node) { return turns[node] * glm::quat_cast(rest[node]); };
            for (Channel& channel : channels) {
                channel.times.push_back(time);
                const Quat local = glm::conjugate(world(take.nodes[channel.node].parent)) * world(channel.node);
                const Vec3 place = sockets_at(time) + turns[hips] * Vec3(0, 0.05, 0);
                const std::vector<double> row = channel.property == Property::rotation
                                                    ? std::vector{local.x, local.y, local.z, local.w}
                                                    : std::vector{place.x, place.y, place.z};
                channel.values.insert(channel.values.end(), row.begin(), row.end());
            }
        }
        return take;
    }

    // The left foot stands for the first 0.6 of each second, and the right half a second later.
    static double phase_of(int side, double time) { return time + 0.5 * side; }

private:
    static constexpr double stride = 0.8;

    int add(const std::string& name, int parent, const Vec3& offset) {
        scene.nodes.push_back({.name = name, .parent = parent, .rest = {offset}});
        return int(scene.nodes.size()) - 1;
    }

    void add_limb(int root, int first, const std::vector<Vec3>& offsets) {
        for (const int side : {0, 1}) {
            int parent = root, joint = first;
            for (const Vec3& offset : offsets) {
                std::string name = names_[3 + joint];
                name.replace(name.find('*'), 1, side ? build.names.right : build.names.left);
                parent = sides[side][joint++] = add(name, parent, offset * Vec3(side ? -1 : 1, 1, 1));
            }
        }
    }

    void turn_axes() {
        std::vector<Mat4> world = world_matrices(scene.nodes);
        for (size_t node = 1; node < world.size(); node++) {
            world[node] *= glm::mat4_cast(turn_about({1, double(node % 3), double(node % 5)}, 70.0 * double(node)));
            set_local_matrix(scene.nodes[node], glm::inverse(world[scene.nodes[node].parent]) * world[node]);
        }
    }

    // A triangle on each joint. Those of the feet are their soles.
    void add_skin() {
        const std::vector<Mat4> world = world_matrices(scene.nodes);
        Skin& skin = scene.skins.emplace_back();
        Primitive& triangles = scene.meshes.emplace_back().primitives.emplace_back();
        triangles.attributes = {{Semantic::joints, 1}, {Semantic::weights, 1}};
        for (int node = hips; node < int(world.size()); node++) {
            const bool is_foot = node == sides[0][foot] || node == sides[1][foot];
            const Vec3 origin = Vec3(world[node][3]) - (is_foot ? Vec3(0, build.ankle, 0) : Vec3(0));
            for (const Vec3& corner : {Vec3(-0.03, 0, -0.04), Vec3(0, 0, 0.06), Vec3(0.03, 0, -0.04)}) {
                triangles.indices.push_back(uint32_t(triangles.positions.size()));
                triangles.positions.push_back(origin + corner);
                triangles.attributes[0].values.push_back(double(skin.joints.size()));
                triangles.attributes[1].values.push_back(1);
            }
            triangles.face_sizes.push_back(3);
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(glm::inverse(world[node]));
        }
        scene.nodes.push_back({.name = "skin", .mesh = 0, .skin = 0});
    }

    Vec3 sockets_at(double time) const { return {0, build.ankle + 0.9 * (build.thigh + build.shin), stride * time}; }

    // How each joint is turned from rest, in the world.
    std::vector<Quat> turns_at(double time) const {
        const double wave = std::sin(2 * std::numbers::pi * time);
        std::vector<Quat> turns(scene.nodes.size(), Quat(1, 0, 0, 0));
        turns[hips] = turn_about({0, 1, 0.5}, 6 * wave);
        for (int node = hips + 1; node <= head; node++) turns[node] = turn_about({0, 1, 0}, -10 * wave);
        for (const int side : {0, 1}) {
            const double sign = side ? -1 : 1, phase = phase_of(side, time);
            const auto& joints = sides[side];
            const Quat to_t_pose = turn_about({0, 0, sign}, build.arms_down);
            const Quat hanging = turn_about({1, 0, 0}, 30 * sign * wave) * turn_about({0, 0, -sign}, 70);
            const Quat bent = hanging * turn_about({0, -sign, 0}, 40 + 20 * wave);
            turns[joints[clavicle]] = turns[chest];
            turns[joints[arm]] = hanging * to_t_pose;
            turns[joints[forearm]] = turns[joints[hand]] = bent * turn_about({1, 0, 0}, 50 * wave) * to_t_pose;

            const double swing = glm::smoothstep(0.6, 1.0, phase - std::floor(phase));
            const Vec3 ankle(sign * build.half_hips, build.ankle + 0.1 * std::sin(std::numbers::pi * swing),
                             stride * (std::floor(phase) + swing + 0.3 - 0.5 * side));
            const Vec3 reach = ankle - sockets_at(time) - turns[hips] * Vec3(sign * build.half_hips, 0, 0);
            const double length = glm::length(reach);
            const auto corner = [&](double near, double far) {
                return glm::degrees(std::acos((near * near + length * length - far * far) / (2 * near * length)));
            };
            const Quat to_ankle(Vec3(0, -1, 0), reach / length);
            turns[joints[thigh]] = to_ankle * turn_about({-1, 0, 0}, corner(build.thigh, build.shin));
            turns[joints[shin]] = to_ankle * turn_about({1, 0, 0}, corner(build.shin, build.thigh));
        }
        return turns;
    }

    std::vector<std::string> names_;
};

}  // namespace packer
