#include "lib/measure/verify.h"

#include "lib/base/parallel.h"

namespace packer {
namespace {

// The place of the asset's first mesh among those of the file: not every recipe before it has one.
int first_mesh_of(const Verification& subject, const DecodedFile& file) {
    const std::span before(file.loaded.items, subject.offsets.first_item);
    return int(std::ranges::count_if(before, [](const pk_item& item) { return item.mesh != nullptr; }));
}

Player stored_clip(const Verification& subject, const DecodedFile& file, size_t clip) {
    return play(file.loaded, *file.loaded.items[subject.offsets.first_clip_item + clip].clip);
}

PairedVertices traced_vertices(const std::vector<BatchTrace>& batches, const Mesh& decoded) {
    PairedVertices paired;
    const Primitive* primitive = decoded.primitives.data();
    for (const BatchTrace& batch : batches) {
        for (const std::vector<uint32_t>& sources : batch.vertices) {
            for (const VertexPair& pair : pair_vertices(*primitive, sources))
                paired.add(batch.source, pair.source, *primitive, pair.decoded, 1,
                           batch.surface ? batch.spent_at(pair.source) * batch.surface->growth : 0);
            primitive++;
        }
    }
    return paired;
}

PosedMeasure measure_by_trace(const Verification& subject, const DecodedMeshes& decoded) {
    const MeshTrace& trace = *subject.trace;
    std::vector<PairedVertices> vertices(trace.items.size());
    parallel_for(vertices.size(), [&](size_t item) {
        vertices[item] =
            traced_vertices(trace.shapes[trace.items[item].shape], decoded.scene.meshes[decoded.first_mesh + item]);
    });
    std::vector<InstancePair> pairs;
    for (const Instance& instance : instances_of(subject.source)) {
        const int node = decoded.first_node + instance.node, mesh = decoded.scene.nodes[node].mesh;
        if (mesh >= 0) pairs.push_back({instance, {node, mesh}, size_t(mesh - decoded.first_mesh)});
    }
    return {subject.source, decoded.scene, std::move(pairs), std::move(vertices)};
}

}  // namespace

Measurement verify(const Verification& subject, const DecodedFile& file) {
    const std::vector<Clip>& clips = subject.source.clips;
    const DecodedMeshes decoded{file.scene, file.world, first_mesh_of(subject, file), subject.offsets.first_node};
    Measurement result{.shells = std::vector<ClipError>(clips.size())};
    std::optional<PosedMeasure> measure;
    if (subject.trace) result.meshes = check_meshes(*subject.trace, decoded);
    if (subject.trace && !clips.empty()) {
        measure.emplace(measure_by_trace(subject, decoded));
        result.vertices.resize(clips.size());
    }
    parallel_for(clips.size(), [&](size_t clip) {
        const Player player = stored_clip(subject, file, clip);
        result.shells[clip] = measure_clip(subject.clips, clip, player, subject.shells);
        if (measure) result.vertices[clip] = measure->in_clip(clips[clip], player);
    });
    return result;
}

}  // namespace packer
