#include "lib/mesh/prepare/keep_layers.h"

#include <algorithm>
#include <map>

#include "lib/measure/layers.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Errors are lowered by whole powers of this, so that a mesh does not fall into many parts.
constexpr double error_ratio = 2;

// A piece of up to this many points is refined as a whole: cutting it would lose more on its mirror images and copies.
constexpr size_t most_points_refined_together = 1000;

void refine_small_pieces_whole(const FamilyErrors& refined, std::span<const double> before) {
    DisjointSets sets(refined.errors.size());
    for_each_edge(*refined.family, [&](uint32_t a, uint32_t b) { sets.join(a, b); });
    const Numbering pieces = sets.number();
    std::vector<size_t> sizes(pieces.count());
    std::vector<double> least(pieces.count(), INFINITY);
    for (size_t point = 0; point < before.size(); point++) {
        const uint32_t piece = pieces.numbers[point];
        sizes[piece]++;
        if (refined.errors[point] < before[point]) least[piece] = std::min(least[piece], refined.errors[point]);
    }
    for (size_t point = 0; point < before.size(); point++) {
        const uint32_t piece = pieces.numbers[point];
        if (sizes[piece] <= most_points_refined_together)
            refined.errors[point] = std::min(refined.errors[point], least[piece]);
    }
}

}  // namespace

void keep_layers_apart(const Selection& selection, const Shapes& shapes, std::span<const FamilyErrors> families) {
    std::map<std::pair<int, uint32_t>, std::pair<const Member*, size_t>> members;  // by shape and primitive
    for (size_t family = 0; family < families.size(); family++) {
        for (const Member& member : families[family].family->members)
            members[{member.shape, member.index}] = {&member, family};
    }
    const auto loosest_error = [&](const LayerFace& face) {
        const auto& [member, family] = members.at({shapes.of_mesh[face.mesh], face.primitive});
        double loosest = 0;
        for (const uint32_t vertex : face.vertices)
            loosest = std::max(loosest, families[family].errors[member->point_of_vertex[vertex]]);
        return loosest;
    };
    std::map<size_t, std::vector<double>> errors_before;
    for (const Layering& layering : find_layers(selection.scene, loosest_error)) {
        for (const LayerFace& face : layering.faces) {
            const auto& [member, index] = members.at({shapes.of_mesh[face.mesh], face.primitive});
            if (member->traits.is_named) continue;
            const FamilyErrors& family = families[index];
            errors_before.try_emplace(index, family.errors.begin(), family.errors.end());
            const double wanted = std::max(share_of_gap * layering.gap, family.least);
            for (const uint32_t vertex : face.vertices) {
                double& error = family.errors[member->point_of_vertex[vertex]];
                while (error > wanted) error = std::max(error / error_ratio, family.least);
            }
        }
    }
    for (const auto& [index, before] : errors_before) refine_small_pieces_whole(families[index], before);
}

}  // namespace packer
