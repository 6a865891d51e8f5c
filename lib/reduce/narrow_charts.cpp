#include "lib/reduce/narrow_charts.h"

#include <map>
#include <set>
#include <utility>

#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// The corner of a bevel leans by 55 degrees. The sides of a thin bar must not take each other's shading.
constexpr double steepest_bevel = 65;  // degrees

struct Chart {
    std::vector<uint32_t> faces;
    double area = 0, perimeter = 0;
    bool is_settled = false;

    double width() const { return perimeter > 0 ? 2 * area / perimeter : INFINITY; }
};

class Absorber {
public:
    Absorber(const Primitive& primitive, const Sheet& sheet, double width)
        : source_(primitive), sheet_(sheet), surface_(sheet.surface), width_(width), result_(primitive) {
        std::vector<uint32_t> points;
        points.reserve(surface_.corners.size());
        DisjointSets sets(surface_.face_count());
        for (uint32_t corner = 0; corner < surface_.corners.size(); corner++) {
            points.push_back(sheet.point_of[surface_.corners[corner]]);
            if (surface_.twins[corner] != pk::none) sets.join(corner / 3, surface_.twins[corner] / 3);
        }
        twins_ = find_twins(points);
        chart_of_face_ = sets.number();
        charts_.resize(chart_of_face_.count());
        for (uint32_t face = 0; face < surface_.face_count(); face++) {
            Chart& chart = charts_[chart_of_face_.numbers[face]];
            const Triangle triangle = surface_.triangle(face);
            chart.faces.push_back(face);
            chart.area += glm::length(area_normal(triangle)) / 2;
            chart.is_settled |= sheet.is_flat[surface_.corners[3 * face]];  // its faces make their own normals
            for (uint32_t k = 0; k < 3; k++)
                chart.perimeter +=
                    surface_.twins[3 * face + k] == pk::none ? glm::distance(triangle[k], triangle[(k + 1) % 3]) : 0;
        }
    }

    std::optional<Primitive> absorb() {
        std::vector<Chart*> order;
        order.reserve(charts_.size());
        for (Chart& chart : charts_) order.push_back(&chart);
        std::ranges::stable_sort(order, std::greater(), &Chart::width);
        for (Chart* host : order) {
            if (!std::exchange(host->is_settled, true)) grow(*host);
        }
        return result_.positions.size() > source_.positions.size() ? std::optional(std::move(result_)) : std::nullopt;
    }

private:
    void grow(const Chart& host) {
        std::vector<std::pair<uint32_t, uint32_t>> waiting;  // faces, each with a face of the host that is near
        waiting.reserve(host.faces.size());
        for (const uint32_t face : host.faces) waiting.emplace_back(face, face);
        std::map<uint32_t, SurfacePoint> nearest;  // on the host, for each point
        std::set<const Chart*> refused;
        for (size_t next = 0; next < waiting.size(); next++) {
            const auto [face, near] = waiting[next];
            for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
                if (twins_[corner] == pk::none) continue;
                Chart& guest = charts_[chart_of_face_.numbers[twins_[corner] / 3]];
                if (guest.is_settled || guest.width() > width_ || !refused.insert(&guest).second ||
                    !can_absorb(guest, near, nearest))
                    continue;
                guest.is_settled = true;
                for (const uint32_t own : guest.faces) {
                    for (uint32_t each = 3 * own; each < 3 * own + 3; each++)
                        reshade(each, nearest.at(point_at_corner(each)));
                    waiting.emplace_back(own, nearest.at(point_at_corner(3 * own)).face);
                }
            }
        }
    }

    uint32_t point_at_corner(uint32_t corner) const { return sheet_.point_of[surface_.corners[corner]]; }

    bool can_absorb(const Chart& guest, uint32_t near, std::map<uint32_t, SurfacePoint>& nearest) const {
        constexpr double farthest = 2;  // widths
        const Attribute& labels = source_.attributes.back();
        if (labels.values[source_.indices[3 * near]] != labels.values[source_.indices[3 * guest.faces.front()]])
            return false;
        for (const uint32_t face : guest.faces) {
            for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
                const auto [entry, is_new] = nearest.try_emplace(point_at_corner(corner));
                SurfacePoint& found = entry->second;
                if (is_new) found = surface_.walk_towards(near, surface_.points[surface_.corners[corner]]);
                near = found.face;
                if (found.squared_distance > std::pow(farthest * width_, 2)) return false;
                const bool has_normals = source_.find(Semantic::normal) != nullptr;
                if (has_normals &&
                    degrees_between(sheet_.face_normals[face], sheet_.face_normals[near]) > steepest_bevel)
                    return false;
            }
        }
        return true;
    }

    void reshade(uint32_t corner, const SurfacePoint& model) {
        result_.indices[corner] = uint32_t(result_.positions.size());
        append_vertex(source_, source_.indices[corner], result_);
        const uint32_t* vertices = &source_.indices[3 * model.face];
        for (size_t index = 0; index < source_.attributes.size(); index++) {
            const Attribute& attribute = source_.attributes[index];
            if (attribute.semantic == Semantic::position || attribute.semantic > Semantic::color) continue;
            const auto own = std::span(result_.attributes[index].values).last(attribute.width);
            for (uint32_t i = 0; i < attribute.width; i++) {
                const Vec3 values(attribute.row(vertices[0])[i], attribute.row(vertices[1])[i],
                                  attribute.row(vertices[2])[i]);
                own[i] = values == Vec3(values.x) ? values.x : glm::dot(values, model.weights);
            }
        }
    }

    const Primitive& source_;
    const Sheet& sheet_;
    const LinkedTriangles& surface_;
    double width_;
    Primitive result_;
    std::vector<uint32_t> twins_;  // across cuts too
    Numbering chart_of_face_;
    std::vector<Chart> charts_;
};

}  // namespace

std::optional<Primitive> absorb_narrow_charts(const Primitive& primitive, const Sheet& sheet, double width) {
    return Absorber(primitive, sheet, width).absorb();
}

}  // namespace packer
