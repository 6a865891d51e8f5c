#include "surfaces.h"

#include <cstddef>

#include "surface_shaders.h"

namespace {

// The recipe's firs are in the three finest levels, which reach at least 1,024 m.
constexpr float copy_reach = 1000;

struct CopyVertex {
    float position[3], normal[3], color[3];
};

void upload_patterns(const World& world) {
    const pk_recipe* recipe =
        world.terrain->patterns < 0 ? nullptr : world.scene->items[world.terrain->patterns].recipe;
    const uint32_t width = recipe ? recipe->width : 1, height = recipe ? recipe->height : 1;
    std::vector<uint8_t> pixels(size_t{4} * width * height, 255);
    if (recipe) check(pk_draw_texture(recipe, width, height, pixels.data()));
    new_texture(patterns_unit);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, GLsizei(width), GLsizei(height), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

}  // namespace

Surfaces::Surfaces(const World& world)
    : terrain_(*world.terrain),
      g_buffer_({{albedos_unit, GL_COLOR_ATTACHMENT0, GL_RGB10_A2},
                 {normals_unit, GL_COLOR_ATTACHMENT1, GL_RGB10_A2},
                 {depths_unit, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}),
      ground_program_(ground_vertex_shader, ground_fragment_shader),
      copy_program_(copy_vertex_shader, copy_fragment_shader),
      meshes_(world.scene->item_count) {
    upload_patterns(world);
    std::vector<uint16_t> indices(PK_CHUNK_INDICES);
    for (size_t sides = 0; sides < seams_.size(); sides++) {
        uint8_t coarser[4];
        for (int side = 0; side < 4; side++) coarser[side] = sides >> side & 1;
        seams_[sides].count = GLsizei(pk_chunk_indices(coarser, indices.data()));
        seams_[sides].buffer.fill(indices.data(), seams_[sides].count * sizeof(uint16_t));
    }
    for (size_t item = 0; item < meshes_.size(); item++) {
        const pk_mesh* mesh = world.scene->items[item].mesh;
        if (!mesh) continue;
        for (uint32_t index = 0; index < mesh->primitive_count; index++)
            meshes_[item].push_back(upload(mesh->primitives[index]));
    }
}

Surfaces::Part Surfaces::upload(const pk_primitive& primitive) {
    const pk_element elements[] = {
        {PK_POSITION, 3, PK_AS_FLOAT}, {PK_NORMAL, 3, PK_AS_FLOAT}, {PK_COLOR, 3, PK_AS_FLOAT}};
    const pk_layout layout = {elements, std::size(elements), PK_INDEX_16};
    const pk_need need = pk_buffers_need(&primitive, &layout);
    std::vector<char> block(need.kept + need.scratch);
    const pk_memory memory = {block.data(), block.size(), nullptr, 0};
    pk_buffers buffers;
    check(pk_make_buffers(&primitive, &layout, &memory, &buffers));
    Part part;
    part.vertices.fill(buffers.vertices, buffers.vertex_bytes);
    part.indices.buffer.fill(buffers.indices, buffers.index_bytes);
    part.indices.count = GLsizei(buffers.index_count);
    return part;
}

void Surfaces::begin(const Program& program, const View& view) {
    g_buffer_.draw_into(view.size);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    program.use(view);
}

void Surfaces::draw_ground(const Land& land, const View& view) {
    begin(ground_program_, view);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform3fv(ground_program_.uniform("colors"), PK_TERRAIN_LAYERS, terrain_.colors[0]);
    glUniform1f(ground_program_.uniform("tile"), terrain_.tile);
    for (const pk_wanted_chunk& wanted : land.shown()) {
        const Chunk& chunk = land.at(wanted.place);
        if (!view.sees(chunk.center, chunk.radius)) continue;
        chunk.vertices.feed(0, 3, sizeof(pk_terrain_vertex), offsetof(pk_terrain_vertex, position));
        chunk.vertices.feed(1, 3, sizeof(pk_terrain_vertex), offsetof(pk_terrain_vertex, normal));
        chunk.vertices.feed(2, 4, sizeof(pk_terrain_vertex), offsetof(pk_terrain_vertex, weights));
        const uint8_t* coarser = wanted.coarser;
        const Indices& indices = seams_[coarser[0] | coarser[1] << 1 | coarser[2] << 2 | coarser[3] << 3];
        indices.buffer.use_as_indices();
        glDrawElements(GL_TRIANGLES, indices.count, GL_UNSIGNED_SHORT, nullptr);
    }
}

void Surfaces::draw_copies(const Land& land, const View& view) {
    begin(copy_program_, view);
    glUniform1f(copy_program_.uniform("reach"), copy_reach);
    for (const pk_wanted_chunk& wanted : land.shown()) {
        const Chunk& chunk = land.at(wanted.place);
        if (!view.sees(chunk.center, chunk.radius)) continue;
        if (glm::distance(chunk.center, view.eye) > copy_reach + chunk.radius) continue;
        for (uint32_t scatter = 0; scatter < terrain_.scatter_count; scatter++) {
            const pk_instances& instances = chunk.made.scatters[scatter];
            if (instances.count == 0) continue;
            chunk.copies[scatter].feed(3, 4, sizeof(pk_transform), offsetof(pk_transform, rotation), 1);
            chunk.copies[scatter].feed(4, 3, sizeof(pk_transform), offsetof(pk_transform, translation), 1);
            chunk.copies[scatter].feed(5, 3, sizeof(pk_transform), offsetof(pk_transform, scale), 1);
            for (const Part& part : meshes_[instances.item]) {
                part.vertices.feed(0, 3, sizeof(CopyVertex), offsetof(CopyVertex, position));
                part.vertices.feed(1, 3, sizeof(CopyVertex), offsetof(CopyVertex, normal));
                part.vertices.feed(2, 3, sizeof(CopyVertex), offsetof(CopyVertex, color));
                part.indices.buffer.use_as_indices();
                glDrawElementsInstanced(GL_TRIANGLES, part.indices.count, GL_UNSIGNED_SHORT, nullptr,
                                        GLsizei(instances.count));
            }
        }
    }
}
