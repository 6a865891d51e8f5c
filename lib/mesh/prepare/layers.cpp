#include "lib/mesh/prepare/layers.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/measure/box_tree.h"
#include "lib/scene/posing.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

// Each of two layers may move by this share of their gap.
constexpr double share_of_gap = 0.25;

// Errors are lowered by whole powers of this, so that a mesh does not fall into many parts.
constexpr double error_ratio = 4;

constexpr double least_cosine = 0.996;         // of the angle between layers: 5 degrees
constexpr double least_overlap = 0.02;         // of the smaller triangle's area
constexpr size_t most_visits = 1024;           // so that a heap of faces takes no quadratic time
constexpr size_t most_copied_faces = 1 << 20;  // of instances after a mesh's first

// A triangle in world space.
struct Sheet {
    std::array<Vec3, 3> corners;
    std::array<uint32_t, 3> points;
    uint32_t family;
    Vec3 normal;
    double area;
};

bool is_shown(const Scene& scene, const Instance& instance) {
    return instance.node < 0 ? scene.nodes.empty() : scene.nodes[instance.node].mesh == instance.mesh;
}

void add_sheets(const Member& member, const Stance& stance, uint32_t family, std::vector<Sheet>& sheets) {
    const Primitive& primitive = *member.primitive;
    const std::vector<uint32_t> triangles = triangulate(primitive);
    for (size_t first = 0; first < triangles.size(); first += 3) {
        Sheet sheet{.family = family};
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = triangles[first + corner];
            sheet.corners[corner] = transform_point(stance.matrix_of(primitive, vertex), primitive.positions[vertex]);
            sheet.points[corner] = member.point_of_vertex[vertex];
        }
        const Vec3 cross = glm::cross(sheet.corners[1] - sheet.corners[0], sheet.corners[2] - sheet.corners[0]);
        sheet.area = glm::length(cross) / 2;
        sheet.normal = cross / (2 * sheet.area);
        if (sheet.area > 0) sheets.push_back(sheet);
    }
}

std::vector<Sheet> gather_sheets(const Selection& selection, const Shapes& shapes,
                                 std::span<const FamilyErrors> families) {
    std::vector<Sheet> sheets;
    size_t copied = 0;
    for (uint32_t family = 0; family < families.size(); family++) {
        for (const Member& member : families[family].family->members) {
            if (member.traits.is_named) continue;
            const size_t first = sheets.size();
            for (const Instance& instance : shapes.list[member.shape].instances) {
                if (!is_shown(selection.scene, instance)) continue;
                if (sheets.size() > first && (copied += member.primitive->face_sizes.size()) > most_copied_faces) break;
                add_sheets(member, stance_of(selection.scene, instance, selection.unhidden_world), family, sheets);
            }
        }
    }
    return sheets;
}

// The part of `upper` that is straight over or under `lower`, after Sutherland and Hodgman.
std::vector<Vec3> part_over(const Sheet& upper, const Sheet& lower) {
    std::vector<Vec3> polygon(upper.corners.begin(), upper.corners.end());
    for (size_t side = 0; side < 3; side++) {
        const Vec3 start = lower.corners[side],
                   inward = glm::cross(lower.normal, lower.corners[(side + 1) % 3] - start);
        std::vector<Vec3> inside;
        for (size_t corner = 0; corner < polygon.size(); corner++) {
            const Vec3 &from = polygon[corner], &to = polygon[(corner + 1) % polygon.size()];
            const double from_depth = glm::dot(from - start, inward), to_depth = glm::dot(to - start, inward);
            if (from_depth >= 0) inside.push_back(from);
            if (from_depth * to_depth < 0) inside.push_back(glm::mix(from, to, from_depth / (from_depth - to_depth)));
        }
        polygon = std::move(inside);
    }
    return polygon;
}

// The least distance between two layers. Nothing if they are none: if they slant, touch, cross or hardly overlap.
std::optional<double> gap_between(const Sheet& small, const Sheet& large) {
    if (std::abs(glm::dot(small.normal, large.normal)) < least_cosine) return std::nullopt;
    if (std::ranges::find_first_of(small.corners, large.corners) != small.corners.end()) return std::nullopt;
    const std::vector<Vec3> overlap = part_over(small, large);
    double area = 0, lowest = INFINITY, highest = -INFINITY;
    for (size_t corner = 0; corner < overlap.size(); corner++) {
        const double height = glm::dot(overlap[corner] - large.corners[0], large.normal);
        lowest = std::min(lowest, height), highest = std::max(highest, height);
        if (corner >= 2)
            area += glm::length(glm::cross(overlap[corner - 1] - overlap[0], overlap[corner] - overlap[0])) / 2;
    }
    // Faces that were modelled in one plane are this far apart by the rounding of the source's floats.
    const double noise = 4 * std::numeric_limits<float>::epsilon() * glm::length(small.corners[0]);
    const double gap = std::max(lowest, -highest);
    return area >= least_overlap * small.area && gap > noise ? std::optional(gap) : std::nullopt;
}

struct Layering {
    uint32_t small, large;
    double gap;
};

// Each pair is found from its smaller triangle, which has the fewer neighbours.
std::vector<std::vector<Layering>> find_layers(const std::vector<Sheet>& sheets,
                                               std::span<const FamilyErrors> families) {
    std::vector<Box> boxes(sheets.size());
    for (size_t index = 0; index < sheets.size(); index++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const Sheet& sheet = sheets[index];
            const double reach = families[sheet.family].errors[sheet.points[corner]] / share_of_gap;
            boxes[index].add(sheet.corners[corner] - reach * glm::abs(sheet.normal));
            boxes[index].add(sheet.corners[corner] + reach * glm::abs(sheet.normal));
        }
    }
    const BoxTree tree(boxes);
    constexpr size_t run = 4096;
    std::vector<std::vector<Layering>> found((sheets.size() + run - 1) / run);
    parallel_for(found.size(), [&](size_t part) {
        for (uint32_t small = part * run; small < std::min((part + 1) * run, sheets.size()); small++) {
            size_t visits = 0;
            tree.overlapping(boxes[small], [&](uint32_t large) {
                if (std::pair(sheets[small].area, small) < std::pair(sheets[large].area, large)) {
                    if (const auto gap = gap_between(sheets[small], sheets[large]))
                        found[part].push_back({small, large, *gap});
                }
                return ++visits < most_visits;
            });
        }
    });
    return found;
}

}  // namespace

void keep_layers_apart(const Selection& selection, const Shapes& shapes, std::span<const FamilyErrors> families) {
    const std::vector<Sheet> sheets = gather_sheets(selection, shapes, families);
    const auto refine = [&](const Sheet& sheet, double wanted) {
        const FamilyErrors& family = families[sheet.family];
        for (const uint32_t point : sheet.points) {
            double& error = family.errors[point];
            while (error > std::max(wanted, family.least)) error = std::max(error / error_ratio, family.least);
        }
    };
    for (const std::vector<Layering>& layerings : find_layers(sheets, families)) {
        for (const Layering& layering : layerings) {
            refine(sheets[layering.small], share_of_gap * layering.gap);
            refine(sheets[layering.large], share_of_gap * layering.gap);
        }
    }
}

}  // namespace packer
