// What stands behind a pk_recipe.
#pragma once

#include "formats/extras/face_normals.h"
#include "formats/extras/recipe/shape.h"
#include "packer_recipe.h"

namespace pk::recipe {

struct Cloth;

// The vertices of all of a mesh's primitives, one after the other.
struct Vertices {
    float *positions, *normals, *uvs, *colors, *weights;  // null where the mesh has none
    uint32_t* joints;
    uint32_t* sources;  // the shape's vertex that each was made from
    uint32_t* leaders;  // the first vertex that each shares its normal with
};

struct Loaded : pk_recipe {
    const Command* ending;  // the command that gave it its kind
    const pk_mesh* mesh;
    Vertices vertices;
    const Cloth* cloth;
};

// Null unless the recipe is of this kind, and the build has the stage for it.
template <RecipeStage stage>
const Loaded* loaded_as(const pk_recipe* recipe, pk_recipe_kind kind) {
    return built<stage> && recipe && recipe->kind == kind ? static_cast<const Loaded*>(recipe) : nullptr;
}

// The normals of the recipe's mesh with its vertices at `positions`. Larger faces count for more.
inline void rebuild_normals(const Loaded& loaded, const float* positions, float* normals) {
    for (uint32_t i = 0; i < 3 * loaded.vertex_count; i++) normals[i] = 0;
    const uint32_t* leaders = loaded.vertices.leaders;
    for (uint32_t index = 0; index < loaded.mesh->primitive_count; index++) {
        const pk_primitive& primitive = loaded.mesh->primitives[index];
        float3::add_face_normals(primitive, positions, [&](uint32_t vertex) { return normals + 3 * leaders[vertex]; });
        positions += 3 * primitive.vertex_count;
        leaders += primitive.vertex_count;
    }
    for (uint32_t vertex = loaded.vertex_count; vertex-- > 0;) {
        store(unit_or(tame(vector_at(normals + 3 * loaded.vertices.leaders[vertex])), {0, 1, 0}), normals + 3 * vertex);
    }
}

}  // namespace pk::recipe
