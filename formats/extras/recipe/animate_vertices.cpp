#include "formats/extras/recipe/loaded.h"

extern "C" pk_status pk_animate_vertices(const pk_recipe* recipe, float time, float* positions, float* normals) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::vertex_animation>(recipe, PK_ANIMATED_MESH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const Vertices& rest = loaded->vertices;
    Inputs inputs = {};
    inputs[Input::time] = value_of(time);
    for (uint32_t vertex = 0; vertex < loaded->vertex_count; vertex++) {
        const Vector position = vector_at(rest.positions + 3 * vertex);
        const Vector normal = rest.normals ? vector_at(rest.normals + 3 * vertex) : Vector{};
        inputs[Input::position] = value_of(position);
        inputs[Input::normal] = value_of(normal);
        if (rest.uvs) inputs[Input::uv] = value_of(Uv{rest.uvs[2 * vertex], rest.uvs[2 * vertex + 1]});
        if (rest.colors) inputs[Input::color] = value_of(vector_at(rest.colors + 3 * vertex));
        store(position + offset_of(evaluate(loaded->ending->formulas[0], inputs), normal), positions + 3 * vertex);
    }
    if (normals) rebuild_normals(*loaded, positions, normals);
    return PK_OK;
}
