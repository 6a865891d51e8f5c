#include "formats/extras/recipe/loaded.h"

extern "C" pk_status pk_animate_vertices(const pk_recipe* recipe, float time, float* positions, float* normals) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::vertex_animation>(recipe, PK_ANIMATED_MESH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const Vertices& rest = loaded->vertices;
    Inputs inputs = {};
    inputs.time = time;
    for (uint32_t vertex = 0; vertex < loaded->vertex_count; vertex++) {
        inputs.position = vector_at(rest.positions + 3 * vertex);
        if (rest.normals) inputs.normal = vector_at(rest.normals + 3 * vertex);
        if (rest.uvs) inputs.uv = Uv{rest.uvs[2 * vertex], rest.uvs[2 * vertex + 1]};
        if (rest.colors) inputs.color = vector_at(rest.colors + 3 * vertex);
        store(inputs.position + offset_of(evaluate(loaded->ending->formulas[0], inputs), inputs.normal),
              positions + 3 * vertex);
    }
    if (normals) rebuild_normals(*loaded, positions, normals);
    return PK_OK;
}
