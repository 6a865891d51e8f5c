// Where the camera is at any time, and what it sees from there.
#pragma once

#include <packer_world.h>

#include <glm/glm.hpp>

// Fog hides all that is farther than this.
constexpr float view_distance = 3600;
constexpr float near_distance = 1;

struct View {
    glm::vec3 eye;
    glm::mat3 axes;    // right, up and back
    glm::vec2 spread;  // half the picture's width and height, at a distance of 1
    glm::ivec2 size;   // in pixels

    // False only if none of the ball is in the picture.
    bool sees(glm::vec3 center, float radius) const;
};

View view_at(const pk_recipe* ground, double seconds, glm::ivec2 size);
