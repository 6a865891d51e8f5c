#include "lib/reduce/transfer_clips.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "lib/reduce/skeleton_fit.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

Mat3 diagonal_of(const Vec3& values) { return {Vec3(values.x, 0, 0), Vec3(0, values.y, 0), Vec3(0, 0, values.z)}; }

// A clip for the very same skeleton is to stay as it is, to the last bit.
Mat3 without_noise(const Mat3& matrix) {
    constexpr double float_noise = 1e-6;
    return largest_stretch(matrix - Mat3(1)) < float_noise ? Mat3(1) : matrix;
}

// What a pair does to keys. It is linear in their values, so curves of each interpolation keep their shape.
class KeyMap {
public:
    // The keys are of a transform that is `rest` at rest, in a space that `space` takes to that of the pair's `above`.
    KeyMap(const SkeletonFit& fit, const NodePair& pair, const Mat4& space, const Transform& rest)
        : node_(pair.target) {
        const Transform& own = fit.target.local[pair.target];
        const Mat4 to_parent = pair.to_parent * space;
        translation_ = without_noise(Mat3(to_parent));
        const Vec3 place = pair.anchored ? own.translation : transform_point(to_parent, rest.translation);
        shift_ = place - translation_ * rest.translation;

        // Each rig keeps its mirrors in the signs of its own scales. Any that is left is on both sides, and cancels.
        const double sign = glm::determinant(translation_) < 0 ? -1 : 1;
        const Mat3 axes = without_noise(pair.axes);
        before_ = glm::normalize(glm::quat_cast(without_noise(axes_of(to_parent)) * sign));
        after_ = glm::normalize(
            glm::quat_cast(diagonal_of(glm::sign(rest.scale)) * axes * diagonal_of(glm::sign(own.scale)) * sign));

        // Each axis grows as those of the source that it lies along.
        for (int ours = 0; ours < 3; ours++) {
            for (int theirs = 0; theirs < 3; theirs++)
                scale_[ours][theirs] = axes[theirs][ours] * axes[theirs][ours] * own.scale[theirs] / rest.scale[ours];
        }
    }

    Channel operator()(Channel channel) const {
        channel.node = node_;
        const size_t width = channel.width(), rows = channel.rows_per_key();
        for (size_t row = 0; row < rows * channel.times.size(); row++) {
            double* values = &channel.values[row * width];
            if (channel.property == Property::rotation) {
                const Quat turn = before_ * Quat(values[3], values[0], values[1], values[2]) * after_;
                std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, values);
            } else {
                const bool slides = channel.property == Property::translation, is_tangent = row % rows != rows / 2;
                Vec3 value = (slides ? translation_ : scale_) * glm::make_vec3(values);
                if (slides && !is_tangent) value += shift_;
                std::copy_n(glm::value_ptr(value), 3, values);
            }
        }
        return channel;
    }

private:
    int node_;
    Mat3 translation_, scale_;
    Vec3 shift_;
    Quat before_, after_;
};

// What a rotation becomes when a scale's mirrors are moved from its one side to its other.
Quat across_mirrors(const Quat& rotation, const Vec3& scale) {
    const Vec3 signs = glm::sign(without_zeros(scale));
    return {rotation.w, Vec3(rotation.x, rotation.y, rotation.z) * signs * (signs.x * signs.y * signs.z)};
}

// Both lose the shear that an uneven scale above a rotation would make.
Transform composed(const Transform& outer, const Transform& inner) {
    return {outer.translation + outer.rotation * (outer.scale * inner.translation),
            outer.rotation * across_mirrors(inner.rotation, outer.scale), outer.scale * inner.scale};
}
Transform undone(const Transform& transform) {
    const Vec3 scale = 1.0 / without_zeros(transform.scale);
    const Quat back = glm::conjugate(transform.rotation);
    return {-scale * (back * transform.translation), across_mirrors(back, scale), scale};
}

// The way through a tree from one node, or the world, to another.
struct Route {
    std::vector<int> up, down;  // both from below

    Route(const std::vector<Node>& nodes, int from, int to) {
        while (from != to) {
            int& deeper = from > to ? from : to;
            (from > to ? up : down).push_back(deeper);
            deeper = nodes[deeper].parent;
        }
    }

    // The end in the space of the start.
    template <class LocalOf>
    Transform span(LocalOf local_of) const {
        Transform result;
        for (const int node : down) result = composed(local_of(node), result);
        for (size_t i = up.size(); i-- > 0;) result = composed(undone(local_of(up[i])), result);
        return result;
    }
};

// The channels of one clip, by their nodes.
class ClipMotion {
public:
    ClipMotion(const std::vector<Node>& nodes, const Clip& clip) : nodes_(nodes), channels_(nodes.size()) {
        for (const Channel& channel : clip.channels) {
            if (channel.moves_node()) channels_[channel.node].push_back(&channel);
        }
    }

    const std::vector<const Channel*>& channels_of(int node) const { return channels_[node]; }

    // Whether the channels of the route's end are all of its motion.
    bool only_end_moves(const Route& route) const {
        const auto moves = [&](int node) {
            return std::ranges::any_of(
                channels_[node], [&](const Channel* channel) { return leaves_rest(*channel, nodes_[node].rest); });
        };
        return !route.down.empty() && std::none_of(route.down.begin() + 1, route.down.end(), moves) &&
               std::ranges::none_of(route.up, moves);
    }

    // The motion of the route's end in the space of its start.
    std::vector<Channel> sample_along(const Route& route) const {
        std::vector<const Channel*> involved;
        for (const std::vector<int>* side : {&route.up, &route.down}) {
            for (const int node : *side)
                involved.insert(involved.end(), channels_[node].begin(), channels_[node].end());
        }
        if (involved.empty()) return {};
        const std::vector<double> times = sampling_times(involved);
        Channel translation{.property = Property::translation, .times = times},
            rotation{.property = Property::rotation, .times = times},
            scale{.property = Property::scale, .times = times};
        for (size_t key = 0; key < times.size(); key++) {
            const double time = time_to_sample(times, key);
            const auto [shift, turn, size] = route.span([&](int node) { return local_at(node, time); });
            translation.values.insert(translation.values.end(), {shift.x, shift.y, shift.z});
            rotation.values.insert(rotation.values.end(), {turn.x, turn.y, turn.z, turn.w});
            scale.values.insert(scale.values.end(), {size.x, size.y, size.z});
        }
        return {std::move(translation), std::move(rotation), std::move(scale)};
    }

private:
    Transform local_at(int node, double time) const {
        Transform local = nodes_[node].rest;
        local.rotation = glm::normalize(local.rotation);
        for (const Channel* channel : channels_[node]) apply_channel(*channel, time, local);
        return local;
    }

    const std::vector<Node>& nodes_;
    std::vector<std::vector<const Channel*>> channels_;
};

void add_pair(const Scene& source, const SkeletonFit& fit, const NodePair& pair, const ClipMotion& motion, Clip& clip) {
    const Route route(source.nodes, pair.above, pair.source);
    if (motion.only_end_moves(route)) {
        const Mat4 parent = fit.source.world_of(source.nodes[pair.source].parent);
        const KeyMap map(fit, pair, glm::inverse(fit.source.world_of(pair.above)) * parent,
                         fit.source.local[pair.source]);
        for (const Channel* channel : motion.channels_of(pair.source)) clip.channels.push_back(map(*channel));
    } else {
        const KeyMap map(fit, pair, Mat4(1), route.span([&](int node) { return fit.source.local[node]; }));
        for (Channel& channel : motion.sample_along(route)) clip.channels.push_back(map(std::move(channel)));
    }
}

// For each node of the source, whether it or one below it has a pair.
std::vector<bool> followed_nodes(const std::vector<Node>& nodes, const SkeletonFit& fit) {
    std::vector<bool> followed(nodes.size());
    for (const NodePair& pair : fit.pairs) {
        for (int node = pair.source; node >= 0 && !followed[node]; node = nodes[node].parent) followed[node] = true;
    }
    return followed;
}

}  // namespace

std::vector<double> sampling_times(const std::vector<const Channel*>& channels) {
    std::set<double> times, jumps;
    for (const Channel* channel : channels) {
        times.insert(channel->times.begin(), channel->times.end());
        for (size_t key = 1; key < channel->times.size(); key++) {
            const double time = channel->times[key];
            if (channel->interpolation == Interpolation::step || time == channel->times[key - 1]) jumps.insert(time);
        }
    }
    fill_gaps(times);
    std::vector<double> merged;
    std::ranges::merge(times, jumps, std::back_inserter(merged));
    return merged;
}

double time_to_sample(const std::vector<double>& times, size_t key) {
    const bool before_jump = key + 1 < times.size() && times[key + 1] == times[key];
    return before_jump ? std::nextafter(times[key], -HUGE_VAL) : times[key];
}

void transfer_switches(const Clip& clip, const Scene& target, const std::vector<int>& matches, Clip& moved,
                       std::set<int>& left_out) {
    for (const Channel& channel : clip.channels) {
        if (channel.moves_node()) continue;
        const int match = matches[channel.node];
        if (match >= 0 && (channel.property == Property::visibility ||
                           channel.width() == weight_count(target, target.nodes[match]))) {
            moved.channels.emplace_back(channel).node = match;
        } else {
            left_out.insert(channel.node);
        }
    }
}

TransferredClips transfer_clips(const Scene& source, const Scene& target, const std::vector<int>& matches) {
    const SkeletonFit fit = fit_skeletons(source, target, matches);
    const std::vector<bool> followed = followed_nodes(source.nodes, fit);
    TransferredClips result;
    for (const Clip& clip : source.clips) {
        Clip& moved = result.clips.emplace_back(Clip{.name = clip.name, .extras = clip.extras});
        const ClipMotion motion(source.nodes, clip);
        for (const NodePair& pair : fit.pairs) add_pair(source, fit, pair, motion, moved);
        for (const Channel& channel : clip.channels) {
            if (channel.moves_node() && !followed[channel.node]) result.left_out.insert(channel.node);
        }
        transfer_switches(clip, target, matches, moved, result.left_out);
    }
    return result;
}

}  // namespace packer
