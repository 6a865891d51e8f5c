#include "lib/export/worlds.h"

#include <glm/gtc/type_ptr.hpp>

#include "formats/extras/glb/bake/ground_colors.h"
#include "formats/extras/glb/bake/limits.h"
#include "formats/extras/glb/bake/patch.h"
#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/base/wording.h"
#include "lib/decode/recipe_images.h"
#include "lib/export/gltf.h"

namespace packer {
namespace {

using pk::glb::most_copy_nodes;

std::span<const pk_item> items_of(const pk_scene& scene) { return {scene.items, scene.item_count}; }

Primitive ground_of(const pk::glb::Patch& patch, const pk_recipe* patterns) {
    Bytes pixels(patterns ? size_t{4} * patterns->width * patterns->height : 0);
    if (patterns) pk_draw_texture(patterns, patterns->width, patterns->height, pixels.data());
    const pk::glb::GroundColors colors(patch.terrain(), pixels.data(), uint32_t(pixels.size() / 4));
    Primitive ground = {.attributes = {{Semantic::normal, 3}, {Semantic::color, 3}}};
    for (uint32_t index = 0; index < patch.vertex_count(); index++) {
        const pk_terrain_vertex vertex = patch.vertex(index);
        ground.positions.emplace_back(glm::make_vec3(vertex.position));
        for (uint32_t i = 0; i < 3; i++) {
            ground.attributes[0].values.push_back(vertex.normal[i]);
            ground.attributes[1].values.push_back(colors.at(vertex, i));
        }
    }
    ground.face_sizes.assign(patch.triangle_count(), 3);
    ground.indices.resize(size_t{3} * patch.triangle_count());
    for (uint32_t triangle = 0; triangle < patch.triangle_count(); triangle++)
        patch.triangle(triangle, &ground.indices[size_t{3} * triangle]);
    return ground;
}

class WorldAdder {
public:
    WorldAdder(const pk_scene& stored, Scene& scene, Exported& exported)
        : stored_(stored), scene_(scene), exported_(exported) {
        for (int meshes = 0; const pk_item& item : items_of(stored)) mesh_of_item_.push_back(item.mesh ? meshes++ : -1);
    }

    void add_strewn_meshes() {
        std::vector<int> shown;
        for (const pk_node& node : std::span(stored_.nodes, stored_.node_count)) shown.push_back(node.item);
        for (uint32_t item = 0; stored_.node_count == 0 && item < stored_.item_count; item++) {
            if (!stored_.items[item].mesh) continue;
            shown.push_back(int(item));
            scene_.nodes.push_back({.name = stored_.items[item].name, .mesh = mesh_of_item_[item]});
        }
        for (size_t node = 0; node < shown.size(); node++) {
            if (shown[node] < 0) continue;
            uint32_t count = 0;
            const pk_instances* scatters = pk_scatters(stored_.items[shown[node]].recipe, &count);
            for (const pk_instances& copies : std::span(scatters, count)) add_copies(int(node), copies);
        }
    }

    void add_terrain(const pk_item& item, const pk::glb::Patch& patch) {
        const pk_recipe* patterns = pk::glb::patterns_of(stored_, patch.terrain());
        steps_ += patch.steps() + (patterns ? pk::glb::drawing_steps(*patterns) : 0);
        if (steps_ > PK_MAX_RECIPE_STEPS) throw too_much_unpacking();
        count_corners(size_t{3} * patch.triangle_count());
        scene_.nodes.push_back({.name = *item.name ? item.name : "terrain", .mesh = int(scene_.meshes.size())});
        scene_.meshes.push_back({item.name, {ground_of(patch, patterns)}});
        if (patterns) note_once(exported_.not_stored, "the patterns of terrain");
        if (patch.level() > 0) tell_of({item.name, PK_GLB_COARSER_GROUND, patch.cell()}, exported_);

        for (uint32_t scatter = 0; scatter < patch.terrain().scatter_count; scatter++) {
            std::vector<pk_transform> room(patch.room_for_copies(scatter, most_copy_nodes));
            const uint32_t count = patch.find_copies(scatter, most_copy_nodes, room.data());
            const pk_instances copies = {room.data(), std::min(count, most_copy_nodes),
                                         patch.terrain().scatters[scatter].item};
            if (copies.count < count || patch.site_count(scatter) == 0) tell_of_fewer(copies.item, copies.count);
            add_copies(-1, copies);
        }
    }

private:
    void count_corners(size_t more) {
        constexpr size_t most_corners = size_t{1} << 25;
        corners_ += more;
        if (corners_ <= most_corners) return;
        throw Error("this format has no instances, and terrain and copies would have over " +
                    with_commas(most_corners) + " corners; use .glb or .gltf, or a smaller --patch");
    }

    void tell_of_fewer(uint32_t item, uint32_t kept) {
        tell_of({stored_.items[item].name, PK_GLB_FEWER_COPIES, float(kept)}, exported_);
    }

    void add_copies(int parent, const pk_instances& copies) {
        const int mesh = mesh_of_item_[copies.item];
        if (mesh < 0) return;
        size_t corners = 0;
        for (const Primitive& primitive : scene_.meshes[mesh].primitives) corners += primitive.indices.size();
        if (corners == 0) return;
        count_corners(corners * std::min(copies.count, most_copy_nodes));
        if (copies.count > most_copy_nodes) tell_of_fewer(copies.item, most_copy_nodes);
        pk::glb::Thinner thinner(most_copy_nodes, copies.count);
        for (const auto& [turn, translation, scale] : std::span(copies.transforms, copies.count)) {
            if (!thinner.keeps_next()) continue;
            const Transform rest = {glm::make_vec3(translation), Quat(turn[3], turn[0], turn[1], turn[2]),
                                    glm::make_vec3(scale)};
            scene_.nodes.push_back(
                {.name = stored_.items[copies.item].name, .parent = parent, .rest = rest, .mesh = mesh});
        }
    }

    const pk_scene& stored_;
    Scene& scene_;
    Exported& exported_;
    std::vector<int> mesh_of_item_;
    size_t corners_ = 0;
    double steps_ = 0;
};

}  // namespace

bool has_worlds(const pk_scene& scene) {
    return std::ranges::any_of(items_of(scene), [](const pk_item& item) {
        const pk_recipe_kind kind = item.recipe ? item.recipe->kind : PK_STILL_MESH;
        return kind == PK_STREWN_MESH || kind == PK_TERRAIN || kind == PK_PARTICLES;
    });
}

void require_patches(const pk_scene& scene, const pk_glb_options& options) {
    for (const pk_item& item : items_of(scene)) {
        if (pk_terrain_of(item.recipe) && !pk::glb::Patch(*item.recipe, options).exists())
            throw Error("the terrain's patch is too large, or too far from the origin; give another --patch");
    }
}

void add_worlds(const pk_scene& stored, const pk_glb_options& options, Scene& scene, Exported& exported) {
    WorldAdder adder(stored, scene, exported);
    adder.add_strewn_meshes();
    for (const pk_item& item : items_of(stored)) {
        if (pk_terrain_of(item.recipe)) adder.add_terrain(item, pk::glb::Patch(*item.recipe, options));
        if (pk_emitter_of(item.recipe).count > 0) note_once(exported.not_stored, "particles");
    }
}

}  // namespace packer
