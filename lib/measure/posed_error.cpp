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
    std::vector<double> all, chosen;
    for (const double time : checked_times(clip)) {
        if (!all.empty()) all.push_back((all.back() + time) / 2);
        all.push_back(time);
    }
    most = std::min(most, all.size());
    for (size_t i = 0; i < most; i++) chosen.push_back(all[(2 * i + 1) * all.size() / (2 * most)]);
    return chosen;
}

}  // namespace

void PairedVertices::add(const Primitive& ours, size_t own, const Primitive& theirs, size_t other) {
    source.add(ours, own);
    decoded.add(theirs, other);
    if (seen_.insert(source.key_of_last() + decoded.key_of_last()).second) return;
    source.drop_last();
    decoded.drop_last();
}

double PosedMeasure::distance(size_t pair, const Stance& source, const Stance& decoded) const {
    const PairedVertices& vertices = vertices_[pairs_[pair].vertices];
    double worst_squared = 0;
    for (size_t vertex = 0; vertex < vertices.source.positions.size(); vertex++) {
        const Vec3 gap = source.place(vertices.source, vertex) - decoded.place(vertices.decoded, vertex);
        if (std::isnan(gap.x + gap.y + gap.z)) return std::numeric_limits<double>::infinity();
        worst_squared = std::max(worst_squared, glm::dot(gap, gap));
    }
    return std::sqrt(worst_squared);
}

PairErrors PosedMeasure::at_rest() const {
    const std::vector<Mat4> ours = world_matrices(source_.nodes), theirs = world_matrices(decoded_.nodes);
    PairErrors errors;
    for (const InstancePair& pair : pairs_) {
        errors.push_back(
            distance(errors.size(), stance_of(source_, pair.source, ours), stance_of(decoded_, pair.decoded, theirs)));
    }
    return errors;
}

PairErrors PosedMeasure::in_clip(const Clip& source_clip, const Player& decoded, size_t most_times) const {
    const Player source = play(source_, source_clip);
    PosedNodes ours(source_, source), theirs(decoded_, decoded);
    PairErrors errors(pairs_.size());
    std::vector<std::optional<std::pair<Stance, Stance>>> measured(pairs_.size());  // a still instance is measured once
    for (const double time : posed_times(source_clip, most_times)) {
        ours.move_to(time);
        theirs.move_to(time);
        for (size_t pair = 0; pair < pairs_.size(); pair++) {
            std::pair stances(ours.stance(pairs_[pair].source), theirs.stance(pairs_[pair].decoded));
            if (measured[pair] != stances)
                errors[pair] = std::max(errors[pair], distance(pair, stances.first, stances.second));
            measured[pair] = std::move(stances);
        }
    }
    return errors;
}

std::vector<double> PosedMeasure::by_mesh(const PairErrors& errors) const {
    std::vector<double> largest(source_.meshes.size());
    for (size_t pair = 0; pair < pairs_.size(); pair++) {
        double& of_mesh = largest[pairs_[pair].source.mesh];
        of_mesh = std::max(of_mesh, errors[pair]);
    }
    return largest;
}

}  // namespace packer
