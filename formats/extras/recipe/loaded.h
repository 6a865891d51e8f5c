// What stands behind a pk_recipe.
#pragma once

#include "formats/extras/recipe/shape.h"
#include "packer_world.h"

namespace pk::recipe {

struct Cloth;
struct Strewn;
struct Terrain;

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
    union {  // by its kind. Files declare the memory that they take, so this struct cannot grow
        const Cloth* cloth;
        const float* copies;  // of an animated mesh: null, or the index of each vertex's copy
        const Strewn* strewn;
        const Terrain* terrain;
    };
};

// Null unless the recipe is of this kind, and the build has the stage for it.
template <RecipeStage stage>
const Loaded* loaded_as(const pk_recipe* recipe, pk_recipe_kind kind) {
    return built<stage> && recipe && recipe->kind == kind ? static_cast<const Loaded*>(recipe) : nullptr;
}

inline Float3 normal_from(const float* sum) { return unit_or_up(tame(float3_at(sum))); }

// The normals of the recipe's mesh with its vertices at `positions`. Larger faces count for more.
inline void rebuild_normals(const Loaded& loaded, const float* positions, float* normals) {
    for (uint32_t i = 0; i < 3 * loaded.vertex_count; i++) normals[i] = 0;
    const auto sum_at = [&](uint32_t vertex) {
        return normals + 3 * (may_meet<Case::split_vertices> ? loaded.vertices.leaders[vertex] : vertex);
    };
    const uint32_t primitive_count = may_meet<Case::mixed_faces> ? loaded.mesh->primitive_count : 1;
    for (uint32_t index = 0, first = 0; index < primitive_count; index++) {
        const pk_primitive& primitive = loaded.mesh->primitives[index];
        add_face_normals(primitive, positions + 3 * first, [&](uint32_t vertex) { return sum_at(first + vertex); });
        first += primitive.vertex_count;
    }
    for (uint32_t vertex = loaded.vertex_count; vertex-- > 0;) {
        store(normal_from(sum_at(vertex)), normals + 3 * vertex);
    }
}

}  // namespace pk::recipe
