#include "lib/compress/compress.h"

#include "lib/base/parallel.h"
#include "lib/compress/added_error.h"
#include "lib/compress/clips.h"
#include "lib/compress/primitives.h"
#include "lib/compress/short_numbers.h"

namespace packer {
namespace compress {
namespace {

// What the GLB's writer has added after the file's own meshes and clips has no steps, and stays exact.
Plain describe(const Glb& glb, ByteView packed) {
    Plain plain = {glb, scene_of(glb), told_steps(packed)};
    const Scene& scene = plain.shown.scene;
    plain.own_clip_count = plain.steps.clips.size();
    plain.steps.meshes.resize(scene.meshes.size());
    plain.steps.clips.resize(scene.clips.size());
    for (ClipSteps& steps : plain.steps.clips) {
        ClipSteps placed;
        for (auto& [track, curves] : steps)
            placed[{plain.shown.places.at(track.first), track.second}] = std::move(curves);
        steps = std::move(placed);
    }
    plain.clip_errors = plain.own_clip_count > 0 ? told_clip_errors(scene, plain.steps.clips)
                                                 : std::vector<ClipErrors>(scene.clips.size());
    return plain;
}

// The shares of the errors that the encoder aims for.
struct Aims {
    double positions, attributes, clips;
};

void write_meshes(const Plain& plain, const Aims& aims, Json& json, BufferWriter& writer, Trace& trace) {
    const Scene& scene = plain.shown.scene;
    const std::vector<MeshSteps>& steps = plain.steps.meshes;
    const std::vector<Lattice> lattices = choose_lattices(json, scene, steps, aims.positions);
    const UvScales uv_scales = aims.attributes > 0 ? scale_textures(json, steps) : UvScales();
    std::vector<std::pair<size_t, size_t>> jobs;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        for (size_t index = 0; index < scene.meshes[mesh].primitives.size(); index++) jobs.emplace_back(mesh, index);
    }
    std::vector<QuantisedPrimitive> primitives(jobs.size());
    parallel_for(jobs.size(), [&](size_t job) {
        const auto [mesh, index] = jobs[job];
        primitives[job] = quantise_primitive({plain.glb, plain.glb.json()["meshes"][mesh]["primitives"][index],
                                              scene.meshes[mesh].primitives[index], steps[mesh], lattices[mesh],
                                              uv_scales, aims.attributes});
    });
    trace.places.resize(scene.meshes.size());
    for (size_t job = 0; job < jobs.size(); job++) {
        const auto [mesh, index] = jobs[job];
        if (write_primitive(primitives[job], json["meshes"][mesh]["primitives"][index], writer))
            require_extension(json, "KHR_mesh_quantization");
        trace.places[mesh].push_back(std::move(primitives[job].order.places));
    }
    trace.holders = place_lattices(json, scene, lattices, writer);
}

void write_clips(const Plain& plain, double share, Json& json, BufferWriter& writer) {
    const Scene& scene = plain.shown.scene;
    std::vector<QuantisedClip> clips(scene.clips.size());
    parallel_for(clips.size(), [&](size_t clip) {
        clips[clip] = quantise_clip(scene, clip, plain.steps.clips[clip], plain.clip_errors[clip], share);
    });
    for (size_t clip = 0; clip < clips.size(); clip++)
        write_clip(clips[clip], plain.glb, json["animations"][clip], writer);
}

// A length that is nothing beside any error of the file.
double negligible_length(const Plain& plain) {
    constexpr double negligible_share = 1e-3;
    double least = INFINITY;
    for (const MeshSteps& steps : plain.steps.meshes) {
        if (steps.cells.finest > 0) least = std::min(least, steps.cells.finest);
    }
    for (const ClipErrors& errors : plain.clip_errors) {
        for (const Probe& probe : errors.limits.probes) least = std::min(least, probe.limit);
    }
    return std::isinf(least) ? 0 : negligible_share * least;
}

CompressedGlb compress_with(const Plain& plain, const Aims& aims, bool shortens_transforms) {
    Json json = plain.glb.json();
    BufferWriter writer;
    Trace trace;
    if (shortens_transforms) shorten_transforms(json, negligible_length(plain));
    write_meshes(plain, aims, json, writer, trace);
    write_clips(plain, aims.clips, json, writer);
    for (size_t index = 0; index < list_in(json, "images").size(); index++) {
        Json& image = json["images"][index];
        if (image.contains("bufferView")) image["bufferView"] = writer.add_file(plain.glb.view(image["bufferView"]));
    }
    const Bytes binary = writer.finish(json);
    shorten_whole_numbers(json);
    Bytes bytes = glb_bytes(json, binary);
    const AddedErrors errors = measure_added(plain, bytes, trace);
    return {std::move(bytes), errors};
}

}  // namespace
}  // namespace compress

void AddedError::add(const AddedError& other) {
    added = std::max(added, other.added);
    error = std::max(error, other.error);
    share = std::max(share, other.share);
}

std::array<std::pair<const char*, AddedError>, 8> AddedErrors::list() const {
    return {{{"positions", positions},
             {"normals", normals},
             {"uvs", uvs},
             {"colors", colors},
             {"skin_weights", skin_weights},
             {"joints", joints},
             {"morph_weights", morph_weights},
             {"posed", posed}}};
}

// Errors may add up where several morph targets do, or where floats are coarse. Whatever is over is aimed tighter, and
// at last kept exact.
CompressedGlb compress_glb(ByteView glb, ByteView packed) {
    constexpr int tighter_attempts = 3;
    constexpr double first_aim = 0.99 * most_added_share;
    const compress::Glb source(glb);
    const compress::Plain plain = compress::describe(source, packed);
    compress::Aims aims = {first_aim, first_aim, first_aim};
    for (int attempt = 0; attempt <= tighter_attempts; attempt++) {
        CompressedGlb result = compress::compress_with(plain, aims, attempt < 2);
        const AddedErrors& errors = result.errors;
        bool holds = true;
        const auto tighten = [&](double& aim, std::initializer_list<AddedError> affected) {
            const double share = std::ranges::max_element(affected, {}, &AddedError::share)->share;
            if (share <= most_added_share) return;
            aim *= attempt == 0 ? 0.9 * most_added_share / share : 0.25;
            holds = false;
        };
        tighten(aims.positions, {errors.positions, errors.posed});
        tighten(aims.attributes, {errors.normals, errors.uvs, errors.colors, errors.skin_weights});
        tighten(aims.clips, {errors.joints, errors.morph_weights, errors.posed});
        if (holds) return result;
    }
    return compress::compress_with(plain, {}, false);
}

}  // namespace packer
