#include "lib/measure/posed_error.h"

#include "lib/scene/sampling.h"

namespace packer {
namespace {

// A scene's nodes as a player moves them.
class PosedNodes {
public:
    PosedNodes(const Scene& scene, const Player& player) : scene_(scene), player_(player) {
        for (const Node& node : scene.nodes)
            first_weights_.push_back(first_weights_.back() + weight_count(scene, node));
    }

    void move_to(double time) {
        player_.sample(time, pose_);
        world_ = world_matrices(player_.nodes, pose_.transforms);
    }

    Stance stance(const Instance& instance) const {
        if (instance.node < 0) return stance_of(scene_, instance, world_);
        const double* weights = pose_.weights.data();
        return stance_of(scene_, instance, world_,
                         {weights + first_weights_[instance.node], weights + first_weights_[instance.node + 1]});
    }

private:
    const Scene& scene_;
    const Player& player_;
    std::vector<size_t> first_weights_ = {0};
    Pose pose_;
    std::vector<Mat4> world_;
};

std::vector<double> posed_times(const Clip& clip, size_t most) {
    const std::vector<double> all = measured_times(clip);
    std::vector<double> chosen;
    most = std::min(most, all.size());
    for (size_t i = 0; i < most; i++) chosen.push_back(all[(2 * i + 1) * all.size() / (2 * most)]);
    return chosen;
}

}  // namespace

void for_each_stance(const Scene& scene, std::span<const Clip> clips, const Instance& instance,
                     const std::function<void(const Stance&)>& visit) {
    Stance last = stance_of(scene, instance, world_matrices(scene.nodes));
    visit(last);
    for (const Clip& clip : clips) {
        const Player player = play(scene, clip);
        PosedNodes nodes(scene, player);
        for (const double time : measured_times(clip)) {
            nodes.move_to(time);
            if (Stance stance = nodes.stance(instance); stance != last) visit(last = std::move(stance));
        }
    }
}

void PairedVertices::add(const Primitive& ours, size_t own, const Primitive& theirs, size_t other, double limit,
                         double head_start) {
    source.add(ours, own);
    decoded.add(theirs, other);
    if (seen_.insert(source.key_of_last() + decoded.key_of_last()).second)
        return allowances.push_back({limit, head_start});
    source.drop_last();
    decoded.drop_last();
}

PosedError PosedMeasure::compare(const InstancePair& pair, const Stance& source, const Stance& decoded) const {
    const PairedVertices& vertices = vertices_[pair.vertices];
    PosedError squared;
    for (size_t vertex = 0; vertex < vertices.allowances.size(); vertex++) {
        const Vec3 gap = source.place(vertices.source, vertex) - decoded.place(vertices.decoded, vertex);
        const auto [limit, head_start] = vertices.allowances[vertex];
        const double square = head_start > 0 ? std::pow(head_start + glm::length(gap), 2) : glm::dot(gap, gap);
        if (std::isnan(square)) return {INFINITY, INFINITY};
        squared.add({square, limit > 0 ? square / (limit * limit) : 0});
    }
    return {std::sqrt(squared.distance), std::sqrt(squared.share)};
}

PosedErrors PosedMeasure::at_rest() const {
    const std::vector<Mat4> ours = world_matrices(source_.nodes), theirs = world_matrices(decoded_.nodes);
    PosedErrors errors(source_.meshes.size());
    for (const InstancePair& pair : pairs_) {
        errors[pair.source.mesh].add(
            compare(pair, stance_of(source_, pair.source, ours), stance_of(decoded_, pair.decoded, theirs)));
    }
    return errors;
}

PosedErrors PosedMeasure::in_clip(const Clip& source_clip, const Player& decoded, size_t most_times) const {
    const Player source = play(source_, source_clip);
    PosedNodes ours(source_, source), theirs(decoded_, decoded);
    PosedErrors errors(source_.meshes.size());
    std::vector<std::optional<std::pair<Stance, Stance>>> measured(pairs_.size());  // a still instance is measured once
    for (double time : posed_times(source_clip, most_times)) {
        if (decoded.takes_float_times) time = float_time(time);
        ours.move_to(time);
        theirs.move_to(time);
        for (size_t index = 0; index < pairs_.size(); index++) {
            const InstancePair& pair = pairs_[index];
            std::pair stances(ours.stance(pair.source), theirs.stance(pair.decoded));
            if (measured[index] != stances) errors[pair.source.mesh].add(compare(pair, stances.first, stances.second));
            measured[index] = std::move(stances);
        }
    }
    return errors;
}

}  // namespace packer
