// Textures: a formula at the centre of each pixel.
#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/plan.h"

namespace pk::recipe {
namespace {

Result texel_at(const Formula& formula, Uv uv) { return evaluate(formula, Inputs{.uv = uv}); }

// From the heights at the pixel's four edges. Heights are in units of UV, and green points up, against v.
Result normal_at(const Formula& height, Uv uv, Uv pixel) {
    const auto rise = [&](float u, float v) {
        return texel_at(height, {uv.u + u, uv.v + v}).vector[0] - texel_at(height, {uv.u - u, uv.v - v}).vector[0];
    };
    const Float3 normal = unit(tame(Float3{-rise(pixel.u / 2, 0) / pixel.u, rise(0, pixel.v / 2) / pixel.v, 1}));
    return {lerp(normal, each(1), 0.5f), 0, 3};
}

}  // namespace
}  // namespace pk::recipe

extern "C" pk_status pk_draw_texture(const pk_recipe* recipe, uint32_t width, uint32_t height, uint8_t* pixels) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::textures>(recipe, PK_TEXTURE);
    if (!loaded || !(pk::trusted || texture_cost(*loaded->ending, width, height).allowed())) return PK_BAD_ARGUMENT;
    const Formula& formula = loaded->ending->formulas[0];
    for (uint32_t index = 0; index < width * height; index++) {
        const Uv pixel = {1 / real(width), 1 / real(height)};
        const Uv uv = {(real(index % width) + 0.5f) * pixel.u, (real(index / width) + 0.5f) * pixel.v};
        const bool is_relief = may_meet<Case::normal_maps> && loaded->ending->verb == Verb::normal_map;
        const Result color = is_relief ? normal_at(formula, uv, pixel) : texel_at(formula, uv);
        float lanes[4] = {0, 0, 0, color.width < 4 ? 1 : color.fourth};
        store(color.vector, lanes);
        for (const float lane : lanes) *pixels++ = uint8_t(pk::round_down(saturate(lane) * 255 + 0.5f));
    }
    return PK_OK;
}
