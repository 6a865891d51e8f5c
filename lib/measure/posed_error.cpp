#include "lib/measure/posed_error.h"

#include <map>

#include "lib/base/parallel.h"
#include "lib/measure/box_tree.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

// The nearest few of a set of points, nearest first.
class NearestPoints {
public:
    explicit NearestPoints(const std::vector<Vec3>& points) : points_(points), tree_(boxes_of(points)) {}

    std::vector<std::pair<double, uint32_t>> around(const Vec3& point, size_t count) const {
        std::vector<std::pair<double, uint32_t>> found;
        double reach_squared = std::numeric_limits<double>::infinity();
        tree_.search(point, reach_squared, [&](uint32_t index) {
            const std::pair next(glm::dot(points_[index] - point, points_[index] - point), index);
            found.insert(std::ranges::upper_bound(found, next), next);
            if (found.size() > count) found.pop_back();
            if (found.size() == count) reach_squared = found.back().first;
        });
        return found;
    }

private:
    static std::vector<Box> boxes_of(const std::vector<Vec3>& points) {
        std::vector<Box> boxes;
        boxes.reserve(points.size());
        for (const Vec3& point : points) boxes.push_back({point, point});
        return boxes;
    }

    const std::vector<Vec3>& points_;
    BoxTree tree_;
};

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

PosedMeasure::PosedMeasure(const Scene& source, const Scene& decoded, std::vector<InstancePair> pairs)
    : source_(source), decoded_(decoded), pairs_(std::move(pairs)) {
    std::map<std::pair<int, int>, size_t> known;
    std::vector<InstancePair> firsts;
    for (const InstancePair& pair : pairs_) {
        const auto [place, is_new] = known.try_emplace({pair.source.mesh, pair.decoded.mesh}, firsts.size());
        if (is_new) firsts.push_back(pair);
        match_of_pair_.push_back(place->second);
    }
    matches_.resize(firsts.size());
    parallel_for(firsts.size(), [&](size_t index) { matches_[index] = match(firsts[index]); });
}

PosedMeasure::Match PosedMeasure::match(const InstancePair& pair) const {
    constexpr size_t candidates = 16;
    constexpr double lever_share = 0.1;  // of the mesh's size: about how far two joints move a vertex apart
    Match match{moving_vertices(source_.meshes[pair.source.mesh]),
                moving_vertices(decoded_.meshes[pair.decoded.mesh], true)};
    if (match.decoded.positions.empty()) return match;
    const NearestPoints nearest(match.decoded.positions);
    const std::vector<uint32_t> joints = source_joints(source_, decoded_, pair);
    const bool deforms = !match.source.links.empty() || !match.source.offsets.empty();
    Box box;
    for (const Vec3& position : match.source.positions) box.add(position);
    for (size_t vertex = 0; vertex < match.source.positions.size(); vertex++) {
        std::pair best(std::numeric_limits<double>::infinity(), 0u);
        for (const auto& [squared, other] : nearest.around(match.source.positions[vertex], deforms ? candidates : 1)) {
            if (std::sqrt(squared) >= best.first) break;
            best = std::min(best, {std::sqrt(squared) + motion_gap(match.source, vertex, match.decoded, other, joints,
                                                                   lever_share * box.longest_side()),
                                   other});
        }
        match.partners.push_back(best.second);
    }
    return match;
}

double PosedMeasure::distance(size_t pair, const Stance& source, const Stance& decoded) const {
    const Match& match = matches_[match_of_pair_[pair]];
    if (match.partners.size() < match.source.positions.size()) return std::numeric_limits<double>::infinity();
    double worst_squared = 0;
    for (size_t vertex = 0; vertex < match.partners.size(); vertex++) {
        const Vec3 gap = source.place(match.source, vertex) - decoded.place(match.decoded, match.partners[vertex]);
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

}  // namespace packer
