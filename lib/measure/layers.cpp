#include "lib/measure/layers.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/measure/box_tree.h"
#include "lib/scene/bounds.h"
#include "lib/scene/posing.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

// Of the angle between layers. A flat decal on a faceted wall slants, but it has a material or a mesh of its own.
constexpr double least_cosine = 0.996, least_cosine_of_a_decal = 0.85;

// Faces that are nearer than this share of the smaller one's size were meant to touch, as stacked crates are.
constexpr double least_gap_per_size = 1e-5;

constexpr double least_overlap = 0.02;         // of the smaller triangle's area
constexpr size_t most_visits = 1024;           // so that a heap of faces takes no quadratic time
constexpr size_t most_copied_faces = 1 << 20;  // of instances after a mesh's first

// A triangle in world space.
struct LayerSheet {
    LayerFace face;
    std::array<Vec3, 3> corners;
    Vec3 normal;
    double area = 0;
    double noise = 0;  // how far rounding to the source's floats may have moved it along its normal
};

void add_sheets(const Primitive& primitive, const Stance& stance, LayerFace face, std::vector<LayerSheet>& sheets) {
    constexpr double float_rounding = std::numeric_limits<float>::epsilon() / 2;
    const std::vector<uint32_t> triangles = triangulate(primitive);
    for (size_t first = 0; first < triangles.size(); first += 3) {
        std::copy_n(&triangles[first], 3, face.vertices.begin());
        LayerSheet sheet{face};
        Mat4 matrix(1);
        Vec3 largest(0);
        for (size_t corner = 0; corner < 3; corner++) {
            const Vec3& position = primitive.positions[face.vertices[corner]];
            matrix = stance.matrix_of(primitive, face.vertices[corner]);
            sheet.corners[corner] = transform_point(matrix, position);
            largest = glm::max(largest, glm::abs(position));
        }
        const Vec3 cross = glm::cross(sheet.corners[1] - sheet.corners[0], sheet.corners[2] - sheet.corners[0]);
        sheet.area = glm::length(cross) / 2;
        sheet.normal = cross / (2 * sheet.area) * (glm::determinant(Mat3(matrix)) < 0 ? -1.0 : 1.0);
        sheet.noise = float_rounding * glm::dot(glm::abs(sheet.normal * Mat3(matrix)), largest);
        if (sheet.area > 0) sheets.push_back(sheet);
    }
}

std::vector<LayerSheet> gather_sheets(const Scene& scene) {
    const std::vector<Mat4> world = world_matrices(unhidden(scene.nodes));
    std::vector<LayerSheet> sheets;
    std::vector<size_t> sheets_of_mesh(scene.meshes.size());
    size_t copied = 0;
    for (const Instance& instance : instances_of(scene)) {
        size_t& count = sheets_of_mesh[instance.mesh];
        copied += count;
        if (count > 0 && copied > most_copied_faces) continue;
        const size_t before = sheets.size();
        const Stance stance = stance_of(scene, instance, world);
        const std::vector<Primitive>& primitives = scene.meshes[instance.mesh].primitives;
        for (uint32_t index = 0; index < primitives.size(); index++)
            add_sheets(primitives[index], stance, {instance.node, instance.mesh, index}, sheets);
        count = sheets.size() - before;
    }
    return sheets;
}

// A triangle that has been cut three times. Each cut adds a corner, or at most doubles them if rounding has its way.
using CutTriangle = std::array<Vec3, 24>;

// The part of `upper` that is straight over or under `lower`, after Sutherland and Hodgman. `room` holds it.
std::span<const Vec3> part_over(const LayerSheet& upper, const LayerSheet& lower, std::array<CutTriangle, 2>& room) {
    std::span<const Vec3> polygon = upper.corners;
    for (size_t side = 0; side < 3 && !polygon.empty(); side++) {
        const Vec3 start = lower.corners[side],
                   inward = glm::cross(lower.normal, lower.corners[(side + 1) % 3] - start);
        Vec3* inside = room[side % 2].data();
        size_t count = 0;
        for (size_t corner = 0; corner < polygon.size(); corner++) {
            const Vec3 &from = polygon[corner], &to = polygon[corner + 1 < polygon.size() ? corner + 1 : 0];
            const double from_depth = glm::dot(from - start, inward), to_depth = glm::dot(to - start, inward);
            if (from_depth >= 0) inside[count++] = from;
            if (from_depth * to_depth < 0) inside[count++] = glm::mix(from, to, from_depth / (from_depth - to_depth));
        }
        polygon = {inside, count};
    }
    return polygon;
}

bool are_parallel_enough(const LayerSheet& a, const LayerSheet& b) {
    const double cosine = glm::dot(a.normal, b.normal);
    const bool are_apart =
        a.face.node != b.face.node || a.face.mesh != b.face.mesh || a.face.primitive != b.face.primitive;
    return std::abs(cosine) >= least_cosine || (are_apart && cosine >= least_cosine_of_a_decal);
}

// The least distance between two layers. Nothing if they are none: if they slant, touch, cross or hardly overlap, or
// if they face each other across a slit.
std::optional<double> gap_between(const LayerSheet& small, const LayerSheet& large) {
    if (!are_parallel_enough(small, large)) return std::nullopt;
    if (std::ranges::find_first_of(small.corners, large.corners) != small.corners.end()) return std::nullopt;
    std::array<CutTriangle, 2> room;
    const std::span<const Vec3> overlap = part_over(small, large, room);
    double area = 0, lowest = INFINITY, highest = -INFINITY;
    for (size_t corner = 0; corner < overlap.size(); corner++) {
        const double height = glm::dot(overlap[corner] - large.corners[0], large.normal);
        lowest = std::min(lowest, height), highest = std::max(highest, height);
        if (corner >= 2)
            area += glm::length(glm::cross(overlap[corner - 1] - overlap[0], overlap[corner] - overlap[0])) / 2;
    }
    const double gap = glm::dot(small.normal, large.normal) > 0 ? std::max(lowest, -highest) : -highest;
    const double least_gap = std::max(small.noise + large.noise, least_gap_per_size * std::sqrt(small.area));
    return area >= least_overlap * small.area && gap > least_gap ? std::optional(gap) : std::nullopt;
}

}  // namespace

std::vector<Layering> find_layers(const Scene& scene, const std::function<double(const LayerFace&)>& error_of) {
    const std::vector<LayerSheet> sheets = gather_sheets(scene);
    std::vector<Box> boxes(sheets.size());
    for (size_t index = 0; index < sheets.size(); index++) {
        const LayerSheet& sheet = sheets[index];
        const Vec3 reach = error_of(sheet.face) / share_of_gap * glm::abs(sheet.normal);
        for (const Vec3& corner : sheet.corners) boxes[index].add(corner - reach), boxes[index].add(corner + reach);
    }
    const BoxTree tree(boxes);

    // Each pair is found from its smaller triangle, which has the fewer neighbours.
    const auto find_around = [&](uint32_t small, std::vector<Layering>& found) {
        size_t visits = 0;
        tree.overlapping(boxes[small], [&](uint32_t large) {
            const bool is_larger = std::pair(sheets[small].area, small) < std::pair(sheets[large].area, large);
            const std::optional<double> gap = is_larger ? gap_between(sheets[small], sheets[large]) : std::nullopt;
            if (gap) found.push_back({{sheets[small].face, sheets[large].face}, *gap});
            return ++visits < most_visits;
        });
    };
    constexpr size_t run = 4096;
    std::vector<std::vector<Layering>> runs((sheets.size() + run - 1) / run);
    parallel_for(runs.size(), [&](size_t index) {
        const size_t end = std::min((index + 1) * run, sheets.size());
        for (uint32_t small = index * run; small < end; small++) find_around(small, runs[index]);
    });
    std::vector<Layering> all;
    for (const std::vector<Layering>& found : runs) all.insert(all.end(), found.begin(), found.end());
    return all;
}

}  // namespace packer
