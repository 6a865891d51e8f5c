#include "lib/mesh/prepare/selection.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/base/notes.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/mesh/prepare/flatten.h"
#include "lib/mesh/prepare/missing_normals.h"
#include "lib/mesh/prepare/stitches.h"
#include "lib/scene/bounds.h"
#include "lib/scene/drop_unused.h"
#include "lib/scene/faces.h"
#include "lib/scene/gltf_extensions.h"
#include "lib/scene/gltf_properties.h"

namespace packer {
namespace {

// For each mesh, whether a node with a matching name shows it or is above one that does.
std::vector<bool> meshes_under(const Scene& scene, const std::string& glob) {
    std::vector<bool> named_nodes, meshes(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        named_nodes.push_back(matches_glob(glob, node.name) || (node.parent >= 0 && named_nodes[node.parent]));
        if (named_nodes.back() && node.mesh >= 0) meshes[node.mesh] = true;
    }
    return meshes;
}

// Where several --part options match, the last one counts.
void give_own_errors(Selection& selection, const MeshOptions& options) {
    const Scene& scene = selection.scene;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        PrimitiveTraits traits;
        if (!options.mesh_errors.empty()) traits.error = options.mesh_errors.at(mesh);
        if (!options.position_aims.empty()) traits.aim = options.position_aims.at(mesh);
        selection.traits.emplace_back(scene.meshes[mesh].primitives.size(), traits);
    }
    for (const NamedLength& part : options.parts) {
        const std::vector<bool> under_node = meshes_under(scene, part.glob);
        bool found = false;
        for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
            const bool whole = under_node[mesh] || matches_glob(part.glob, scene.meshes[mesh].name);
            for (size_t index = 0; index < scene.meshes[mesh].primitives.size(); index++) {
                const Primitive& primitive = scene.meshes[mesh].primitives[index];
                const bool by_material =
                    primitive.material >= 0 && matches_glob(part.glob, scene.materials[primitive.material].name);
                if (!whole && !by_material && !matches_glob(part.glob, primitive.group)) continue;
                selection.traits[mesh][index].error = part.length.resolve(selection.longest_side, scene.unit);
                selection.traits[mesh][index].is_named = found = true;
            }
        }
        if (!found)
            throw Error("--part " + in_quotes(part.glob) + " matches no node, mesh, group or material with geometry");
    }
}

void note_uv_stretches(Selection& selection) {
    const Scene& scene = selection.scene;
    std::vector<UvStretches> of_materials(scene.materials.size(), {1, 1});
    for (size_t material = 0; material < of_materials.size(); material++) {
        for (const Texture& texture : scene.materials[material].textures) {
            const UvMapping mapping = uv_mapping_of(texture);
            double& stretch = of_materials[material][mapping.set > 0];
            stretch = std::max(stretch, mapping.stretch());
        }
    }
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        for (size_t index = 0; index < scene.meshes[mesh].primitives.size(); index++) {
            const Primitive& primitive = scene.meshes[mesh].primitives[index];
            UvStretches& stretches = selection.traits[mesh][index].uv_stretches;
            if (primitive.material >= 0) stretches = of_materials[primitive.material];
            for (const int material : primitive.variants) {
                if (material >= 0)
                    std::ranges::transform(stretches, of_materials[material], stretches.begin(), std::ranges::max);
            }
        }
    }
}

// A source may have levels of its own, which only their names tell.
std::vector<int> find_detailed_meshes(const std::vector<Mesh>& meshes) {
    std::map<std::string, int> latest_of_name;
    std::vector<int> detailed;
    for (const Mesh& mesh : meshes) {
        const auto found = latest_of_name.find(mesh.name.substr(0, mesh.name.rfind("_LOD")));
        detailed.push_back(found != latest_of_name.end() && found->first != mesh.name ? found->second : -1);
        if (const int finer = mesh.level.finer; finer >= 0)
            detailed.back() = detailed[finer] < 0 ? finer : detailed[finer];
        latest_of_name[mesh.name] = int(detailed.size()) - 1;
    }
    return detailed;
}

struct AttributeKind {
    Kept kept;
    const char* words;
};

AttributeKind kind_of(const Attribute& attribute) {
    switch (attribute.semantic) {
        case Semantic::position: return {Kept::morph, "morph targets"};
        case Semantic::normal: return {Kept::normal, "normals"};
        case Semantic::tangent: return {Kept::tangent, "tangents"};
        case Semantic::uv:
            return attribute.set == 0 ? AttributeKind{Kept::uv0, "UVs"} : AttributeKind{Kept::uv1, "further UV sets"};
        case Semantic::color: return {Kept::color, "colours"};
        case Semantic::joints:
        case Semantic::weights: return {Kept::skin, "skins"};
        case Semantic::custom: break;
    }
    return {Kept::custom, "custom attributes"};
}

void drop_attributes(Selection& selection, KeepSet keep) {
    for (Mesh& mesh : selection.scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            std::erase_if(primitive.attributes, [&](const Attribute& attribute) {
                const AttributeKind kind = kind_of(attribute);
                if (!keep.has(kind.kept)) note_once(selection.not_stored, kind.words);
                return !keep.has(kind.kept) || (attribute.target >= 0 && !keep.has(Kept::morph));
            });
        }
        if (keep.has(Kept::morph) || mesh.targets.empty()) continue;
        mesh.targets.clear();
        note_once(selection.not_stored, "morph targets");
    }
    for (Node& node : selection.scene.nodes) {
        if (!keep.has(Kept::morph)) node.weights.clear();
    }
}

// A skinned mesh stays in bind space, so where its node would move it, a new root node shows it instead.
void drop_skins(Selection& selection) {
    Scene& scene = selection.scene;
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    const std::vector<bool> shown = shown_at_rest(scene.nodes);
    for (size_t index = 0; index < world.size(); index++) {
        Node& node = scene.nodes[index];
        if (std::exchange(node.skin, -1) < 0 || node.mesh < 0 || world[index] == Mat4(1)) continue;
        const Node root{
            .mesh = std::exchange(node.mesh, -1), .weights = std::exchange(node.weights, {}), .visible = shown[index]};
        selection.moved_meshes.emplace_back(index, scene.nodes.size());
        scene.nodes.push_back(root);
    }
    if (!scene.skins.empty()) note_once(selection.not_stored, "skins");
    scene.skins.clear();
}

void drop_materials(Selection& selection) {
    if (!selection.scene.materials.empty())
        selection.not_stored.push_back(counted(selection.scene.materials.size(), "material"));
    selection.scene.materials.clear();
    selection.scene.variants.clear();
    for (Mesh& mesh : selection.scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            primitive.material = -1;
            primitive.variants.clear();
        }
    }
}

// A map needs its image and its UVs.
void drop_maps(Selection& selection, KeepSet keep) {
    Scene& scene = selection.scene;
    if (scene.images.empty()) return;
    const bool keeps_images = keep.has(Kept::images);
    const auto is_unwanted = [&](const Texture& texture) {
        return !keeps_images || !keep.has(uv_mapping_of(texture).set == 0 ? Kept::uv0 : Kept::uv1);
    };
    bool lost_uvs = false;
    for (Material& material : scene.materials) {
        // What only a map made glow would glow all over.
        const auto glow = std::ranges::find(material.textures, Slot::emissive, &Texture::slot);
        if (keeps_images && glow != material.textures.end() && is_unwanted(*glow)) material.emissive = Vec3(0);
        lost_uvs |= drop_textures(material, is_unwanted) && keeps_images;
    }
    if (lost_uvs) {
        note_once(selection.not_stored, "maps whose UVs are dropped");
        drop_unused_images(scene);
    }
    if (keeps_images) return;
    selection.not_stored.push_back(counted(scene.images.size(), "image"));
    scene.images.clear();
}

// Whether there were any.
bool drop_names(Scene& scene) {
    bool any = false;
    const auto drop = [&](std::string& text) { any |= !std::exchange(text, {}).empty(); };
    drop(scene.name);
    for (Node& node : scene.nodes) drop(node.name);
    for (Skin& skin : scene.skins) drop(skin.name);
    for (Material& material : scene.materials) drop(material.name);
    for (Image& image : scene.images) drop(image.name);
    for (Mesh& mesh : scene.meshes) {
        drop(mesh.name);
        for (MorphTarget& target : mesh.targets) drop(target.name);
        for (Primitive& primitive : mesh.primitives) drop(primitive.group);
    }
    return any;
}

bool drop_all_extras(Scene& scene) {
    bool any = false;
    const auto drop = [&](std::string& text) { any |= !std::exchange(text, {}).empty(); };
    drop(scene.extras);
    drop(scene.gltf);
    for (Node& node : scene.nodes) drop(node.extras);
    for (Skin& skin : scene.skins) drop(skin.extras);
    for (Material& material : scene.materials) any |= drop_extras(material);
    for (Mesh& mesh : scene.meshes) {
        drop(mesh.extras);
        for (Primitive& primitive : mesh.primitives) drop(primitive.extras);
    }
    return any;
}

void drop_unseen_geometry(Selection& selection, KeepSet keep) {
    size_t stitches = 0, vertices = 0, meshes = 0;
    for (Mesh& mesh : selection.scene.meshes) {
        meshes +=
            std::ranges::all_of(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
        for (Primitive& primitive : mesh.primitives) {
            if (keep.has(Kept::order) && !primitive.indices.empty()) continue;
            stitches += drop_stitches(primitive);
            const std::vector<bool> used = vertices_in_faces(primitive);
            vertices += size_t(std::count(used.begin(), used.end(), false));
        }
    }
    if (stitches) selection.not_stored.push_back(counted(stitches, "triangle") + " with two corners at one place");
    if (vertices) selection.not_stored.push_back(counted(vertices, "vertex", "vertices") + " in no face");
    if (meshes) selection.not_stored.push_back(counted(meshes, "mesh", "meshes") + " without faces");
}

}  // namespace

Selection select_kept(Scene source, const MeshOptions& options) {
    const KeepSet keep = options.keep;
    if (!keep.has(Kept::position)) throw Error("a mesh cannot be stored without `position`");
    Selection selection{std::move(source)};
    Scene& scene = selection.scene;
    selection.longest_side = longest_side(scene);
    selection.unskinned_side = scene.skins.empty() ? selection.longest_side : unskinned_bounds(scene).longest_side();
    selection.detailed_mesh = find_detailed_meshes(scene.meshes);
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) selection.mesh_of_source.push_back(int(mesh));
    give_own_errors(selection, options);

    drop_attributes(selection, keep);
    drop_unseen_geometry(selection, keep);
    for (Mesh& mesh : scene.meshes) std::ranges::for_each(mesh.primitives, rebuild_missing_normals);
    if (!keep.has(Kept::materials)) drop_materials(selection);
    drop_maps(selection, keep);
    note_uv_stretches(selection);
    if (!keep.has(Kept::names) && drop_names(scene)) selection.not_stored.emplace_back("names");
    if (!keep.has(Kept::extras) && drop_all_extras(scene)) selection.not_stored.emplace_back("extras");
    const size_t node_count = scene.nodes.size();
    if (!keep.has(Kept::skin)) drop_skins(selection);

    const bool flattens = !keep.has(Kept::nodes) && can_flatten(selection);
    if (flattens) flatten(selection);
    if (flattens && node_count > 0) selection.not_stored.push_back(counted(node_count, "node"));
    selection.merges_primitives = !keep.has(Kept::order) && (flattens || !keep.has(Kept::materials));
    selection.unhidden_world = world_matrices(unhidden(scene.nodes));
    return selection;
}

}  // namespace packer
