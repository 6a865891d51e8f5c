// The cases that operators must be ready for. A build whose recipes are code, from `packer embed --trusted`, knows
// which of them its recipes meet, and leaves out the rest. An operator notes those that it `meets`, and
// lib/embed/recipes/find_cases.cpp finds the others.
#pragma once

#include <stdint.h>

namespace pk::recipe {

#ifdef PK_RECIPES_AS_CODE
constexpr bool as_code = true;
constexpr uint32_t built_cases = PK_RECIPE_CASES;
#else
constexpr bool as_code = false;
constexpr uint32_t built_cases = ~0u;
#endif

enum class Case {
    // Of a program and its formulas.
    uvs,
    colors,
    no_colors,
    normal_maps,
    numbered_copies,
    gradients,       // of noise
    vertex_normals,  // something asks for them
    vertex_indices,  // likewise
    vertex_colors,   // likewise

    // Of its operators.
    inline_twins,     // faces that are written inline share edges
    unused_points,    // a shape has vertices without a face
    seed_attributes,  // other than positions
    seed_materials,
    collapsed_seeds,  // one has an edge from a vertex to itself
    tangles,          // occlusion reaches the limit of its tests, or of its tree's depth
    no_shadows,       // occlusion finds only lines, or a single point

    // Of the finished mesh.
    strewn_meshes,
    no_normals,
    creases,
    split_vertices,  // its vertices are not one for each of the shape's
    loose_faces,     // it has more than two vertices for three corners
    mixed_faces,     // they differ in material or size, or there are none
};

template <Case what>
constexpr bool may_meet = built_cases >> uint32_t(what) & 1;

}  // namespace pk::recipe
