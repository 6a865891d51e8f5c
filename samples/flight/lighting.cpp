#include "lighting.h"

#include <cmath>
#include <cstddef>
#include <numbers>

#include "light_shaders.h"

namespace {

constexpr float light_reach = 60;
constexpr float flame_distance = 700;  // farther flames are about a pixel, and their glow stands in for them

Fire fire_at(glm::vec3 place, double seconds, float cycle) {
    const double own_seconds = seconds + place.x + place.z;
    const auto wave = [&](double hertz) { return float(std::sin(2 * std::numbers::pi * hertz * own_seconds)); };
    return {place, float(glm::mod(own_seconds, double(cycle))), 1 + 0.1f * wave(1.3) + 0.06f * wave(3.7)};
}

// It covers the picture.
void draw_one_triangle() {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace

std::vector<Fire> fires_in_view(const World& world, const Land& land, const View& view, double seconds) {
    std::vector<Fire> fires;
    for (const pk_wanted_chunk& wanted : land.shown()) {
        const pk_instances& hearths = land.at(wanted.place).made.scatters[world.terrain->scatter_count - 1];
        for (uint32_t index = 0; index < hearths.count; index++) {
            const float* translation = hearths.transforms[index].translation;
            const glm::vec3 place = {translation[0], translation[1], translation[2]};
            if (view.sees(place, light_reach)) fires.push_back(fire_at(place, seconds, world.fire->duration));
        }
    }
    return fires;
}

Lighting::Lighting(const World& world)
    : emitter_(world.fire),
      light_({{light_unit, GL_COLOR_ATTACHMENT0, GL_RGBA16F}}),
      dusk_program_(screen_vertex_shader, dusk_fragment_shader),
      light_program_(light_vertex_shader, light_fragment_shader),
      flame_program_(flame_vertex_shader, flame_fragment_shader),
      light_view_(screen_vertex_shader, show_light_shader),
      normal_view_(screen_vertex_shader, show_normals_shader),
      corners_(size_t{4} * pk_emitter_of(emitter_).count) {
    std::vector<uint32_t> indices;
    for (uint32_t first = 0; first < corners_.size(); first += 4) {
        for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + corner);
    }
    sprite_indices_.fill(indices.data(), indices.size() * sizeof(uint32_t));
    glBlendFunc(GL_ONE, GL_ONE);
}

void Lighting::draw_dusk(const View& view) {
    light_.draw_into(view.size);
    dusk_program_.use(view);
    draw_one_triangle();
}

// Each light is a cube around its reach, so it costs only the pixels that it may touch. The far faces are drawn, since
// those still show when the eye is inside.
void Lighting::add_lights(const std::vector<Fire>& fires, const View& view) {
    light_.draw_into(view.size);
    light_program_.use(view);
    glUniform1f(light_program_.uniform("reach"), light_reach);
    fires_.fill(fires.data(), fires.size() * sizeof(Fire));
    fires_.feed(0, 3, sizeof(Fire), offsetof(Fire, place), 1);
    fires_.feed(1, 1, sizeof(Fire), offsetof(Fire, brightness), 1);
    glEnable(GL_BLEND);
    glCullFace(GL_FRONT);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, GLsizei(fires.size()));
    glCullFace(GL_BACK);
}

// An emitter has no state, so one serves every fire. Its sprites only add light, and need no sorting.
void Lighting::add_flames(const std::vector<Fire>& fires, const View& view) {
    light_.draw_into(view.size);
    flame_program_.use(view);
    glEnable(GL_BLEND);
    sprite_indices_.use_as_indices();
    for (const Fire& fire : fires) {
        if (glm::distance(fire.place, view.eye) > flame_distance) continue;
        const uint32_t count =
            pk_particle_sprites(emitter_, fire.seconds, PK_LOOP, &view.axes[0].x, &view.axes[1].x, corners_.data());
        sprites_.fill(corners_.data(), size_t{4} * count * sizeof(pk_sprite_corner));
        sprites_.feed(0, 3, sizeof(pk_sprite_corner), offsetof(pk_sprite_corner, position));
        sprites_.feed(1, 2, sizeof(pk_sprite_corner), offsetof(pk_sprite_corner, uv));
        sprites_.feed(2, 4, sizeof(pk_sprite_corner), offsetof(pk_sprite_corner, color), 0, GL_UNSIGNED_BYTE);
        glUniform3fv(flame_program_.uniform("place"), 1, &fire.place.x);
        glDrawElements(GL_TRIANGLES, GLsizei(6 * count), GL_UNSIGNED_INT, nullptr);
    }
}

void Lighting::show(const Program& program, const View& view) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    program.use(view);
    draw_one_triangle();
}
