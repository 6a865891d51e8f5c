// Draws a scene's meshes with skinning on the GPU and normal maps, on a floor with parallax. It needs OpenGL 3.3.
#pragma once

#include <packer.h>

#include <glm/glm.hpp>
#include <vector>

#include "picture.h"

class Renderer {
public:
    Renderer(const pk_scene& scene, const std::vector<Picture>& pictures);

    // Tiles the floor with the maps of a scene's first material.
    void pave(const pk_scene& scene, const std::vector<Picture>& pictures);

    void draw(const glm::mat4& view_projection, glm::vec3 eye, const glm::mat4& placement,
              const std::vector<glm::mat4>& skinning_matrices) const;

private:
    struct Draw {
        unsigned vertex_array, normal_map, index_type;
        int index_count;
        glm::vec3 color;
    };

    static Draw upload(const pk_scene& scene, const pk_primitive& primitive, const std::vector<Picture>& pictures);

    unsigned character_program_, floor_program_;
    std::vector<Draw> draws_;
    unsigned floor_maps_[3] = {};  // colours, normals and heights
    float floor_depth_ = 0;
};
