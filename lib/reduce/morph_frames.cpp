#include "lib/reduce/morph_frames.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/scene/cache_points.h"
#include "lib/scene/faces.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

// The positions of a mesh, primitive after primitive, as a function of its weights.
class MorphedPositions {
public:
    explicit MorphedPositions(const Mesh& mesh) : offsets_(mesh.targets.size()), reaches_(mesh.targets.size()) {
        Box box;
        for (const Primitive& primitive : mesh.primitives) {
            for (const Attribute& attribute : primitive.attributes) {
                if (attribute.semantic != Semantic::position) continue;
                offsets_[attribute.target].push_back({base_.size(), attribute.values});
                double& reach = reaches_[attribute.target];
                for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++)
                    reach = std::max(reach, glm::length(vec3_at(attribute, vertex)));
            }
            for (const Vec3& position : primitive.positions) {
                base_.insert(base_.end(), {position.x, position.y, position.z});
                box.add(position);
            }
        }
        size_ = box.longest_side() > 0 ? box.longest_side() : std::ranges::max(reaches_);
    }

    size_t width() const { return base_.size(); }

    // Only targets with a weight cost time.
    void append(std::span<const double> weights, std::vector<double>& values) const {
        const size_t start = values.size();
        values.insert(values.end(), base_.begin(), base_.end());
        for (size_t target = 0; target < std::min(weights.size(), offsets_.size()); target++) {
            if (weights[target] == 0) continue;
            for (const Offsets& offsets : offsets_[target]) {
                double* next = values.data() + start + offsets.start;
                for (const double offset : offsets.values) *next++ += weights[target] * offset;
            }
        }
    }

    // Into how many straight pieces a cubic channel is cut between `key` and the next. A chord of length h is within
    // h²/8 of a curve, times its largest second derivative, which a cubic has at one of its ends.
    size_t pieces_after(const Channel& channel, size_t key) const {
        constexpr double most_pieces = 1024;
        const size_t width = channel.width();
        const double span = channel.times[key + 1] - channel.times[key];
        double bend_at_start = 0, bend_at_end = 0;
        for (size_t target = 0; target < std::min(width, reaches_.size()); target++) {
            const double* row = &channel.values[(3 * key + 1) * width + target];
            const double rise = row[3 * width] - row[0], leave = span * row[width], arrive = span * row[2 * width];
            bend_at_start += reaches_[target] * std::abs(6 * rise - 4 * leave - 2 * arrive);
            bend_at_end += reaches_[target] * std::abs(6 * rise - 2 * leave - 4 * arrive);
        }
        const double bend = std::max(bend_at_start, bend_at_end);
        if (span == 0 || bend == 0) return 1;
        return size_t(std::clamp(std::ceil(std::sqrt(bend / (8 * cubic_morph_tolerance * size_))), 1.0, most_pieces));
    }

private:
    struct Offsets {
        size_t start;
        std::span<const double> values;
    };

    std::vector<double> base_;
    std::vector<std::vector<Offsets>> offsets_;  // for each target
    std::vector<double> reaches_;                // each target's longest offset
    double size_ = 0;
};

Channel with_straight_weights(const Channel& cubic, const MorphedPositions& positions) {
    Channel straight{cubic.node, Property::weights};
    const size_t width = cubic.width();
    for (size_t key = 0; key < cubic.times.size(); key++) {
        const std::span<const double> row = std::span(cubic.values).subspan((3 * key + 1) * width, width);
        straight.times.push_back(cubic.times[key]);
        straight.values.insert(straight.values.end(), row.begin(), row.end());
        const size_t pieces = key + 1 < cubic.times.size() ? positions.pieces_after(cubic, key) : 1;
        for (size_t piece = 1; piece < pieces; piece++) {
            straight.times.push_back(std::lerp(cubic.times[key], cubic.times[key + 1], double(piece) / double(pieces)));
            straight.values.resize(straight.values.size() + width);
            sample_channel(cubic, straight.times.back(), std::span(straight.values).last(width));
        }
    }
    return straight;
}

// Each vertex becomes a point of the channels. `bytes` counts those of all meshes so far.
void weights_to_vertices(const Mesh& mesh, std::span<Channel* const> channels, double& bytes) {
    constexpr double most_bytes = 8e9;  // as much as an input may decode to
    const MorphedPositions positions(mesh);
    for (Channel* channel : channels) {
        if (channel->interpolation == Interpolation::cubic) *channel = with_straight_weights(*channel, positions);
        bytes += double(channel->times.size()) * double(positions.width() * sizeof(double));
    }
    if (bytes > most_bytes)
        throw Error("the morph animation of the mesh " + in_quotes(mesh.name) +
                    " would take over 8 GB as a geometry cache");
    for (Channel* channel : channels) {
        std::vector<double> values;
        values.reserve(channel->times.size() * positions.width());
        const size_t width = channel->width();
        for (size_t key = 0; key < channel->times.size(); key++)
            positions.append(std::span(channel->values).subspan(key * width, width), values);
        channel->property = Property::vertices;
        channel->values = std::move(values);
    }
}

void name_morphed_attributes(const Mesh& mesh, std::vector<std::string>& not_stored) {
    for (const Primitive& primitive : mesh.primitives) {
        for (const Attribute& attribute : primitive.attributes) {
            if (attribute.target < 0 || attribute.semantic <= Semantic::normal) continue;
            if (std::ranges::none_of(attribute.values, std::identity())) continue;
            const std::string what = attribute.semantic == Semantic::tangent ? "tangents"
                                     : attribute.semantic == Semantic::uv    ? "UVs"
                                     : attribute.semantic == Semantic::color ? "colours"
                                                                             : "custom attributes";
            note_once(not_stored, "the morphing of " + what);
        }
    }
}

// The nodes that show one mesh with the same rest weights, and the channels that morph them.
struct MorphUsers {
    std::vector<int> nodes;
    std::vector<Channel*> channels;
};

using UsersByWeights = std::map<std::vector<double>, MorphUsers>;

// A cache has only the shapes that its clips make.
void name_idle_targets(const Mesh& mesh, const UsersByWeights& by_weights, std::vector<std::string>& not_stored) {
    std::vector<bool> is_used(mesh.targets.size());
    const auto note_use = [&](const std::vector<double>& weights) {
        for (size_t i = 0; i < weights.size(); i++) {
            if (weights[i] != 0) is_used[i % is_used.size()] = true;
        }
    };
    for (const auto& [weights, users] : by_weights) {
        note_use(weights);
        for (const Channel* channel : users.channels) note_use(channel->values);
    }
    if (const size_t idle = std::ranges::count(is_used, false))
        note_once(not_stored, counted(idle, "morph target") + " that no clip drives");
}

// Only for the meshes that some clip reshapes.
std::map<int, UsersByWeights> find_morph_users(Scene& scene) {
    std::vector<bool> has_offsets;
    for (const Mesh& mesh : scene.meshes)
        has_offsets.push_back(std::ranges::any_of(mesh.primitives, has_morph_offsets));
    std::map<int, UsersByWeights> users;
    const auto users_of = [&](const Node& node) -> MorphUsers& { return users[node.mesh][rest_weights(scene, node)]; };
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) {
            const Node& node = scene.nodes[channel.node];
            if (channel.property == Property::weights && node.mesh >= 0 && has_offsets[node.mesh])
                users_of(node).channels.push_back(&channel);
        }
    }
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        if (users.contains(scene.nodes[node].mesh)) users_of(scene.nodes[node]).nodes.push_back(int(node));
    }
    return users;
}

Mesh as_cached_mesh(Mesh mesh, const std::vector<double>& rest_weights, std::span<Channel* const> channels,
                    double& bytes) {
    weights_to_vertices(mesh, channels, bytes);
    mesh.targets.clear();
    uint32_t first_point = 0;
    for (Primitive& primitive : mesh.primitives) {
        primitive = posed(std::move(primitive), {.weights = rest_weights});
        if (channels.empty()) continue;
        primitive.cache_points.resize(primitive.positions.size());
        std::iota(primitive.cache_points.begin(), primitive.cache_points.end(), first_point);
        first_point += uint32_t(primitive.positions.size());
    }
    if (!channels.empty()) join_cache_points(mesh, channels);
    return mesh;
}

}  // namespace

bool morph_frames_to_caches(Scene& scene, std::vector<std::string>* not_stored) {
    const std::map<int, UsersByWeights> all_users = find_morph_users(scene);
    double bytes = 0;
    for (const auto& [mesh, by_weights] : all_users) {
        const Mesh source = std::move(scene.meshes[mesh]);
        if (not_stored)
            name_morphed_attributes(source, *not_stored), name_idle_targets(source, by_weights, *not_stored);
        for (const auto& [weights, users] : by_weights) {
            const bool is_first = &weights == &by_weights.begin()->first;
            const int place = is_first ? mesh : int(scene.meshes.size());
            if (!is_first) scene.meshes.emplace_back();
            scene.meshes[place] = as_cached_mesh(source, weights, users.channels, bytes);
            for (const int node : users.nodes) {
                scene.nodes[node].mesh = place;
                scene.nodes[node].weights.clear();
            }
        }
    }
    return !all_users.empty();
}

}  // namespace packer
