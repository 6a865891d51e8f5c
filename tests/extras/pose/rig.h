// A small skeleton for the tests of posing, which check against glm.
#pragma once

#include <gmock/gmock.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "packer_pose.h"

namespace packer {

inline pk_transform placed(glm::vec3 at, float degrees = 0, glm::vec3 axis = {0, 0, 1}, glm::vec3 scale = {1, 1, 1}) {
    const glm::quat turn = glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
    return {{turn.x, turn.y, turn.z, turn.w}, {at.x, at.y, at.z}, {scale.x, scale.y, scale.z}};
}

inline glm::mat4 glm_matrix(const pk_transform& transform) {
    const float* q = transform.rotation;
    return glm::translate(glm::mat4(1), glm::make_vec3(transform.translation)) *
           glm::mat4_cast(glm::quat(q[3], q[0], q[1], q[2])) *
           glm::scale(glm::mat4(1), glm::make_vec3(transform.scale));
}

inline void expect_same(const glm::mat4& actual, const glm::mat4& expected) {
    for (int i = 0; i < 16; i++) EXPECT_NEAR(actual[i / 4][i % 4], expected[i / 4][i % 4], 1e-4) << "entry " << i;
}
inline void expect_same(const pk_transform& actual, const pk_transform& expected) {
    expect_same(glm_matrix(actual), glm_matrix(expected));
}
inline void expect_same(glm::vec3 actual, glm::vec3 expected) {
    EXPECT_LT(glm::distance(actual, expected), 2e-3f) << actual.x << ' ' << actual.y << ' ' << actual.z;
}

// Each node is the child of the one before.
struct Chain {
    explicit Chain(const std::vector<pk_transform>& rest) : pose(rest) {
        for (const pk_transform& transform : rest) {
            nodes.push_back({.rest = transform, .parent = int32_t(nodes.size()) - 1, .item = -1, .skin = -1});
        }
        scene = {.nodes = nodes.data(), .node_count = uint32_t(nodes.size())};
    }

    glm::mat4 world(size_t node) const { return (node ? world(node - 1) : glm::mat4(1)) * glm_matrix(pose[node]); }
    glm::vec3 place(size_t node) const { return world(node)[3]; }

    std::vector<pk_transform> pose;
    std::vector<pk_node> nodes;
    pk_scene scene = {};
};

}  // namespace packer
