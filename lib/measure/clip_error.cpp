#include "lib/measure/clip_error.h"

#include <algorithm>
#include <cmath>

#include "lib/scene/sampling.h"

namespace packer {
namespace {

constexpr double longest_unfilled_gap = 0.0501, fill_rate = 60, shortest_halved_gap = 1e-3;

Transform widen(const pk_transform& transform, const float* fine_translation) {
    const auto vector = [](const float* values) { return Vec3(values[0], values[1], values[2]); };
    const float* q = transform.rotation;
    return {vector(transform.translation) + vector(fine_translation), glm::normalize(Quat(q[3], q[0], q[1], q[2])),
            vector(transform.scale)};
}

// A stored step comes at the first float that is not before its source's time.
bool has_steps(const Clip& clip) {
    return std::ranges::any_of(clip.channels, [](const Channel& channel) {
        return channel.interpolation == Interpolation::step && channel.property != Property::visibility;
    });
}

std::optional<double> midway_after(std::span<const double> times, size_t index) {
    if (index + 1 == times.size() || times[index + 1] - times[index] <= shortest_halved_gap) return std::nullopt;
    return (times[index] + times[index + 1]) / 2;
}

// Compares two players time after time.
class ClipComparison {
public:
    ClipComparison(const Scene& source, size_t index, const Player& decoded, const ClipLimits& limits)
        : limits_(limits),
          original_(play(source, source.clips[index])),
          decoded_(decoded),
          stretches_(largest_stretches(source.nodes, source.clips[index])),
          factor_(limits.clip_factor(index)),
          at_floats_(decoded.takes_float_times || has_steps(source.clips[index])),
          before_(limits.probes.size()),
          node_errors_(source.nodes.size()) {
        error_.clip = index;
        for (size_t node = 0; node < source.nodes.size(); node++) {
            for (size_t target = 0; target < weight_count(source, source.nodes[node]); target++) {
                weight_limits_.push_back({int(node), limits.weight_error(node, target)});
            }
        }
    }

    // At a checked time, or midway between two.
    ErrorAtTime compare(double time, bool checked) {
        if (at_floats_) time = float_time(time);
        original_.sample(time, original_pose_);
        decoded_.sample(time, decoded_pose_);
        row_ = {time};
        compare_probes(checked);
        for (size_t i = 0; i < weight_limits_.size(); i++) {
            const double gap = std::abs(original_pose_.weights[i] - decoded_pose_.weights[i]);
            note_share(gap, weight_limits_[i].limit, weight_limits_[i].node);
            error_.worst_weight = std::max(error_.worst_weight, gap);
        }
        return row_;
    }

    const ClipError& error() const { return error_; }

private:
    struct WeightLimit {
        int node;
        double limit;
    };
    struct Sighting {
        Vec3 place{std::numeric_limits<double>::infinity()};
        Vec3 shift{0};
    };

    void note_share(double gap, double limit, int node) {
        const double share = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap / (limit * factor_);
        if (share > row_.share) row_.share = share, row_.node = node;
        if (share <= error_.share) return;
        error_.share = share;
        error_.node = node;
        error_.time = row_.time;
    }

    void compare_probes(bool checked) {
        const std::vector<Mat4> ours = world_matrices(original_.nodes, original_pose_.transforms);
        const std::vector<Mat4> theirs = world_matrices(decoded_.nodes, decoded_pose_.transforms);
        std::ranges::fill(node_errors_, -1);
        for (size_t i = 0; i < limits_.probes.size(); i++) {
            const Probe& probe = limits_.probes[i];
            const Mat4 &truth = ours[probe.node], &played = theirs[probe.node];
            Vec3 arm = Mat3(truth) * probe.position, arm_shift = Mat3(played) * probe.position - arm;
            if (probe.unscaled) {
                const double stretch = std::sqrt(glm::dot(arm, arm) / glm::dot(probe.position, probe.position));
                const double factor = unscaling(probe, stretch, stretches_[probe.node]);
                arm *= factor, arm_shift *= factor;
            }
            const Sighting now = {Vec3(truth[3]) + arm, Vec3(played[3] - truth[3]) + arm_shift};
            const double gap = glm::length(now.shift);
            note_share(gap, probe.limit, probe.node);
            error_.worst = std::max(error_.worst, gap);
            if (!checked) continue;
            node_errors_[probe.node] = std::max(node_errors_[probe.node], gap);
            if (glm::distance(now.place, before_[i].place) < still_share * probe.limit) {
                error_.jitter = std::max(error_.jitter, glm::distance(now.shift, before_[i].shift));
            }
            before_[i] = now;
        }
        if (checked) note_node_errors();
    }

    void note_node_errors() {
        ClipError here;
        for (const double gap : node_errors_) {
            if (gap < 0) continue;
            here.worst = std::max(here.worst, gap);
            here.mean += (gap - here.mean) / double(++here.samples);
        }
        row_.worst = here.worst;
        row_.mean = here.mean;
        error_.add(here);
    }

    const ClipLimits& limits_;
    Player original_;
    const Player& decoded_;
    std::vector<double> stretches_;
    double factor_;
    bool at_floats_;
    std::vector<WeightLimit> weight_limits_;
    std::vector<Sighting> before_;  // of each probe, at the last checked time
    std::vector<double> node_errors_;
    Pose original_pose_, decoded_pose_;
    ErrorAtTime row_;
    ClipError error_;
};

}  // namespace

Player play(const Scene& scene, const Clip& clip) {
    std::vector<double> at_rest;
    std::vector<size_t> first_weights;
    for (const Node& node : scene.nodes) {
        first_weights.push_back(at_rest.size());
        for (const double weight : rest_weights(scene, node)) at_rest.push_back(weight);
    }
    return {scene.nodes, [&scene, &clip, at_rest, first_weights](double time, Pose& pose) {
                pose.transforms = sample_pose(scene.nodes, clip, time);
                pose.weights = at_rest;
                for (const Channel& channel : clip.channels) {
                    if (channel.property != Property::weights) continue;
                    if (channel.width() != weight_count(scene, scene.nodes[channel.node])) continue;
                    sample_channel(channel, time,
                                   std::span(pose.weights).subspan(first_weights[channel.node], channel.width()));
                }
            }};
}

Player play(const pk_scene& scene, const pk_clip& clip) {
    std::vector<Node> nodes(scene.node_count);
    for (size_t index = 0; index < nodes.size(); index++) {
        const pk_node& node = scene.nodes[index];
        nodes[index].parent = node.parent;
        if (!node.matrix) continue;
        Mat4& matrix = nodes[index].matrix.emplace();
        for (int i = 0; i < 16; i++) matrix[i / 4][i % 4] = node.matrix[i];
    }
    const size_t weights_in_all = pk_first_weight(&scene, scene.node_count);
    return {std::move(nodes),
            [&scene, &clip, weights_in_all](double time, Pose& pose) {
                std::vector<pk_transform> transforms(scene.node_count);
                std::vector<float> weights(weights_in_all);
                pk_sample(&clip, float(time), PK_CLAMP, transforms.data(), weights.data());
                pose.transforms.resize(transforms.size());
                for (size_t i = 0; i < transforms.size(); i++) {
                    pose.transforms[i] = widen(transforms[i], scene.nodes[i].fine_translation);
                }
                pose.weights.assign(weights.begin(), weights.end());
            },
            true};
}

std::vector<double> checked_times(const Clip& clip) {
    std::vector<double> keys, times;
    const std::vector<double>* last = nullptr;
    for (const Channel& channel : clip.channels) {
        if (!last || *last != channel.times) keys.insert(keys.end(), channel.times.begin(), channel.times.end());
        last = &channel.times;
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (size_t key = 0; key < keys.size(); key++) {
        times.push_back(keys[key]);
        const double gap = key + 1 < keys.size() ? keys[key + 1] - keys[key] : 0;
        if (gap <= longest_unfilled_gap) continue;
        // A gap of hours, as between keys in the wrong unit, is filled more thinly.
        constexpr double most_in_a_gap = 1 << 16;
        const double pace = std::max(1 / fill_rate, gap / most_in_a_gap);
        for (int fill = 1; fill * pace < gap - shortest_halved_gap; fill++) times.push_back(keys[key] + fill * pace);
    }
    return times;
}

std::vector<double> measured_times(const Clip& clip) {
    const std::vector<double> checked = checked_times(clip);
    std::vector<double> times;
    for (size_t i = 0; i < checked.size(); i++) {
        times.push_back(checked[i]);
        if (const std::optional<double> midway = midway_after(checked, i)) times.push_back(*midway);
    }
    return times;
}

double unscaling(const Probe& probe, double stretch, double largest_stretch) {
    constexpr double collapsed = 1e-6, float_precision = 0x1p-22;
    if (!(stretch > collapsed * largest_stretch)) return 1;
    const double least = largest_stretch * float_precision * glm::length(probe.position) / probe.limit;
    return 1 / std::max(stretch, std::min(least, largest_stretch));
}

std::vector<double> largest_stretches(const std::vector<Node>& nodes, const Clip& clip) {
    std::vector<double> stretches;
    for (const Node& node : nodes) {
        const Vec3 scale = glm::abs(node.rest.scale);
        stretches.push_back(node.matrix ? largest_stretch(Mat3(*node.matrix)) : std::max({scale.x, scale.y, scale.z}));
    }
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::scale) continue;
        stretches[channel.node] = std::abs(std::ranges::max(channel.values, {}, [](double v) { return std::abs(v); }));
    }
    for (size_t node = 0; node < nodes.size(); node++) {
        if (nodes[node].parent >= 0) stretches[node] *= stretches[nodes[node].parent];
    }
    return stretches;
}

std::vector<double> stretches_in_any_pose(const std::vector<Node>& nodes, std::span<const Clip> clips) {
    std::vector<double> stretches = largest_stretches(nodes, {});
    for (const Clip& clip : clips)
        std::ranges::transform(stretches, largest_stretches(nodes, clip), stretches.begin(), std::ranges::max);
    return stretches;
}

float float_time(double time) {
    const float nearest = float(time);
    return nearest < time ? std::nextafter(nearest, std::numeric_limits<float>::infinity()) : nearest;
}

void ClipError::add(const ClipError& other) {
    worst = std::max(worst, other.worst);
    worst_weight = std::max(worst_weight, other.worst_weight);
    jitter = std::max(jitter, other.jitter);
    samples += other.samples;
    if (samples) mean += (other.mean - mean) * double(other.samples) / double(samples);
    if (other.share <= share) return;
    share = other.share;
    clip = other.clip;
    node = other.node;
    time = other.time;
}

ClipError measure_clip(const Scene& source, size_t index, const Player& decoded, const ClipLimits& limits,
                       std::vector<ErrorAtTime>* over_time) {
    const std::vector<double> times = checked_times(source.clips[index]);
    ClipComparison comparison(source, index, decoded, limits);
    for (size_t i = 0; i < times.size(); i++) {
        ErrorAtTime row = comparison.compare(times[i], true);
        if (const std::optional<double> midway = midway_after(times, i)) {
            const ErrorAtTime between = comparison.compare(*midway, false);
            if (between.share > row.share) row.share = between.share, row.node = between.node;
        }
        if (over_time) over_time->push_back(row);
    }
    return comparison.error();
}

}  // namespace packer
