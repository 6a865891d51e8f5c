// An emitter's particles at one time, from their indices and ages alone.
#include "formats/extras/recipe/batch.h"
#include "formats/extras/recipe/loaded.h"

namespace pk::recipe {
namespace {

// Calls `write(particle, number)` for each that lives, and returns how many did.
template <class Write>
uint32_t for_each_particle(const pk_recipe* recipe, float time, pk_playback playback, Write write) {
    const Loaded* loaded = loaded_as<RecipeStage::particles>(recipe, PK_PARTICLES);
    if (!loaded) return 0;
    const auto& [timing_formula, body_formula, color_formula] = loaded->ending->formulas;
    const uint32_t count = loaded->ending->numbers[0];
    const float cycle = loaded->duration;
    const auto wrapped = [&](float seconds) {
        const float rest = seconds - cycle * round_down(seconds / cycle);
        return rest > 0 && rest < cycle ? rest : 0;  // rounding can reach either end
    };
    const float now = playback == PK_LOOP ? wrapped(tame(time)) : tame(time);

    uint32_t living = 0;
    BatchInputs inputs = {};
    BatchResult timing, body, color;
    for (uint32_t first = 0; first < count; first += batch_size) {
        for (uint32_t place = 0; place < batch_size; place++)
            inputs.index[place] = real(first + place), inputs.time[place] = 0;
        evaluate_batch(timing_formula, inputs, timing);
        const Lane &births = timing[0], &lives = timing[1];
        for (uint32_t place = 0; place < batch_size; place++) inputs.time[place] = now - births[place];
        for (uint32_t place = 0; playback == PK_LOOP && place < batch_size; place++)
            inputs.time[place] = wrapped(inputs.time[place]);
        evaluate_batch(body_formula, inputs, body);
        evaluate_batch(color_formula, inputs, color);
        for (uint32_t place = 0; place < batch_size && first + place < count; place++) {
            const float age = inputs.time[place];
            if (age < 0 || age >= lives[place]) continue;
            write({{body[0][place], body[1][place], body[2][place]},
                   most(body[3][place], 0),
                   {most(color[0][place], 0), most(color[1][place], 0), most(color[2][place], 0),
                    saturate(color[3][place])},
                   age,
                   first + place},
                  living++);
        }
    }
    return living;
}

}  // namespace
}  // namespace pk::recipe

extern "C" pk_emitter pk_emitter_of(const pk_recipe* recipe) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::particles>(recipe, PK_PARTICLES);
    if (!loaded) return {0, -1};
    return {loaded->ending->numbers[0], int32_t(loaded->ending->numbers[1]) - 1};
}

extern "C" uint32_t pk_particle_points(const pk_recipe* recipe, float time, pk_playback playback, pk_particle* points) {
    return pk::recipe::for_each_particle(
        recipe, time, playback, [&](const pk_particle& particle, uint32_t number) { points[number] = particle; });
}

extern "C" uint32_t pk_particle_sprites(const pk_recipe* recipe, float time, pk_playback playback, const float right[3],
                                        const float up[3], pk_sprite_corner* corners) {
    using namespace pk::recipe;
    const Float3 across = float3_at(right), down = float3_at(up) * -1.0f;
    return for_each_particle(recipe, time, playback, [=](const pk_particle& particle, uint32_t number) {
        pk_sprite_corner corner;
        PK_UNROLLED for (uint32_t lane = 0; lane < 4; lane++) {
            const float level = least(particle.color[lane], 1) * 255 + 0.5f;
            corner.color[lane] = uint8_t(int32_t(level));
        }
        PK_UNROLLED for (uint32_t turn = 0; turn < 4; turn++) {
            const float u = corner.uv[0] = real(turn / 2), v = corner.uv[1] = real((turn + 1) / 2 % 2);
            store(float3_at(particle.position) + (across * (u - 0.5f) + down * (v - 0.5f)) * particle.size,
                  corner.position);
            corners[4 * size_t(number) + turn] = corner;
        }
    });
}
