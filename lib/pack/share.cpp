#include "lib/pack/share.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "lib/base/notes.h"
#include "lib/scene/bounds.h"
#include "lib/scene/gltf_extensions.h"
#include "lib/scene/hierarchy.h"

namespace packer {
namespace {

// The place in `list` of an element that is the same as `wanted`, which is added if there is none.
template <class T, class Same = std::equal_to<T>>
int find_or_add(std::vector<T>& list, T wanted, Same same = {}) {
    const auto found = std::ranges::find_if(list, [&](const T& element) { return same(element, wanted); });
    if (found != list.end()) return int(found - list.begin());
    list.push_back(std::move(wanted));
    return int(list.size()) - 1;
}

void remap(int& index, const std::vector<int>& places) {
    if (index >= 0) index = places[index];
}

bool same_faces(const Mesh& a, const Mesh& b) { return a.primitives == b.primitives && a.targets == b.targets; }

bool same_skin(const Scene& first, int a, const Scene& second, int b) {
    if (a < 0 || b < 0) return a == b;
    const Skin &ours = first.skins[a], &theirs = second.skins[b];
    return ours.inverse_binds == theirs.inverse_binds &&
           std::ranges::equal(ours.joints, theirs.joints,
                              [&](int x, int y) { return first.nodes[x].name == second.nodes[y].name; });
}

std::vector<std::string> linked_names(const Scene& scene, const Node& node) {
    std::vector<std::string> names;
    for (const int linked : linked_nodes(node)) names.push_back(scene.nodes[linked].name);
    return names;
}

// For each node of `from`, the node of `into` that is the same in all respects and has the same parent, or -1.
std::vector<int> twin_nodes(const Scene& into, const Scene& from) {
    std::multimap<std::pair<int, std::string>, int> unpaired;
    for (size_t node = 0; node < into.nodes.size(); node++)
        unpaired.insert({{into.nodes[node].parent, into.nodes[node].name}, int(node)});
    std::vector<int> twins;
    for (const Node& node : from.nodes) {
        twins.push_back(-1);
        if (node.parent >= 0 && twins[node.parent] < 0) continue;
        const auto [first, last] = unpaired.equal_range({node.parent < 0 ? -1 : twins[node.parent], node.name});
        const auto twin = std::find_if(first, last, [&](const auto& entry) {
            const Node& other = into.nodes[entry.second];
            const bool same_mesh = node.mesh < 0 || other.mesh < 0 ? node.mesh == other.mesh
                                                                   : from.meshes[node.mesh] == into.meshes[other.mesh];
            return std::tie(node.rest, node.matrix, node.weights, node.visible, node.extras, node.gltf) ==
                       std::tie(other.rest, other.matrix, other.weights, other.visible, other.extras, other.gltf) &&
                   same_mesh && same_skin(from, node.skin, into, other.skin) &&
                   linked_names(from, node) == linked_names(into, other);
        });
        if (twin == last) continue;
        twins.back() = twin->second;
        unpaired.erase(twin);
    }
    return twins;
}

// The nodes that a scene's skins use, or without skins and meshes, that its clips move.
std::set<int> skeleton_of(const Scene& scene) {
    std::set<int> joints;
    for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    if (!scene.meshes.empty()) return joints;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) joints.insert(channel.node);
    }
    return joints;
}

bool have_equal_mesh(const Scene& a, const Scene& b) {
    return std::ranges::find_first_of(a.meshes, b.meshes, same_faces) != a.meshes.end();
}

// The place in `into` of its copy of a clip that was bound to both.
std::optional<size_t> place_of_copy(const Asset& into, const Asset& from, size_t clip) {
    if (!from.clip_origins.contains(clip)) return std::nullopt;
    for (const auto& [place, origin] : into.clip_origins) {
        if (origin == from.clip_origins.at(clip)) return place;
    }
    return std::nullopt;
}

bool have_common_clip(const Asset& into, const Asset& from) {
    return std::ranges::any_of(from.clip_origins,
                               [&](const auto& bound) { return place_of_copy(into, from, bound.first).has_value(); });
}

void merge_clip(Asset& into, Asset& from, size_t index) {
    Clip& clip = from.scene.clips[index];
    const std::optional<size_t> place = place_of_copy(into, from, index);
    if (!place) {
        if (from.clip_origins.contains(index)) into.clip_origins[into.scene.clips.size()] = from.clip_origins[index];
        into.scene.clips.push_back(std::move(clip));
        into.clip_inputs.push_back(from.clip_inputs[index]);
        into.clip_weights.push_back(from.clip_weights[index]);
        return;
    }
    const auto same_target = [](const Channel& a, const Channel& b) {
        return a.node == b.node && a.property == b.property;
    };
    for (Channel& channel : clip.channels)
        find_or_add(into.scene.clips[*place].channels, std::move(channel), same_target);
    into.clip_weights[*place] = std::max(into.clip_weights[*place], from.clip_weights[index]);
}

// `places` has the twin of each node of `from`, or -1 where it is to be added.
void merge(Asset& into, Asset& from, std::vector<int> places) {
    Scene &scene = into.scene, &added = from.scene;
    std::vector<int> mesh_places, skin_places;
    for (size_t mesh = 0; mesh < added.meshes.size(); mesh++) {
        if (int& finer = added.meshes[mesh].level.finer; finer >= 0) finer = mesh_places[finer];
        const size_t place = mesh_places.emplace_back(find_or_add(scene.meshes, std::move(added.meshes[mesh])));
        into.mesh_weights.resize(scene.meshes.size());
        into.mesh_weights[place] = std::max(into.mesh_weights[place], from.mesh_weights[mesh]);
        into.mesh_inputs.resize(scene.meshes.size());
        into.mesh_inputs[place].merge(from.mesh_inputs[mesh]);
    }
    const int first_new = int(scene.nodes.size());
    for (int next = first_new; int& place : places) place = place < 0 ? next++ : place;
    for (Skin& skin : added.skins) {
        for (int& joint : skin.joints) remap(joint, places);
        remap(skin.skeleton, places);
        skin_places.push_back(find_or_add(scene.skins, std::move(skin)));
    }
    for (size_t index = 0; index < added.nodes.size(); index++) {
        if (places[index] < first_new) continue;
        Node& node = scene.nodes.emplace_back(std::move(added.nodes[index]));
        remap(node.parent, places);
        remap(node.mesh, mesh_places);
        remap(node.skin, skin_places);
        renumber_linked_nodes(node, [&](int linked) { return places[linked]; });
    }
    for (size_t clip = 0; clip < added.clips.size(); clip++) {
        for (Channel& channel : added.clips[clip].channels) remap(channel.node, places);
        merge_clip(into, from, clip);
    }
    sort_depth_first(scene);
}

bool may_merge(const Asset& into, const Asset& from) {
    const bool number_own_materials = !into.scene.materials.empty() || !from.scene.materials.empty();
    return !into.recipe_items && !from.recipe_items && !number_own_materials && !has_caches(into.scene) &&
           !has_caches(from.scene) && into.options.geometry_key == from.options.geometry_key &&
           into.scene.unit == from.scene.unit;
}

bool try_merge(Asset& into, Asset& from, PackNotes& notes) {
    const std::set<int> skeleton = skeleton_of(from.scene);
    std::vector<int> twins(from.scene.nodes.size(), -1);
    if (!skeleton.empty()) twins = twin_nodes(into.scene, from.scene);
    const bool same_skeleton =
        !skeleton.empty() && std::ranges::all_of(skeleton, [&](int joint) { return twins[joint] >= 0; });
    if (!same_skeleton && !have_equal_mesh(into.scene, from.scene)) return false;
    show_meshes_by_nodes(into.scene);
    show_meshes_by_nodes(from.scene);
    if (!same_skeleton) twins.assign(from.scene.nodes.size(), -1);
    notes.remarks.push_back(fmt::format("{}: shares {} with {}", from.path.string(),
                                        same_skeleton ? "its skeleton" : "a mesh", into.path.string()));
    merge(into, from, std::move(twins));
    return true;
}

// Each input is to keep the precision that its own size gives it. Weights see to that for an error, but not for a grid.
bool try_join_for_clip(Asset& into, Asset& from, PackNotes& /*notes*/) {
    constexpr double negligible_growth = 1.01;
    if (!have_common_clip(into, from)) return false;
    Box both = geometry_bounds(into.scene);
    const Box added = geometry_bounds(from.scene);
    const double sizes[] = {both.longest_side(), added.longest_side()};
    both.add(added.low), both.add(added.high);
    const MeshOptions& options = into.options.mesh;
    if ((options.bits || options.detail) && both.longest_side() > negligible_growth * std::ranges::min(sizes))
        return false;
    if (!options.error || options.error->unit == Length::Unit::percent) {
        for (const auto& [asset, size] : {std::pair(&into, sizes[0]), std::pair(&from, sizes[1])}) {
            if (size == 0) continue;
            for (double& weight : asset->mesh_weights) weight *= both.longest_side() / size;
        }
    }
    merge(into, from, std::vector(from.scene.nodes.size(), -1));
    return true;
}

// Offers each asset to those before it. Tells whether any was taken.
bool merge_where(std::vector<Asset>& assets, bool (*try_to)(Asset&, Asset&, PackNotes&), PackNotes& notes) {
    std::vector<Asset> merged;
    for (Asset& asset : assets) {
        const auto takes = [&](Asset& earlier) { return may_merge(earlier, asset) && try_to(earlier, asset, notes); };
        if (std::ranges::none_of(merged, takes)) merged.push_back(std::move(asset));
    }
    const bool any_taken = merged.size() < assets.size();
    assets = std::move(merged);
    return any_taken;
}

// Inputs share a variant by its name. Namesakes within one input pair off in order.
std::vector<size_t> share_variants(const std::vector<std::string>& names, std::vector<std::string>& shared) {
    std::multimap<std::string, size_t> unpaired;
    for (size_t place = 0; place < shared.size(); place++) unpaired.emplace(shared[place], place);
    std::vector<size_t> places;
    for (const std::string& name : names) {
        const auto first = unpaired.lower_bound(name);
        const bool is_known = first != unpaired.end() && first->first == name;
        places.push_back(is_known ? unpaired.extract(first).mapped() : shared.size());
        if (!is_known) shared.push_back(name);
    }
    return places;
}

int share_image(Production& production, Image image, const ImageOptions& options) {
    std::vector<Image>& images = production.shared.images;
    for (size_t place = 0; place < images.size(); place++) {
        const Image& other = images[place];
        if (std::tie(other.data, other.uri, other.item, production.image_options[place]) ==
            std::tie(image.data, image.uri, image.item, options))
            return int(place);
    }
    images.push_back(std::move(image));
    production.image_options.push_back(options);
    return int(images.size()) - 1;
}

void remap_materials(Primitive& primitive, const std::vector<int>& material_places,
                     const std::vector<size_t>& variant_places) {
    remap(primitive.material, material_places);
    const std::vector<int> own = std::exchange(primitive.variants, {});
    for (size_t variant = 0; variant < own.size(); variant++) {
        if (own[variant] < 0) continue;
        const size_t place = variant_places[variant];
        primitive.variants.resize(std::max(primitive.variants.size(), place + 1), -1);
        primitive.variants[place] = material_places[own[variant]];
    }
}

}  // namespace

void show_meshes_by_nodes(Scene& scene) {
    if (!scene.nodes.empty()) return;
    for (const Mesh& mesh : scene.meshes) scene.nodes.push_back({.name = mesh.name, .mesh = int(scene.nodes.size())});
}

void share_materials(Production& production) {
    Scene& shared = production.shared;
    int first_item = 0;
    for (Asset& asset : production.assets) {
        add_notes(shared.required_extensions, asset.scene.required_extensions);
        std::vector<int> image_places, material_places;
        for (Image& image : std::exchange(asset.scene.images, {})) {
            if (image.item >= 0) image.item += first_item;
            if (image.origin.empty()) image.origin = asset.path.string();
            image_places.push_back(share_image(production, std::move(image), asset.image_options()));
        }
        if (asset.recipe_items) first_item += int(asset.scene.meshes.size());

        if (!asset.recipe_items && !asset.options.mesh.keep.has(Kept::materials)) continue;

        // A recipe's commands count its materials from the first, so they stay together.
        const auto same_material = [&](const Material& a, const Material& b) { return !asset.recipe_items && a == b; };
        asset.first_material = uint32_t(shared.materials.size());
        asset.material_count = uint32_t(asset.scene.materials.size());
        for (Material& material : std::exchange(asset.scene.materials, {})) {
            for (Texture& texture : material.textures) remap(texture.image, image_places);
            material_places.push_back(find_or_add(shared.materials, std::move(material), same_material));
        }
        const std::vector<size_t> variant_places = share_variants(asset.scene.variants, shared.variants);
        for (Mesh& mesh : asset.scene.meshes) {
            for (Primitive& primitive : mesh.primitives) remap_materials(primitive, material_places, variant_places);
        }
    }
}

void merge_relatives(std::vector<Asset>& assets, PackNotes& notes) {
    merge_where(assets, try_merge, notes);
    for (bool joined = true; joined;) joined = merge_where(assets, try_join_for_clip, notes);
}

}  // namespace packer
