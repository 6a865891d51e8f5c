// After Gottschalk, Lin and Manocha, "OBBTree".
#include "lib/measure/nearest_facets.h"

#include <cmath>

namespace packer {
namespace {

std::vector<Box> upright_boxes(const std::vector<Triangle>& facets) {
    std::vector<Box> boxes(facets.size());
    for (size_t index = 0; index < facets.size(); index++) {
        for (const Vec3& corner : facets[index]) boxes[index].add(corner);
    }
    return boxes;
}

// At right angles: along `edge`, and as near to `normal` as that allows. Either may have no length.
Mat3 axes_along(const Vec3& edge, const Vec3& normal) {
    const Vec3 along = glm::normalize(edge);
    Vec3 across = glm::normalize(glm::cross(normal, along));
    if (!(std::abs(glm::dot(across, along)) < 1e-12))
        across = glm::normalize(glm::cross(std::abs(along.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), along));
    const Mat3 axes(along, across, glm::cross(along, across));
    return std::abs(glm::determinant(axes) - 1) < 1e-12 ? axes : Mat3(1);
}

}  // namespace

NearestFacets::NearestFacets(const std::vector<Triangle>& facets)
    : facets_(facets), origin_(facets.empty() ? Vec3(0) : facets[0][0]), tree_(upright_boxes(facets)) {
    turned_.reserve(tree_.branch_count());
    for (size_t branch = 0; branch < tree_.branch_count(); branch++)
        turned_.push_back(box_around(tree_.indices_in(branch)));
}

// The axes are the means of the facets' longest edges and of their normals, whichever way each points.
NearestFacets::TurnedBox NearestFacets::box_around(std::span<const uint32_t> indices) const {
    const auto add_either_way = [](Vec3& sum, const Vec3& term) { sum += glm::dot(sum, term) < 0 ? -term : term; };
    Vec3 edges(0), normals(0);
    for (const uint32_t index : indices) {
        const auto& [a, b, c] = facets_[index];
        const std::array sides = {b - a, c - b, a - c};
        add_either_way(edges, *std::ranges::max_element(sides, {}, squared_length));
        add_either_way(normals, area_normal(facets_[index]));
    }
    TurnedBox turned{axes_along(edges, normals)};
    for (const uint32_t index : indices) {
        for (const Vec3& corner : facets_[index]) turned.box.add((corner - origin_) * turned.axes);
    }
    return turned;
}

NearestFacets::Found NearestFacets::nearest(const Vec3& point) const {
    const auto least_squared = [&](uint32_t branch) {
        const TurnedBox& turned = turned_[branch];
        const Vec3 own = (point - origin_) * turned.axes;
        return std::max(tree_.distance_squared(branch, point),
                        squared_length(own - glm::clamp(own, turned.box.low, turned.box.high)));
    };
    double best = INFINITY;
    size_t tested = 0;
    tree_.search_by(least_squared, best, [&](uint32_t facet) {
        best = std::min(best, squared_distance(facets_[facet], point));
        tested++;
    });
    return {std::sqrt(best), tested};
}

}  // namespace packer
