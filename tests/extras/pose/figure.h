// A person of 1.8 m who faces +z, with a box for each bone, in the ways that such skeletons come.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <string>
#include <vector>

#include "packer_pose.h"

namespace packer {

struct FigureStyle {
    pk_transform armature = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};  // of the node above it all
    bool has_mesh = true;
    bool arms_hang = false;
    bool has_helpers = false;  // collarbones, twist joints, fingers, joints in one place, and a control
    bool loose_feet = false;   // they are roots of their own, as in rigs for inverse kinematics
    int tail_joints = 0;
};

class Figure {
public:
    pk_scene scene = {};

    explicit Figure(const FigureStyle& style = {}) : style_(style) {
        nodes_.push_back({.rest = style.armature, .parent = -1, .item = -1, .skin = -1});
        names_.emplace_back("armature");
        binds_.emplace_back(1);
        const int root = add("root", 0, {0, 0, 0});
        const int hips = add("hips", root, {0, 0.95, 0}, {0, 1.08, 0}, 0.13f);
        add_upper_body(hips);
        for (const float side : {1.0f, -1.0f}) add_leg(hips, side);
        for (int joint = 0, above = hips; joint < style.tail_joints; joint++) {
            const float z = -0.15f - 0.25f * float(joint);
            above = add("tail", above, {0, 0.95, z}, {0, 0.95, z - 0.25f}, 0.04f);
        }
        for (const float side : {1.0f, -1.0f}) {
            if (style.loose_feet) add_foot(root, side);
        }
        if (style.has_helpers && style.has_mesh) add("control", root, {0.1, 0.5, 0.6});
        finish();
    }
    Figure(const Figure&) = delete;

    uint32_t node(const std::string& name) const { return uint32_t(pk_find_node(&scene, name.c_str())); }

    pk_body body(const float* up = nullptr) const {
        std::vector<char> scratch(pk_body_scratch(&scene));
        pk_body fitted;
        pk_fit_body(&scene, -1, up, scratch.data(), &fitted);
        return fitted;
    }

private:
    static std::string sided(const char* name, float side) { return std::string(side > 0 ? "left " : "right ") + name; }

    // Each joint's own axes point anywhere.
    int add(const std::string& name, int parent, glm::vec3 place) {
        const glm::mat4 bind = glm::translate(glm::mat4(1), place) * glm::mat4_cast(glm::quat(7.0f * place));
        const glm::mat4 local = binds_[parent] * bind;
        const glm::quat turn = glm::quat_cast(local);
        const pk_transform rest = {{turn.x, turn.y, turn.z, turn.w}, {local[3].x, local[3].y, local[3].z}, {1, 1, 1}};
        nodes_.push_back({.rest = rest, .parent = parent, .item = -1, .skin = -1});
        names_.push_back(name);
        binds_.push_back(glm::inverse(bind));
        return int(nodes_.size() - 1);
    }

    int add(const std::string& name, int parent, glm::vec3 place, glm::vec3 end, float radius) {
        const int joint = add(name, parent, place);
        const glm::vec3 across = radius * glm::normalize(glm::cross(end - place, {0, 0.001, 1}));
        const glm::vec3 through = radius * glm::normalize(glm::cross(end - place, across));
        for (const uint32_t corner : {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3})
            corners_.push_back(uint32_t(points_.size()) + corner);
        for (int corner = 0; corner < 8; corner++)
            points_.push_back((corner & 4 ? end : place) + (corner & 2 ? across : -across) +
                              (corner & 1 ? through : -through));
        owners_.resize(points_.size(), uint32_t(joint));
        return joint;
    }

    void add_end(int parent, glm::vec3 place) { add("end", parent, place); }

    void add_upper_body(int hips) {
        if (style_.has_helpers) hips = add("lower back", hips, {0, 0.95, 0});
        const int spine = add("spine", hips, {0, 1.08, 0}, {0, 1.2, 0}, 0.12f);
        const int ribs = add("ribs", spine, {0, 1.2, 0}, {0, 1.32, 0}, 0.12f);
        const int chest = add("chest", ribs, {0, 1.32, 0}, {0, 1.47, 0}, 0.13f);
        const int neck = add("neck", chest, {0, 1.47, 0}, {0, 1.6, 0}, 0.05f);
        add_end(add("head", neck, {0, 1.6, 0}, {0, 1.8, 0}, 0.09f), {0, 1.8, 0});
        for (const float side : {1.0f, -1.0f}) add_arm(chest, side);
    }

    void add_arm(int above, float side) {
        const glm::vec3 shoulder = {0.2f * side, 1.43, 0};
        const auto at = [&](float way) {
            return shoulder + way * (style_.arms_hang ? glm::vec3(0, -1, 0) : glm::vec3(side, 0, 0));
        };
        const bool helps = style_.has_helpers;
        if (helps) above = add("collarbone", above, {0.03f * side, 1.43, 0}, shoulder, 0.04f);
        above = add(sided("arm", side), above, shoulder, at(helps ? 0.14f : 0.29f), 0.045f);
        if (helps) above = add("twist", above, at(0.14f), at(0.29f), 0.045f);
        above = add(sided("forearm", side), above, at(0.29f), at(0.55f), 0.04f);
        if (helps) add("twist", above, at(0.42f), at(0.55f), 0.04f);
        const int hand = add(sided("hand", side), above, at(0.55f), at(helps ? 0.65f : 0.73f), 0.03f);
        if (!helps) return add_end(hand, at(0.73f));
        for (const float z : {-0.02f, 0.02f}) {
            const glm::vec3 aside = {0, 0, z};
            add_end(add("finger", hand, at(0.65f) + aside, at(0.73f) + aside, 0.008f), at(0.73f) + aside);
        }
    }

    void add_leg(int hips, float side) {
        const glm::vec3 hip = {0.1f * side, 0.92, 0}, knee = {hip.x, 0.5, 0}, ankle = {hip.x, 0.08, 0};
        if (style_.has_helpers)
            add_end(add(sided("thigh twist", side), hips, hip, (hip + knee) / 2.0f, 0.07f), (hip + knee) / 2.0f);
        const int thigh = add(sided("thigh", side), hips, hip, knee, 0.07f);
        const int shin = add(sided("shin", side), thigh, knee, ankle, 0.05f);
        if (!style_.loose_feet) add_foot(shin, side);
    }

    void add_foot(int above, float side) {
        const glm::vec3 toe = {0.1f * side, 0.04, 0.2};
        add_end(add(sided("foot", side), above, {toe.x, 0.08, 0}, toe, 0.04f), toe);
    }

    void finish() {
        for (uint32_t joint = 0; joint < nodes_.size(); joint++) {
            nodes_[joint].name = names_[joint].c_str();
            joints_.push_back(joint);
        }
        weights_.resize(points_.size(), 1);
        attributes_ = {{points_.data(), "", PK_POSITION, PK_FLOAT, 3, 0, -1},
                       {owners_.data(), "", PK_JOINTS, PK_UINT32, 1, 0, -1},
                       {weights_.data(), "", PK_WEIGHTS, PK_FLOAT, 1, 0, -1}};
        const auto corner_count = uint32_t(corners_.size());
        primitive_ = {attributes_.data(),       corners_.data(), nullptr,          "", "", 3,
                      uint32_t(points_.size()), corner_count,    corner_count / 4, 4,  -1};
        mesh_ = {{}, &primitive_, 1};
        item_ = {.mesh = style_.has_mesh ? &mesh_ : nullptr};
        skin_ = {"", "", joints_.data(), &binds_[0][0].x, uint32_t(joints_.size()), -1};
        nodes_.push_back({.name = "mesh", .rest = FigureStyle().armature, .parent = -1, .item = 0, .skin = 0});
        scene = {.items = &item_,
                 .nodes = nodes_.data(),
                 .skins = &skin_,
                 .item_count = 1,
                 .node_count = uint32_t(nodes_.size()),
                 .skin_count = 1};
    }

    FigureStyle style_;
    std::vector<pk_node> nodes_;
    std::vector<std::string> names_;
    std::vector<glm::mat4> binds_;  // inverse
    std::vector<glm::vec3> points_;
    std::vector<uint32_t> corners_, owners_, joints_;
    std::vector<float> weights_;
    std::vector<pk_attribute> attributes_;
    pk_primitive primitive_ = {};
    pk_mesh mesh_ = {};
    pk_item item_ = {};
    pk_skin skin_ = {};
};

}  // namespace packer
