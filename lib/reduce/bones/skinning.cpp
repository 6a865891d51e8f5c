#include "lib/reduce/bones/skinning.h"

#include <algorithm>

#include "lib/base/parallel.h"

namespace packer::bones {

Paths paths_of(const Paths& paths, std::span<const uint32_t> points) {
    Paths part{paths.frames};
    part.places.reserve(points.size() * paths.frames);
    for (const uint32_t point : points)
        part.places.insert(part.places.end(), paths.of(point).begin(), paths.of(point).end());
    return part;
}

Paths paths_in(const Paths& paths, std::span<const uint32_t> frames) {
    Paths part{frames.size()};
    part.places.reserve(paths.points() * frames.size());
    for (size_t point = 0; point < paths.points(); point++) {
        for (const uint32_t frame : frames) part.places.push_back(paths.of(point)[frame]);
    }
    return part;
}

bool has_scale(const Track& track) {
    constexpr double rounding = 1e-9;
    return std::ranges::any_of(track,
                               [](const Placement& placement) { return std::abs(scale_of(placement) - 1) > rounding; });
}

Placement placement_of(const Mat3& rotation, const Vec3& from, const Vec3& to) {
    Mat4 matrix(rotation);
    matrix[3] = Vec4(to - rotation * from, 1);
    return placement_of(matrix);
}

Mat3 rotation_from(const Mat3& sums, const Mat3& usual) {
    constexpr double tie_break = 1e-9;
    const double size = glm::length(sums[0]) + glm::length(sums[1]) + glm::length(sums[2]);
    const SingularVectors axes = singular_vectors(size > 0 ? sums / size + tie_break * usual : usual);
    return axes.left * glm::transpose(axes.right);
}

void RigidFit::add(const Vec3& from, const Vec3& to, double weight) {
    if (mass_ == 0) from_origin_ = from, to_origin_ = to;
    const Vec3 source = weight * (from - from_origin_), target = to - to_origin_;
    from_sum_ += source;
    from_squares_ += glm::dot(source, from - from_origin_);
    to_sum_ += weight * target;
    products_ += glm::outerProduct(target, source);
    mass_ += weight;
}

Placement RigidFit::through_centres(const Mat3& linear) const {
    return placement_of(linear, from_origin_ + from_sum_ / mass_, to_origin_ + to_sum_ / mass_);
}

Placement RigidFit::solve(const Mat3& usual) const {
    if (mass_ == 0) return placement_of(usual, Vec3(0), Vec3(0));
    return through_centres(rotation_from(covariance(), usual));
}

Placement RigidFit::solve_with_scale(const Mat3& usual) const {
    constexpr double least_scale = 1e-7;
    const Mat3 rotation = rotation_of(solve(usual)), aligned = glm::transpose(rotation) * covariance();
    const double spread = from_squares_ - glm::dot(from_sum_, from_sum_) / mass_;
    const double scale = spread > 0 ? (aligned[0][0] + aligned[1][1] + aligned[2][2]) / spread : 1;
    return through_centres(std::max(scale, least_scale) * rotation);
}

double Binding::weight_of(uint32_t joint) const {
    for (const Link& link : links()) {
        if (link.joint == joint) return link.weight;
    }
    return 0;
}

void Binding::sort_heaviest_first() {
    for (size_t next = 1; next < count; next++) {
        for (size_t i = next; i > 0 && slots[i].weight > slots[i - 1].weight; i--) std::swap(slots[i], slots[i - 1]);
    }
}

void Binding::unlink(uint32_t joint) {
    const auto is_gone = [&](const Link& link) { return link.joint == joint; };
    count = std::remove_if(slots.begin(), slots.begin() + count, is_gone) - slots.begin();
    double total = 0;
    for (const Link& link : links()) total += link.weight;
    for (Link& link : links()) link.weight = total > 0 ? link.weight / total : 1.0 / double(count);
}

Mat4 blend_at(const std::vector<Track>& tracks, const Binding& binding, size_t frame) {
    Placement blend(0);
    for (const Link& link : binding.links()) blend += link.weight * tracks[link.joint][frame];
    return matrix_of(blend);
}

Misses misses_of(const Paths& paths, const Skinning& skinning) {
    Misses misses{std::vector(paths.points(), 0.0), std::vector(paths.frames, 0.0)};
    for (size_t point = 0; point < paths.points(); point++) {
        for (size_t frame = 0; frame < paths.frames; frame++) {
            const double miss =
                glm::distance(place(skinning.tracks, skinning.bindings[point], frame), paths.of(point)[frame]);
            misses.of_points[point] = std::max(misses.of_points[point], miss);
            misses.of_frames[frame] = std::max(misses.of_frames[frame], miss);
        }
    }
    return misses;
}

double worst_miss(const Paths& paths, const Skinning& skinning) {
    return std::ranges::max(misses_of(paths, skinning).of_frames);
}

std::vector<std::vector<uint32_t>> points_by_joint(const Skinning& skinning) {
    std::vector<std::vector<uint32_t>> points(skinning.joints());
    for (uint32_t point = 0; point < skinning.bindings.size(); point++) {
        for (const Link& link : skinning.bindings[point].links()) points[link.joint].push_back(point);
    }
    return points;
}

std::vector<Vec3> joint_centres(const Skinning& skinning) {
    std::vector<Vec4> sums(skinning.joints(), Vec4(0));
    for (const Binding& binding : skinning.bindings) {
        for (const Link& link : binding.links())
            sums[link.joint] += link.weight * link.weight * Vec4(binding.position, 1);
    }
    std::vector<Vec3> centres;
    centres.reserve(sums.size());
    for (const Vec4& sum : sums) centres.push_back(sum.w > 0 ? Vec3(sum) / sum.w : Vec3(0));
    return centres;
}

void drop_idle_joints(Skinning& skinning) {
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning);
    std::vector<Track> kept;
    std::vector<uint32_t> numbers;
    for (size_t joint = 0; joint < points.size(); joint++) {
        numbers.push_back(uint32_t(kept.size()));
        if (!points[joint].empty()) kept.push_back(std::move(skinning.tracks[joint]));
    }
    skinning.tracks = std::move(kept);
    for (Binding& binding : skinning.bindings) {
        for (Link& link : binding.links()) link.joint = numbers[link.joint];
    }
}

void parallel_batches(size_t count, const std::function<void(size_t)>& work) {
    constexpr size_t batch = 64;
    parallel_for((count + batch - 1) / batch, [&](size_t index) {
        for (size_t item = index * batch; item < std::min(count, (index + 1) * batch); item++) work(item);
    });
}

}  // namespace packer::bones
