#include "lib/import/cache/add_clip.h"

#include <algorithm>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/cache/likeness.h"
#include "lib/import/common/input_limits.h"
#include "lib/import/common/vertices.h"
#include "lib/scene/cache_points.h"
#include "lib/scene/hierarchy.h"
#include "lib/scene/posing.h"
#include "lib/scene/world_space.h"

namespace packer::caches {
namespace {

bool are_alike(const Mat4& a, const Mat4& b) {
    constexpr double slack = 1e-4;  // for matrices that were saved with few digits
    const Mat4 difference = a - b;
    return largest_stretch(Mat3(difference)) + glm::length(difference[3]) <=
           slack * (largest_stretch(Mat3(a)) + glm::length(Vec3(a[3])));
}

// Joints that rest as they were bound may show the mesh elsewhere than its node does. A new child then holds it there.
// Returns the node that shows it.
int take_skin_from(int node, const std::vector<Mat4>& world, Scene& scene) {
    const std::vector<Mat4> joints = stance_of(scene, {node, scene.nodes[node].mesh}, world).joints;
    scene.nodes[node].skin = -1;
    const auto is_like_first = [&](const Mat4& matrix) { return are_alike(matrix, joints.front()); };
    if (joints.empty() || !std::ranges::all_of(joints, is_like_first) || is_like_first(world[node]) ||
        glm::determinant(world[node]) == 0) {
        return node;
    }
    Node holder{.parent = node, .mesh = std::exchange(scene.nodes[node].mesh, -1)};
    set_local_matrix(holder, glm::inverse(world[node]) * joints.front());
    scene.nodes.push_back(std::move(holder));
    return int(scene.nodes.size()) - 1;
}

// A cache holds final positions. The mesh keeps the shape that it had at rest.
void drop_deformers(Mesh& mesh, Source& source) {
    Stance stance;
    for (const MorphTarget& target : std::exchange(mesh.targets, {})) stance.weights.push_back(target.weight);
    if (!stance.weights.empty()) source.not_stored("the morph targets of a mesh that a cache moves");
    const auto is_link = [](const Attribute& attribute) {
        return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
    };
    for (Primitive& primitive : mesh.primitives) {
        if (std::erase_if(primitive.attributes, is_link) > 0)
            source.not_stored("the skin of a mesh that a cache moves");
        primitive = posed(std::move(primitive), stance);
    }
}

void drop_idle_skins(Scene& scene) {
    std::map<int, int> places;
    std::vector<Skin> used;
    for (Node& node : scene.nodes) {
        if (node.skin < 0) continue;
        const auto [place, added] = places.try_emplace(node.skin, int(used.size()));
        if (added) used.push_back(std::move(scene.skins[node.skin]));
        node.skin = place->second;
    }
    scene.skins = std::move(used);
}

void drop_idle_weights(Scene& scene, Source& source) {
    const auto is_idle = [&](const Channel& channel) {
        return channel.property == Property::weights && weight_count(scene, scene.nodes[channel.node]) == 0;
    };
    for (auto clip = scene.clips.begin(); clip != scene.clips.end();) {
        const bool is_emptied = std::erase_if(clip->channels, is_idle) > 0 && clip->channels.empty();
        if (is_emptied) source.not_stored("the clip " + in_quotes(clip->name) + ", which had only morph weights");
        clip = is_emptied ? scene.clips.erase(clip) : clip + 1;
    }
}

// The mesh's `cache_points` go from vertices of the cache to points of the channel.
Channel channel_of(Mesh& mesh, const Mat4& from_file, const Frames& frames) {
    std::vector<uint32_t> points;
    for (const Primitive& primitive : mesh.primitives)
        points.insert(points.end(), primitive.cache_points.begin(), primitive.cache_points.end());
    const std::vector<uint32_t> vertices = renumber_used(points);
    auto next = points.begin();
    for (Primitive& primitive : mesh.primitives) {
        for (uint32_t& point : primitive.cache_points) point = *next++;
    }

    Channel channel{.property = Property::vertices, .times = frames.times};
    channel.values.reserve(frames.times.size() * vertices.size() * 3);
    for (const std::vector<Vec3>& frame : frames.positions) {
        for (const uint32_t vertex : vertices) {
            const Vec3 place = transform_point(from_file, frame[vertex]);
            channel.values.insert(channel.values.end(), {place.x, place.y, place.z});
        }
    }
    join_cache_points(mesh, std::array{&channel});
    return channel;
}

// For each mesh. A scene without nodes gets them.
std::vector<std::vector<int>> nodes_of_meshes(Scene& scene) {
    if (scene.nodes.empty()) {
        for (const Mesh& mesh : scene.meshes)
            scene.nodes.push_back({.name = mesh.name, .mesh = int(scene.nodes.size())});
    }
    std::vector<std::vector<int>> nodes(scene.meshes.size());
    for (const Instance& instance : instances_of(scene)) nodes[instance.mesh].push_back(instance.node);
    return nodes;
}

}  // namespace

void add_clip(const Frames& frames, Scene& scene, Source& source) {
    const std::vector<PairedMesh> paired = pair_vertices(scene, frames, source);
    check_likeness(scene, paired, frames, source);
    std::vector<std::vector<int>> nodes = nodes_of_meshes(scene);
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    Clip clip{frames.name};
    double size = 0;
    for (const PairedMesh& pair : paired) {
        std::vector<int>& shown_by = nodes[pair.mesh];
        if (shown_by.empty()) continue;
        for (int& node : shown_by) {
            scene.nodes[node].weights.clear();
            node = take_skin_from(node, world, scene);
        }
        drop_deformers(scene.meshes[pair.mesh], source);
        Channel channel = channel_of(scene.meshes[pair.mesh], pair.from_file, frames);
        size += double(channel.values.size() * sizeof(double)) * double(shown_by.size());
        if (!limits::decoded_size.allows(size)) throw Error(limits::decoded_size.cause());
        for (const int node : std::span(shown_by).first(shown_by.size() - 1))
            clip.channels.emplace_back(channel).node = node;
        clip.channels.emplace_back(std::move(channel)).node = shown_by.back();
    }
    if (clip.channels.empty()) throw Error("no node of " + source.path().string() + " shows the mesh that it moves");
    drop_idle_skins(scene);
    drop_idle_weights(scene, source);
    scene.clips.push_back(std::move(clip));
    if (scene.nodes.size() > world.size()) sort_depth_first(scene);
}

}  // namespace packer::caches
