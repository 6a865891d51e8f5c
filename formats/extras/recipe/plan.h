// What a program will cost, worked out before any of it runs. Counts are floats, so that none can wrap around.
#pragma once

#include "formats/extras/recipe/batch.h"
#include "formats/extras/recipe/generate.h"
#include "formats/extras/recipe/occlusion.h"
#include "packer_world.h"

namespace pk::recipe {

struct Cost {
    float vertices = 0;  // of the largest shape, counting one for each corner
    float pixels = 0;
    float steps = 0;
    float places = 0;         // a chunk's vertices, the sites of scatters, and particles
    float drawing_steps = 0;  // those of the steps that wait for a call: a texture, a chunk or a frame of particles

    bool allowed() const {
        return most(vertices, places) <= PK_MAX_RECIPE_VERTICES && pixels <= PK_MAX_RECIPE_PIXELS &&
               steps <= PK_MAX_RECIPE_STEPS;
    }
};

inline float amount(uint32_t count) { return count >> 31 ? power_of_two(32) : real(count); }

// How many edges an extrusion or a weld meets depends on the shape, so the command stores a power of two above it.
inline uint32_t edge_limit(const Command& command) { return 1u << (command.numbers[0] < 31 ? command.numbers[0] : 31); }

inline Cost texture_cost(const Command& command, uint32_t width, uint32_t height) {
    const float pixels = amount(width) * amount(height);
    return {0, pixels, pixels * steps_of(command.formulas[0]) * (command.verb == Verb::normal_map ? 4 : 1)};
}

inline float steps_of(const Command& command) {
    float steps = 0;
    for (const Formula& formula : command.formulas) steps += steps_of(formula);
    return steps;
}

// For a vertex of a chunk, a site of a scatter or a particle, beside its formulas.
constexpr float steps_per_place = 32;

class Plan {
public:
    // `sizes` has room for one number for each command.
    Plan(const Layout& layout, uint32_t material_count, float* sizes)
        : width_(amount(layout.width())), material_count_(amount(material_count)), sizes_(sizes) {}

    const Cost& cost() const { return cost_; }

    // Returns false if the command lacks the shapes that it works on.
    bool add(const Command& command) {
        const Signature& signature = signature_of(command.verb);
        if (depth_ < signature.takes || (command.verb == Verb::copy && command.numbers[0] >= depth_)) return false;
        if (command.verb == Verb::texture || command.verb == Verb::normal_map) {
            const Cost texture = texture_cost(command, command.numbers[0], command.numbers[1]);
            cost_.pixels = most(cost_.pixels, texture.pixels);
            cost_.steps += texture.steps;
            cost_.drawing_steps += texture.steps;
        }
        add_places(command);
        if (!signature.gives) return true;
        if (built<RecipeStage::copies>) note_face_sizes(command);
        float taken = 0;
        for (uint32_t i = 0; i < signature.takes; i++) taken += sizes_[--depth_];
        const float size = most(1, size_after(command, taken));
        if (command.verb != Verb::blend) sizes_[depth_] = size;
        depth_++;
        cost_.vertices = most(cost_.vertices, size * most(1, width_ / usual_width));
        cost_.steps += most(size, taken) * steps_per_corner(command);
        if (command.verb == Verb::weld) cost_.steps += amount(edge_limit(command)) * amount(edge_limit(command));
        return true;
    }

    // Making the mesh passes over the faces once for each material.
    void finish() {
        if (depth_) cost_.steps += sizes_[depth_ - 1] * material_count_ / 16;
    }

private:
    static constexpr float usual_width = 16;  // a vertex with more floats than this counts as several

    void add_places(const Command& command) {
        const float second = amount(command.numbers[1]);
        float places = 0;
        if (is<Verb::scatter>(command.verb)) places = second;
        if (is<Verb::terrain>(command.verb)) places = PK_CHUNK_VERTICES, relief_steps_ = steps_of(command.formulas[0]);
        if (is<Verb::terrain_scatter>(command.verb)) places = second * second;
        if (is<Verb::particles>(command.verb)) places = amount(command.numbers[0]);
        if (places == 0) return;
        places = -round_down(-places / widest_batch) * widest_batch;
        const float on_ground = command.verb == Verb::terrain_scatter ? relief_steps_ : 0;
        const float steps = places * (steps_per_place + steps_of(command) + on_ground);
        cost_.places += places;
        cost_.steps += steps;
        if (command.verb != Verb::scatter) cost_.drawing_steps += steps;
    }

    // No operator makes a face of more than four corners, and subdividing the only shape leaves none.
    void note_face_sizes(const Command& command) {
        if (command.verb == Verb::subdivide && command.numbers[0] && depth_ == 1) largest_face_ = 4;
        const auto note = [&](uint32_t size) { largest_face_ = most(largest_face_, amount(size)); };
        for (uint32_t face = 0; command.verb == Verb::polygons && face < command.tables[1].rows; face++)
            note(uint32_t(command.tables[1].digits[face]));
        for (uint32_t i = 0; command.verb == Verb::seed && i < primitive_count_of(*command.seed); i++) {
            const pk_primitive& primitive = command.seed->primitives[i];
            for (uint32_t face = 0; face < primitive.face_count; face++)
                note(primitive.face_size ? primitive.face_size : primitive.face_sizes[face]);
        }
    }

    // No less than the corners, and no less than the vertices.
    float size_after(const Command& command, float size) const {
        const float number = amount(command.numbers[0]);
        switch (command.verb) {
            case Verb::polygons: return most(amount(command.tables[0].rows), amount(command.tables[2].rows));
            case Verb::revolve: return 4 * number * amount(command.tables[0].rows);
            case Verb::seed: return amount(corner_count_of(*command.seed));
            case Verb::copy: return sizes_[command.numbers[0]];
            case Verb::subdivide: return size * power_of_two(2 * int32_t(least(number, 16)));
            case Verb::mirror: return 2 * size;
            case Verb::ring:
            case Verb::row: return size * number;
            case Verb::hair: return 2 * size * most(1, number);
            case Verb::extrude: return size + 4 * amount(edge_limit(command));
            default: return size;
        }
    }

    float steps_per_corner(const Command& command) const {
        const float number = amount(command.numbers[0]);
        float steps = width_ + steps_of(command);
        if (command.verb == Verb::relax) steps += number;
        if (command.verb == Verb::skin) steps += number * width_;
        if (command.verb == Verb::occlusion) steps += number * usual_tests_per_ray / 4;  // a vertex has about 4 corners
        if (is<Verb::scatter>(command.verb))
            steps += least(largest_face_ * largest_face_, 65536);  // to cut into triangles
        return steps;
    }

    float width_, material_count_;
    float* sizes_;
    uint32_t depth_ = 0;
    float relief_steps_ = 0, largest_face_ = 0;
    Cost cost_;
};

}  // namespace pk::recipe
