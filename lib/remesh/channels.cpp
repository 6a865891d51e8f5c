#include "lib/remesh/channels.h"

#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "lib/scene/posing.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

void store_vector(const Vec3& vector, double* values) { std::copy_n(glm::value_ptr(vector), 3, values); }

// A direction without length says nothing.
double turn_from(const Vec3& source, const Vec3& result) {
    if (source == Vec3(0)) return 0;
    return result == Vec3(0) ? 180 : degrees_between(source, result);
}

// A screen magnifies differences of dark colours, about as a square root does.
double dark_difference(double a, double b) {
    return std::abs(std::sqrt(std::max(a, 0.0)) - std::sqrt(std::max(b, 0.0))) / 2;
}

double range_of(const Attribute& attribute, std::span<const uint32_t> vertices) {
    Box box;
    for (const uint32_t vertex : vertices) {
        for (const double value : attribute.row(vertex)) {
            if (std::isfinite(value)) box.add(Vec3(value));
        }
    }
    return box.longest_side();
}

}  // namespace

VertexChannels::VertexChannels(const Primitive& primitive, std::span<const Replica> replicas) : primitive_(primitive) {
    for (uint32_t replica = 0; replica < replicas.size(); replica++) {
        places_.push_back({replicas[replica].to_mesh, {}, replicas[replica].is_back});
        first_channels_.push_back(channels_.size());
        for (uint32_t attribute = 0; attribute < primitive.attributes.size(); attribute++)
            add_channels(attribute, replica, replicas[replica]);
    }
    first_channels_.push_back(channels_.size());
}

void VertexChannels::add_channels(uint32_t index, uint32_t replica, const Replica& place) {
    const Attribute& attribute = primitive_.attributes[index];
    const auto add = [&](Kind kind, size_t width) -> Channel& {
        width_ += width;
        return channels_.emplace_back(Channel{kind, index, replica, uint32_t(width_ - width), uint32_t(width)});
    };
    switch (attribute.semantic) {
        case Semantic::position: add(Kind::offset, 3); break;
        case Semantic::normal:
        case Semantic::tangent:
            add(attribute.target < 0 ? Kind::direction : Kind::turn, 3);
            if (attribute.width > 3) add(Kind::label, attribute.width - 3).first_column = 3;
            break;
        case Semantic::uv: add(Kind::uv, attribute.width); break;
        case Semantic::color: add(Kind::color, attribute.width); break;
        case Semantic::custom: {
            Channel& channel = add(attribute.integer ? Kind::label : Kind::number, attribute.width);
            if (const double range = range_of(attribute, place.vertices); range > 0) channel.scale = 1 / range;
            break;
        }
        case Semantic::joints: break;
        case Semantic::weights: {
            std::set<uint32_t> joints;
            for (const uint32_t vertex : place.vertices)
                for_each_link(primitive_, vertex, [&](uint32_t joint, double) { joints.insert(joint); });
            add(Kind::links, joints.size()).joints.assign(joints.begin(), joints.end());
        }
    }
}

void VertexChannels::read(std::span<const Replica> replicas, uint32_t corner, double* row) const {
    for (const Channel& channel : channels_) {
        const uint32_t vertex = replicas[channel.replica].vertices[corner];
        double* values = row + channel.first;
        if (channel.kind == Kind::links) {
            std::fill_n(values, channel.width, 0);
            for_each_link(primitive_, vertex, [&](uint32_t joint, double weight) {
                values[std::ranges::lower_bound(channel.joints, joint) - channel.joints.begin()] += weight;
            });
            continue;
        }
        const auto source =
            primitive_.attributes[channel.attribute].row(vertex).subspan(channel.first_column, channel.width);
        std::ranges::transform(source, values, [](double value) { return std::isfinite(value) ? value : 0; });
        if (channel.kind == Kind::direction) store_vector(unit_or_zero(glm::make_vec3(values)), values);
        if (channel.kind == Kind::offset)
            store_vector(glm::inverse(Mat3(places_[channel.replica].to_mesh)) * glm::make_vec3(values), values);
    }
}

void VertexChannels::write_links(const Channel& channel, const double* row, Primitive& result) const {
    const auto joints = std::ranges::find(result.attributes, Semantic::joints, &Attribute::semantic);
    Attribute& weights = result.attributes[channel.attribute];
    const size_t end = weights.values.size() + weights.width;
    for (uint32_t i = 0; i < channel.width; i++) {
        if (row[channel.first + i] == 0) continue;
        joints->values.push_back(channel.joints[i]);
        weights.values.push_back(row[channel.first + i]);
    }
    weights.values.resize(end);
    if (joints != result.attributes.end()) joints->values.resize(end);
}

void VertexChannels::write(const double* row, size_t replica, Primitive& result) const {
    for (size_t index = first_channels_[replica]; index < first_channels_[replica + 1]; index++) {
        const Channel& channel = channels_[index];
        std::vector<double>& values = result.attributes[channel.attribute].values;
        if (channel.kind == Kind::links) {
            write_links(channel, row, result);
            continue;
        }
        values.insert(values.end(), row + channel.first, row + channel.first + channel.width);
        if (channel.kind == Kind::offset)
            store_vector(Mat3(places_[replica].to_mesh) * glm::make_vec3(row + channel.first),
                         &values[values.size() - 3]);
    }
}

void VertexChannels::keep_heaviest_links(const Channel& channel, double* row) const {
    const std::span weights(row + channel.first, channel.width);
    const auto is_link = [](double weight) { return weight > 0; };
    const auto rank = [](double weight) { return weight > 0 ? weight : 2; };
    for (auto count = std::ranges::count_if(weights, is_link); count > primitive_.attributes[channel.attribute].width;
         count--)
        *std::ranges::min_element(weights, {}, rank) = 0;
    double total = 0;
    for (const double weight : weights) total += weight;
    for (double& weight : weights) weight /= total;
}

void VertexChannels::settle(const Blend& blend, double* row) const {
    const auto [a, b, c] = blend.rows;
    const double* heaviest = blend.weights.x > 0.4 ? a : blend.weights.y > blend.weights.z ? b : c;
    for (size_t i = 0; i < width_; i++) row[i] = a[i] == b[i] && a[i] == c[i] ? a[i] : blend.value(i);
    for (const Channel& channel : channels_) {
        double* values = row + channel.first;
        if (channel.kind == Kind::direction) store_vector(unit_or_zero(glm::make_vec3(values)), values);
        if (channel.kind == Kind::label) std::copy_n(heaviest + channel.first, channel.width, values);
        if (channel.kind == Kind::links) keep_heaviest_links(channel, row);
    }
}

// Exporters that work out each corner on its own leave the noise of floats in UVs and colours.
bool VertexChannels::Channel::is_equal(const double* a, const double* b) const {
    const double noise = kind == Kind::uv || kind == Kind::color ? 1.5e-6 : 0;
    return std::equal(a + first, a + first + width, b + first,
                      [&](double own, double other) { return std::abs(own - other) <= noise; });
}

bool VertexChannels::are_alike(const double* a, const double* b) const {
    return std::ranges::all_of(channels_, [&](const Channel& channel) {
        return channel.kind == Kind::direction || channel.kind == Kind::turn || channel.is_equal(a, b);
    });
}

bool VertexChannels::move_alike(const double* a, const double* b) const {
    return std::ranges::all_of(channels_, [&](const Channel& channel) {
        return (channel.kind != Kind::offset && channel.kind != Kind::links) || channel.is_equal(a, b);
    });
}

double VertexChannels::turn_between(const double* a, const double* b) const {
    double most = 0;
    for (const Channel& channel : channels_) {
        if (channel.kind != Kind::direction && channel.kind != Kind::turn) continue;
        const Vec3 first = glm::make_vec3(a + channel.first), second = glm::make_vec3(b + channel.first);
        most = std::max(most, glm::degrees(glm::distance(first, second)));
    }
    return most;
}

SurfaceErrors VertexChannels::compare(const Blend& source, const Blend& result, bool with_directions) const {
    constexpr double label_noise = 1e-5;
    const Vec3 gap = point_at(result.points, result.weights) - point_at(source.points, source.weights);
    SurfaceErrors errors{glm::length(gap)};
    const auto raise = [](double& worst, double error) { worst = std::max(worst, error); };
    for (const Channel& channel : channels_) {
        const auto difference = [&] { return result.vector(channel.first) - source.vector(channel.first); };
        const auto farthest = [&] {
            double most = 0;
            for (size_t i = channel.first; i < channel.first + channel.width; i++)
                raise(most, std::abs(result.value(i) - source.value(i)));
            return most;
        };
        switch (channel.kind) {
            case Kind::offset: raise(errors.distance, glm::length(gap + difference())); break;
            case Kind::direction:
                if (with_directions)
                    raise(errors.normal, turn_from(source.vector(channel.first), result.vector(channel.first)));
                break;
            case Kind::turn:
                if (with_directions) raise(errors.normal, glm::degrees(glm::length(difference())));
                break;
            case Kind::label:
                if (farthest() > label_noise) errors.color = INFINITY;
                break;
            case Kind::uv: raise(errors.uvs[primitive_.attributes[channel.attribute].set > 0], farthest()); break;
            case Kind::number: raise(errors.color, farthest() * channel.scale); break;
            case Kind::color:
                raise(errors.color, farthest());
                for (size_t i = channel.first; i < channel.first + 3 && channel.width >= 3; i++)
                    raise(errors.color, dark_difference(result.value(i), source.value(i)));
                break;
            case Kind::links: raise(errors.weight, farthest()); break;
        }
    }
    return errors;
}

PosedGap VertexChannels::gap_between(const Blend& source, const Blend& result, uint32_t replica) const {
    const std::span own(channels_.data() + first_channels_[replica], channels_.data() + first_channels_[replica + 1]);
    const auto links = std::ranges::find(own, Kind::links, &Channel::kind);
    const bool is_skinned = links != own.end() && links->width > 0;
    const Mat4& to_mesh = places_[replica].to_mesh;
    PosedGap gap;
    for (uint32_t link = 0; link < (is_skinned ? links->width : 1); link++) {
        Blend from = source, to = result;
        for (int k = 0; k < 3 && is_skinned; k++) {
            from.weights[k] *= source.rows[k][links->first + link];
            to.weights[k] *= result.rows[k][links->first + link];
        }
        if (from.weights == Vec3(0) && to.weights == Vec3(0)) continue;
        const uint32_t joint = is_skinned ? links->joints[link] : 0;
        const Vec3 shift = point_at(to.points, to.weights) - point_at(from.points, from.weights);
        gap.terms.push_back({joint, -1, to_mesh * Vec4(shift, glm::dot(to.weights - from.weights, Vec3(1)))});
        for (const Channel& channel : own) {
            const Vec3 offset =
                channel.kind == Kind::offset ? to.vector(channel.first) - from.vector(channel.first) : Vec3(0);
            if (offset != Vec3(0))
                gap.terms.push_back(
                    {joint, primitive_.attributes[channel.attribute].target, to_mesh * Vec4(offset, 0)});
        }
    }
    return gap;
}

double VertexChannels::compare_posed(const Blend& source, const Blend& result, const Poses& poses,
                                     double enough) const {
    double longest = 0;
    for (uint32_t replica = 0; replica < places_.size() && longest <= enough; replica++) {
        const PosedGap gap = gap_between(source, result, replica);
        const double unit = glm::length(Vec3(places_[replica].to_mesh[0]));
        if (gap.terms.size() > 1) longest = std::max(longest, poses.longest(gap, enough * unit) / unit);
    }
    return longest;
}

}  // namespace packer
