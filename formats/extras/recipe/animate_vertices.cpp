#include "formats/extras/recipe/loaded.h"

extern "C" pk_status pk_animate_vertices(const pk_recipe* recipe, float time, float* positions, float* normals) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::vertex_animation>(recipe, PK_ANIMATED_MESH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const Vertices& rest = loaded->vertices;
    Inputs inputs = {};
    inputs.time = time;
    for (uint32_t vertex = 0; vertex < loaded->vertex_count; vertex++) {
        inputs.position = float3_at(rest.positions + 3 * vertex);
        if (rest.normals) inputs.normal = float3_at(rest.normals + 3 * vertex);
        if (may_meet<Case::uvs> && rest.uvs) inputs.uv = Uv{rest.uvs[2 * vertex], rest.uvs[2 * vertex + 1]};
        if (may_meet<Case::vertex_colors> && rest.colors) inputs.color = float3_at(rest.colors + 3 * vertex);
        if (has_numbered_copies && loaded->copies) inputs.copy = loaded->copies[vertex];
        store(inputs.position + offset_at(loaded->ending->formulas[0], inputs), positions + 3 * vertex);
    }
    if (normals) rebuild_normals(*loaded, positions, normals);
    return PK_OK;
}
