// The deferred pass: it adds up the light of the sky and of each fire on what the G-buffer holds, and then the flames.
#pragma once

#include "land.h"

struct Fire {
    glm::vec3 place;
    float seconds;     // its own time in the emitter's cycle, so that no two burn alike
    float brightness;  // which flickers
};

// Those whose light may be in the picture.
std::vector<Fire> fires_in_view(const World& world, const Land& land, const View& view, double seconds);

class Lighting {
public:
    explicit Lighting(const World& world);

    // This replaces the last frame's light, and the next two add to it.
    void draw_dusk(const View& view);
    void add_lights(const std::vector<Fire>& fires, const View& view);
    void add_flames(const std::vector<Fire>& fires, const View& view);

    // Each fills the window.
    void show_light(const View& view) const { show(light_view_, view); }
    void show_normals(const View& view) const { show(normal_view_, view); }

private:
    static void show(const Program& program, const View& view);

    const pk_recipe* emitter_;
    Target light_;
    Program dusk_program_, light_program_, flame_program_, light_view_, normal_view_;
    Buffer fires_, sprites_, sprite_indices_;
    std::vector<pk_sprite_corner> corners_;
};
