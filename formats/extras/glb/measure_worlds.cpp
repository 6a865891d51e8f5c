// Upper bounds on what terrain, scattered copies and particles take.
#include "formats/extras/glb/bake/ground_colors.h"
#include "formats/extras/glb/bake/particle_life.h"
#include "formats/extras/glb/bake/particle_meshes.h"
#include "formats/extras/glb/document/png.h"
#include "formats/extras/glb/tally.h"

namespace pk::glb {

void Tally::add_made_mesh(const char* name) {
    extent_.shapes++;
    add_name(name, ""), add_text(mesh_text), add_table<MadeItem>(1);
}

// It may have a texture.
void Tally::add_made_material(const char* name) {
    extent_.made_materials++;
    const pk_texture texture = {""};
    add_material({name, "", R"({"KHR_materials_unlit":{}})", &texture, 1}, 1);
    add_table<pk_material>(1), add_table<pk_texture>(1), add_table<MaterialPlan>(1);
}

void Tally::add_copies(uint32_t item, uint32_t count) {
    const uint64_t kept = least(count, most_copies_of(source_, item));
    const bool are_instances = is_instanced(source_, item);
    const uint64_t nodes = 1 + (are_instances ? 0 : kept);
    add(extent_.places, nodes);
    extent_.notes++;
    add_name(scene_.items[item].name, "");
    if (are_instances) add_accessors(3, 0), add_bytes(kept * sizeof(pk_transform)), add_table<Entry>(2);
    const pk_recipe* recipe = scene_.items[item].recipe;
    if (recipe && (recipe->kind == PK_ANIMATED_MESH || recipe->kind == PK_CLOTH))
        add_channels(product(nodes, most_takes_));
}

void Tally::add_scatters(const pk_item& item) {
    uint32_t count = 0;
    const pk_instances* scatters = pk_scatters(item.recipe, &count);
    for (const pk_instances& copies : Span(scatters, count)) add_copies(copies.item, copies.count);
}

// A vertex may be in the primitive of each layer.
void Tally::add_ground(const char* name, const Patch& patch) {
    const pk_recipe* patterns = patterns_of(scene_, patch.terrain());
    const pk_attribute attributes[] = {float_attribute(nullptr, PK_POSITION, 3), float_attribute(nullptr, PK_NORMAL, 3),
                                       float_attribute(nullptr, PK_COLOR, 3), float_attribute(nullptr, PK_UV, 2)};
    const uint64_t vertices = patch.vertex_count(), triangles = patch.triangle_count();
    add_made_mesh(name);
    add_table<pk_primitive>(PK_TERRAIN_LAYERS);
    for (uint32_t layer = 0; layer < (patterns ? PK_TERRAIN_LAYERS : 1); layer++) {
        add_primitive(triangles_of(attributes, 4, patch.vertex_count(), nullptr, layer ? 0 : patch.triangle_count(), 0),
                      0);
        add_made_material("");
        add_table<pk_attribute>(4);
        add(extent_.tables, 44 * vertices + 16);
        if (!patterns) continue;
        extent_.made_images++;
        add_aside(texture_text), add_table<Entry>(2), add_table<ImagePlan>(1);
        add_bytes(PngWriter<1>::size_for(patterns->width, patterns->height));
    }
    add(extent_.tables, 12 * triangles);
    add_work((patterns ? product(uint64_t(5) * patterns->width, patterns->height) : 0) +
             vertices * (sizeof(pk_terrain_vertex) + 4) + triangles);
}

void Tally::add_terrain(const pk_item& item) {
    const Patch patch(*item.recipe, source_.options);
    if (!patch.exists()) return;
    extent_.places++;
    add_name(item.name, "");
    add_ground(item.name, patch);
    for (uint32_t scatter = 0; built<RecipeStage::copies> && scatter < patch.terrain().scatter_count; scatter++) {
        const uint32_t shown = patch.terrain().scatters[scatter].item;
        add_copies(shown, patch.site_count(scatter));
        add_work(patch.room_for_copies(scatter, most_copies_of(source_, shown)) * sizeof(pk_transform));
    }
}

void Tally::add_emitter(const pk_item& item, uint32_t repeats) {
    constexpr uint32_t targets = ParticleBody::target_count, numbers_in_a_key = 1 + 3 + 3 + targets;
    const pk_emitter emitter = pk_emitter_of(item.recipe);
    const uint64_t count = least(emitter.count, most_particles);
    const uint64_t keys = most_particle_keys(item.recipe->duration, repeats);
    extent_.places += 1 + count;
    add_name(item.name, ""), add_name(item.name, "");
    add_made_material(emitter.material < 0 ? "" : scene_.materials[emitter.material].name);
    add_table<ParticleBody>(1), add_table<ParticleMesh>(most_particle_meshes);
    add_keys(3 * count, count * keys * numbers_in_a_key), add_channels(3 * count);
    add_work(2 * keys * sizeof(ParticleKey));

    // None is wider than these, and positions are among them for their bounds.
    pk_attribute attributes[ParticleMesh::most_attributes];
    for (pk_attribute& attribute : attributes) attribute = float_attribute(nullptr, PK_POSITION, 4);
    for (uint64_t mesh = 0; mesh < least<uint64_t>(count, most_particle_meshes); mesh++) {
        add_made_mesh(item.name);
        add_text(mesh_text);  // the names of its targets
        add_primitive(triangles_of(attributes, ParticleMesh::most_attributes, ParticleBody::most_vertices, nullptr,
                                   ParticleBody::most_triangles, 0),
                      targets);
    }
}

void Tally::add_worlds() {
    if constexpr (built<RecipeStage::copies>) {
        for (const pk_item& item : items()) {
            if (scene_.node_count == 0) add_scatters(item);
        }
        for (const pk_node& node : Span(scene_.nodes, scene_.node_count)) {
            if (node.item >= 0) add_scatters(scene_.items[node.item]);
        }
    }
    if constexpr (built<RecipeStage::terrains>) {
        for (const pk_item& item : items()) {
            if (is_of_kind(&item, PK_TERRAIN)) add_terrain(item);
        }
    }
    if constexpr (built<RecipeStage::particles>) {
        const SharedClip clip(scene_);
        for (const pk_item& item : items()) {
            if (is_of_kind(&item, PK_PARTICLES) && !source_.options.played_particles)
                add_emitter(item, clip.repeats_of(item));
        }
    }
}

}  // namespace pk::glb
