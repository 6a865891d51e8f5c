#include "lib/pack/presets.h"

#include <set>
#include <utility>

#include "lib/base/notes.h"
#include "lib/base/wording.h"
#include "lib/pack/pack.h"
#include "lib/pack/prepare_caches.h"

namespace packer {
namespace {

Packed encode_meshes(Scene source, const InputOptions& options, const PackOptions& whole, PackNotes& notes) {
    const size_t clip_count = source.clips.size();
    Asset asset{.options = options, .scene = std::move(source)};
    if (!asset.has_geometry())
        throw Error(clip_count ? "it has no geometry; `packer anim` packs its clips" : "it has no geometry");
    Production production = production_of(std::move(asset), whole.encoding, notes);
    ProductionImages images(production, whole);
    Packed packed{.images = images.put(images.code(std::nullopt, whole.encoding.effort))};
    packed.file = ProductionEncoder(production).encode(std::nullopt, whole.encoding);
    add_notes(notes.not_stored, packed.file.not_stored);
    if (clip_count) notes.not_stored.push_back(counted(clip_count, "clip"));
    return packed;
}

double joint_seconds(const Clip& clip) {
    std::set<int> nodes;
    for (const Channel& channel : clip.channels) nodes.insert(channel.node);
    return double(nodes.size()) * (clip.end() - clip.start());
}

std::vector<std::string> left_out_by_anim(const Scene& scene, size_t unchosen_clips, KeepSet keep) {
    std::vector<std::string> left_out;
    const auto note = [&](size_t count, const char* one, const char* many) {
        if (count) left_out.push_back(counted(count, one, many));
    };
    note(scene.meshes.size(), "mesh", "meshes");
    note(scene.skins.size(), "skin", "skins");
    note(scene.materials.size(), "material", "materials");
    note(scene.images.size(), "image", "images");
    note(unchosen_clips, "clip", "clips");
    for (const Kept what : {Kept::names, Kept::extras}) {
        if (!keep.has(what)) left_out.emplace_back(name_of(what));
    }
    return left_out;
}

}  // namespace

CompressedMesh compress_mesh(Scene source, const MeshOptions& options, const Encoding& encoding,
                             const Reductions& reductions, const ImageOptions& images,
                             const std::optional<ImageFolder>& folder) {
    PackNotes notes;
    Packed packed = encode_meshes(
        std::move(source), {.content = Content::meshes, .reductions = reductions, .mesh = options, .images = images},
        {.encoding = encoding, .image_folder = folder}, notes);
    return {std::move(packed.file.bytes), packed.file.assets.front().meshes, notes.reductions, notes.not_stored,
            std::move(packed.images)};
}

PackedSeed compress_seed(Scene source, const MeshOptions& options, const Encoding& encoding) {
    PackNotes notes;
    const Encoded encoded =
        encode_meshes(std::move(source), {.content = Content::meshes, .mesh = options}, {encoding}, notes).file;
    PackedSeed seed{encoded.items.front(), encoded.loaded, encoded.assets.front().meshes};
    const Mesh decoded = unpack_mesh(encoded.loaded->scene().items[0]);
    for (const BatchTrace& batch : encoded.traces.front()->shapes.front()) {
        for (const std::vector<uint32_t>& vertices : batch.vertices) {
            const Primitive& primitive = decoded.primitives[seed.sources.size()];
            std::vector<Vec3>& sources = seed.sources.emplace_back(primitive.positions);
            for (const VertexPair& pair : pair_vertices(primitive, vertices))
                sources[pair.decoded] = batch.source.positions[pair.source];
        }
    }
    return seed;
}

PackedAnim compress_anim(Scene source, const AnimOptions& options, const Encoding& encoding) {
    if (source.clips.empty()) throw Error("there is no animation in it");
    const size_t clip_count = source.clips.size();
    PackNotes notes;
    InputOptions preset{.content = Content::clips, .mesh = {.keep = options.keep}, .anim = options};
    if (options.names_error()) preset.mesh.error = options.error;
    const Production production = production_of({.options = preset, .scene = std::move(source)}, encoding, notes);
    Encoded encoded = ProductionEncoder(production).encode(std::nullopt, encoding);

    const Scene& scene = production.assets.front().scene;
    const AssetResult& result = encoded.assets.front();
    AnimReport report{scene.clips.size(), 0, result.error_asked, options.weight_error, result.joints};
    for (const Clip& clip : scene.clips) report.joint_seconds += joint_seconds(clip);
    report.not_stored =
        left_out_by_anim(scene, options.ranges.empty() ? clip_count - scene.clips.size() : 0, options.keep);
    return {std::move(encoded.bytes), report};
}

Bytes compress_cache(Scene source, double error, bool were_morphs, const Encoding& encoding) {
    PackNotes notes;
    InputOptions preset;
    preset.mesh.error = Length{error};
    preset.mesh.keep = KeepSet::parse("position,nodes");
    Production production = production_of({.options = preset, .scene = std::move(source)}, encoding, notes);
    Asset& asset = production.assets.front();
    asset.scene.clips = std::exchange(asset.unstored_clips, {});
    asset.clip_weights.assign(asset.scene.clips.size(), 1);
    asset.caches.hold_between_frames = were_morphs;
    prepare_caches(production, encoding, notes);
    return ProductionEncoder(production).encode(std::nullopt, encoding).bytes;
}

}  // namespace packer
