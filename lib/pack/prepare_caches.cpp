#include "lib/pack/prepare_caches.h"

#include <fmt/core.h>

#include "lib/anim/shell_limits.h"
#include "lib/base/notes.h"
#include "lib/pack/code_caches.h"
#include "lib/pack/encode.h"
#include "lib/reduce/bones/find_skin.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

// Joints turn where morph targets go straight, so they must be fitted between keys that are far apart too.
void fill_cache_gaps(Scene& scene) {
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) {
            if (channel.property != Property::vertices || channel.interpolation != Interpolation::linear) continue;
            std::set<double> times(channel.times.begin(), channel.times.end());
            const size_t distinct = times.size(), width = channel.width();
            fill_gaps(times);
            if (times.size() == distinct) continue;
            std::vector<double> values(times.size() * width);
            for (size_t key = 0; const double time : times)
                sample_channel(channel, time, std::span(values).subspan(width * key++, width));
            channel.times.assign(times.begin(), times.end());
            channel.values = std::move(values);
        }
    }
}

// The most that the nodes of caches enlarge their meshes.
double cache_stretch(const Scene& scene) {
    const std::vector<double> stretches = stretches_in_any_pose(scene.nodes, scene.clips);
    double most = 0;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property == Property::vertices) most = std::max(most, stretches[channel.node]);
        }
    }
    return most > 0 ? most : 1;
}

// A budget's error is not known yet, so the default stands for it.
double likely_error(const Asset& asset) {
    const Length error = asset.options.mesh.error.value_or(AnimOptions::default_error);
    return error.resolve(clip_scene_size(asset.scene), asset.scene.unit);
}

// Its error is in world space.
std::optional<FoundSkin> add_joints(Asset& asset, int most_joints, bool must_succeed, const Encoding& encoding) {
    const double stretch = cache_stretch(asset.scene);
    SkinRequest request{most_joints, likely_error(asset) / stretch, encoding.effort, must_succeed};
    request.most_weights = asset.options.reductions.max_weights.value_or(request.most_weights);
    std::optional<FoundSkin> found = find_skin(asset.scene, request);
    if (!found) return std::nullopt;
    found->error *= stretch;
    KeepSet& keep = asset.options.mesh.keep;
    keep = keep.with(Kept::skin);
    return found;
}

void turn_into_bones(Asset& asset, const Encoding& encoding, PackNotes& notes) {
    Scene& scene = asset.scene;
    if (asset.caches.hold_between_frames) fill_cache_gaps(scene);
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property == Property::vertices && scene.nodes[channel.node].skin >= 0)
                throw Error(
                    "--bones cannot add joints to a mesh that has a skin; --as-cache keeps its morphs as a cache");
        }
    }
    const FoundSkin found = add_joints(asset, *asset.options.bones, true, encoding).value_or(FoundSkin());
    asset.caches.bones_error = found.error;
    asset.caches.found_joints = size_t(found.joints);
    if (asset.options.mesh.error && found.error >= likely_error(asset))
        throw too_few_bones(asset, found.error, likely_error(asset));
    notes.remarks.push_back(
        fmt::format("{}: {} at the frames, before packing", asset.path.string(), describe_bones(asset, found.error)));
    asset.caches.list = take_out_caches(scene);
}

// Of a file with this asset alone, quickly made.
size_t size_alone(Asset& asset, const Production& production, Encoding encoding) {
    constexpr int weighing_effort = 1;
    encoding.effort = std::min(encoding.effort, weighing_effort);
    Production alone;
    alone.shared.materials = production.shared.materials;
    for (Material& material : alone.shared.materials) material.textures.clear();
    alone.shared.variants = production.shared.variants;
    std::swap(alone.assets.emplace_back(), asset);
    size_t size = SIZE_MAX;
    try {
        size = ProductionEncoder(alone, Blocks::fewest).encode(std::nullopt, encoding).bytes.size();
    } catch (const Error&) {  // the other way may do; if not, packing says why
    }
    std::swap(alone.assets.back(), asset);
    return size;
}

// Where the source says that vertices go straight between frames, joints would not.
std::optional<Asset> with_helpful_joints(const Asset& asset, const Encoding& encoding) {
    constexpr int most_joints = 1 << 14;
    const auto is_stepped = [](const Channel& channel) {
        return channel.property != Property::vertices || channel.interpolation == Interpolation::step;
    };
    const auto has_only_steps = [&](const Clip& clip) { return std::ranges::all_of(clip.channels, is_stepped); };
    if (asset.caches.hold_between_frames && !std::ranges::all_of(asset.scene.clips, has_only_steps))
        return std::nullopt;
    if (!encoding.allowed.has(pk::SceneStage::skins)) return std::nullopt;

    Asset skinned = asset;
    const std::optional<FoundSkin> found = add_joints(skinned, most_joints, false, encoding);
    if (!found) return std::nullopt;
    for (Skin& skin : std::span(skinned.scene.skins).subspan(skinned.caches.first_found_skin)) {
        skin.name.clear();
        for (const int joint : skin.joints) skinned.scene.nodes[joint].name.clear();
    }
    skinned.caches.found_joints = size_t(found->joints);
    skinned.caches.list = take_out_caches(skinned.scene);
    return skinned;
}

// A mesh's own may have been made by hand, as for foliage.
void name_rebuilt_directions(const Scene& scene, PackNotes& notes) {
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.cache_points.empty()) continue;
            if (primitive.find(Semantic::normal))
                note_once(notes.not_stored, "normals in a cache, which follow its faces");
            if (primitive.find(Semantic::tangent)) note_once(notes.not_stored, "tangents in a cache");
        }
    }
}

void choose_coding(Asset& asset, const Production& production, const Encoding& encoding) {
    if (!encoding.allowed.has(pk::SceneStage::caches))
        throw Error("a geometry cache needs the stage caches; --bones does without it");
    std::optional<Asset> skinned = with_helpful_joints(asset, encoding);
    asset.caches.list = take_out_caches(asset.scene);
    if (skinned && size_alone(*skinned, production, encoding) < size_alone(asset, production, encoding))
        asset = std::move(*skinned);
}

}  // namespace

void prepare_caches(Production& production, const Encoding& encoding, PackNotes& notes) {
    bool is_asked_for = false, is_found = false;
    for (Asset& asset : production.assets) {
        const InputOptions& options = asset.options;
        is_asked_for |= options.as_cache || options.bones;
        if (!has_caches(asset.scene)) continue;
        is_found = true;
        asset.caches.first_found_skin = asset.scene.skins.size();
        if (!options.bones) name_rebuilt_directions(asset.scene, notes);
        about_file(asset.path, [&] {
            options.bones ? turn_into_bones(asset, encoding, notes) : choose_coding(asset, production, encoding);
        });
    }
    const auto has_rate = [](const Asset& asset) { return asset.options.import.fps.has_value(); };
    if (!is_found && std::ranges::any_of(production.assets, has_rate))
        notes.warnings.emplace_back("--fps does nothing without --cache");
    if (is_asked_for && !is_found)
        throw Error(
            "--as-cache and --bones need moving vertices, but no input has a --cache or a clip of morph weights");
}

}  // namespace packer
