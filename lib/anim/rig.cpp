#include "lib/anim/rig.h"

#include <algorithm>

#include "formats/codec/clip/synthesis.h"
#include "lib/measure/clip_error.h"
#include "lib/scene/sampling.h"

namespace packer::anim {

std::vector<double> decoded_values(const CurvePlan& curve, uint32_t dropped_bits) {
    const double unit = std::ldexp(pk::clips::step_of(curve.step), int(dropped_bits) - int(pk::clips::step_bits));
    const pk::clips::Curve decoded = curve.decoded();
    std::vector<double> values(std::max<size_t>(1, curve.shape.size()));
    for (uint32_t frame = 0; frame < values.size(); frame++) {
        values[frame] = pk::clips::loaded_value(decoded, frame, dropped_bits) * unit;
    }
    return values;
}

Rig::Rig(const Job& job, size_t clip, const Draft& draft)
    : plan_(*draft.plan), stored_nodes_(job.stored_nodes), times_(plan_.timelines.front().times) {
    for (const TrackPlan& track : plan_.tracks) {
        for (size_t curve = track.first_curve; curve < track.first_curve + track.width; curve++) {
            curves_.push_back({0, track.property, int(curve - track.first_curve), draft.wanted[curve].values});
            for (double& value : curves_.back().values) value *= pk::clips::step_of(plan_.curves[curve].step);
        }
    }
    add_bodies(job, clip);
    add_weight_bodies(job, clip);
    find_swellings(job.source.clips[clip]);
    find_truth(job, clip);
    find_stirred();
}

void Rig::find_stirred() {
    stirred_.resize(world_.size());
    for (const TrackPlan& track : plan_.tracks) {
        if (track.timeline != 0) continue;
        for (size_t index = track.first_curve; index < track.first_curve + track.width; index++) {
            const std::vector<uint32_t> repeated = plan_.curves[index].repeated_frames(curves_[index].values.size());
            for (size_t frame = 1; frame < repeated.size(); frame++) {
                if (repeated[frame] != repeated[frame - 1])
                    stirred_[frame * bodies_.size() + curves_[index].body] = true;
            }
        }
    }
    for (size_t cell = 0; cell < stirred_.size(); cell++) {
        const size_t body = cell % bodies_.size();
        if (bodies_[body].parent >= 0 && stirred_[cell - body + bodies_[body].parent]) stirred_[cell] = true;
    }
}

void Rig::add_bodies(const Job& job, size_t clip) {
    const std::vector<Node>& nodes = job.source.nodes;
    std::vector<std::vector<size_t>> node_curves(nodes.size());
    for (const TrackPlan& track : plan_.tracks) {
        if (track.property == Property::weights) continue;
        for (size_t i = 0; i < track.width; i++) node_curves[track.node].push_back(track.first_curve + i);
    }

    // Each node's body, and its place in that body's space.
    struct Hold {
        int body = -1;
        TrueAndStored<Affine> place;
    };
    std::vector<Hold> holds(nodes.size());
    const std::vector<Transform> pose = sample_pose(nodes, job.source.clips[clip], times_.front());
    for (size_t node = 0; node < nodes.size(); node++) {
        const Hold above = nodes[node].parent < 0 ? Hold() : holds[nodes[node].parent];
        if (node_curves[node].empty()) {
            const Affine truth = nodes[node].matrix ? Affine(*nodes[node].matrix) : Affine(pose[node]);
            holds[node] = {
                above.body,
                {above.place.truth * truth, above.place.stored * Affine(stored_nodes_[node].local_matrix())}};
            continue;
        }
        holds[node].body = int(bodies_.size());
        for (const size_t curve : node_curves[node]) curves_[curve].body = bodies_.size();
        bodies_.push_back({int(node), above.body, bodies_.size() + 1, above.place, std::move(node_curves[node])});
    }

    std::vector<std::vector<BodyProbe>> body_probes(bodies_.size());
    const std::vector<double> stretches = largest_stretches(nodes, job.source.clips[clip]);
    for (Probe probe : job.limits.probes) {
        const auto& [body, place] = holds[probe.node];
        if (body < 0) continue;
        probe.limit *= job.limits.clip_factor(clip);
        body_probes[body].push_back({{place.truth.offset, place.stored.offset},
                                     {place.truth.linear * probe.position, place.stored.linear * probe.position},
                                     probe,
                                     stretches[probe.node]});
    }
    for (size_t body = 0; body < bodies_.size(); body++) {
        bodies_[body].first_probe = probes_.size();
        probes_.insert(probes_.end(), body_probes[body].begin(), body_probes[body].end());
        bodies_[body].end_probe = probes_.size();
    }
    for (size_t body = bodies_.size(); body-- > 0;) {
        if (const int parent = bodies_[body].parent; parent >= 0) {
            bodies_[parent].end = std::max(bodies_[parent].end, bodies_[body].end);
        }
    }
}

void Rig::add_weight_bodies(const Job& job, size_t clip) {
    for (const TrackPlan& track : plan_.tracks) {
        if (track.property != Property::weights) continue;
        for (size_t i = 0; i < track.width; i++) {
            curves_[track.first_curve + i].body = bodies_.size();
            bodies_.push_back(
                {track.node, -1, bodies_.size() + 1, {}, {track.first_curve + i}, probes_.size(), probes_.size() + 1});
            const double limit = job.limits.weight_error(track.node, i) * job.limits.clip_factor(clip);
            probes_.push_back({{Vec3(0), Vec3(0)}, {Vec3(0), Vec3(0)}, {track.node, Vec3(0), limit}});
        }
    }
}

void Rig::find_swellings(const Clip& clip) {
    constexpr double least_growth = 1.5;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::scale) continue;
        const auto body = std::ranges::find(bodies_, channel.node, &Body::node);
        if (body == bodies_.end()) continue;
        const auto scale_between = [&](size_t frame, size_t other) {
            double row[3];
            sample_channel(channel, (double(times_[frame]) + times_[other]) / 2, row);
            return Vec3(row[0], row[1], row[2]);
        };
        for (size_t frame = 0; frame < times_.size(); frame++) {
            const Vec3 own = scale_between(frame, frame);
            const Vec3 before = scale_between(frame, frame - (frame > 0));
            const Vec3 after = scale_between(frame, std::min(frame + 1, times_.size() - 1));
            const Vec3 larger = glm::length(before) > glm::length(after) ? before : after;
            body->swellings.push_back(glm::length(larger) > least_growth * glm::length(own) ? larger - own : Vec3(0));
        }
    }
}

void Rig::find_truth(const Job& job, size_t clip) {
    std::vector<size_t> first_weights = {0};
    for (const Node& node : job.source.nodes)
        first_weights.push_back(first_weights.back() + weight_count(job.source, node));
    const Player player = play(job.source, job.source.clips[clip]);
    Pose pose;
    world_.resize(times_.size() * bodies_.size());
    for (size_t frame = 0; frame < times_.size(); frame++) {
        player.sample(times_[frame], pose);
        for (size_t index = 0; index < bodies_.size(); index++) {
            const Body& body = bodies_[index];
            Affine& world = world_[frame * bodies_.size() + index].truth;
            if (const RigCurve& curve = curves_[body.curves.front()]; curve.property == Property::weights) {
                world.offset.x = pose.weights[first_weights[body.node] + curve.component];
                continue;
            }
            Transform local = pose.transforms[body.node];
            local.scale += body.swelling(frame);
            world = body.mounting.truth * Affine(local);
            if (body.parent >= 0) world = true_world(body.parent, frame) * world;
        }
    }
}

void Rig::resample(const TrackPlan& track) {
    const TimelinePlan& timeline = plan_.timelines[track.timeline];
    const bool rotates = track.property == Property::rotation;
    const size_t width = rotates ? 4 : track.width;
    Channel channel = {track.node,
                       track.property,
                       timeline.interpolation == PK_STEP ? Interpolation::step : Interpolation::linear,
                       {timeline.times.begin(), timeline.times.end()},
                       std::vector<double>(timeline.times.size() * width)};
    const std::span curves = std::span(curves_).subspan(track.first_curve, track.width);
    for (size_t key = 0; key < channel.times.size(); key++) {
        double* row = &channel.values[key * width];
        for (const RigCurve& curve : curves) row[curve.component] = curve.at(key);
        if (!rotates) continue;
        const Quat turn = unproject({row[0], row[1], row[2]});
        std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, row);
    }
    std::vector<double> row(width);
    for (RigCurve& curve : curves) curve.values.clear();
    for (const float time : times_) {
        sample_channel(channel, time, row);
        const double factor = rotates ? std::copysign(1 / (1 + std::abs(row[3])), row[3]) : 1;
        for (RigCurve& curve : curves) curve.values.push_back(row[curve.component] * factor);
    }
}

// All but its parent.
Posture Rig::stored_posture(const Body& body, size_t frame) const {
    const Transform& rest = stored_nodes_[body.node].rest;
    Posture posture = {{}, rest, rest.rotation, Vec3(0)};
    for (const size_t index : body.curves) {
        const RigCurve& curve = curves_[index];
        switch (curve.property) {
            case Property::translation: posture.local.translation[curve.component] += curve.at(frame); break;
            case Property::rotation: posture.projection[curve.component] = curve.at(frame); break;
            case Property::scale: posture.local.scale[curve.component] = curve.at(frame); break;
            case Property::weights: return {{}, {{curve.at(frame), 0, 0}}};
            case Property::visibility:
            case Property::vertices: break;
        }
    }
    posture.local.scale += body.swelling(frame);
    posture.local.rotation = rest.rotation * unproject(posture.projection);
    return posture;
}

void Rig::pose(size_t first_body, size_t end_body) {
    std::vector<char> is_mounted;
    for (const Body& body : std::span(bodies_).subspan(first_body, end_body - first_body))
        is_mounted.push_back(body.mounting.stored.linear != Mat3(1) || body.mounting.stored.offset != Vec3(0));
    for (size_t frame = 0; frame < times_.size(); frame++) {
        for (size_t index = first_body; index < end_body; index++) {
            const Body& body = bodies_[index];
            Affine world(stored_posture(body, frame).local);
            if (is_mounted[index - first_body]) world = body.mounting.stored * world;
            world_[frame * bodies_.size() + index].stored =
                body.parent < 0 ? world : stored_world(body.parent, frame) * world;
        }
    }
}

size_t Rig::fullest_frame(size_t body) const {
    const auto volume = [&](size_t frame) { return std::abs(glm::determinant(true_world(body, frame).linear)); };
    size_t fullest = times_.size() / 2;
    for (size_t frame = 0; frame < times_.size(); frame++) {
        if (volume(frame) > 2 * volume(fullest)) fullest = frame;
    }
    return fullest;
}

ProbePlace Rig::place(size_t body, size_t probe, size_t frame) const {
    const BodyProbe& carried = probes_[probe];
    const Affine& world = true_world(body, frame);
    const Vec3 arm = world.linear * carried.arm.truth;
    double factor = 1;
    if (carried.probe.unscaled) {
        const double stretch = std::sqrt(glm::dot(arm, arm) / glm::dot(carried.probe.position, carried.probe.position));
        factor = unscaling(carried.probe, stretch, carried.largest_stretch);
    }
    return {world * carried.origin.truth + arm * factor, carried.origin.stored + carried.arm.stored * factor};
}

std::vector<Affine> Rig::velocities_of(size_t body, size_t frame) const {
    const Body& moved = bodies_[body];
    Posture posture = stored_posture(moved, frame);
    posture.parent =
        moved.parent < 0 ? moved.mounting.stored : stored_world(moved.parent, frame) * moved.mounting.stored;
    std::vector<Affine> result;
    result.reserve(moved.curves.size());
    for (size_t first = 0; first < moved.curves.size(); first += 3) {
        const Property property = curves_[moved.curves[first]].property;
        const std::array<Affine, 3> moves =
            velocities(posture, property == Property::weights ? Property::translation : property);
        for (size_t i = first; i < std::min(first + 3, moved.curves.size()); i++) {
            const double step = pk::clips::step_of(plan_.curves[moved.curves[i]].step);
            result.emplace_back(moves[i - first].linear * step, moves[i - first].offset * step);
        }
    }
    return result;
}

}  // namespace packer::anim
