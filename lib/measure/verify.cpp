#include "lib/measure/verify.h"

#include "lib/base/parallel.h"
#include "lib/measure/posed_error.h"

namespace packer {
namespace {

// The asset's meshes among those of the file. Only the items of recipes and meshes come before them.
std::span<const Mesh> decoded_meshes(const Verification& subject, const DecodedFile& file) {
    const std::span before(file.loaded.items, subject.offsets.first_item);
    const auto first = std::ranges::count_if(before, [](const pk_item& item) { return item.mesh != nullptr; });
    return std::span(file.scene.meshes).subspan(size_t(first), subject.trace->items.size());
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
                paired.add(batch.source, pair.source, *primitive, pair.decoded);
            primitive++;
        }
    }
    return paired;
}

PosedMeasure measure_by_trace(const Verification& subject, const DecodedFile& file) {
    const std::span<const Mesh> meshes = decoded_meshes(subject, file);
    std::vector<PairedVertices> vertices(meshes.size());
    parallel_for(meshes.size(), [&](size_t item) {
        vertices[item] = traced_vertices(subject.trace->shapes[subject.trace->items[item].shape], meshes[item]);
    });
    std::vector<InstancePair> pairs;
    for (const Instance& instance : instances_of(subject.source)) {
        const int node = subject.offsets.first_node + instance.node, mesh = file.scene.nodes[node].mesh;
        if (mesh >= 0) pairs.push_back({instance, {node, mesh}, size_t(&file.scene.meshes[mesh] - meshes.data())});
    }
    return {subject.source, file.scene, std::move(pairs), std::move(vertices)};
}

void measure_posed_vertices(const Verification& subject, const DecodedFile& file, Measurement& result) {
    const PosedMeasure measure = measure_by_trace(subject, file);
    result.at_rest = measure.by_mesh(measure.at_rest());
    result.in_clips.resize(subject.source.clips.size());
    parallel_for(result.in_clips.size(), [&](size_t clip) {
        result.in_clips[clip] =
            measure.by_mesh(measure.in_clip(subject.source.clips[clip], stored_clip(subject, file, clip)));
    });
}

}  // namespace

Measurement verify(const Verification& subject, const DecodedFile& file) {
    Measurement result;
    if (subject.trace) {
        const std::vector<Node> own_nodes(file.scene.nodes.begin() + subject.offsets.first_node,
                                          file.scene.nodes.end());
        std::vector<Node> nodes = subject.fixed_nodes ? *subject.fixed_nodes : own_nodes;
        for (Node& node : nodes) {
            if (!subject.fixed_nodes && node.parent >= 0) node.parent -= subject.offsets.first_node;
        }
        result.meshes = check_meshes(*subject.trace, decoded_meshes(subject, file), nodes);
        if (subject.fixed_nodes) measure_posed_vertices(subject, file, result);
    }
    if (subject.trace && subject.shells.probes.empty()) return result;
    result.shells.resize(subject.clips.clips.size());
    parallel_for(result.shells.size(), [&](size_t clip) {
        result.shells[clip] = measure_clip(subject.clips, clip, stored_clip(subject, file, clip), subject.shells);
    });
    return result;
}

}  // namespace packer
