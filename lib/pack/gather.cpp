#include "lib/pack/gather.h"

#include <map>
#include <set>
#include <utility>

#include "lib/anim/select.h"
#include "lib/base/glob.h"
#include "lib/base/notes.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/mesh/plan_meshes.h"
#include "lib/mesh/prepare/selection.h"
#include "lib/pack/bind.h"
#include "lib/pack/names.h"
#include "lib/pack/read_inputs.h"
#include "lib/pack/share.h"
#include "lib/reduce/morph_frames.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

using Names = std::set<std::string>;

// An option's glob may be meant for only some of the inputs, but it must match in one.
class GlobCheck {
public:
    bool matches(const char* option, const std::string& glob, const Names& names) {
        const bool found =
            std::ranges::any_of(names, [&](const std::string& name) { return matches_glob(glob, name); });
        matched_[option + (" " + in_quotes(glob))] |= found;
        return found;
    }

    void require_all_matched() const {
        for (const auto& [option, matched] : matched_) {
            if (!matched) throw Error(option + " matches nothing in any input");
        }
    }

private:
    std::map<std::string, bool> matched_;
};

template <class Named>
Names names_of(const std::vector<Named>& list) {
    Names names;
    for (const Named& named : list) names.insert(named.name);
    return names;
}

// For each mesh, its own name and those of the nodes at or above it.
std::vector<Names> mesh_names(const Scene& scene) {
    std::vector<Names> names;
    for (const Mesh& mesh : scene.meshes) names.push_back({mesh.name});
    for (const Instance& instance : instances_of(scene)) {
        for (int node = instance.node; node >= 0; node = scene.nodes[node].parent)
            names[instance.mesh].insert(scene.nodes[node].name);
    }
    return names;
}

Names part_names(const Scene& scene) {
    Names names;
    for (Names& of_mesh : mesh_names(scene)) names.merge(of_mesh);
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            names.insert(primitive.group);
            if (primitive.material >= 0) names.insert(scene.materials[primitive.material].name);
        }
    }
    return names;
}

// The last weight that matches one of the names, or the file's. That of a file with geometry goes to its meshes alone,
// as the weights of a mesh and a clip multiply.
double weight_of(const Asset& asset, const Names& names, bool takes_files, GlobCheck& globs) {
    double weight = 1;
    for (const NamedWeight& named : asset.options.weights) {
        const bool names_file =
            globs.matches("--weight", named.glob, {asset.path.filename().string(), asset.path.generic_string()});
        if (names_file ? takes_files : globs.matches("--weight", named.glob, names)) weight = named.weight;
    }
    return weight;
}

void choose_clips(Asset& asset, GlobCheck& globs, PackNotes& notes) {
    std::vector<Clip>& clips = asset.scene.clips;
    AnimOptions options = asset.options.anim;
    const size_t count = clips.size();
    std::erase_if(options.clips,
                  [&](const std::string& glob) { return !globs.matches("--clip", glob, names_of(clips)); });
    if (options.clips.empty() && !asset.options.anim.clips.empty()) clips.clear();
    if (!clips.empty()) clips = select_clips(clips, options);
    if (clips.size() < count) notes.not_stored.push_back(counted(count - clips.size(), "clip"));
    const bool only_clips = !asset.has_geometry();
    for (const Clip& clip : clips) asset.clip_weights.push_back(weight_of(asset, {clip.name}, only_clips, globs));
}

// A clip that had nothing else keeps its place and its length.
void drop_morph_channels(Clip& clip, const std::vector<Node>& nodes) {
    if (clip.channels.empty()) return;
    const Channel resting = resting_channel(nodes, clip.channels.front().node, clip.start(), clip.end());
    std::erase_if(clip.channels, [](const Channel& channel) { return channel.property == Property::weights; });
    if (clip.channels.empty()) clip.channels.push_back(resting);
}

// A new root shows what `from` did, so it needs that node's weights and cache, and the visibility of all above it too.
void follow_moved_mesh(Clip& clip, const std::vector<Node>& nodes, int from, int root) {
    for (Channel& channel : clip.channels) {
        const bool is_of_mesh = channel.property == Property::weights || channel.property == Property::vertices;
        if (channel.node == from && is_of_mesh) channel.node = root;
    }
    if (std::optional<Channel> shown = shown_in_clip(nodes, clip, from))
        clip.channels.emplace_back(std::move(*shown)).node = root;
}

// All but names and nodes, which globs and clips still need, and materials that a --part may name.
void drop_unkept(Asset& asset, PackNotes& notes) {
    const KeepSet keep = asset.options.mesh.keep;
    std::vector<Clip> clips = std::exchange(asset.scene.clips, {});
    KeepSet for_now = keep.with(Kept::names).with(Kept::nodes);
    if (!asset.options.mesh.parts.empty()) for_now = for_now.with(Kept::materials);
    Selection selection = select_kept(std::move(asset.scene), {.keep = for_now});
    add_notes(notes.not_stored, selection.not_stored);
    asset.scene = std::move(selection.scene);
    for (Clip& clip : clips) {
        if (!keep.has(Kept::extras)) clip.extras.clear();
        if (!keep.has(Kept::morph)) drop_morph_channels(clip, asset.scene.nodes);
        for (const auto& [from, root] : selection.moved_meshes) follow_moved_mesh(clip, asset.scene.nodes, from, root);
    }
    asset.scene.clips = std::move(clips);
}

// As many as remeshing needs for its error. A cage would make more of them, for no nearer surface.
std::vector<size_t> remeshed_triangles(const Scene& scene, MeshOptions options, Encoding encoding) {
    options.parts.clear();
    encoding.allowed.remove(pk::MeshStage::subdivision);
    const MeshPlan plan = plan_meshes(scene, options, encoding, scene.clips);
    std::vector<size_t> counts(scene.meshes.size());
    for (size_t mesh = 0; mesh < counts.size(); mesh++) {
        if (plan.item_of_mesh[mesh] < 0) continue;
        for (const BatchTrace& batch : plan.trace->shapes[plan.trace->items[plan.item_of_mesh[mesh]].shape])
            counts[mesh] += std::max(batch.index_count, 2 * batch.face_count) - 2 * batch.face_count;
    }
    return counts;
}

void gather_caches(Asset& asset, PackNotes& notes) {
    const InputOptions& options = asset.options;
    if (options.as_cache || options.bones)
        asset.caches.hold_between_frames = morph_frames_to_caches(asset.scene, &notes.not_stored);
    if (!has_caches(asset.scene)) return;
    if (options.mesh.remesh || options.reductions.simplify || options.reductions.lods)
        throw Error("a geometry cache needs its own vertices, so it excludes --remesh, --simplify and --lods");
    part_cached_meshes(asset.scene);
}

void reduce_and_drop(Asset& asset, const Encoding& encoding, PackNotes& notes) {
    const InputOptions& options = asset.options;
    gather_caches(asset, notes);
    const bool reduces = asset.has_stored_meshes();
    ReductionReport report;
    if (reduces) reduce_skins(asset.scene, options.reductions, report);
    drop_unkept(asset, notes);
    const auto count_drawn = [&](const Scene& scene) {
        return options.mesh.remesh ? remeshed_triangles(scene, options.mesh, encoding) : triangles_of_meshes(scene);
    };
    if (reduces) reduce_faces(asset.scene, options.reductions, options.mesh.grid.has_value(), report, count_drawn);
    for (const std::string& line : report.describe(asset.scene.unit))
        notes.remarks.push_back(asset.path.string() + ": " + line);
    notes.reductions.add(report);
}

void keep_matching_globs(Asset& asset, GlobCheck& globs) {
    const auto keep_matching = [&](const char* option, std::vector<NamedLength>& list, const Names& names) {
        std::erase_if(list, [&](const NamedLength& named) { return !globs.matches(option, named.glob, names); });
    };
    if (!asset.options.mesh.parts.empty()) keep_matching("--part", asset.options.mesh.parts, part_names(asset.scene));
    keep_matching("--joint", asset.options.anim.joints, names_of(asset.scene.nodes));
}

// A file has one copyright and one set of extras: those of the first input that has any.
void name_lost_properties(const std::vector<Asset>& assets, PackNotes& notes) {
    for (std::string Scene::*property : {&Scene::gltf, &Scene::extras}) {
        std::set<std::string_view> distinct = {""};
        for (const Asset& asset : assets) distinct.insert(asset.scene.*property);
        if (distinct.size() > 2) note_once(notes.not_stored, "the copyright and the scene's extras of further inputs");
    }
}

}  // namespace

Production gather(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes) {
    Production production{read_inputs(inputs, encoding, notes)};
    std::vector<Asset>& assets = production.assets;
    GlobCheck globs;
    name_lone_items(assets);
    production.input_names = name_inputs(assets);
    for (Asset& asset : assets) {
        about_file(asset.path, [&] { choose_clips(asset, globs, notes); });
        asset.input = size_t(&asset - assets.data());
        asset.clip_inputs.assign(asset.scene.clips.size(), asset.input);
    }
    bind_clips(assets, notes);
    std::erase_if(assets, [&](const Asset& asset) {
        const bool empty = !asset.recipe_items && !asset.has_geometry() && asset.scene.clips.empty();
        if (empty && assets.size() == 1)
            throw Error(asset.path, "there is nothing to pack: it has no faces and no clips");
        if (empty) notes.warnings.push_back(asset.path.string() + ": left out, as it has no faces and no clips");
        return empty;
    });
    if (assets.empty()) throw Error("there is nothing to pack: no input has faces or clips");

    for (Asset& asset : assets) {
        about_file(asset.path, [&] {
            if (!asset.recipe_items) reduce_and_drop(asset, encoding, notes);
        });
        for (const Names& names : mesh_names(asset.scene))
            asset.mesh_weights.push_back(weight_of(asset, names, true, globs));
        asset.mesh_inputs.assign(asset.scene.meshes.size(), {asset.input});
    }
    std::stable_partition(assets.begin(), assets.end(), [](const Asset& asset) { return bool(asset.recipe_items); });
    share_materials(production);
    name_lost_properties(assets, notes);
    merge_relatives(assets, notes);
    for (Asset& asset : assets) {
        if (asset.options.mesh.keep.has(Kept::materials)) asset.scene.materials = production.shared.materials;
        keep_matching_globs(asset, globs);
        if (!asset.recipe_items && !asset.scene.clips.empty()) show_meshes_by_nodes(asset.scene);
    }
    globs.require_all_matched();
    return production;
}

Production production_of(Asset asset, const Encoding& encoding, PackNotes& notes) {
    Scene& scene = asset.scene;
    Production production;
    production.shared.required_extensions = scene.required_extensions;
    if (asset.options.content == Content::clips) {
        scene.clips = select_clips(scene.clips, asset.options.anim);
    } else {
        reduce_and_drop(asset, encoding, notes);
        asset.unstored_clips = std::exchange(scene.clips, {});
        if (asset.options.mesh.keep.has(Kept::materials)) {
            production.shared.materials = scene.materials;
            production.shared.variants = scene.variants;
        }
        production.shared.images = std::exchange(scene.images, {});
        production.image_options.assign(production.shared.images.size(), asset.image_options());
    }
    asset.mesh_weights.assign(scene.meshes.size(), 1);
    asset.clip_weights.assign(scene.clips.size(), 1);
    production.assets.push_back(std::move(asset));
    return production;
}

}  // namespace packer
