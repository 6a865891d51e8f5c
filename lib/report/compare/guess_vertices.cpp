#include "lib/report/compare/guess_vertices.h"

#include <algorithm>
#include <map>

#include "lib/base/parallel.h"
#include "lib/measure/nearest_points.h"

namespace packer {
namespace {

// For each joint of the decoded skin, its place in the source's: the same if both have as many, or else by name.
std::vector<uint32_t> source_joints(const Scene& source, const Scene& decoded, const InstancePair& pair) {
    if (pair.source.node < 0 || pair.decoded.node < 0) return {};
    const int ours = source.nodes[pair.source.node].skin, theirs = decoded.nodes[pair.decoded.node].skin;
    if (ours < 0 || theirs < 0) return {};
    const std::vector<int>& joints = source.skins[ours].joints;
    std::vector<uint32_t> places;
    for (const int joint : decoded.skins[theirs].joints) {
        const auto named =
            std::ranges::find(joints, decoded.nodes[joint].name, [&](int node) { return source.nodes[node].name; });
        places.push_back(joints.size() == decoded.skins[theirs].joints.size() ? places.size() : named - joints.begin());
    }
    return places;
}

// Roughly how far apart two vertices at one place can get: by their morph offsets, and by their weights times `lever`.
double motion_gap(const MovingVertices& ours, size_t own, const MovingVertices& theirs, size_t other,
                  const std::vector<uint32_t>& joints, double lever) {
    std::map<uint32_t, double> weights;
    std::map<uint32_t, Vec3> shifts;
    for (const auto& [joint, weight] : ours.links_of(own)) weights[joint] += weight;
    for (const auto& [joint, weight] : theirs.links_of(other))
        weights[joint < joints.size() ? joints[joint] : joint] -= weight;
    for (const auto& [target, shift] : ours.offsets_of(own)) shifts.emplace(target, shift);
    for (const auto& [target, shift] : theirs.offsets_of(other)) shifts.try_emplace(target, 0).first->second -= shift;
    double gap = 0;
    for (const auto& [joint, weight] : weights) gap += std::abs(weight) * lever;
    for (const auto& [target, shift] : shifts) gap += glm::length(shift);
    return gap;
}

void copy_moving_vertex(const MovingVertices& from, size_t vertex, MovingVertices& to) {
    to.positions.push_back(from.positions[vertex]);
    std::ranges::copy(from.links_of(vertex), std::back_inserter(to.links));
    std::ranges::copy(from.offsets_of(vertex), std::back_inserter(to.offsets));
    to.link_starts.push_back(to.links.size());
    to.offset_starts.push_back(to.offsets.size());
}

PairedVertices guess_partners(const Scene& source, const Scene& decoded, const InstancePair& pair) {
    constexpr size_t candidates = 16;
    constexpr double lever_share = 0.1;  // of the mesh's size: about how far two joints move a vertex apart
    PairedVertices paired;
    const MovingVertices& ours = paired.source = moving_vertices(source.meshes[pair.source.mesh]);
    const MovingVertices theirs = moving_vertices(decoded.meshes[pair.decoded.mesh], true);
    const NearestPoints nearest(theirs.positions);
    const std::vector<uint32_t> joints = source_joints(source, decoded, pair);
    const bool deforms = !ours.links.empty() || !ours.offsets.empty();
    Box box;
    for (const Vec3& position : ours.positions) box.add(position);
    const double lever = lever_share * box.longest_side();
    for (size_t vertex = 0; vertex < ours.positions.size(); vertex++) {
        std::pair best(std::numeric_limits<double>::infinity(), 0u);
        for (const auto& [other, distance] : nearest.around(ours.positions[vertex], deforms ? candidates : 1)) {
            if (distance >= best.first) break;
            best = std::min(best, {distance + motion_gap(ours, vertex, theirs, other, joints, lever), other});
        }
        copy_moving_vertex(theirs, best.second, paired.decoded);
    }
    paired.allowances.resize(ours.positions.size());
    return paired;
}

}  // namespace

PosedMeasure measure_by_guessing(const Scene& source, const Scene& decoded, std::vector<InstancePair> pairs) {
    std::map<std::pair<int, int>, size_t> known;
    std::vector<InstancePair> firsts;
    for (InstancePair& pair : pairs) {
        const auto [place, is_new] = known.try_emplace({pair.source.mesh, pair.decoded.mesh}, firsts.size());
        if (is_new) firsts.push_back(pair);
        pair.vertices = place->second;
    }
    std::vector<PairedVertices> vertices(firsts.size());
    parallel_for(firsts.size(),
                 [&](size_t index) { vertices[index] = guess_partners(source, decoded, firsts[index]); });
    return {source, decoded, std::move(pairs), std::move(vertices)};
}

}  // namespace packer
