#include "lib/pack/assemble.h"

#include "lib/anim/plan_clips.h"
#include "lib/anim/shell_limits.h"
#include "lib/base/parallel.h"
#include "lib/nodes/round_nodes.h"
#include "lib/scene/gltf_extensions.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

// The nodes of an asset that stores only its clips. They take over their meshes' morph weights.
Scene without_geometry(const Asset& asset, const NodeRounding& rounding) {
    const KeepSet keep = asset.options.mesh.keep;
    const Scene& source = asset.scene;
    Scene scene{.nodes = source.nodes, .skins = source.skins, .clips = source.clips};
    if (asset.options.content == Content::clips) {
        scene.skins.clear();
        if (keep.has(Kept::names)) scene.name = source.name;
        if (keep.has(Kept::extras)) scene.extras = source.extras;
        scene.gltf = source.gltf;
    }
    for (Node& node : scene.nodes) {
        node.weights = rest_weights(source, node);
        node.mesh = node.skin = -1;
        if (!keep.has(Kept::names)) node.name.clear();
        if (!keep.has(Kept::extras)) node.extras.clear();
    }
    round_nodes(scene, rounding.tolerance, rounding.shell);
    scene.clips.clear();
    return scene;
}

Scene skeleton_of_recipe(const Asset& asset, const MeshOptions& options) {
    // Without clips, the joints are rounded by too little to see, and well within any error that was asked.
    constexpr double share_of_size = 1.5e-5, share_of_error = 0.03;
    Scene scene = asset.scene;
    NodeRounding rounding = {share_of_size * clip_scene_size(scene)};
    for (const double error : options.mesh_errors)
        rounding.tolerance = std::min(rounding.tolerance, share_of_error * error);
    rounding = options.node_rounding.value_or(rounding);
    round_nodes(scene, rounding.tolerance, rounding.shell);
    return {.nodes = std::move(scene.nodes), .skins = std::move(scene.skins)};
}

// For an asset without nodes in a file that has some.
std::vector<Node> nodes_showing(const Asset& asset, const std::vector<Item>& items) {
    std::vector<Node> nodes;
    for (size_t item = 0; item < items.size(); item++) {
        const bool shows = !asset.recipe_items || !asset.scene.meshes[item].primitives.empty();
        if (shows) nodes.push_back({.name = items[item].name, .mesh = int(item)});
    }
    return nodes;
}

void add_geometry(const Asset& asset, Placement& placement, bool needs_nodes, Assembly& assembly) {
    Scene& file = assembly.scene;
    const Scene& own = placement.meshes.scene;
    placement.offsets.first_item = assembly.items.size();
    placement.offsets.first_node = int(file.nodes.size());
    const int first_skin = int(file.skins.size());
    const auto shift = [](int& index, size_t by) { index += index < 0 ? 0 : int(by); };

    const RecipeOffsets offsets = {asset.first_material, uint32_t(first_skin), uint32_t(assembly.items.size())};
    const std::vector<Item> items = asset.recipe_items ? asset.recipe_items(offsets) : placement.meshes.items;
    for (const Item& item : items) shift(assembly.items.emplace_back(item).level.finer, placement.offsets.first_item);
    std::vector<Node> nodes = needs_nodes && own.nodes.empty() ? nodes_showing(asset, items) : own.nodes;
    for (Node& node : nodes) {
        shift(node.parent, placement.offsets.first_node);
        shift(node.mesh, placement.offsets.first_item);
        shift(node.skin, first_skin);
        renumber_linked_nodes(node, [&](int linked) { return linked + placement.offsets.first_node; });
        file.nodes.push_back(std::move(node));
    }
    for (Skin skin : own.skins) {
        for (int& joint : skin.joints) shift(joint, placement.offsets.first_node);
        shift(skin.skeleton, placement.offsets.first_node);
        file.skins.push_back(std::move(skin));
    }
    if (file.name.empty()) file.name = own.name;
    if (file.extras.empty()) file.extras = own.extras;
    if (file.gltf.empty()) file.gltf = own.gltf;
}

// The file's nodes, each with the morph weights that it has at rest.
std::vector<Node> stored_bare_nodes(const Assembly& assembly) {
    Scene scene{.nodes = assembly.scene.nodes};
    for (const Item& item : assembly.items) scene.meshes.push_back({.targets = item.targets});
    return bare_nodes(scene);
}

void add_clips(const Production& production, const std::vector<Division>& divisions, const Encoding& encoding,
               Assembly& assembly) {
    const std::vector<Node> stored = assembly.source_nodes = stored_bare_nodes(assembly);
    const std::vector<Asset>& assets = production.assets;
    for (size_t index = 0; index < assets.size(); index++) {
        if (assets[index].scene.clips.empty()) continue;
        for (size_t node = 0; node < assets[index].scene.nodes.size(); node++) {
            assembly.source_nodes[assembly.placements[index].offsets.first_node + node].rest =
                assets[index].scene.nodes[node].rest;
        }
    }
    std::vector<std::vector<Item>> clips(assets.size());
    parallel_for(assets.size(), [&](size_t index) {
        if (assets[index].scene.clips.empty()) return;
        const Placement& placement = assembly.placements[index];
        clips[index] = about_asset(assets[index], [&] {
            return plan_clips(clips_in_file(assets[index], assembly, placement), stored,
                              limits_in_file(divisions[index].clips, placement), encoding);
        });
    });
    const size_t first_clip_item = assembly.items.size();
    for (size_t index = 0; index < assets.size(); index++) {
        // A clip refers to those before it in its block, which must be the ones that it was planned with.
        if (!clips[index].empty() && assembly.items.size() > first_clip_item) clips[index].front().starts_block = true;
        assembly.placements[index].offsets.first_clip_item = assembly.items.size();
        for (Item& clip : clips[index]) {
            if (!assets[index].options.mesh.keep.has(Kept::names)) clip.name.clear();
            assembly.items.push_back(std::move(clip));
        }
    }
}

std::vector<SceneInput> list_inputs(const Production& production, const std::vector<Placement>& placements) {
    std::vector<std::set<uint32_t>> items(production.input_names.size());
    if (items.empty()) return {};
    for (size_t index = 0; index < placements.size(); index++) {
        const Asset& asset = production.assets[index];
        const auto& [plan, offsets] = placements[index];
        for (size_t mesh = 0; mesh < asset.mesh_inputs.size(); mesh++) {
            const int item = asset.recipe_items ? int(mesh) : plan.trace ? plan.item_of_mesh[mesh] : -1;
            if (item < 0) continue;
            for (const size_t input : asset.mesh_inputs[mesh]) items[input].insert(uint32_t(offsets.first_item + item));
        }
        for (size_t clip = 0; clip < asset.clip_inputs.size(); clip++)
            items[asset.clip_inputs[clip]].insert(uint32_t(offsets.first_clip_item + clip));
    }
    std::vector<SceneInput> inputs;
    for (size_t input = 0; input < items.size(); input++) {
        const std::string& name = production.input_names[input];
        if (!name.empty() && !items[input].empty())
            inputs.push_back({name, {items[input].begin(), items[input].end()}});
    }
    return inputs;
}

}  // namespace

MeshPlan plan_geometry(const Asset& asset, const MeshOptions& options, const Encoding& encoding) {
    if (asset.recipe_items) return {skeleton_of_recipe(asset, options)};
    if (!asset.has_geometry()) return {without_geometry(asset, options.node_rounding.value())};
    return plan_meshes(asset.scene, options, encoding,
                       asset.scene.clips.empty() ? asset.unstored_clips : asset.scene.clips);
}

Scene clips_in_file(const Asset& asset, const Assembly& assembly, const Placement& placement) {
    if (asset.scene.clips.empty()) return {};
    Scene scene{.nodes = assembly.source_nodes, .clips = asset.scene.clips, .unit = asset.scene.unit};
    for (size_t node = 0; node < asset.scene.nodes.size(); node++)
        scene.nodes[placement.offsets.first_node + node].name = asset.scene.nodes[node].name;
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) channel.node += placement.offsets.first_node;
    }
    return scene;
}

ClipLimits limits_in_file(ClipLimits limits, const Placement& placement) {
    for (Probe& probe : limits.probes) probe.node += placement.offsets.first_node;
    limits.weight_errors.insert(limits.weight_errors.begin(), size_t(placement.offsets.first_node), {});
    return limits;
}

Assembly assemble(const Production& production, std::vector<MeshPlan> geometry, const std::vector<Division>& divisions,
                  const Encoding& encoding) {
    const std::vector<Asset>& assets = production.assets;
    Assembly assembly{.scene = production.shared};
    for (MeshPlan& plan : geometry) assembly.placements.push_back({std::move(plan)});
    const bool needs_nodes = std::ranges::any_of(
        assembly.placements, [](const Placement& placement) { return !placement.meshes.scene.nodes.empty(); });
    for (size_t index = 0; index < assets.size(); index++)
        add_geometry(assets[index], assembly.placements[index], needs_nodes, assembly);
    add_clips(production, divisions, encoding, assembly);
    assembly.scene.inputs = list_inputs(production, assembly.placements);

    if (std::ranges::none_of(assets, [](const Asset& asset) { return asset.options.mesh.keep.has(Kept::names); })) {
        for (Material& material : assembly.scene.materials) material.name.clear();
        for (Image& image : assembly.scene.images) image.name.clear();
    }
    return assembly;
}

}  // namespace packer
