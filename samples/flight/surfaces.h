// The first pass: the colour, normal and depth of the ground and of all that stands on it, into a G-buffer.
#pragma once

#include <array>

#include "land.h"

class Surfaces {
public:
    explicit Surfaces(const World& world);

    // Clears the G-buffer first.
    void draw_ground(const Land& land, const View& view);
    void draw_copies(const Land& land, const View& view);

private:
    struct Indices {
        Buffer buffer;
        GLsizei count = 0;
    };
    struct Part {
        Buffer vertices;
        Indices indices;
    };

    static Part upload(const pk_primitive& primitive);
    void begin(const Program& program, const View& view);

    const pk_terrain& terrain_;
    Target g_buffer_;
    Program ground_program_, copy_program_;
    std::array<Indices, 16> seams_;          // a bit for each side that has a coarser neighbour
    std::vector<std::vector<Part>> meshes_;  // for each item
};
