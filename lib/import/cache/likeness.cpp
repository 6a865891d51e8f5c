#include "lib/import/cache/likeness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/scene/faces.h"

namespace packer::caches {
namespace {

// The meshes as the cache would list them.
struct RestShape {
    std::vector<std::optional<Vec3>> positions;
    Wiring wiring;
};

RestShape rest_shape(const Scene& scene, std::span<const PairedMesh> paired, size_t vertex_count) {
    RestShape rest;
    rest.positions.resize(vertex_count);
    std::vector<uint32_t> corners;
    for (const PairedMesh& pair : paired) {
        const Mat4 to_file = glm::inverse(pair.from_file);
        for (const Primitive& primitive : scene.meshes[pair.mesh].primitives) {
            for_each_face(primitive, [&](std::span<const uint32_t> face) {
                corners.clear();
                for (const uint32_t vertex : face) {
                    corners.push_back(primitive.cache_points[vertex]);
                    rest.positions[corners.back()] = transform_point(to_file, primitive.positions[vertex]);
                }
                rest.wiring.add_face(corners);
            });
        }
    }
    rest.wiring.sort();
    return rest;
}

// Sums over the vertices, each shape taken about its own centre.
struct Moments {
    double rest = 0, frame = 0;  // of squared lengths
    Mat3 mixed{0};               // of the outer products of frame and rest
};

Moments moments_of(const RestShape& shape, std::span<const Vec3> frame) {
    Vec3 rest_sum(0), frame_sum(0);
    double count = 0;
    for (size_t vertex = 0; vertex < frame.size(); vertex++) {
        if (!shape.positions[vertex]) continue;
        rest_sum += *shape.positions[vertex];
        frame_sum += frame[vertex];
        count++;
    }
    Moments moments;
    for (size_t vertex = 0; vertex < frame.size(); vertex++) {
        if (!shape.positions[vertex]) continue;
        const Vec3 from = *shape.positions[vertex] - rest_sum / count, to = frame[vertex] - frame_sum / count;
        moments.rest += glm::dot(from, from);
        moments.frame += glm::dot(to, to);
        moments.mixed += glm::outerProduct(to, from);
    }
    return moments;
}

// The frame's axis i is the mesh's `axes[i]`, times `signs[i]`.
struct AxisFit {
    std::array<int, 3> axes{0, 1, 2};
    Vec3 signs{1};

    bool operator==(const AxisFit&) const = default;

    bool mirrors() const { return (signs.x * signs.y * signs.z < 0) == (axes[1] == (axes[0] + 1) % 3); }

    // The share of the frame's spread that these axes, at the best scale, leave unexplained.
    double miss(const Moments& moments) const {
        double along = 0;
        for (int axis = 0; axis < 3; axis++) along += signs[axis] * moments.mixed[axes[axis]][axis];
        return along > 0 ? 1 - along / moments.rest * along / moments.frame : 1;
    }

    std::string describe() const {
        const auto name = [&](int axis) { return fmt::format("{}{}", signs[axis] < 0 ? "-" : "", "xyz"[axes[axis]]); };
        const char* known = mirrors() ? ", which is mirrored, as between left and right hands"
                            : *this == AxisFit{{0, 2, 1}, {1, -1, 1}} ? ", as if it had Z up and the mesh Y"
                            : *this == AxisFit{{0, 2, 1}, {1, 1, -1}} ? ", as if it had Y up and the mesh Z"
                                                                      : "";
        return fmt::format("in other axes: it has ({}, {}, {}) for the mesh's (x, y, z){}", name(0), name(1), name(2),
                           known);
    }
};

// A flat mesh fits several alike. So a fit must be clearly better than an earlier one, and mirrors come last.
AxisFit best_fit(const Moments& moments) {
    constexpr double rounding = 1e-6;
    AxisFit best;
    for (const bool mirrors : {false, true}) {
        for (int flips = 0; flips < 8; flips++) {
            AxisFit fit{.signs = {flips & 4 ? -1 : 1, flips & 2 ? -1 : 1, flips & 1 ? -1 : 1}};
            do {
                if (fit.mirrors() == mirrors && fit.miss(moments) < best.miss(moments) / 4 - rounding) best = fit;
            } while (std::ranges::next_permutation(fit.axes).found);
        }
    }
    return best;
}

// In another order, neighbours lie all over the shape.
bool looks_shuffled(const RestShape& shape, std::span<const Vec3> frame, const Moments& moments) {
    constexpr double most_stretch = 3;  // of the mean edge, for the size of the whole
    double at_rest = 0, in_frame = 0;
    for (const uint64_t edge : shape.wiring.edges) {
        const auto from = uint32_t(edge >> 32), to = uint32_t(edge);
        at_rest += glm::distance(*shape.positions[from], *shape.positions[to]);
        in_frame += glm::distance(frame[from], frame[to]);
    }
    return in_frame * std::sqrt(moments.rest) > most_stretch * at_rest * std::sqrt(moments.frame);
}

// Empty if nothing is amiss, or if the frame is too unlike the mesh to tell.
std::string describe_difference(const Moments& moments) {
    constexpr double most_miss = 0.1, least_scale = 2;  // a pose is seldom twice or half the size of another
    if (!(moments.rest > 0 && moments.frame > 0)) return "";
    const AxisFit fit = best_fit(moments);
    if (!(fit.miss(moments) < most_miss)) return "";
    std::vector<std::string> differences;
    if (fit != AxisFit()) differences.push_back(fit.describe());
    const double scale = std::sqrt(moments.frame / moments.rest);
    if (scale > least_scale || scale < 1 / least_scale)
        differences.push_back(fmt::format("in another unit: it is {:.4g} times as large", scale));
    return fmt::format("{}", fmt::join(differences, "; and "));
}

}  // namespace

void check_likeness(const Scene& scene, std::span<const PairedMesh> paired, const Frames& frames, Source& source) {
    const RestShape rest = rest_shape(scene, paired, frames.vertex_count());
    const std::string mesh_file = source.path().string();
    const Agreement agreement = compare_wiring(rest.wiring, frames.wiring);
    if (agreement == Agreement::other_order)
        throw Error("this frame has other faces than " + mesh_file +
                    ": a cache needs the same vertices in the same order");
    if (agreement == Agreement::other_faces)
        source.warn(frames.first_file,
                    "some of its faces are not those of " + mesh_file + "; only its positions are read");

    const Moments moments = moments_of(rest, frames.positions.front());
    if (const std::string difference = describe_difference(moments); !difference.empty()) {
        source.warn(frames.first_file,
                    "its first frame looks like the mesh " + difference + ". Export both with the same settings");
    } else if (looks_shuffled(rest, frames.positions.front(), moments)) {
        source.warn(frames.first_file,
                    "its first frame tears the mesh apart, as if its vertices were in another order than those of " +
                        mesh_file);
    }
}

}  // namespace packer::caches
