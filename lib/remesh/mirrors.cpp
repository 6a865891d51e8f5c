#include "lib/remesh/mirrors.h"

#include <glm/ext/matrix_transform.hpp>
#include <unordered_map>

#include "lib/measure/nearest_points.h"
#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

class Halving {
public:
    Halving(const SheetSource& source, const MirrorRules& rules, int axis, double plane)
        : source_(source), rules_(rules), axis_(axis), plane_(plane), slacks_(source.points.size()) {}

    std::optional<SheetSource> halve() {
        if (!pair_points()) return std::nullopt;
        for (uint32_t corner = 0; corner < source_.corners.size(); corner++) {
            if (!of_edges_
                     .try_emplace(directed_edge_key(source_.corners[corner], source_.corners[next_corner(corner)]),
                                  corner)
                     .second)
                return std::nullopt;
        }
        for (uint32_t first = 0; first < source_.corners.size(); first += 3) {
            const auto [lowest, highest] = std::minmax({side_at(first), side_at(first + 1), side_at(first + 2)});
            if (lowest * highest < 0 || (lowest == 0 && highest == 0) || (highest > 0 && !pair_face(first)))
                return std::nullopt;
        }
        const auto is_close = [&](double slack) { return slack <= rules_.tolerance; };
        if (2 * pairs_.size() != source_.corners.size() || !std::ranges::all_of(slacks_, is_close)) return std::nullopt;
        return make_half();
    }

private:
    Vec3 mirrored(Vec3 point) const {
        point[axis_] = 2 * plane_ - point[axis_];
        return point;
    }
    int side_at(uint32_t corner) const {
        const uint32_t point = source_.corners[corner];
        return images_[point] == point ? 0 : source_.points[point][axis_] > plane_ ? 1 : -1;
    }

    bool pair_points() {
        const NearestPoints nearest(source_.points);
        for (uint32_t point = 0; point < source_.points.size(); point++) {
            const auto [image, distance] = nearest.around(mirrored(source_.points[point]), 1).front();
            const std::optional<Vec3>&own = source_.rules[point].fixed, &other = source_.rules[image].fixed;
            if (distance > rules_.tolerance || own.has_value() != other.has_value() ||
                (own && mirrored(*own) != *other))
                return false;
            images_.push_back(image);
            slacks_[point] = distance;
        }
        for (uint32_t point = 0; point < images_.size(); point++) {
            if (images_[images_[point]] != point) return false;
        }
        return true;
    }

    // The corner that starts the image of an edge. Its end is the image of the edge's start.
    uint32_t image_of_edge(uint32_t corner) const {
        const auto found = of_edges_.find(
            directed_edge_key(images_[source_.corners[next_corner(corner)]], images_[source_.corners[corner]]));
        return found == of_edges_.end() ? pk::none : found->second;
    }

    // Whether `diagonal` is that of a quad whose image has the other one. Its points lose the gap between the two.
    bool rejoins(uint32_t diagonal) {
        const auto twin =
            of_edges_.find(directed_edge_key(source_.corners[next_corner(diagonal)], source_.corners[diagonal]));
        if (!rules_.may_rejoin || twin == of_edges_.end()) return false;
        const std::array quad = {source_.corners[diagonal], source_.corners[next_corner(diagonal)],
                                 source_.corners[previous_corner(diagonal)],
                                 source_.corners[previous_corner(twin->second)]};
        if (!of_edges_.contains(directed_edge_key(images_[quad[2]], images_[quad[3]]))) return false;
        const auto at = [&](size_t corner) { return source_.points[quad[corner]]; };
        const double gap = std::abs(glm::dot(at(2) - at(0), unit_or_zero(glm::cross(at(1) - at(0), at(3) - at(2)))));
        for (const uint32_t point : quad)
            slacks_[point] = std::max(
                slacks_[point], gap + glm::distance(mirrored(source_.points[point]), source_.points[images_[point]]));
        return true;
    }

    bool pair_face(uint32_t first) {
        const std::array edges = {image_of_edge(first), image_of_edge(first + 1), image_of_edge(first + 2)};
        const auto lost = std::ranges::find(edges, pk::none);
        const bool is_whole = lost == edges.end() && edges[0] / 3 == edges[1] / 3;
        if (!is_whole && (std::ranges::count(edges, pk::none) != 1 || !rejoins(first + uint32_t(lost - edges.begin()))))
            return false;
        for (uint32_t k = 0; k < 3; k++)
            pairs_.emplace_back(first + k, edges[k] == pk::none ? edges[(k + 2) % 3] : next_corner(edges[k]));
        return true;
    }

    SheetSource make_half() const {
        Vec3 shift(0), flip(1);
        shift[axis_] = plane_;
        flip[axis_] = -1;
        const Numbering points =
            number_distinct(pairs_.size(), [&](uint32_t i) { return source_.corners[pairs_[i].first]; });
        SheetSource half{.corners = points.numbers, .mirrors = source_.mirrors | 1u << axis_};
        for (const uint32_t first : points.firsts) {
            const uint32_t point = source_.corners[pairs_[first].first];
            Vec3& place = half.points.emplace_back(source_.points[point] - shift);
            PointRule& rule = half.rules.emplace_back(source_.rules[point]);
            rule.reach = std::min(rule.reach, source_.rules[images_[point]].reach) - slacks_[point];
            if (rule.fixed) *rule.fixed -= shift;
            if (images_[point] != point) continue;
            place[axis_] = 0;
            rule.planes |= 1u << axis_;
        }
        for (const Replica& replica : source_.replicas) {
            const Mat4 to_mesh = glm::translate(replica.to_mesh, shift);
            Replica own{to_mesh, {}, replica.is_back}, image{glm::scale(to_mesh, flip), {}, replica.is_back};
            for (const auto& [corner, mirrored_corner] : pairs_) {
                own.vertices.push_back(replica.vertices[corner]);
                image.vertices.push_back(replica.vertices[mirrored_corner]);
            }
            half.replicas.push_back(std::move(own));
            half.replicas.push_back(std::move(image));
        }
        return half;
    }

    const SheetSource& source_;
    const MirrorRules& rules_;
    int axis_;
    double plane_;
    std::vector<uint32_t> images_;  // for each point
    std::vector<double> slacks_;    // likewise: how far the other half is from this one there
    std::unordered_map<uint64_t, uint32_t> of_edges_;
    std::vector<std::pair<uint32_t, uint32_t>> pairs_;  // each corner on the upper side, and its image
};

}  // namespace

void halve_at_mirrors(SheetSource& source, const MirrorRules& rules) {
    for (int axis = 0; axis < 3; axis++) {
        Box box;
        double mean = 0;
        for (const Vec3& point : source.points) {
            box.add(point);
            mean += point[axis] / double(source.points.size());
        }
        double plane = (box.low[axis] + box.high[axis]) / 2;
        if (rules.step > 0) plane = std::round(plane / rules.step) * rules.step;
        if (std::abs(mean - plane) > rules.tolerance) continue;
        if (std::optional<SheetSource> half = Halving(source, rules, axis, plane).halve()) source = std::move(*half);
    }
}

}  // namespace packer
