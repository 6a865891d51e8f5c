// Linear blend skinning as the search sees it: paths of points, and the joints and weights that are to follow them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <glm/ext/matrix_double3x4.hpp>
#include <span>
#include <vector>

#include "lib/scene/math.h"

namespace packer::bones {

// Where points are in each frame. Frame 0 is the rest pose.
struct Paths {
    size_t frames = 1;
    std::vector<Vec3> places;  // each point's path in turn

    size_t points() const { return places.size() / frames; }
    std::span<const Vec3> of(size_t point) const { return {places.data() + point * frames, frames}; }
};

Paths paths_of(const Paths& paths, std::span<const uint32_t> points);
Paths paths_in(const Paths& paths, std::span<const uint32_t> frames);

// A joint's map from the bind pose to one frame: the three rows of its matrix, each as a column here. It is rigid, but
// for that of a loose piece, which may also have an even scale.
using Placement = glm::dmat3x4;
using Track = std::vector<Placement>;  // one for each frame

inline Vec3 place(const Placement& placement, const Vec3& point) { return Vec4(point, 1) * placement; }
inline Mat3 rotation_of(const Placement& placement) { return glm::transpose(Mat3(placement)); }
inline double scale_of(const Placement& placement) { return glm::length(Vec3(placement[0])); }
inline Mat4 matrix_of(const Placement& placement) { return glm::transpose(Mat4(placement)); }
inline Placement placement_of(const Mat4& matrix) { return {glm::transpose(matrix)}; }

bool has_scale(const Track& track);

// The placement with this rotation that takes one point to another.
Placement placement_of(const Mat3& rotation, const Vec3& from, const Vec3& to);

// The rotation that best takes vectors to others, from the sum of to * transpose(from). Vectors on one line leave a
// turn open, which is then taken from `usual`.
Mat3 rotation_from(const Mat3& sums, const Mat3& usual);

// The rigid map that takes weighted points nearest to others (Kabsch, 1976).
class RigidFit {
public:
    void add(const Vec3& from, const Vec3& to, double weight = 1);
    // Points on one line leave a turn open, which is then taken from `usual`.
    Placement solve(const Mat3& usual = Mat3(1)) const;
    // The same with an even scale (Umeyama, 1991). It is never quite zero, so that the rotation stays known.
    Placement solve_with_scale(const Mat3& usual) const;

private:
    Mat3 covariance() const { return products_ - glm::outerProduct(to_sum_, from_sum_) / mass_; }
    Placement through_centres(const Mat3& linear) const;

    Vec3 from_origin_{0}, to_origin_{0};  // the first pair, from which the sums count so that they keep their digits
    Vec3 from_sum_{0}, to_sum_{0};
    Mat3 products_{0};
    double from_squares_ = 0, mass_ = 0;
};

constexpr size_t most_links = 8;

struct Link {
    uint32_t joint = 0;
    double weight = 0;
};

// One point in the bind pose. Its weights are positive and sum to 1.
struct Binding {
    Vec3 position{0};
    size_t count = 0;
    std::array<Link, most_links + 1> slots;  // with room to try one more

    std::span<const Link> links() const { return {slots.data(), count}; }
    std::span<Link> links() { return {slots.data(), count}; }
    double weight_of(uint32_t joint) const;
    void sort_heaviest_first();
    // Shares its weight among the others.
    void unlink(uint32_t joint);
};

inline Binding rigid_binding(const Vec3& position, uint32_t joint) { return {position, 1, {{{joint, 1}}}}; }

struct Skinning {
    std::vector<Track> tracks;      // for each joint
    std::vector<Binding> bindings;  // for each point

    size_t joints() const { return tracks.size(); }
};

inline Vec3 place(const std::vector<Track>& tracks, const Binding& binding, size_t frame) {
    Vec3 sum(0);
    for (const Link& link : binding.links()) sum += link.weight * place(tracks[link.joint][frame], binding.position);
    return sum;
}

Mat4 blend_at(const std::vector<Track>& tracks, const Binding& binding, size_t frame);

// The farthest that each point ever is from its path, and that any point is in each frame.
struct Misses {
    std::vector<double> of_points, of_frames;
};
Misses misses_of(const Paths& paths, const Skinning& skinning);

double worst_miss(const Paths& paths, const Skinning& skinning);

// For each joint, the points that it moves.
std::vector<std::vector<uint32_t>> points_by_joint(const Skinning& skinning);

// For each joint, the middle of its points in the bind pose, each counting as the square of its weight.
std::vector<Vec3> joint_centres(const Skinning& skinning);

void drop_idle_joints(Skinning& skinning);

// Calls `work(0)` to `work(count - 1)` on all threads, in batches, for work that takes microseconds.
void parallel_batches(size_t count, const std::function<void(size_t)>& work);

}  // namespace packer::bones
