// What an emitter's particles show. glTF has nothing that faces the camera, so a particle is an octahedron, or three
// crossed squares if it has a picture. Four morph targets add red, green, blue and alpha. A viewer may pass over
// those, so each particle has a mesh of about its own mean colour.
#pragma once

#include "formats/extras/glb/bake/worlds.h"

namespace pk::glb {

// The arrays that all of an emitter's meshes share.
struct ParticleBody {
    static constexpr uint32_t most_vertices = 12, most_triangles = 8, target_count = 4;

    uint32_t vertex_count, triangle_count;
    float positions[most_vertices][3], uvs[most_vertices][2], offsets[target_count][most_vertices][4];
    uint32_t indices[3 * most_triangles];
    pk_morph_target targets[target_count];
    pk_texture picture;

    void make_octahedron() {
        constexpr float radius = 0.76f;  // on average it then covers as much as a square of 1
        vertex_count = 6, triangle_count = 8;
        for (uint32_t vertex = 0; vertex < 6; vertex++) positions[vertex][vertex / 2] = vertex % 2 ? -radius : radius;
        for (size_t face = 0; face < 8; face++) {
            const uint32_t x = face & 1, y = face >> 1 & 1, z = face >> 2 & 1, is_mirrored = x ^ y ^ z;
            indices[3 * face] = x;
            indices[3 * face + 1 + is_mirrored] = 2 + y;
            indices[3 * face + 2 - is_mirrored] = 4 + z;
        }
    }

    void make_squares() {
        constexpr uint8_t axes[3][2] = {{0, 1}, {2, 1}, {0, 2}};  // to the right, and up
        constexpr uint8_t corners[] = {0, 1, 2, 0, 2, 3};
        vertex_count = 12, triangle_count = 6;
        for (uint32_t vertex = 0; vertex < 12; vertex++) {
            const float u = uvs[vertex][0] = recipe::real(vertex / 2 % 2);
            const float v = uvs[vertex][1] = recipe::real((vertex + 1) / 2 % 2);
            positions[vertex][axes[vertex / 4][0]] = u - 0.5f;
            positions[vertex][axes[vertex / 4][1]] = 0.5f - v;
        }
        for (uint32_t corner = 0; corner < 18; corner++) indices[corner] = corner / 6 * 4 + corners[corner % 6];
    }
};

// One of them.
struct ParticleMesh {
    static constexpr uint32_t most_attributes = 3 + ParticleBody::target_count;

    float colors[ParticleBody::most_vertices][4];
    pk_attribute attributes[most_attributes];
    pk_primitive primitive;
    int32_t shape;

    const float* color() const { return colors[0]; }
};

class ParticleMeshes {
public:
    ParticleMeshes(Document& document, const pk_item& emitter)
        : document_(document),
          name_(emitter.name),
          material_index_(document.material_count()),
          material_(add_made_material(document)),
          body_(document.tables.take<ParticleBody>(1, {})),
          meshes_(document.tables.take<ParticleMesh>(most_particle_meshes)) {
        if (!body_) return;
        material_.gltf = R"({"KHR_materials_unlit":{}})";
        const int32_t own = pk_emitter_of(emitter.recipe).material;
        if (own >= 0) take_looks_of(document.scene.materials[own]);
        material_.double_sided = material_.texture_count;
        material_.texture_count ? body_->make_squares() : body_->make_octahedron();
        constexpr const char* names = "red\0\0\0green\0blue\0\0alpha";
        for (size_t target = 0; target < ParticleBody::target_count; target++) {
            body_->targets[target].name = names + 6 * target;
            for (auto& offset : body_->offsets[target]) offset[target] = 1;
        }
    }

    // Null if there is no room.
    const ParticleMesh* nearest_to(const float* color) {
        constexpr float near_enough = 1.0f / 8;
        if (!body_ || !meshes_) return nullptr;
        const ParticleMesh* nearest = nullptr;
        float least_gap = count_ < most_particle_meshes ? near_enough : 2;
        for (const ParticleMesh& mesh : Span(meshes_, count_)) {
            float gap = 0;
            for (uint32_t i = 0; i < 4; i++) gap = greatest(gap, absolute(mesh.color()[i] - color[i]));
            if (gap < least_gap) least_gap = gap, nearest = &mesh;
        }
        return nearest ? nearest : add_mesh(color);
    }

    void let_colors_change(const ParticleMesh& mesh) {
        document_.shapes[mesh.shape].own_targets = ParticleBody::target_count;
    }

    void let_alpha_count() {
        if (material_.alpha_mode == PK_OPAQUE) material_.alpha_mode = PK_BLEND;
    }

private:
    void take_looks_of(const pk_material& own) {
        material_.name = own.name;
        material_.alpha_mode = own.alpha_mode;
        material_.alpha_cutoff = own.alpha_cutoff;
        for (uint32_t i = 0; i < 4; i++) material_.base_color[i] = own.base_color[i];
        for (const pk_texture& texture : Span(own.textures, own.texture_count)) {
            if (texture.slot != PK_BASE_COLOR_MAP) continue;
            body_->picture = texture;
            body_->picture.gltf = "";
            body_->picture.uv_set = 0;
            material_.textures = &body_->picture;
            material_.texture_count = 1;
        }
    }

    const ParticleMesh* add_mesh(const float* color) {
        ParticleMesh& mesh = meshes_[count_];
        for (auto& row : mesh.colors) {
            for (uint32_t i = 0; i < 4; i++) row[i] = color[i];
        }
        uint32_t count = 0;
        mesh.attributes[count++] = float_attribute(body_->positions[0], PK_POSITION, 3);
        mesh.attributes[count++] = float_attribute(mesh.colors[0], PK_COLOR, 4);
        if (material_.texture_count) mesh.attributes[count++] = float_attribute(body_->uvs[0], PK_UV, 2);
        for (int32_t target = 0; target < int32_t(ParticleBody::target_count); target++)
            mesh.attributes[count++] = float_attribute(body_->offsets[target][0], PK_COLOR, 4, target);
        mesh.primitive = triangles_of(mesh.attributes, count, body_->vertex_count, body_->indices,
                                      body_->triangle_count, material_index_);
        mesh.shape = add_made_shape(document_, name_, &mesh.primitive, 1, body_->targets);
        count_ += mesh.shape >= 0;
        return mesh.shape < 0 ? nullptr : &mesh;
    }

    Document& document_;
    const char* name_;
    const uint32_t material_index_;
    pk_material& material_;
    ParticleBody* body_;
    ParticleMesh* meshes_;
    uint32_t count_ = 0;
};

}  // namespace pk::glb
